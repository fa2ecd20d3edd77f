// A whole document: its toolbar, minimap and pages. Nothing here waits for the server but the pictures.
import { currentRoute, onNavigation, parameter, remember } from "../app/address.js";
import { clamp, dataOf, element, isShortcut } from "../dom.js";
import { Finder, following } from "./find.js";
import { Minimap } from "./minimap.js";
import { SplitDocument } from "./document.js";
import { savePng } from "../png.js";
import { Run, thumbnailWidth } from "./run.js";
import { Scroller, Sheet } from "./stages.js";
import { openViewer, pageView } from "../viewer.js";

const PAGES_PER_ROW = 14;

// Where the main strip was, so that rescoring does not move it.
let lastPlace = null;

// What was clicked last. It has the focus only by the way, so it should not keep Enter from the pages.
let clicked = null;
addEventListener("pointerdown", (event) => (clicked = event.target), { capture: true });
addEventListener("keydown", (event) => event.key === "Tab" && (clicked = null), { capture: true });

const USES_ARROWS = "[role=tab], [role=radio], [role=menu], [role=listbox], [role=dialog], [aria-expanded=true], [tabindex='0'][role=group]";

export class Strip {
  constructor(node, signal, send) {
    const data = dataOf(node);
    const doc = new SplitDocument(data);
    Object.assign(this, { node, doc, main: "main" in node.dataset, errors: doc.errorPages, page: null });
    this.status = node.querySelector(".pl-status");
    this.input = node.querySelector("input[type=number]");
    this.minimap = new Minimap(node.querySelector(".pl-minimap"), doc, (page) =>
      this.stage.scrollTo(page - this.stage.view[1] / 2),
    );
    this.keys = { n: () => this.stepError(1), p: () => this.stepError(-1) };
    Object.assign(this.keys, { N: this.keys.n, P: this.keys.p });
    if (send) {
      const stepDocument = (step) => () => send({ step }).catch((error) => (this.status.textContent = error.message));
      const [worse, better] = [stepDocument(-1), stepDocument(1)];
      this.documentKeys = { w: worse, W: worse, b: better, B: better };
    }
    this.actions = { next: this.keys.n, previous: this.keys.p, sheet: () => this.layOut(!this.asSheet), png: () => this.#save() };
    this.#offerSearch(node.querySelector(".pl-find"), signal);
    for (const name of ["next", "previous"]) node.querySelector(`[data-do=${name}]`).disabled = !this.errors.length;

    const place = this.main && lastPlace?.name === doc.name ? lastPlace.first : null;
    this.layOut(this.main && parameter("view") === "sheet");
    this.#describe();
    if (data.selected) this.select(data.selected);
    if (this.main) this.#followUrl();
    if (place && lastPlace.page === this.page) this.stage.scrollTo(place);

    node.onclick = (event) => {
      const page = event.target.closest("[data-page]")?.dataset.page;
      if (page) this.enlarge(Number(page));
      else this.actions[event.target.closest("[data-do]")?.dataset.do]?.();
    };
    this.input.onchange = () => this.input.value && this.select(this.input.valueAsNumber);
    this.input.onkeyup = (event) => event.key === "Enter" && this.#focusPage();
    (this.main ? document : node).addEventListener("keydown", (event) => this.#onKey(event), { signal });
    if (this.main) onNavigation(() => this.#followUrl(true), signal);
    signal.addEventListener("abort", () => this.stage.close());
  }

  layOut(asSheet) {
    this.asSheet = asSheet;
    this.stage?.close();
    this.stage = new (asSheet ? Sheet : Scroller)(this.node.querySelector(".pl-stage"), this.doc, (first, count) => {
      this.minimap.showWindow(first, count);
      if (this.main) lastPlace = { name: this.doc.name, first, page: this.page };
    });
    if (this.page) this.stage.select(this.page, true);
    this.node.querySelector("[data-do=sheet]").setAttribute("aria-pressed", asSheet);
    this.#remember({ view: asSheet ? "sheet" : null });
  }

  select(page, reveal = true) {
    this.page = clamp(Math.round(page), 1, this.doc.pageCount);
    this.input.value = this.page;
    this.stage.select(this.page, reveal);
    this.#describe();
    this.finder?.describe(this.page);
    this.showEnlarged?.(pageView(this.doc, this.page, thumbnailWidth()));
    this.#remember({ page: this.page });
    if (this.main && lastPlace) lastPlace.page = this.page;
  }

  stepError(direction) {
    if (this.errors.length) this.select(following(this.errors, this.page ?? 0, direction));
  }

  enlarge(page) {
    this.showEnlarged ??= openViewer(this.node, {
      step: (by) => this.select(this.page + by),
      keys: this.keys,
      onClose: () => {
        this.showEnlarged = null;
        this.#remember({ enlarged: null });
        this.#focusPage();
      },
    });
    this.select(page, false);
    this.#remember({ enlarged: 1 });
  }

  #offerSearch(box, signal) {
    if (!box) return;
    const { doc } = this;
    const step = (direction) => doc.found.length && this.select(following(doc.found, this.page ?? 0, direction));
    const onFound = (pages, isTyped) => {
      doc.found = pages;
      for (const page of this.node.querySelectorAll(".pl-page")) page.classList.toggle("pl-found", pages.includes(Number(page.dataset.page)));
      this.#remember({ find: doc.words || null });
      if (pages.length && (isTyped || !this.page)) this.select(following(pages, (this.page ?? 1) - 1, 1));
      else this.finder.describe(this.page);
    };
    this.finder = new Finder(box, doc, signal, { onFound, step });
    Object.assign(this.actions, { nextFound: () => step(1), previousFound: () => step(-1) });
  }

  // The pages in view, in rows that fit a slide.
  #save() {
    const [start, count] = this.stage.view;
    const [first, last] = [Math.floor(start), clamp(Math.ceil(start + count) - 1, 1, this.doc.pageCount)];
    const rows = [];
    for (let page = first; page <= last; page += PAGES_PER_ROW) {
      rows.push(new Run(this.doc, page, Math.min(page + PAGES_PER_ROW - 1, last), 320).show().load().node);
    }
    const name = `${this.doc.name}, pages ${first}–${last}`;
    const drawing = element("div", "pl-strip", {}, element("h3", "", {}, name), ...rows);
    savePng(this.node, name, 170 + 116 * clamp(last - first + 1, 7, PAGES_PER_ROW), drawing);
  }

  get #isInUrl() {
    return currentRoute() === "document" && [null, this.doc.name].includes(parameter("doc"));
  }

  // The URL may already name the next document while this one is still on the screen.
  #remember(parameters) {
    if (this.main && this.#isInUrl) remember(parameters);
  }

  #followUrl(scrollIntoView = false) {
    if (!this.#isInUrl) return;
    const [page, asSheet] = [Number(parameter("page")), parameter("view") === "sheet"];
    this.finder?.search(parameter("find") ?? "");
    if (asSheet !== this.asSheet) this.layOut(asSheet);
    if (!parameter("enlarged")) this.node.querySelector("dialog")?.close();
    if (!page) return;
    this.select(page);
    if (parameter("enlarged")) this.enlarge(page);
    if (scrollIntoView) this.node.scrollIntoView({ block: "nearest" });
  }

  #focusPage() {
    this.node.querySelector(`[data-page="${this.page}"]`)?.focus({ preventScroll: true });
  }

  #onKey(event) {
    if (!isShortcut(event)) return;
    const page = this.page ?? 0;
    const target = { ArrowLeft: page - 1, ArrowRight: page + 1, Home: 1, End: this.doc.pageCount }[event.key];
    const onPages = this.stage.node.contains(event.target);
    const isFree = !event.target.closest(USES_ARROWS);
    const isIdle = [document.body, this.stage.node].includes(event.target) || (isFree && event.target.contains(clicked));
    if (target !== undefined && (onPages || (isFree && event.key.startsWith("Arrow")))) {
      event.preventDefault();
      event.stopPropagation();
      this.select(target);
      this.#focusPage();
    } else if (event.key === "Enter" && isIdle) {
      event.preventDefault();
      this.enlarge(this.page ?? Math.ceil(this.stage.view[0]));
    } else if (event.key === "/" && this.finder) {
      event.preventDefault();
      this.finder.input.select();
    } else (this.keys[event.key] ?? this.documentKeys?.[event.key])?.();
  }

  #describe() {
    this.status.textContent = this.status.title = this.doc.unlabelled ? this.#differences() : this.#faults();
    this.node.querySelector(".pl-status-line .pl-correct")?.setAttribute("href", this.doc.correctionLink(this.page ?? 1));
  }

  #differences() {
    const { doc, errors: disputed, page } = this;
    if (!page) {
      const count = `${disputed.length} ${disputed.length > 1 ? "pages" : "page"}`;
      return `This document is unlabelled.${disputed.length ? ` The models differ at ${count}.` : ""} Click a page to enlarge it.`;
    }
    const place = disputed.includes(page) ? `Difference ${disputed.indexOf(page) + 1} of ${disputed.length}, page` : "Page";
    return [`${place} ${page}.`, ...doc.models.map((model) => `${model.name}: ${doc.verdict(model, page).said}.`)].join(" ");
  }

  #faults() {
    const { doc, errors, page } = this;
    let text = errors.length ? `Errors at ${errors.length} ${errors.length > 1 ? "places" : "place"}. Click a page for details.` : "The selected models make no errors in this document.";
    if (page) {
      const faults = doc.models
        .map((model) => [model.name, doc.verdict(model, page).faults])
        .filter(([, found]) => found.length)
        .map(([name, found]) => `${name}: ${found.join(", ")}.`);
      const count = errors.includes(page) ? `Error ${errors.indexOf(page) + 1} of ${errors.length}, page` : "Page";
      text = `${count} ${page}. Truth: ${doc.truthAt(page)}. ${faults.join(" ") || "No error."}`;
    }
    return text;
  }
}
