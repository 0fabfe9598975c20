// What works anywhere on the page: undo and redo by key, dropping a file, changing page, and Escape.

import { channel } from "./channel.js";
import { sendFile } from "./controls.js";

const PAGE_LINK = "[data-testid=stTopNavLink], [data-testid=stSidebarNavLink]";

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  // Text that has not been entered is the browser's to undo.
  if (event.target.matches(".dirty, textarea")) return;
  event.preventDefault();
  channel.send({ type: key === "y" || event.shiftKey ? "redo" : "undo" });
});

export function takeDroppedFiles(mostBytes) {
  addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  addEventListener("drop", (event) => {
    const [file] = event.dataTransfer.files;
    if (!file) return;
    event.preventDefault();
    sendFile(file, mostBytes);
  });
}

addEventListener("click", (event) => {
  const link = event.target.closest(PAGE_LINK);
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (link.ariaCurrent !== "page") channel.holdForPageChange();
  // On a phone, Streamlit leaves its page menu open over the page that was picked.
  document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
});

addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.defaultPrevented || document.querySelector(":popover-open")) return;
  document.querySelector("[data-key=unfill]")?.click();
});
