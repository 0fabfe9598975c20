// Back, play, next and a scrubber. The position is the browser's until Python has caught up with it.

import { afterPaint, element, isTyping, whenChanged } from "./dom.js";

const KEY_STEPS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };
let onScreen = null;

document.addEventListener("keydown", (event) => {
  const step = KEY_STEPS[event.key];
  if (!step || !onScreen?.isShown || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  const needsArrows = isTyping(event.target) || event.target.matches("[type=range]");
  if (event.key.startsWith("Arrow") && needsArrows) return;
  event.preventDefault();
  event.stopPropagation();
  onScreen.step(step, true);
}, true);

export class Player {
  position = 0;
  unsent = false;

  constructor(board) {
    this.board = board;
    const button = (label, onclick) => element("button", { type: "button", onclick }, label);
    this.play = button("Play", () => (this.timer ? this.pause() : this.start()));
    this.scrubber = element("input", { type: "range", min: 0, "aria-label": "Position" });
    this.scrubber.oninput = () => this.step(this.scrubber.valueAsNumber - this.position);
    this.label = element("output");
    const buttons = [
      button("Reset", () => this.step(-Infinity)),
      button("Back", () => this.step(-1)),
      this.play,
      button("Next", () => this.step(1)),
    ];
    this.root = element("div", { className: "hmm-player", hidden: true }, ...buttons, this.scrubber, this.label);
  }

  get isShown() {
    return this.root.isConnected && !this.root.hidden;
  }

  update({ player, position }) {
    if (player?.key !== this.settings?.key) this.pause();
    this.settings = player;
    this.root.hidden = !player;
    if (!player) return;
    onScreen = this;
    const isAhead = this.unsent || this.board.channel.pending.some((event) => event.topic === player.key);
    this.position = Math.min(isAhead ? this.position : position, player.count - 1);
    this.show();
  }

  show() {
    this.scrubber.max = this.settings.count - 1;
    this.scrubber.value = this.position;
    const text = this.settings.labels[this.position];
    if (text) whenChanged(this.label, text, () => (this.label.textContent = text));
  }

  step(by, byKey = false) {
    this.byKey = byKey && this.board.panels.size <= 2;
    this.pause();
    this.moveTo(this.position + by);
  }

  moveTo(position) {
    const { key, count } = this.settings;
    this.position = Math.max(0, Math.min(position, count - 1));
    this.show();
    this.board.draw();
    // Telling Streamlit makes it render the whole page, so the step is painted first.
    this.unsent = true;
    afterPaint(() => {
      if (this.unsent) this.board.channel.send({ type: "set", key, value: this.position }, key);
      this.unsent = false;
      // A clicker cannot scroll.
      if (this.byKey) this.board.grid.lastElementChild?.scrollIntoView({ block: "nearest" });
    });
  }

  start() {
    if (this.position === this.settings.count - 1) this.moveTo(0);
    this.play.textContent = "Pause";
    this.timer = setInterval(() => {
      if (!this.isShown || this.position === this.settings.count - 1) this.pause();
      else if (this.board.data.frames[this.position]) this.moveTo(this.position + 1);
    }, this.settings.interval);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.play.textContent = "Play";
  }
}
