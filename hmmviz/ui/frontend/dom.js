export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("aria-") || name === "role") node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children);
  return node;
}

export function button(label, onclick, properties = {}) {
  return element("button", { type: "button", onclick, ...properties }, label);
}

// `name` is one of Material Symbols, which Streamlit serves.
export function icon(name) {
  const node = element("span", { className: "hmm-icon", "aria-hidden": true });
  node.dataset.icon = name;
  return node;
}

const shown = new WeakMap();

// Calls `draw` only when `value` differs from the one last drawn in this node.
export function whenChanged(node, value, draw) {
  if (shown.has(node) && shown.get(node) === value) return;
  shown.set(node, value);
  draw();
}

export function setText(node, text) {
  whenChanged(node, text, () => (node.textContent = text));
}

// The markup comes from Python's one renderer of documents, which escapes every string.
export function setMarkup(node, markup) {
  whenChanged(node, markup, () => (node.innerHTML = markup));
}

// Nodes that stay are not moved, so they keep the focus, and a press that has begun on one still ends on it.
export function setChildren(parent, nodes) {
  for (const child of [...parent.children]) {
    if (!nodes.includes(child)) child.remove();
  }
  nodes.forEach((node, n) => {
    if (parent.children[n] !== node) parent.insertBefore(node, parent.children[n] ?? null);
  });
}

export function afterPaint(action) {
  requestAnimationFrame(() => setTimeout(action));
}

export function loaded(tag, properties) {
  return new Promise((onload, onerror) => document.head.append(element(tag, { ...properties, onload, onerror })));
}

export function saveFile(download, href) {
  element("a", { download, href }).click();
}
