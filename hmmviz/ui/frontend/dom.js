export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("aria-") || name === "role") node.setAttribute(name, value);
    else node[name] = value;
  }
  node.append(...children);
  return node;
}

const shown = new WeakMap();

// Calls `draw` only when `value` differs from the one last drawn in this node.
export function whenChanged(node, value, draw) {
  if (shown.get(node) === value) return;
  shown.set(node, value);
  draw();
}

// The markup comes from Python's one renderer of documents, which escapes every string.
export function setMarkup(node, markup) {
  whenChanged(node, markup, () => (node.innerHTML = markup));
}

export function afterPaint(action) {
  requestAnimationFrame(() => setTimeout(action));
}

export function isTyping(target) {
  return target.matches("textarea, select, input:not([type=checkbox], [type=range])");
}

const instances = new WeakMap();

// Streamlit calls a component again at every change of its data; its view is made once.
export function viewFor(component, make) {
  const host = component.parentElement;
  if (!instances.has(host)) instances.set(host, make());
  const view = instances.get(host);
  if (view.root.parentNode !== host) host.append(view.root);
  return view;
}
