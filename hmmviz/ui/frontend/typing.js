// Text that is being typed. It is sent on Enter, on leaving its field, and before anything else that the visitor does.

let typing = null;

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

// A tap on a button need not move the focus, so it cannot be left to the field's blur.
for (const type of ["pointerdown", "click", "drop", "popstate"]) {
  addEventListener(type, ({ target }) => target !== typing?.input && commitTyping(), true);
}

// The browser has one undo history for all fields, and would go on into one that was entered long ago.
addEventListener("beforeinput", (event) => {
  if (event.inputType.startsWith("history") && event.target !== document.activeElement) event.preventDefault();
});
