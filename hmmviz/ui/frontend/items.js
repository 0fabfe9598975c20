// Lists of controls, rows, menus and text.

import { channel } from "./channel.js";
import { CONTROLS } from "./controls.js";
import { element, icon, setChildren, setMarkup, whenChanged } from "./dom.js";
import { Popover } from "./popover.js";

function identity(item) {
  const name = item.kind === "row" ? item.items.find((part) => part.key)?.key : (item.key ?? item.label);
  return `${item.kind} ${name}`;
}

export class Items {
  #views = [];

  constructor(className, scope = {}, root = element("div")) {
    this.root = root;
    this.root.classList.add(...className.split(" "));
    this.scope = scope;
  }

  // An item keeps its view by its identity or, if it was renamed, by its place.
  update(items) {
    const identities = items.map(identity);
    const focused = this.#views.findIndex((view) => view.root.contains(document.activeElement));
    const free = new Set(this.#views);
    const take = (view) => (free.delete(view) ? view : null);
    const same = identities.map((wanted) => take([...free].find((view) => view.identity === wanted)));
    const inPlace = (item, n) => (this.#views[n]?.kind === item.kind ? take(this.#views[n]) : null);
    this.#views = items.map((item, n) => same[n] ?? inPlace(item, n) ?? new KINDS[item.kind](this.scope));
    setChildren(
      this.root,
      this.#views.map((view) => view.root),
    );
    this.#views.forEach((view, n) => {
      view.identity = identities[n];
      view.kind = items[n].kind;
      view.update(items[n]);
    });
    if (focused >= 0 && document.activeElement === document.body) this.#focusNear(focused);
  }

  // In place of a control that has gone with the focus.
  #focusNear(place) {
    const { root } = this.#views[Math.min(place, this.#views.length - 1)] ?? {};
    const control = root?.matches("button") ? root : root?.querySelector("button");
    control?.focus({ preventScroll: true });
  }
}

class Row {
  constructor(scope) {
    this.items = new Items("hmm-row", scope);
    this.root = this.items.root;
  }

  update({ items }) {
    this.items.update(items);
  }
}

class Words {
  root = element("div", { className: "hmm-text" });

  update({ markup }) {
    setMarkup(this.root, markup);
  }
}

// Python makes a menu's items only while it is open, and may itself open or close it.
class Menu extends Popover {
  #isFollowing = false;

  constructor(scope) {
    super();
    this.items = new Items("hmm-column", { ...scope });
    this.box.append(this.items.root);
    this.box.addEventListener("beforetoggle", ({ newState }) => {
      const event = { type: "menu", menu: this.items.scope.menu, open: newState === "open" };
      if (!event.open) queueMicrotask(() => this.items.update([]));
      if (!this.#isFollowing) channel.send(event, { topic: "menu" });
    });
  }

  update({ label, icon: name, secondary, items }) {
    this.items.scope.menu = label;
    whenChanged(this.button, `${label} ${name} ${secondary}`, () => {
      this.button.replaceChildren(...(name ? [icon(name)] : []), label, icon("expand_more"));
      this.button.classList.toggle("secondary", secondary);
      this.box.setAttribute("aria-label", label);
    });
    if (channel.awaits("menu")) return;
    this.#isFollowing = true;
    if (this.root.isConnected && this.isOpen !== Boolean(items)) this.box.togglePopover();
    this.#isFollowing = false;
    this.items.update(items ?? []);
  }
}

const KINDS = { ...CONTROLS, row: Row, words: Words, menu: Menu };
