// The whole document in one line: the true segments, and under them where each model errs.
import { clamp, element, shape, swatch } from "../dom.js";

const TRUTH_HEIGHT = 14;
const MODEL_HEIGHT = 7;
const MOST_FULL_LANES = 8; // more models share the same height, so that the pages stay in view

export class Minimap {
  constructor(node, doc, onDrag) {
    this.pageCount = doc.pageCount;
    const squeeze = Math.min(1, MOST_FULL_LANES / doc.models.length);
    const lane = MODEL_HEIGHT * squeeze;
    const height = TRUTH_HEIGHT + lane * doc.models.length;
    const viewBox = `0 0 ${doc.pageCount} ${height}`;
    const map = shape("svg", { viewBox, height, preserveAspectRatio: "none", "aria-hidden": true });
    const gap = Math.min(doc.pageCount / 700, 0.3);
    const boxes = (runs, top, depth, less = 0) =>
      runs.map(([first, last]) => `M${first - 1} ${top}h${last - first + 1 - less}v${depth}H${first - 1}z`).join("");

    const byColour = new Map();
    for (const { colour, runs } of doc.truth) {
      byColour.set(colour, (byColour.get(colour) ?? "") + boxes(runs, 0, TRUTH_HEIGHT - 1, gap));
    }
    for (const [fill, d] of byColour) map.append(shape("path", { d, fill }));
    const disputed = (doc.errorPages ?? []).map((page) => [page, page]);
    doc.models.forEach((model, index) => {
      const top = TRUTH_HEIGHT + index * lane + squeeze;
      const errors = doc.unlabelled ? disputed : model.marks.filter((mark) => !mark.tolerated).map((mark) => mark.runs[0]);
      map.append(
        shape("path", { d: boxes([[1, doc.pageCount]], top + 2 * squeeze, squeeze), class: "pl-clear" }),
        shape("path", { d: boxes(errors, top, lane - 2 * squeeze, gap), ...(doc.unlabelled ? { fill: model.colour } : { class: "pl-errors" }) }),
      );
    });

    this.window = element("div", "pl-window");
    const frame = element("div", "pl-map", {}, map, this.window);
    const key = element("div", "pl-key", {}, ...(squeeze < 1 ? [`${doc.models.length} models`] : doc.models.map((model) => swatch(model.colour))));
    node.replaceChildren(element("div", "pl-name", {}, "All pages", key), frame);
    const drag = (event) => {
      const box = frame.getBoundingClientRect();
      onDrag(1 + clamp((event.clientX - box.left) / box.width, 0, 1) * doc.pageCount);
    };
    frame.onpointerdown = (event) => {
      frame.setPointerCapture(event.pointerId);
      drag(event);
    };
    frame.onpointermove = (event) => event.buttons && drag(event);
  }

  showWindow(first, count) {
    const start = (first - 1) / this.pageCount;
    this.window.style.left = `${100 * start}%`;
    this.window.style.width = `${100 * Math.min(count / this.pageCount, 1 - start)}%`;
  }
}
