// A page's panels, under a player if it has one.

import { channel } from "./channel.js";
import { element, setChildren } from "./dom.js";
import { fitInWindow } from "./in-window.js";
import { Panel } from "./panel.js";
import { Player } from "./player.js";

const POLL_INTERVAL = 300;

export class Board {
  grid = element("div", { className: "hmm-panels" });
  player = new Player(this);
  root = element("div", { className: "hmm-board" }, this.player.root, this.grid);
  panels = new Map();

  constructor() {
    addEventListener("beforeprint", () => this.panels.forEach((panel) => panel.refresh(true)));
  }

  update(data, theme) {
    this.data = data;
    this.look = { theme, dark: data.dark, zoom: data.zoom };
    this.grid.classList.toggle("narrow", data.narrow);
    this.player.update(data.player);
    this.draw();
    clearTimeout(this.polling);
    const poll = () => channel.send({ type: "poll" }, { topic: "poll", merges: true });
    if (data.busy) this.polling = setTimeout(poll, POLL_INTERVAL);
  }

  draw() {
    const frame = this.data.frames[this.data.player ? this.player.position : 0];
    if (!frame) return;
    const earlier = this.panels;
    this.panels = new Map(frame.map(({ key }) => [key, earlier.get(key) ?? new Panel(key)]));
    for (const [key, panel] of earlier) {
      if (!this.panels.has(key)) panel.close();
    }
    setChildren(
      this.grid,
      [...this.panels.values()].map((panel) => panel.root),
    );
    for (const data of frame) this.panels.get(data.key).update(data, this.look);
    fitInWindow(this.panels);
  }
}
