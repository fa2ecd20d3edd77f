// A document as views/splitting/strip.py describes it, with the truth and each model's errors for any page.

const MATCHED = 0;
const MOST_LANES = 4;

function pairs(ends) {
  return Array.from({ length: ends.length / 2 }, (_, index) => [ends[2 * index], ends[2 * index + 1]]);
}

export const holds = (runs, page) => runs.some(([first, last]) => first <= page && page <= last);

// Overlapping segments go into lanes of their own, so that none hides another.
function inLanes(segments) {
  const lanes = [];
  for (const segment of segments) {
    const pages = segment.runs.flatMap(([first, last]) =>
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
  constructor(data) {
    const { name, first, last, pageCount, pictures, errorPages, reviewLink } = data;
    Object.assign(this, { name, first, last, pageCount, pictures, errorPages, reviewLink, ignored: new Set(data.ignored) });
    const unpack = ([type, ends, outcome, confidence]) => ({
      type: data.types[type][0],
      colour: data.types[type][1],
      runs: pairs(ends),
      first: ends[0],
      last: ends.at(-1),
      error: outcome ? data.outcomes[outcome] : null,
      confidence: typeof confidence === "number" ? confidence.toFixed(2) : confidence,
    });
    this.unlabelled = data.unlabelled;
    this.truth = data.truth.map(unpack);
    this.truthLanes = inLanes(this.truth);
    this.models = data.models.map((model) => {
      const segments = model.segments.map(unpack);
      const missed = this.truth
        .map((segment, index) => ({ ...segment, error: data.outcomes[model.outcomes[index]] }))
        .filter((_, index) => model.outcomes[index] !== MATCHED);
      return { ...model, segments, missed, lanes: inLanes(segments), wrong: pairs(model.wrong) };
    });
  }

  picture(page, width) {
    const { route, inline } = this.pictures;
    return route ? `${route}/${page}/${width}` : (inline?.[page] ?? null);
  }

  correctionLink(page) {
    return this.reviewLink ? `${this.reviewLink}&page=${page}` : null;
  }

  truthAt(page) {
    if (this.unlabelled && !this.truth.length) return "unlabelled";
    if (this.ignored.has(page)) return "dropped by the label map";
    return this.truth.filter((segment) => holds(segment.runs, page)).map(describe).join("; ") || "in no segment";
  }

  // What a model said of a page, and each thing that is wrong there.
  verdict(model, page) {
    const here = (segment) => holds(segment.runs, page);
    const said = model.segments.filter(here);
    const faults = new Set([...model.missed.filter(here), ...said].map((segment) => segment.error).filter(Boolean));
    if (holds(model.wrong, page) && said.length) faults.add("wrong type");
    if (model.boundaries.missed.includes(page)) faults.add("missed boundary before this page");
    if (model.boundaries.extra.includes(page)) faults.add("extra boundary before this page");
    const nothing = model.answered ? "in no segment" : "no result for this document";
    return { said: said.map(describe).join("; ") || nothing, faults: [...faults] };
  }
}

export function pagesOf(segment) {
  const parts = segment.runs.slice(0, 6).map(([first, last]) => (first === last ? first : `${first}–${last}`));
  return parts.join(", ") + (segment.runs.length > 6 ? ", …" : "");
}

export function describe(segment) {
  const pages = `${segment.first === segment.last ? "page" : "pages"} ${pagesOf(segment)}`;
  return [segment.type, pages, segment.confidence && `confidence ${segment.confidence}`].filter(Boolean).join(", ");
}
