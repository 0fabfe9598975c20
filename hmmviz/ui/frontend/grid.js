// A table of native inputs. It sends what was typed, pasted or dragged, and shows what Python answers.

import { Cell } from "./cell.js";
import { button, element, setChildren, setText, whenChanged } from "./dom.js";
import { commitTyping } from "./typing.js";

const USUAL_CHARACTERS = 8;
const MOST_CHARACTERS = 9;

function coloured(node, colour) {
  if (colour) node.style.setProperty("--state", colour);
  return node;
}

function header({ title, colour }, scope) {
  return coloured(element("th", { scope, title }, element("span", {}, title)), colour);
}

class Grid {
  letter = element("i");
  table = element("table");

  // `options` has the `scope` of its events, and says whether cells can be dragged and their focus is reported.
  constructor(data, options) {
    this.key = data.key;
    this.options = options;
    this.problems = element("div", { className: "hmm-problems", role: "alert", id: `problems-${data.key}` });
    this.cells = data.rows.map((row, i) => data.columns.map((column, j) => new Cell(this, data, i, j)));
    this.sums = data.sums.map(() => element("td", { className: "sum" }));
    const line = (row, i) => {
      const cells = this.cells[i].map((cell) => cell.root);
      return coloured(element("tr", {}, header(row, "row"), ...cells, ...this.sums.slice(i, i + 1)), row.colour);
    };
    const top = [element("td", { className: "corner" }, data.corner), ...data.columns.map((c) => header(c, "col"))];
    if (data.sums.length) top.push(element("th", { className: "sum", scope: "col", title: "Sum of the row" }, "Σ"));
    this.table.append(element("thead", {}, element("tr", {}, ...top)), element("tbody", {}, ...data.rows.map(line)));
    this.table.style.setProperty("--columns", data.columns.length);
    this.table.classList.toggle("draggable", Boolean(options.isDraggable));
    const title = element("h3", {}, `${data.title} `, this.letter);
    this.root = element("section", {}, title, element("div", { className: "scroller" }, this.table), this.problems);
  }

  update(data) {
    setText(this.letter, data.letter);
    let longest = 1;
    this.cells.forEach((cells, i) => {
      cells.forEach((cell, j) => {
        const place = `${i},${j}`;
        const text = data.texts[i][j];
        const brief = data.brief[place] ?? text;
        cell.update({ text, brief, mark: data.marks[place] ?? "", bar: data.bars[i]?.[j] ?? 0, note: data.notes[i] ?? "" });
        longest = Math.max(longest, brief.length || USUAL_CHARACTERS);
      });
    });
    whenChanged(this.table, longest, () => this.table.style.setProperty("--longest", Math.min(longest, MOST_CHARACTERS)));
    data.sums.forEach((sum, i) => whenChanged(this.sums[i], sum, () => this.showSum(i, sum)));
    whenChanged(this.problems, data.problems.join("\n"), () =>
      this.problems.replaceChildren(...data.problems.map((problem) => element("p", {}, problem))),
    );
  }

  showSum(row, sum) {
    if (sum === "0" || sum === "1") {
      this.sums[row].replaceChildren(sum === "1" ? sum : "");
      return;
    }
    const title = `This row sums to ${sum} and is used as typed. Press to normalise it.`;
    const normalise = () => this.cells[row][0].send({ type: "normalise" });
    this.sums[row].replaceChildren(button(sum, normalise, { title, "aria-label": title }));
  }
}

export class Grids {
  root = element("div", { className: "hmm-grids" });
  #grids = new Map();

  constructor(options) {
    this.options = options;
  }

  update(list) {
    const shapes = list.map(({ key, title, rows, columns }) => JSON.stringify([key, title, rows, columns]));
    const isSame = shapes.length === this.#grids.size && shapes.every((shape) => this.#grids.has(shape));
    if (!isSame) this.#rebuild(list, shapes);
    list.forEach((data, n) => this.#grids.get(shapes[n]).update(data));
  }

  #rebuild(list, shapes) {
    const focused = this.root.contains(document.activeElement) ? document.activeElement.ariaLabel : null;
    if (focused) commitTyping();
    this.#grids = new Map(list.map((data, n) => [shapes[n], this.#grids.get(shapes[n]) ?? new Grid(data, this.options)]));
    setChildren(this.root, [...this.#grids.values()].map((grid) => grid.root));
    if (focused) queueMicrotask(() => [...this.root.querySelectorAll("input")].find((i) => i.ariaLabel === focused)?.focus());
  }
}
