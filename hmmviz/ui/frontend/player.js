// Back, play, next and a scrubber. The position is the browser's until Python has caught up with it.

import { channel } from "./channel.js";
import { afterPaint, button, element, setText } from "./dom.js";
import { commitTyping, isTextField } from "./typing.js";

const KEY_STEPS = { PageDown: 1, PageUp: -1, ArrowRight: 1, ArrowLeft: -1 };

export class Player {
  position = 0;
  #isUnsent = false;

  constructor(board) {
    this.board = board;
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
    addEventListener("keydown", (event) => this.onKey(event), true);
  }

  // The arrow keys step even when a menu of choices has the focus, since that is where a choice leaves it.
  onKey(event) {
    const step = KEY_STEPS[event.key];
    if (!step || !this.data || event.shiftKey || event.altKey || event.ctrlKey || event.metaKey) return;
    const needsArrows = isTextField(event.target) || event.target.matches("[type=range]");
    if (event.key.startsWith("Arrow") && needsArrows) return;
    event.preventDefault();
    event.stopPropagation();
    commitTyping();
    this.step(step, true);
  }

  update(data) {
    const isSame = data?.key === this.data?.key;
    if (!isSame) this.pause();
    this.data = data;
    this.root.hidden = !data;
    if (!data) return;
    const isAhead = isSame && (this.#isUnsent || channel.awaits(data.key));
    this.position = Math.min(isAhead ? this.position : data.position, data.count - 1);
    this.show();
  }

  show() {
    this.scrubber.max = this.data.count - 1;
    this.scrubber.value = this.position;
    const text = this.data.labels[this.position];
    if (text) setText(this.label, text);
  }

  step(by, isByKey = false) {
    this.followsPanels = isByKey && this.board.panels.size <= 2;
    this.pause();
    // A control that has not been answered yet may bring another player.
    const isUnsure = Math.abs(by) === 1 && channel.pending.some((event) => event.type === "control" || event.by);
    if (isUnsure) channel.send({ type: "move", by });
    else this.moveTo(this.position + by);
  }

  moveTo(position) {
    const { key, count } = this.data;
    this.position = Math.max(0, Math.min(position, count - 1));
    this.show();
    this.board.draw();
    // Telling Streamlit makes it render the whole page, so the step is painted first.
    this.#isUnsent = true;
    afterPaint(() => {
      if (this.#isUnsent) channel.send({ type: "move", key, position: this.position }, { topic: key, merges: true });
      this.#isUnsent = false;
      // A clicker cannot scroll.
      if (this.followsPanels) this.board.grid.lastElementChild?.scrollIntoView({ block: "nearest" });
    });
  }

  start() {
    if (this.position === this.data.count - 1) this.moveTo(0);
    this.play.textContent = "Pause";
    this.timer = setInterval(() => {
      if (this.position === this.data.count - 1) this.pause();
      else if (this.board.data.frames[this.position]) this.moveTo(this.position + 1);
    }, this.data.interval);
  }

  pause() {
    clearInterval(this.timer);
    this.timer = null;
    this.play.textContent = "Play";
  }
}
