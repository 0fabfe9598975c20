// One panel of a board: a title with small controls, a figure, and text.

import { element, setMarkup, whenChanged } from "./dom.js";
import { drawFigure, figureImage } from "./plot.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export function saveFile(download, href) {
  element("a", { download, href }).click();
}

export class Panel {
  title = element("h3", { className: "hmm-text" });
  controls = element("div", { className: "hmm-controls" });
  saver = element("select", { className: "hmm-save", title: "Download", onchange: () => this.save() });
  plot = element("div", { "aria-hidden": true });
  frame = element("div", { className: "hmm-figure", role: "img" }, this.plot);
  text = element("div", { className: "hmm-text hmm-body" });

  constructor(key, channel) {
    Object.assign(this, { key, channel });
    this.header = element("header", {}, this.title, this.controls, this.saver);
    this.root = element("section", { className: "hmm-panel" }, this.header, this.frame, this.text);
    this.root.dataset.panel = key;
    this.saver.setAttribute("aria-label", `Download ${key}`);
    this.text.onclick = (event) => {
      const action = event.target.closest("[data-action]")?.dataset.action;
      if (action) this.send({ type: "click", payload: JSON.parse(action) });
    };
    this.frame.onkeydown = (event) => {
      if (!this.data.arrows || !ARROWS[event.key]) return;
      event.preventDefault();
      const [across, down] = ARROWS[event.key];
      this.send({ type: "arrow", across, down });
    };
  }

  send(event) {
    this.channel.send({ ...event, panel: this.key });
  }

  update(data, look) {
    this.data = data;
    const shape = [data.span, data.rows, data.size, look.zoom, !data.figure, !data.title, data.clicks, data.arrows];
    whenChanged(this.root, `${shape} ${data.controls.length}`, () => this.arrange(look.zoom));
    whenChanged(this.frame, data.alt, () => this.frame.setAttribute("aria-label", data.alt));
    setMarkup(this.title, data.title);
    setMarkup(this.text, data.text);
    this.showControls(data.controls);
    const formats = [...(data.figure ? ["SVG", "PNG"] : []), ...(data.table ? ["CSV"] : [])];
    whenChanged(this.saver, formats.join(), () => {
      this.saver.replaceChildren(element("option", { hidden: true }, "⤓"), ...formats.map((f) => element("option", {}, f)));
      this.saver.hidden = !formats.length;
    });
    if (data.figure) whenChanged(this.plot, look.theme + data.figure, () => this.draw(look));
  }

  arrange(zoom) {
    const { span, rows, size, figure, title, controls, clicks, arrows } = this.data;
    this.root.style.setProperty("--span", span);
    this.root.style.setProperty("--rows", rows);
    this.header.hidden = !title && !controls.length && !figure;
    this.frame.hidden = !figure;
    this.frame.style.height = `${size[1] * zoom}px`;
    this.frame.classList.toggle("clickable", clicks);
    if (arrows) this.frame.tabIndex = 0;
    else this.frame.removeAttribute("tabindex");
    Object.assign(this.plot.style, { width: `${size[0]}px`, transform: zoom === 1 ? "" : `scale(${zoom})` });
  }

  draw(look) {
    const isNew = !this.plot.on;
    drawFigure(this.plot, this.data.figure, look);
    if (!isNew) return;
    this.plot.on("plotly_click", ({ points: [point] }) => {
      const payload = point.data.type === "heatmap" ? [point.x, point.y] : point.customdata;
      if (this.data.clicks && payload !== undefined && payload !== null) this.send({ type: "click", payload });
    });
  }

  showControls(controls) {
    const shape = JSON.stringify(controls.map((control) => ({ ...control, value: null })));
    whenChanged(this.controls, shape, () => this.controls.replaceChildren(...controls.map((c) => this.control(c))));
    controls.forEach((control, n) => {
      if (this.channel.pending.some((event) => event.type === "set" && event.key === control.key)) return;
      const node = this.controls.children[n];
      if (control.kind === "slider") node.value = control.value;
      if (control.kind === "select") node.selectedIndex = control.options.findIndex(([value]) => value === control.value);
    });
  }

  control({ kind, key, label, options, low, high }) {
    const set = (value) => this.channel.send({ type: "set", key, value }, key);
    if (kind === "button") {
      return element("button", { type: "button", onclick: () => this.send({ type: "press", label }) }, label);
    }
    const named = { "aria-label": label, title: label };
    if (kind === "slider") {
      return element("input", { type: "range", min: low, max: high, ...named, oninput: (e) => set(e.target.valueAsNumber) });
    }
    const onchange = (event) => set(options[event.target.selectedIndex][0]);
    return element("select", { ...named, onchange }, ...options.map(([, text]) => element("option", {}, text)));
  }

  async save() {
    const format = this.saver.value.toLowerCase();
    this.saver.selectedIndex = 0;
    if (format === "csv") this.send({ type: "table" });
    else saveFile(`${this.key}.${format}`, await figureImage(this.data.figure, format));
  }

  remove() {
    this.root.remove();
    // Plotly keeps hold of a figure until it is purged, and may still be finishing a frame of it.
    setTimeout(() => requestAnimationFrame(() => Plotly.purge(this.plot)), 500);
  }
}
