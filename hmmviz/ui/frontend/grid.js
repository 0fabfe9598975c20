// Tables of native inputs. They send what was typed, pasted or dragged, and show what Python answers.

import { keepInAddress } from "./address.js";
import { channelFor } from "./channel.js";
import { element, isTyping, setMarkup, viewFor, whenChanged } from "./dom.js";
import { GridTable } from "./grid-table.js";

class Grids {
  above = element("div", { className: "hmm-text" });
  body = element("div");
  help = element("p", { className: "hmm-help" });
  lessonText = element("div", { className: "hmm-text", "aria-live": "polite" });
  lessonButtons = element("div", { className: "hmm-buttons" });
  lesson = element("div", { className: "hmm-lesson" }, this.lessonText, this.lessonButtons);
  root = element("div", { className: "hmm-grids" }, this.above, this.body, this.help, this.lesson);
  tables = [];

  constructor() {
    this.root.addEventListener("focusin", ({ target }) => target.place && this.reportFocus && this.reportFocus(target.place));
  }

  update(data, channel) {
    const shape = JSON.stringify(data.tables.map((table) => [table.key, table.title, table.rows, table.columns]));
    whenChanged(this.body, shape, () => {
      this.tables = data.tables.map((table) => new GridTable(table, channel, data.draggable));
      this.body.replaceChildren(...this.tables.map((table) => table.root));
    });
    data.tables.forEach((table, n) => this.tables[n].update(table));
    this.reportFocus = data.reportsFocus && ((place) => channel.send({ type: "focus", ...place }));
    setMarkup(this.above, data.above ?? "");
    whenChanged(this.help, data.help, () => (this.help.textContent = data.help ?? ""));
    if (data.lesson) this.showLesson(data.lesson, channel);
  }

  showLesson({ text, buttons, active }, channel) {
    this.root.classList.toggle("in-lesson", active);
    setMarkup(this.lessonText, text);
    whenChanged(this.lessonButtons, JSON.stringify(buttons), () => {
      const button = ([label, step]) =>
        element("button", { type: "button", onclick: () => channel.send({ type: "lesson", step }) }, label);
      this.lessonButtons.replaceChildren(...buttons.map(button));
    });
  }
}

// On a phone, Streamlit leaves its page menu open over the page that was picked.
document.addEventListener("click", ({ target }) => {
  if (!target.closest("[data-testid=stSidebarNavLink]")) return;
  document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
});

let modelChannel = null;

document.addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!modelChannel || !(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  if (isTyping(event.target) && !event.target.matches(".st-key-model-grids input:not(.dirty)")) return;
  event.preventDefault();
  modelChannel.send({ type: key === "y" || event.shiftKey ? "redo" : "undo" });
});

export default function render(component) {
  const channel = channelFor(component);
  viewFor(component, () => new Grids()).update(component.data, channel);
  if (component.data.query) {
    modelChannel = channel;
    keepInAddress(component.data.query, component.data.session);
  }
}
