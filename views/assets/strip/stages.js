// The two ways to lay out a whole document. Both draw only what is near the screen.
import { clamp, element } from "../dom.js";
import { Run } from "./run.js";

const REST_MILLISECONDS = 80;
const SPARE_PAGES = 4;

const pixels = (node, name) => parseFloat(getComputedStyle(node).getPropertyValue(name));

// One long row that scrolls sideways.
export class Scroller {
  constructor(stage, doc, onMove) {
    Object.assign(this, { doc, onMove, run: new Run(doc, 1, doc.pageCount) });
    this.node = element("div", "pl-scroller", { tabindex: 0, role: "group", "aria-label": "Pages" }, this.run.node);
    stage.replaceChildren(this.node);
    this.node.addEventListener("scroll", () => this.#draw(), { passive: true });
    this.observer = new ResizeObserver(() => this.#draw());
    this.observer.observe(this.node);
    // The first pictures wait only for the strip to find its place.
    queueMicrotask(() => this.#draw({ loadNow: true }));
  }

  // The first visible page, with its fraction, and how many fit.
  get view() {
    const column = pixels(this.node, "--column");
    return [1 + this.node.scrollLeft / column, (this.node.clientWidth - pixels(this.node, "--gutter")) / column];
  }

  scrollTo(page) {
    this.node.scrollLeft = (page - 1) * pixels(this.node, "--column");
    this.#draw();
  }

  select(page, reveal) {
    const [first, count] = this.view;
    if (reveal && (page < first || page + 1 > first + count)) this.scrollTo(page - Math.floor(count / 3));
    this.run.select(page);
  }

  close() {
    this.observer.disconnect();
    clearTimeout(this.timer);
  }

  // Pictures load when scrolling rests, so that a drag does not ask for every page that it passes.
  #draw({ loadNow = false } = {}) {
    const [first, count] = this.view;
    if (!(count > 0)) return; // hidden
    const within = (page) => clamp(page, 1, this.doc.pageCount);
    this.run.show(within(Math.floor(first) - SPARE_PAGES), within(Math.ceil(first + count) + SPARE_PAGES));
    this.onMove(first, count);
    clearTimeout(this.timer);
    const load = () => this.run.load(Math.floor(first));
    if (loadNow) load();
    else this.timer = setTimeout(load, REST_MILLISECONDS);
  }
}

// Short rows, one under another.
export class Sheet {
  constructor(stage, doc, onMove) {
    Object.assign(this, { doc, onMove, runs: new Map(), selected: null });
    this.node = element("div", "pl-sheet", { tabindex: 0, role: "group", "aria-label": "Contact sheet" });
    stage.replaceChildren(this.node);
    this.node.addEventListener("scroll", () => this.#draw(), { passive: true });
    this.#layOut();
    this.observer = new ResizeObserver(() => this.#layOut());
    this.observer.observe(this.node);
  }

  get view() {
    const rows = [this.node.scrollTop, this.node.clientHeight].map((length) => length / this.rowHeight);
    return [1 + rows[0] * this.perRow, rows[1] * this.perRow];
  }

  scrollTo(page) {
    this.node.scrollTop = ((page - 1) / this.perRow) * this.rowHeight;
    this.#draw();
  }

  select(page, reveal) {
    this.selected = page;
    const [first, count] = this.view;
    const rowStart = page - ((page - 1) % this.perRow);
    if (reveal && (rowStart < first || rowStart + this.perRow > first + count)) this.scrollTo(rowStart);
    for (const run of this.runs.values()) run.select(page);
  }

  close() {
    this.observer.disconnect();
    clearTimeout(this.timer);
  }

  #layOut() {
    const room = this.node.clientWidth - pixels(this.node, "--gutter") - 16; // less a scrollbar to come
    const perRow = Math.max(2, Math.floor(room / pixels(this.node, "--column")));
    // The scrollbar itself may cost or free one column, which must not start a new layout each time.
    if (!this.perRow || Math.abs(perRow - this.perRow) > 1) {
      this.perRow = perRow;
      this.runs.clear();
      const sample = new Run(this.doc, 1, 1).node;
      this.content = element("div", "", {}, sample);
      this.node.replaceChildren(this.content);
      this.rowHeight = sample.offsetHeight + 14;
      sample.remove();
      this.content.style.height = `${Math.ceil(this.doc.pageCount / perRow) * this.rowHeight}px`;
    }
    this.#draw();
  }

  #draw() {
    const [first, count] = this.view;
    const rowOf = (page) => Math.floor((clamp(page, 1, this.doc.pageCount) - 1) / this.perRow);
    const [top, bottom] = [rowOf(first), rowOf(first + count + this.perRow)];
    for (const [row, run] of this.runs) {
      if (row < top || row > bottom) {
        run.node.remove();
        this.runs.delete(row);
      }
    }
    for (let row = top; row <= bottom; row++) {
      if (this.runs.has(row)) continue;
      const last = Math.min((row + 1) * this.perRow, this.doc.pageCount);
      const run = new Run(this.doc, row * this.perRow + 1, last).show().select(this.selected);
      run.node.style.top = `${row * this.rowHeight}px`;
      this.runs.set(row, run);
      this.content.append(run.node);
    }
    this.onMove(first, count);
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.runs.forEach((run) => run.load()), REST_MILLISECONDS);
  }
}
