// One table of the grid component.

import { element, whenChanged } from "./dom.js";

const DRAG_STARTS_AT = 4;
const PIXELS_FOR_WHOLE_RANGE = 220;
const MARK_WORDS = { right: "right", wrong: "wrong", follows: "right, given an earlier error" };

function header({ name, colour }, scope) {
  const cell = element("th", { scope, title: name }, element("span", {}, name));
  if (colour) cell.style.setProperty("--state", colour);
  return cell;
}

export class GridTable {
  constructor(table, channel, draggable) {
    this.channel = channel;
    this.key = table.key;
    this.letter = element("i");
    this.problems = element("div", { className: "hmm-problems", role: "alert", id: `problems-${table.key}` });
    this.inputs = table.rows.map((row, i) => table.columns.map((column, j) => this.makeInput(table, i, j)));
    this.sums = table.rows.map(() => element("td", { className: "sum" }));
    const rows = table.rows.map((row, i) => {
      const cells = this.inputs[i].map((input) => element("td", {}, input));
      const line = element("tr", {}, header(row, "row"), ...cells, ...(table.sums ? [this.sums[i]] : []));
      if (row.colour) line.style.setProperty("--state", row.colour);
      return line;
    });
    const top = [element("td", { className: "corner" }, table.corner ?? ""), ...table.columns.map((c) => header(c, "col"))];
    if (table.sums) top.push(element("th", { className: "sum", scope: "col", title: "Sum of the row" }, "Σ"));
    const grid = element("table", {}, element("thead", {}, element("tr", {}, ...top)), element("tbody", {}, ...rows));
    grid.style.setProperty("--columns", table.columns.length);
    this.grid = grid;
    const title = element("h3", {}, `${table.title} `, this.letter);
    this.root = element("section", {}, title, element("div", { className: "scroller" }, grid), this.problems);
    this.listen(grid, draggable);
  }

  makeInput(table, row, column) {
    const names = [table.rows[row].name, table.columns[column].name].filter(Boolean).join(", ");
    const input = element("input", { type: "text", autocomplete: "off", spellcheck: false, size: 1 });
    input.setAttribute("aria-label", names ? `${table.title}: ${names}` : table.title);
    input.place = { table: table.key, row, column };
    return input;
  }

  listen(grid, draggable) {
    const on = (name, handler) => grid.addEventListener(name, (e) => e.target.place && handler(e.target, e));
    on("input", (input) => input.classList.add("dirty"));
    on("focusin", (input) => input.select());
    on("focusout", (input) => this.commit(input));
    on("keydown", (input, event) => this.onKey(input, event));
    on("paste", (input, event) => this.onPaste(input, event));
    if (draggable) on("pointerdown", (input, event) => this.onPress(input, event));
    grid.classList.toggle("draggable", Boolean(draggable));
  }

  commit(input) {
    if (!input.classList.contains("dirty")) return;
    input.classList.remove("dirty");
    this.channel.send({ type: "type", ...input.place, text: input.value });
  }

  onKey(input, event) {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const { selectionStart: start, selectionEnd: end, value } = input;
    const { row, column } = input.place;
    const moves = {
      Enter: [event.shiftKey ? -1 : 1, 0],
      ArrowDown: [1, 0],
      ArrowUp: [-1, 0],
      ArrowLeft: start === 0 && !event.shiftKey && [0, -1],
      ArrowRight: end === value.length && !event.shiftKey && [0, 1],
    };
    if (event.key === "Escape") {
      input.classList.remove("dirty");
      input.value = input.text;
      input.select();
      if (input.dataset.mark === "refused") this.channel.send({ type: "dismiss", ...input.place });
    } else if (moves[event.key]) {
      event.preventDefault();
      this.commit(input);
      const [down, across] = moves[event.key];
      const nextColumn = event.key === "Enter" && down > 0 ? this.inputs[0][column + 1] : null;
      const next = this.inputs[row + down]?.[column + across] ?? nextColumn ?? input;
      next.focus();
      if (next === input) input.select();
    }
  }

  onPaste(input, event) {
    const text = event.clipboardData.getData("text/plain");
    if (!/[\t\n;]|\d,?\s+[\d.]|\.\d+,\d/.test(text.trim())) return;
    event.preventDefault();
    input.classList.remove("dirty");
    this.channel.send({ type: "paste", ...input.place, text });
  }

  onPress(input, press) {
    const hadFocus = document.activeElement === input;
    // On a touch screen the first swipe scrolls; a cell that has been tapped can then be dragged.
    if (press.button || input.classList.contains("dirty") || (press.pointerType === "touch" && !hadFocus)) return;
    if (!hadFocus) {
      press.preventDefault();
      input.focus();
    }
    const gesture = `${this.channel.client} ${press.timeStamp}`;
    let dragging = false;
    input.setPointerCapture(press.pointerId);
    input.onpointermove = (move) => {
      const distance = move.clientX - press.clientX;
      dragging ||= Math.abs(distance) > DRAG_STARTS_AT;
      const travel = distance / PIXELS_FOR_WHOLE_RANGE;
      if (dragging) this.channel.send({ type: "drag", ...input.place, gesture, travel }, gesture);
    };
    input.onlostpointercapture = () => {
      input.onpointermove = null;
      if (dragging || !hadFocus) input.select();
    };
  }

  update(table) {
    const isMine = (event) => event.type === "type" && event.table === this.key;
    const awaited = new Set(this.channel.pending.filter(isMine).map((event) => `${event.row},${event.column}`));
    whenChanged(this.letter, table.letter, () => (this.letter.textContent = table.letter ?? ""));
    const lengths = table.texts.flat().map((text) => text.length || 8);
    const longest = Math.min(9, Math.max(...lengths));
    whenChanged(this.grid, longest, () => this.grid.style.setProperty("--longest", longest));
    this.inputs.forEach((inputs, i) => {
      const note = table.notes?.[i] ?? "";
      inputs.forEach((input, j) => {
        const mark = table.marks[`${i},${j}`] ?? "";
        input.text = note && mark !== "refused" ? "" : table.texts[i][j];
        if (!awaited.has(`${i},${j}`)) this.showText(input);
        const bar = table.bars?.[i][j] ?? 0;
        whenChanged(input, `${bar} ${mark} ${note}`, () => this.decorate(input, bar, mark, note));
      });
      if (table.sums) whenChanged(this.sums[i], table.sums[i], () => this.showSum(i, table.sums[i]));
    });
    whenChanged(this.problems, table.problems.join("\n"), () =>
      this.problems.replaceChildren(...table.problems.map((problem) => element("p", {}, problem))),
    );
  }

  showText(input) {
    if (input.value === input.text || input.classList.contains("dirty")) return;
    input.value = input.text;
    input.style.setProperty("--characters", Math.max(input.text.length, 1));
    if (document.activeElement === input) input.select();
  }

  decorate(input, bar, mark, note) {
    input.style.setProperty("--bar", bar);
    input.placeholder = input.place.column ? "" : note;
    input.tabIndex = note ? -1 : 0;
    input.dataset.mark = input.parentNode.dataset.mark = mark;
    input.title = MARK_WORDS[mark] ?? "";
    input.setAttribute("aria-invalid", mark === "refused" || mark === "wrong");
    if (mark === "refused") input.setAttribute("aria-describedby", this.problems.id);
    else input.removeAttribute("aria-describedby");
  }

  showSum(row, sum) {
    const onclick = () => this.channel.send({ type: "normalise", ...this.inputs[row][0].place });
    const title = `This row sums to ${sum} and is used as typed. Press to normalise it.`;
    const offer = () => element("button", { type: "button", title, "aria-label": title, onclick }, sum);
    this.sums[row].replaceChildren(sum === "0" ? "" : sum === "1" ? sum : offer());
  }
}
