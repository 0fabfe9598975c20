// What works anywhere on the page: undo and redo by key, dropping a file, changing page, and Escape.

import { channel } from "./channel.js";
import { sendFile } from "./controls.js";
import { commitTyping, discardTyping } from "./typing.js";

const PAGE_LINK = "[data-testid=stTopNavLink], [data-testid=stSidebarNavLink]";

addEventListener("keydown", (event) => {
  const key = event.key?.toLowerCase();
  if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
  if (event.target.matches("textarea")) return;
  event.preventDefault();
  const type = key === "y" || event.shiftKey ? "redo" : "undo";
  if (type === "undo" && discardTyping()) return;
  commitTyping();
  channel.send({ type });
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
  channel.holdUntilAt(link.pathname);
  // On a phone, Streamlit leaves its page menu open over the page that was picked.
  document.querySelector("[data-testid=stSidebarCollapseButton] button")?.click();
});

addEventListener("popstate", () => channel.holdUntilAt(location.pathname));

addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || event.defaultPrevented || document.querySelector(":popover-open")) return;
  document.querySelector("[data-key=unfill]")?.click();
});
