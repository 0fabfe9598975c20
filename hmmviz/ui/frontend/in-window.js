// Arithmetic that would pass the foot of the window is set smaller: a presenter's clicker cannot scroll, and over
// tracks the wheel zooms.

const SIZES = [100, 92, 84, 76];
const PRESENTERS_SIZES = [...SIZES, 68, 60];

export function fitInWindow(panels) {
  const isPresenting = document.documentElement.classList.contains("hmm-presenter");
  const panel = panels.get("step") ?? panels.get("arithmetic");
  if (!panel) return;
  const { root, text } = panel;
  text.style.fontSize = "";
  if (!(isPresenting || panels.has("tracks")) || root.closest(".narrow")) return;
  const scrolled = root.closest("[data-testid=stMain]").scrollTop;
  for (const size of isPresenting ? PRESENTERS_SIZES : SIZES) {
    text.style.fontSize = `${size}%`;
    if (root.getBoundingClientRect().bottom + scrolled <= innerHeight) return;
  }
}
