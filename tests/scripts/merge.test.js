import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";

import { mergeVersions } from "../../views/assets/review/merge.js";
import { packSegments, pageSpan, setType, toggleBoundary } from "../../views/assets/review/segments.js";
import { ReviewSession } from "../../views/assets/review/session.js";

const segment = (type, first, last) => ({ type, pages: pageSpan(first, last) });
const BASE = [segment("a", 1, 4), segment("a", 5, 8), segment("b", 9, 12)];
const toggled = (segments, ...pages) => pages.reduce((result, page) => toggleBoundary(result, page, 12), segments);

function merged(base, mine, theirs, keepMine) {
  const { version, contested } = mergeVersions({ segments: base }, { segments: mine }, { segments: theirs }, keepMine);
  return [version.segments, contested];
}

test("two boundaries at any two pages of one type merge as if one reviewer had made both", () => {
  for (const own of pageSpan(2, 8)) {
    for (const other of pageSpan(2, 8)) {
      assert.deepEqual(merged(BASE, toggled(BASE, own), toggled(BASE, other)), [toggled(BASE, ...new Set([own, other])), []]);
    }
  }
});

test("gaps, overlaps and interleaved segments outlast a merge", () => {
  const base = [{ type: "a", pages: [1, 2, 5, 6] }, segment("b", 3, 4), segment("c", 8, 10), segment("d", 10, 12)];
  assert.deepEqual(merged(base, toggled(base, 4), toggled(base, 6, 12)), [toggled(base, 4, 6, 12), []]);
});

test("a choice holds for the contested pages, and both sides' other edits stay", () => {
  const [mine, theirs] = [toggled(setType(BASE, 9, "x"), 2), toggled(setType(BASE, 9, "y"), 7)];
  assert.deepEqual(merged(BASE, mine, theirs, true), [toggled(mine, 7), pageSpan(9, 12)]);
  assert.deepEqual(merged(BASE, mine, theirs, false), [toggled(theirs, 2), pageSpan(9, 12)]);
});

test("joining a segment to one that the other reviewer relabelled is a conflict", () => {
  assert.deepEqual(merged(BASE, toggled(BASE, 5), setType(BASE, 1, "x"))[1], pageSpan(1, 8));
});

test("edits made while a save met a conflict are merged too, and undo leaves the other reviewer's edit", async () => {
  const requests = [];
  const send = (sent) => new Promise((resolve) => requests.push({ sent, resolve }));
  const saved = (segments, revision) => ({ segments: packSegments(segments), confirmed: false, revision, notes: [] });
  const session = new ReviewSession({ send, shelf: new Map(), onChange: () => {} });
  session.receive({ documents: [{ name: "d", pageCount: 12, doubts: [], models: [], saved: saved(BASE, 0) }] });
  for (const page of [2, 3]) {
    session.open("d", page);
    session.toggle();
  }
  requests[0].resolve({ conflict: true, saved: saved(toggled(BASE, 11), 1) });
  await settled();
  assert.deepEqual([requests[1].sent.segments, requests[1].sent.based_on], [packSegments(toggled(BASE, 2, 3, 11)), 1]);
  session.undo();
  requests[1].resolve({ conflict: false, saved: saved(toggled(BASE, 2, 3, 11), 2) });
  await settled();
  assert.deepEqual([requests[2].sent.segments, requests[2].sent.based_on], [packSegments(toggled(BASE, 2, 11)), 2]);
});
