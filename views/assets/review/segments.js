// Edits of a document's segments, with no DOM. A segment is `{ type, pages }`, and its pages ascend.
// An edit returns a new list and touches only the segments at its page, so gaps and overlaps elsewhere stay.

export const pageSpan = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

export function runsOf(pages) {
  const runs = [];
  for (const page of pages) {
    if (runs.at(-1)?.[1] === page - 1) runs.at(-1)[1] = page;
    else runs.push([page, page]);
  }
  return runs;
}

const inPageOrder = (segments) => segments.filter(({ pages }) => pages.length).sort((a, b) => a.pages[0] - b.pages[0]);

// Between the browser and the server, pages travel as runs.
export const packSegments = (segments) => segments.map(({ type, pages }) => ({ type, runs: runsOf(pages) }));
export const unpackSegments = (packed) =>
  inPageOrder(packed.map(({ type, runs }) => ({ type, pages: runs.flatMap((run) => pageSpan(...run)) })));

export const sameSegments = (a, b) => a === b || JSON.stringify(packSegments(a)) === JSON.stringify(packSegments(b));

// Of several segments that hold a page, the one that starts last.
export const segmentAt = (segments, page) => segments.findLast(({ pages }) => pages[0] <= page && pages.includes(page));

export const startsAt = (segments, page) => segments.some(({ pages }) => pages[0] === page);

// Split the segment at `page`, or join it to that of the page before. A page in a gap starts a segment that fills the gap.
export function toggleBoundary(segments, page, pageCount) {
  const own = segmentAt(segments, page);
  const others = segments.filter((segment) => segment !== own);
  if (!own) {
    let last = page;
    while (last < pageCount && !segmentAt(segments, last + 1)) last += 1;
    return inPageOrder([...segments, { type: null, pages: pageSpan(page, last) }]);
  }
  if (own.pages[0] < page) {
    const parts = [own.pages.filter((other) => other < page), own.pages.filter((other) => other >= page)];
    return inPageOrder([...others, ...parts.map((pages) => ({ type: own.type, pages }))]);
  }
  const before = segmentAt(others, page - 1);
  if (!before) return segments;
  const pages = [...new Set([...before.pages, ...own.pages])].sort((a, b) => a - b);
  return inPageOrder([...others.filter((segment) => segment !== before), { type: before.type ?? own.type, pages }]);
}

export function setType(segments, page, type) {
  const own = segmentAt(segments, page);
  return segments.map((segment) => (segment === own ? { ...segment, type } : segment));
}

// The other segments give up the pages of the one taken. One that it cuts in two becomes two.
export function takeSegment(segments, taken) {
  const given = new Set(taken.pages);
  const rest = segments.flatMap((segment) => {
    const kept = segment.pages.filter((page) => !given.has(page));
    if (kept.length === segment.pages.length) return [segment];
    const parts = [kept.filter((page) => page < taken.pages[0]), kept.filter((page) => page > taken.pages[0])];
    return parts.map((pages) => ({ type: segment.type, pages }));
  });
  const type = taken.type ?? segmentAt(segments, taken.pages[0])?.type ?? null;
  return inPageOrder([...rest, { type, pages: taken.pages }]);
}

// A model that gives no types leaves them as they are.
export const takeAnswer = (segments, answer) =>
  answer.map(({ type, pages }) => ({ type: type ?? segmentAt(segments, pages[0])?.type ?? null, pages }));

// The pages that are in no segment, and those that are in several. The label map drops those in `ignored`.
export function irregularPages(segments, pageCount, ignored = []) {
  const counts = new Uint16Array(pageCount + 1);
  for (const { pages } of segments) for (const page of pages) counts[page] += 1;
  for (const page of ignored) counts[page] = 1;
  const all = pageSpan(1, pageCount);
  return { gaps: all.filter((page) => counts[page] === 0), overlaps: all.filter((page) => counts[page] > 1) };
}

// Keep every boundary, and let each segment run up to the next.
export function flatten(segments, pageCount) {
  const starts = segments.filter((segment, index) => segment.pages[0] !== segments[index - 1]?.pages[0]);
  return starts.map(({ type, pages }, index) => ({
    type,
    pages: pageSpan(index ? pages[0] : 1, (starts[index + 1]?.pages[0] ?? pageCount + 1) - 1),
  }));
}
