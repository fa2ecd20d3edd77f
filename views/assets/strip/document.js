// A document as views/splitting/strip.py describes it, with the truth and each model's errors for any page.

const MOST_LANES = 4;

function pairs(ends) {
  return Array.from({ length: ends.length / 2 }, (_, index) => [ends[2 * index], ends[2 * index + 1]]);
}

export const holds = (runs, page) => runs.some(([first, last]) => first <= page && page <= last);

// Overlapping segments go into lanes of their own, so that none hides another.
function inLanes(segments, runsOf = (segment) => segment.runs) {
  const lanes = [];
  for (const segment of segments) {
    const pages = runsOf(segment).flatMap(([first, last]) =>
      Array.from({ length: last - first + 1 }, (_, index) => first + index),
    );
    const free = lanes.findIndex((taken) => !pages.some((page) => taken.has(page)));
    segment.lane = Math.min(free < 0 ? lanes.length : free, MOST_LANES - 1);
    lanes[segment.lane] ??= new Set();
    for (const page of pages) lanes[segment.lane].add(page);
  }
  return Math.max(lanes.length, 1);
}

export class SplitDocument {
  // The words that the reader is looking for, and the pages that hold them.
  words = "";
  found = [];

  constructor(data) {
    const { name, first, last, pageCount, pictures, errorPages, reviewLink } = data;
    Object.assign(this, { name, first, last, pageCount, pictures, errorPages, reviewLink, ignored: new Set(data.ignored) });
    const unpack = ([type, ends, confidence, matched, reason]) => ({
      type: data.types[type][0],
      colour: data.types[type][1],
      runs: pairs(ends),
      reason,
      first: ends[0],
      last: ends.at(-1),
      unmatched: matched === 0 && !data.unlabelled,
      confidence: typeof confidence === "number" ? confidence.toFixed(2) : confidence,
    });
    this.unlabelled = data.unlabelled;
    this.truth = data.truth.map(unpack);
    this.truthLanes = inLanes(this.truth);
    this.models = data.models.map((model) => {
      const segments = model.segments.map(unpack);
      const marks = model.marks.map(([first, last, text, atBoundary, tolerated]) => ({ first, last, text, atBoundary, tolerated, runs: [[first, last]] }));
      const markLanes = inLanes(marks, ({ first }) => [[first, first]]); // only their tags can hide each other
      return { ...model, segments, marks, markLanes, lanes: inLanes(segments), wrong: pairs(model.wrong) };
    });
  }

  picture(page, width) {
    const { route, inline } = this.pictures;
    return route ? `${route}/${page}/${width}` : (inline?.[page] ?? null);
  }

  // What the server reads in the text layer, or `why` it cannot.
  ask(path) {
    const asked = fetch(`${this.pictures.route}/${path}?${new URLSearchParams({ words: this.words })}`);
    return asked.then((response) => response.json()).catch(() => ({ why: "The server does not answer." }));
  }

  reasons(model, page) {
    const said = model.segments.filter((segment) => holds(segment.runs, page));
    return said.map(({ reason }) => (typeof reason === "string" ? reason : reason?.[page])).filter(Boolean);
  }

  correctionLink(page) {
    return this.reviewLink ? `${this.reviewLink}&page=${page}` : null;
  }

  truthAt(page) {
    if (this.unlabelled && !this.truth.length) return "unlabelled";
    if (this.ignored.has(page)) return "dropped by the label map";
    return this.truth.filter((segment) => holds(segment.runs, page)).map(describe).join("; ") || "in no segment";
  }

  // What a model said of a page, and what is wrong with that page itself.
  verdict(model, page) {
    const here = (segment) => holds(segment.runs, page);
    const said = model.segments.filter(here);
    const faults = new Set(model.marks.filter((mark) => here(mark) && !mark.tolerated).map(explain));
    if (holds(model.wrong, page)) faults.add("wrong type");
    const judged = (segment) => describe(segment) + (segment.unmatched ? " (matches no true segment)" : "");
    const nothing = model.answered ? "in no segment" : "no result for this document";
    return { said: said.map(judged).join("; ") || nothing, faults: [...faults] };
  }
}

export const explain = (mark) => mark.text + (mark.atBoundary ? " before this page" : mark.tolerated ? ", within the tolerance" : "");

export function pagesOf(segment) {
  const parts = segment.runs.slice(0, 6).map(([first, last]) => (first === last ? first : `${first}–${last}`));
  return parts.join(", ") + (segment.runs.length > 6 ? ", …" : "");
}

export function describe(segment) {
  const pages = `${segment.first === segment.last ? "page" : "pages"} ${pagesOf(segment)}`;
  return [segment.type, pages, segment.confidence && `confidence ${segment.confidence}`].filter(Boolean).join(", ");
}
