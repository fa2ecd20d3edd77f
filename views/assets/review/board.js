// The pages of the editor in rows: one row is the strip, and several are the contact sheet. Only those in view are drawn.
import { clamp, element, swatch } from "../dom.js";
import { pageSpan, runsOf, startsAt } from "./segments.js";

const [STRIP_COLUMN, SHEET_COLUMN] = [68, 104];
const NAME_WIDTH = 104;

export function replacePicture(frame, src, alt) {
  if (frame.dataset.src === src) return;
  frame.dataset.src = src;
  frame.replaceChildren(src ? element("img", "", { src, alt, draggable: false }) : "");
}

export const pageAddress = (doc, page, width) => (doc.pictures.route ? `${doc.pictures.route}/${page}/${width}` : "");

export class Board {
  #frames = new Map();
  first = 1;

  constructor(node, colourOf) {
    Object.assign(this, { node, colourOf });
  }

  get size() {
    return this.columns * this.rows;
  }

  // With `follow`, the pages in view come to include the current one.
  draw(doc, asSheet, follow = true) {
    if (doc !== this.doc || asSheet !== this.asSheet) [this.first, this.#frames] = [1, new Map()];
    Object.assign(this, { doc, asSheet });
    const [clientWidth, clientHeight] = [this.node.clientWidth - NAME_WIDTH, this.node.clientHeight];
    this.columns = Math.max(3, Math.floor(clientWidth / (asSheet ? SHEET_COLUMN : STRIP_COLUMN)));
    const lanes = doc.models.length;
    const rowHeight = (clientWidth / this.columns) * 1.2 + 36 + lanes * 15;
    this.rows = asSheet ? Math.max(1, Math.round(clientHeight / rowHeight)) : 1;
    if (follow) this.#reveal(doc.page);
    const lastRow = Math.ceil(doc.pageCount / this.columns);
    const latest = asSheet ? (lastRow - this.rows) * this.columns + 1 : doc.pageCount - this.size + 1;
    this.first = clamp(this.first, 1, Math.max(1, latest));
    if (asSheet) this.first -= (this.first - 1) % this.columns;
    this.last = Math.min(this.first + this.size - 1, doc.pageCount);

    for (const page of this.#frames.keys()) if (page < this.first || page > this.last) this.#frames.delete(page);
    this.node.style.setProperty("--columns", this.columns);
    this.node.style.setProperty("--names", `${NAME_WIDTH}px`);
    this.node.style.setProperty("--rows", this.rows);
    const starts = pageSpan(0, Math.floor((this.last - this.first) / this.columns)).map((row) => this.first + row * this.columns);
    this.node.replaceChildren(...starts.map((from) => this.#row(from, Math.min(from + this.columns - 1, this.last))));
  }

  scroll(steps) {
    this.first += steps * (this.asSheet ? this.columns : 1);
    this.draw(this.doc, this.asSheet, false);
  }

  #reveal(page) {
    const margin = this.asSheet ? 0 : 1;
    if (page >= this.first + margin && page < this.first + this.size - margin) return;
    this.first = this.asSheet ? page - ((page - 1) % this.size) : page - Math.floor(this.size / 2);
  }

  #row(from, to) {
    const { doc } = this;
    const visible = (segments) => segments.filter(({ pages }) => pages[0] <= to && pages.at(-1) >= from);
    const own = visible(doc.version.segments);
    const place = (first, last = first) => ({ style: `grid-column: ${Math.max(first, from) - from + 2} / ${Math.min(last, to) - from + 3}` });
    const bands = (segments, draw) =>
      segments.flatMap((segment) =>
        runsOf(segment.pages)
          .filter(([first, last]) => first <= to && last >= from)
          .map(([first, last]) => draw(segment, `${first < from ? " pl-open-left" : ""}${last > to ? " pl-open-right" : ""}`, place(first, last), Math.max(first, from))),
      );
    const truth = bands(own, (segment, edges, position, page) => {
      const properties = { ...position, "--colour": this.colourOf(segment.type), "data-do": "relabel", "data-page": page, title: `${segmentTitle(segment)}. Click to set the type.` };
      return element("div", `pl-edit-band${edges}`, properties, segment.type ?? rangeText(segment));
    });
    const models = doc.models.map((model, number) => {
      const taken = bands(visible(model.segments), (segment, edges, position, page) => {
        const title = `${model.name}: ${segmentTitle(segment)}. Click to accept this segment.`;
        return element("div", `pl-edit-model${edges}`, { ...position, "--colour": this.colourOf(segment.type), "data-do": "segment", "data-model": number, "data-page": page, title });
      });
      return element("div", "pl-edit-lane", {}, modelName(model), ...taken);
    });
    const cells = pageSpan(from, to).map((page) => this.#cell(page, startsAt(own, page)));
    const ownLane = element("div", "pl-edit-lane pl-edit-own", {}, element("b", "", {}, "Your version"), ...truth);
    return element("div", "pl-edit-row", {}, element("div", "pl-edit-lane", {}, element("b"), ...cells), ownLane, ...models);
  }

  #cell(page, starts) {
    const { doc } = this;
    if (!this.#frames.has(page)) this.#frames.set(page, element("div", "pl-edit-thumb", { "data-do": "select", "data-page": page }));
    const frame = this.#frames.get(page);
    replacePicture(frame, pageAddress(doc, page, this.asSheet || devicePixelRatio > 1.4 ? 320 : 160), `Page ${page}`);
    const doubt = doc.doubts.find((found) => found.page === page);
    const mark = doubt ? element("i", doc.seen.has(page) ? "pl-doubt pl-seen" : "pl-doubt", { title: doubt.why }, "?") : "";
    const title = `${starts ? "Remove the" : "Add a"} boundary before page ${page}`;
    const cut = element("div", "pl-edit-cut", { "data-do": "toggle", "data-page": page, title });
    const properties = { "data-cell": page, "data-starts": starts, "aria-current": page === doc.page };
    return element("div", "pl-edit-cell", properties, cut, frame, element("span", "", {}, String(page)), mark);
  }
}

export function rangeText({ pages }) {
  const runs = runsOf(pages);
  const parts = runs.slice(0, 6).map(([first, last]) => (first === last ? first : `${first}–${last}`));
  return parts.join(", ") + (runs.length > 6 ? ", …" : "");
}

export const pagesText = (segment) => `${segment.pages.length > 1 ? "pages" : "page"} ${rangeText(segment)}`;

export const segmentTitle = (segment) => [segment.type, pagesText(segment)].filter(Boolean).join(", ");

export const modelName = (model) => element("b", "", { title: model.name }, swatch(model.colour), model.name);
