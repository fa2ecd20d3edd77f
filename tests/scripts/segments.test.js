import assert from "node:assert/strict";
import { test } from "node:test";

import * as edits from "../../views/assets/review/segments.js";

const segment = (type, ...pages) => ({ type, pages });
const TILED = [segment("a", 1, 2, 3), segment("b", 4, 5)];

test("a boundary splits a segment, and toggling it again restores it", () => {
  const split = edits.toggleBoundary(TILED, 2, 5);
  assert.deepEqual(split, [segment("a", 1), segment("a", 2, 3), segment("b", 4, 5)]);
  assert.deepEqual(edits.toggleBoundary(split, 2, 5), TILED);
});

test("a joined segment has the earlier type, or else the later", () => {
  assert.deepEqual(edits.toggleBoundary(TILED, 4, 5), [segment("a", 1, 2, 3, 4, 5)]);
  assert.deepEqual(edits.toggleBoundary([segment(null, 1), segment("b", 2)], 2, 2), [segment("b", 1, 2)]);
});

test("the first page stays a boundary, and a boundary in a gap fills the rest of it", () => {
  assert.equal(edits.toggleBoundary(TILED, 1, 5), TILED);
  const gapped = [segment("a", 1), segment("b", 5)];
  assert.deepEqual(edits.toggleBoundary(gapped, 3, 5), [segment("a", 1), segment(null, 3, 4), segment("b", 5)]);
});

test("a segment that is taken from a model cuts the one that held its pages, and keeps its type", () => {
  const taken = edits.takeSegment(TILED, segment(null, 2));
  assert.deepEqual(taken, [segment("a", 1), segment("a", 2), segment("a", 3), segment("b", 4, 5)]);
});

test("gaps and overlaps are found, and flattening removes them", () => {
  const untidy = [segment("a", 2, 3, 4), segment("b", 4, 6)];
  assert.deepEqual(edits.irregularPages(untidy, 6, [5]), { gaps: [1], overlaps: [4] });
  assert.deepEqual(edits.flatten(untidy, 6), [segment("a", 1, 2, 3), segment("b", 4, 5, 6)]);
});

test("pages travel as runs, and come back the same", () => {
  const resumed = [segment("a", 1, 2, 5), segment("b", 3, 4)];
  assert.deepEqual(edits.packSegments(resumed)[0].runs, [[1, 2], [5, 5]]);
  assert.deepEqual(edits.unpackSegments(edits.packSegments(resumed)), resumed);
});
