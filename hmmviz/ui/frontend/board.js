// A board of panels. It draws what Python sends, and reports clicks and its own size.

import { channelFor } from "./channel.js";
import { element, viewFor } from "./dom.js";
import { Panel, saveFile } from "./panel.js";
import { Player } from "./player.js";
import { plotlyLoaded } from "./plot.js";

const POLL_INTERVAL = 300;
const RESIZE_SETTLES = 120;

class Board {
  grid = element("div", { className: "hmm-panels" });
  player = new Player(this);
  root = element("div", { className: "hmm-board" }, this.player.root, this.grid);
  panels = new Map();

  constructor() {
    const observer = new ResizeObserver(() => {
      clearTimeout(this.resizing);
      if (this.root.isConnected) this.resizing = setTimeout(() => this.reportScreen(), RESIZE_SETTLES);
      else observer.disconnect();
    });
    observer.observe(this.root);
    observer.observe(document.documentElement);
  }

  update(data, channel) {
    const isFirst = !this.data;
    Object.assign(this, { data, channel });
    if (isFirst) this.reportScreen();
    this.grid.classList.toggle("narrow", data.screen.width < data.narrow * data.screen.zoom);
    this.player.update(data);
    this.draw();
    if (data.download && data.download.id !== this.downloaded) {
      this.downloaded = data.download.id;
      saveFile(data.download.name, URL.createObjectURL(new Blob([data.download.text], { type: "text/csv" })));
    }
    clearTimeout(this.polling);
    if (data.poll) this.polling = setTimeout(() => channel.send({ type: "poll" }, "poll"), POLL_INTERVAL);
  }

  reportScreen() {
    const [width, height] = [this.root.clientWidth, innerHeight];
    const known = this.data?.screen;
    if (!known) return;
    // A phone's keyboard and a scroll bar change the size a little; redrawing for them would only flicker.
    const differs = width < known.width || width > known.width + 20 || Math.abs(height - known.height) > 40;
    if (width && differs) this.channel.send({ type: "screen", width, height }, "screen");
  }

  draw() {
    const frame = this.data.frames[this.data.player ? this.player.position : 0];
    if (!frame) return;
    const keys = new Set(frame.map((panel) => panel.key));
    for (const [key, panel] of this.panels) {
      if (keys.has(key)) continue;
      panel.remove();
      this.panels.delete(key);
    }
    const theme = getComputedStyle(this.root).getPropertyValue("--st-background-color");
    const look = { theme, dark: this.data.dark, zoom: this.data.screen.zoom };
    frame.forEach((data, n) => {
      if (!this.panels.has(data.key)) this.panels.set(data.key, new Panel(data.key, this.channel));
      const panel = this.panels.get(data.key);
      if (this.grid.children[n] !== panel.root) this.grid.insertBefore(panel.root, this.grid.children[n] ?? null);
      panel.update(data, look);
    });
  }

  close() {
    this.panels.forEach((panel) => panel.remove());
    this.panels.clear();
  }
}

export default async function render(component) {
  const board = viewFor(component, () => new Board());
  await plotlyLoaded;
  board.update(component.data, channelFor(component));
  return () => setTimeout(() => board.root.isConnected || board.close());
}
