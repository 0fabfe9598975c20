// A presenter's clicker cannot scroll, so arithmetic that would pass the foot of the window is set smaller.

const SIZES = [100, 92, 84, 76, 68, 60];
const MARGIN = 4;

export function fitInWindow({ root, text }) {
  text.style.fontSize = "";
  if (!document.documentElement.classList.contains("hmm-presenter") || root.closest(".narrow")) return;
  const scrolled = root.closest("[data-testid=stMain]")?.scrollTop ?? 0;
  for (const size of SIZES) {
    text.style.fontSize = `${size}%`;
    if (root.getBoundingClientRect().bottom + scrolled <= innerHeight - MARGIN) return;
  }
}
