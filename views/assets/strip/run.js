// A row of pages with the truth's band and each model's. The strip, the contact sheet and excerpts are all runs.
import { element, swatch } from "../dom.js";
import { describe, explain, pagesOf } from "./document.js";

export const thumbnailWidth = () => (devicePixelRatio > 1.4 ? 320 : 160);

export class Run {
  constructor(doc, first, last, width = thumbnailWidth()) {
    Object.assign(this, { doc, first, last, width, pages: new Map(), selected: null });
    const track = (className, lanes = 1, marks = 0) => element("div", `pl-track ${className}`, { "--lanes": lanes, "--marks": marks });
    const row = (name, content, ...label) =>
      element("div", "pl-row", {}, element("div", "pl-name", { title: name }, ...label, element("span", "", {}, name)), content);
    this.pageTrack = track("pl-pages");
    this.truthTrack = track("pl-truth", doc.truthLanes);
    this.modelTracks = doc.models.map((model) => track("pl-model", model.lanes, doc.unlabelled ? 0 : model.markLanes));
    this.cursor = element("div", "pl-cursor", { hidden: "" });
    this.node = element(
      "div",
      "pl-run",
      { "--count": last - first + 1 },
      this.cursor,
      row("", this.pageTrack),
      row("Truth", this.truthTrack),
      ...doc.models.map((model, index) => row(model.name, this.modelTracks[index], swatch(model.colour))),
    );
  }

  // Draw only these pages. Those drawn already keep their nodes, and with them their pictures.
  show(from = this.first, to = this.last) {
    if (from === this.from && to === this.to) return this;
    Object.assign(this, { from, to });
    for (const [page, node] of this.pages) {
      if ((page < from || page > to) && node !== document.activeElement) {
        node.querySelector("img")?.removeAttribute("src"); // gives up a request that is still waiting
        node.remove();
        this.pages.delete(page);
      }
    }
    for (let page = from; page <= to; page++) {
      if (!this.pages.has(page)) this.pages.set(page, this.pageTrack.appendChild(this.#page(page)));
    }
    this.truthTrack.replaceChildren(...this.#truth());
    this.doc.models.forEach((model, index) => this.modelTracks[index].replaceChildren(...this.#model(model)));
    return this.select(this.selected);
  }

  // Ask for the pictures, from a page outwards. That waits until scrolling rests.
  load(from = this.from) {
    const order = (page) => (page >= from ? page - from : this.last + from - page);
    for (const page of [...this.pages.keys()].sort((a, b) => order(a) - order(b))) {
      const node = this.pages.get(page);
      const src = this.doc.picture(page, this.width);
      if (src && !node.querySelector("img")) node.prepend(element("img", "", { src, alt: `Page ${page}` }));
    }
    return this;
  }

  select(page) {
    this.selected = page;
    const inside = page >= this.first && page <= this.last;
    this.cursor.hidden = !inside;
    this.cursor.style.setProperty("--at", page - this.first);
    const reachable = this.pages.has(page) ? page : this.from;
    for (const [number, node] of this.pages) {
      node.tabIndex = number === reachable ? 0 : -1;
      node.setAttribute("aria-current", number === page);
    }
    return this;
  }

  #page(page) {
    const classes = ["pl-page", this.doc.picture(page, this.width) ? "" : "pl-no-picture"];
    if (this.doc.ignored.has(page)) classes.push("pl-ignored");
    if (this.doc.found.includes(page)) classes.push("pl-found");
    const properties = { type: "button", "data-page": page, "--at": page - this.first, "aria-label": `Page ${page}` };
    return element("button", classes.join(" "), properties, element("span", "", {}, String(page)));
  }

  #place(className, [first, last], properties, ...children) {
    if (last < this.from || first > this.to) return [];
    const [start, end] = [Math.max(first, this.first), Math.min(last, this.last)];
    const edges = (first < start ? " pl-open-left" : "") + (last > end ? " pl-open-right" : "");
    const position = { "--at": start - this.first, "--span": end - start + 1 };
    return [element("div", className + edges, { ...position, ...properties }, ...children)];
  }

  #visible(segments) {
    return segments.filter((segment) => segment.last >= this.from && segment.first <= this.to);
  }

  #bands(segments) {
    return this.#visible(segments).flatMap((segment) => {
      const part = segment.runs.length > 1 || !segment.type ? pagesOf(segment) : "";
      const label = [segment.type, part].filter(Boolean).join(" · ");
      const properties = { "--lane": segment.lane, "--colour": segment.colour, title: describe(segment) };
      return segment.runs.flatMap((run) => this.#place("pl-band", run, properties, element("span", "", {}, label)));
    });
  }

  #truth() {
    if (this.doc.truth.length || !this.doc.unlabelled) return this.#bands(this.doc.truth);
    return this.#place("pl-no-result", [this.first, this.last], {}, element("span", "", {}, "Unlabelled: not scored"));
  }

  #model(model) {
    const noResult = `No result for this document${this.doc.unlabelled ? "" : ": scored as empty"}`;
    if (!model.answered) return this.#place("pl-no-result", [this.first, this.last], {}, element("span", "", {}, noResult));
    const marks = this.#visible(model.marks).flatMap((mark) => {
      const className = `pl-mark${mark.atBoundary ? " pl-at-boundary" : ""}${mark.tolerated ? " pl-tolerated" : ""}`;
      return this.#place(className, mark.runs[0], { "--lane": mark.lane, title: explain(mark) }, element("span", "", {}, mark.text));
    });
    return [...this.#bands(model.segments), ...marks];
  }
}
