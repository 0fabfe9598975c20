// A picture of a whole table, with a frame round the part that its grid shows. Pressing or dragging moves the frame.

import { element, whenChanged } from "./dom.js";

const INK = [43, 125, 200];
const ROW_PIXELS = 4;
const LOWEST = 12;
const HIGHEST = 56;

const percent = (part, whole) => `${(100 * part) / whole}%`;

export class Overview {
  canvas = element("canvas");
  frame = element("div");
  root = element("div", { className: "hmm-overview", "aria-hidden": true }, this.canvas, this.frame);

  // `centreOn` gets a row and a column of the table.
  constructor(centreOn) {
    const follow = (event) => {
      const box = this.root.getBoundingClientRect();
      const [rows, columns] = this.shape;
      const row = Math.floor((rows * (event.clientY - box.top)) / box.height);
      const column = Math.floor((columns * (event.clientX - box.left)) / box.width);
      centreOn(row, column);
    };
    this.root.onpointerdown = (press) => {
      this.root.setPointerCapture(press.pointerId);
      this.root.onpointermove = follow;
      follow(press);
    };
    this.root.onlostpointercapture = () => (this.root.onpointermove = null);
  }

  update({ shape, overview }) {
    this.shape = shape;
    whenChanged(this.canvas, `${overview.shape} ${overview.shades}`, () => this.paint(overview));
  }

  paint({ shape: [height, width], shades }) {
    const image = new ImageData(width, height);
    [...atob(shades)].forEach((shade, pixel) => image.data.set([...INK, shade.charCodeAt(0)], 4 * pixel));
    this.canvas.width = width;
    this.canvas.height = height;
    this.canvas.getContext("2d").putImageData(image, 0, 0);
    this.root.style.height = `${Math.min(Math.max(ROW_PIXELS * height, LOWEST), HIGHEST)}px`;
  }

  frameOn([top, left], [height, width]) {
    const [rows, columns] = this.shape;
    Object.assign(this.frame.style, {
      top: percent(top, rows),
      left: percent(left, columns),
      height: percent(height, rows),
      width: percent(width, columns),
    });
  }
}
