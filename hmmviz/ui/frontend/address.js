// Keeps the work in the address without adding to the history, and copies it when Share is pressed.

// Safari refuses more than a hundred changes of address in half a minute.
const INTERVAL = 320;
let query = null;
let timer = null;

function write() {
  const isCurrent = location.search === `?${query}`;
  if (!isCurrent) history.replaceState(history.state, "", `${location.pathname}?${query}`);
  timer = isCurrent ? null : setTimeout(write, INTERVAL);
}

export function keepInAddress(newQuery) {
  query = newQuery;
  if (!timer) write();
}

addEventListener("beforeunload", (event) => {
  if (query === null) return;
  write();
  if (query.includes("left_out=")) event.preventDefault();
});

document.addEventListener("click", async (event) => {
  if (!event.target.closest(".st-key-share-menu button")) return;
  document.body.classList.remove("hmm-link-copied");
  // Without a secure context there is no clipboard, and the menu's own copy button serves.
  if (query.includes("left_out=") || !navigator.clipboard) return;
  const copying = navigator.clipboard.writeText(`${location.origin}${location.pathname}?${query}`);
  document.body.classList.toggle("hmm-link-copied", await copying.then(() => true, () => false));
});
