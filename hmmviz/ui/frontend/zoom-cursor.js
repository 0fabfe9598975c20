// The cursor that links the tracks, and a note of what each has under it. Every number in the note comes from Python.

import { element } from "./dom.js";

// In pixels: how near a click must come to a cell that is narrower than this.
const REACH = 2;
const NARROWEST_FRAMED = 8;
const NOTE_GAP = 14;

export function placeAcross(node, left, width) {
  node.style.left = `${left}px`;
  node.style.width = `${width}px`;
}

// Of `count` equal parts of `length` pixels, those within reach of a point: from the first up to the second.
function partsAt(offset, length, count) {
  const reach = length / count < 1 ? REACH : 0;
  const partAt = (place) => Math.min(Math.max(Math.floor((place / length) * count), 0), count - 1);
  return [partAt(offset - reach), partAt(offset + reach) + 1];
}

const middleOf = ([start, stop]) => Math.floor((start + stop) / 2);

export class Cursor {
  line = element("div", { className: "hmm-cursor" });
  note = element("div", { className: "hmm-cursor-note" });
  root = element("div", { hidden: true, "aria-hidden": true }, this.line, this.note);

  hide() {
    this.root.hidden = true;
  }

  cellsAt({ times: [start, stop], left, width, tracks }, { x, y, share }) {
    const track = tracks.find(({ top, bottom }) => y >= top && y < bottom);
    if (!track || share < 0 || share > 1) return null;
    const times = partsAt(x - left, width, stop - start).map((column) => start + column);
    const rows = track.rows.slice(...partsAt(y - track.top, track.bottom - track.top, track.rows.length));
    return { track: track.key, times, rows };
  }

  show(guide, point) {
    const { times, left, width, bottom, labels, tracks } = guide;
    this.root.hidden = point.share < 0 || point.share > 1 || point.y > bottom;
    if (this.root.hidden) return;
    const pitch = width / (times[1] - times[0]);
    const column = middleOf(partsAt(point.x - left, width, times[1] - times[0]));
    const lineWidth = pitch >= NARROWEST_FRAMED ? pitch : 0;
    placeAcross(this.line, left + (column + 0.5) * pitch - (lineWidth || 2) / 2, lineWidth);
    const under = this.cellsAt(guide, point);
    const time = times[0] + column;
    const lines = tracks.map((track) => reading(track, column, under)).filter(Boolean);
    const title = element("b", {}, labels[column] ?? (time ? time.toLocaleString("en") : "start"));
    this.note.replaceChildren(title, ...lines.map((line) => element("div", {}, line)));
    const isLeftHalf = point.share < 0.5;
    const x = isLeftHalf ? point.x + NOTE_GAP : point.x - NOTE_GAP - this.note.offsetWidth;
    const y = Math.max(Math.min(point.y + NOTE_GAP, bottom - this.note.offsetHeight), 0);
    this.note.style.translate = `${x}px ${y}px`;
  }
}

// A table's track speaks of the state that is under the pointer, in whichever track that is.
function reading({ key, title, rows, names, readings }, column, under) {
  if (!rows.length) return readings[0]?.[column] && `${title}: ${readings[0][column]}`;
  const isComparable = under && (under.track === key || (under.track !== "groups" && key !== "groups"));
  const row = isComparable ? rows.indexOf(under.rows[middleOf([0, under.rows.length])]) : -1;
  const share = readings[row]?.[column];
  if (share) return `${title && `${title}, `}${names[row]}: ${share}`;
  return under?.track === key && names[row];
}
