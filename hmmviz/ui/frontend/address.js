// Keeps the work in the address without adding to the history, and copies it when Share is pressed.

// Safari refuses more than a hundred changes of address in half a minute, which a drag could reach.
const BURST = 25;
const BURST_TIME = 15000;
const SLOW_INTERVAL = 400;
let query = null;
let session = null;
let timer = null;
let writes = [];

function write() {
  timer = null;
  if (location.search === `?${query}`) return;
  history.replaceState(history.state, "", `${location.pathname}?${query}`);
  writes = [...writes.filter((time) => time > performance.now() - BURST_TIME), performance.now()];
  if (writes.length >= BURST) timer = setTimeout(write, SLOW_INTERVAL);
}

export function keepInAddress(newQuery, newSession) {
  session ??= newSession;
  if (newSession === session) {
    query = newQuery;
    if (!timer) write();
  } else if (session !== "lost") {
    // The server has restarted, and Streamlit gave it the address that this tab began with, not the present one.
    session = "lost";
    write();
    location.reload();
  }
}

addEventListener("beforeunload", (event) => {
  if (query?.includes("left_out=") && session !== "lost") event.preventDefault();
});

document.addEventListener("click", async (event) => {
  if (!event.target.closest(".st-key-share-menu button")) return;
  document.body.classList.remove("hmm-link-copied");
  // Without a secure context there is no clipboard, and the menu's own copy button serves.
  if (query.includes("left_out=") || !navigator.clipboard) return;
  const copying = navigator.clipboard.writeText(`${location.origin}${location.pathname}?${query}`);
  document.body.classList.toggle("hmm-link-copied", await copying.then(() => true, () => false));
});
