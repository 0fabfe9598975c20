// Text that is being typed. It is sent on Enter, on leaving its field, and before anything else that the visitor does.

const DRAG_STARTS_AT = 4;
let typing = null;
let press = null;

export function commitTyping() {
  typing?.commit();
}

// Whether there was any.
export function discardTyping() {
  const field = typing;
  field?.discard();
  return Boolean(field);
}

export class Field {
  text = "";

  constructor(input, send) {
    this.input = input;
    this.send = send;
    input.addEventListener("input", () => this.#setDirty(true));
    input.addEventListener("focusout", () => this.commit());
  }

  get isDirty() {
    return typing === this;
  }

  #setDirty(isDirty) {
    if (isDirty && !this.isDirty) commitTyping();
    if (isDirty || this.isDirty) typing = isDirty ? this : null;
    this.input.classList.toggle("dirty", isDirty);
  }

  commit() {
    if (!this.isDirty) return;
    this.#setDirty(false);
    const isChanged = this.input.value !== this.text;
    this.text = this.input.value;
    this.send(this.text, isChanged);
  }

  discard() {
    this.#setDirty(false);
    this.input.value = this.text;
  }

  // Python's text, which never replaces what is being typed.
  show(text) {
    this.text = text;
    if (!this.isDirty && this.input.value !== text) this.input.value = text;
  }
}

export function isTextField(target) {
  return target.matches("textarea, input:not([type=checkbox], [type=range], [type=file])");
}

// The answer to an entry may move the very button whose press sent it, so it is not drawn until that press is over.
export function pressEnded() {
  return press?.ended;
}

function endPress() {
  // The click comes just after the pointer is lifted.
  if (press) setTimeout(press.end);
  press = null;
}

function onPress({ target, clientX, clientY }) {
  endPress();
  if (!typing || target === typing.input || target.matches("select")) return;
  press = { x: clientX, y: clientY };
  press.ended = new Promise((resolve) => (press.end = resolve));
}

function onMove({ clientX, clientY }) {
  if (press && Math.hypot(clientX - press.x, clientY - press.y) > DRAG_STARTS_AT) endPress();
}

addEventListener("pointerdown", onPress, true);
addEventListener("pointermove", onMove, true);
for (const type of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(type, endPress, true);

// A tap on a button need not move the focus, so it cannot be left to the field's blur.
for (const type of ["pointerdown", "click", "drop", "popstate"]) {
  addEventListener(type, ({ target }) => target !== typing?.input && commitTyping(), true);
}

// The browser has one undo history for all fields, and would go on into one that was entered long ago.
addEventListener("beforeinput", (event) => {
  if (event.inputType.startsWith("history") && event.target !== document.activeElement) event.preventDefault();
});
