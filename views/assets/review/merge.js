// Joining two reviewers' edits of one document, with no DOM. Each page takes the state of the side that changed it.
import { pageSpan, sameSegments } from "./segments.js";

// The state of each page: for every segment that holds it, the page before it there (0 at the start) and the type.
function statesOf(segments) {
  const states = new Map();
  for (const { type, pages } of segments) {
    for (const [at, page] of pages.entries()) states.set(page, [...(states.get(page) ?? []), [pages[at - 1] ?? 0, type]]);
  }
  return states;
}

// The reverse of `statesOf`. It gives null if a page continues a segment that is not there.
function segmentsOf(pages, stateOf) {
  const segments = [];
  for (const page of pages) {
    for (const [before, type] of stateOf(page) ?? []) {
      const segment = before ? segments.findLast((other) => other.type === type && other.pages.at(-1) === before) : { type, pages: [] };
      if (!segment) return null;
      if (!before) segments.push(segment);
      segment.pages.push(page);
    }
  }
  return segments;
}

// The runs of pages that no segment reaches out of. Each can be merged by itself.
function stretchesOf(segments) {
  const stretches = [];
  for (const { pages } of segments.toSorted((a, b) => a.pages[0] - b.pages[0])) {
    const last = stretches.at(-1);
    if (last && pages[0] <= last[1]) last[1] = Math.max(last[1], pages.at(-1));
    else stretches.push([pages[0], pages.at(-1)]);
  }
  return stretches;
}

function mergeStretch(pages, base, mine, theirs) {
  if (sameSegments(mine, base)) return theirs;
  if (sameSegments(theirs, base) || sameSegments(theirs, mine)) return mine;
  const [old, own, other] = [base, mine, theirs].map(statesOf);
  const same = (a, b, page) => JSON.stringify(a.get(page)) === JSON.stringify(b.get(page));
  if (pages.some((page) => !same(own, old, page) && !same(other, old, page) && !same(own, other, page))) return null;
  // Where overlapping segments have one type, the states may not say which of them a page continues.
  const isExact = (segments, states) => sameSegments(segmentsOf(pages, (page) => states.get(page)), segments);
  if (!isExact(mine, own) || !isExact(theirs, other)) return null;
  return segmentsOf(pages, (page) => (same(own, old, page) ? other : own).get(page));
}

// Both sides began from `base`. `contested` has the pages where their edits do not fit together, and `keepMine` decides those.
export function mergeVersions(base, mine, theirs, keepMine = true) {
  const sides = [base, mine, theirs].map(({ segments }) => segments);
  const contested = [];
  const segments = stretchesOf(sides.flat()).flatMap(([first, last]) => {
    const [old, own, other] = sides.map((side) => side.filter(({ pages }) => first <= pages[0] && pages[0] <= last));
    const merged = mergeStretch(pageSpan(first, last), old, own, other);
    if (!merged) contested.push(...pageSpan(first, last));
    return merged ?? (keepMine ? own : other);
  });
  const changed = (name) => (mine[name] === base[name] ? theirs : mine)[name];
  return { version: { segments, confirmed: changed("confirmed"), source: changed("source") }, contested };
}
