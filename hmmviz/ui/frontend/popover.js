// A button, and the box that it opens below itself.

import { element } from "./dom.js";

const MARGIN = 8;

export class Popover {
  button = element("button", { type: "button" });
  box = element("div", { className: "hmm-popover", popover: "auto" });
  root = element("div", { className: "hmm-menu" }, this.button, this.box);

  constructor() {
    this.button.popoverTargetElement = this.box;
    // A double-click would open it and close it again.
    this.button.addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
    this.box.addEventListener("beforetoggle", ({ newState }) => newState === "open" && this.#place());
  }

  get isOpen() {
    return this.box.matches(":popover-open");
  }

  // It grows towards the side that has more room.
  #place() {
    const { left, right, bottom } = this.button.getBoundingClientRect();
    const width = document.documentElement.clientWidth;
    const isOnTheLeft = left + right < width;
    this.box.classList.toggle("from-right", !isOnTheLeft);
    this.box.style.setProperty("--side", `${Math.max(MARGIN, isOnTheLeft ? left : width - right)}px`);
    this.box.style.setProperty("--top", `${Math.max(MARGIN, bottom + MARGIN / 2)}px`);
  }
}
