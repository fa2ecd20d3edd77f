import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settled } from "node:timers/promises";

import { LabelEdits } from "../../views/assets/review/label_edits.js";

// A server that answers only when the test says so.
function editing() {
  const labels = new LabelEdits();
  const requests = [];
  const send = ({ edits }) => new Promise((resolve, reject) => requests.push({ edit: edits[0], resolve, reject }));
  labels.receive({ states: { x: { revision: 1 } } });
  const relabel = (label) => labels.apply(send, [{ id: "x", label }]);
  return { labels, requests, send, relabel };
}

test("an edit shows at once, and the next one waits for its revision", async () => {
  const { labels, requests, relabel } = editing();
  relabel("memo");
  relabel("form");
  await settled();
  assert.deepEqual([labels.stateOf("x").decision.label, labels.unsaved, requests.length], ["form", 2, 1]);
  requests[0].resolve({ x: { revision: 2 } });
  await settled();
  assert.deepEqual(requests[1].edit, { id: "x", label: "form", revision: 2 });
});

test("a refused edit is taken back, with those that built on it", async () => {
  const { labels, requests, relabel } = editing();
  relabel("memo");
  relabel("form");
  await settled();
  requests[0].reject(new Error("Another reviewer was first."));
  await settled();
  assert.deepEqual([labels.stateOf("x").decision, labels.canUndo, requests.length], [null, false, 1]);
  assert.equal(labels.refusal, "Another reviewer was first.");
});

test("an undo shows the state before the edit, even while that is on its way", async () => {
  const { labels, requests, send, relabel } = editing();
  relabel("memo");
  assert.deepEqual(labels.undo(send), ["x"]);
  assert.equal(labels.stateOf("x").decision, null);
  await settled();
  requests[0].resolve({ x: { revision: 2 } });
  await settled();
  assert.deepEqual(requests[1].edit, { id: "x", undo: true, revision: 2 });
});

test("another reviewer's edit is replaced only by choice, also by an edit that waited for a contested one", async () => {
  const { labels, requests, send, relabel } = editing();
  const theirs = { x: { revision: 2, decision: { label: "letter" }, conflict: true } };
  labels.receive({ states: theirs });
  relabel("memo");
  relabel("form");
  for (const at of [0, 1]) {
    await settled();
    assert.equal(requests[at].edit.revision, 1);
    requests[at].resolve(theirs);
  }
  await settled();
  assert.deepEqual([labels.stateOf("x").decision.label, labels.canUndo], ["letter", false]);
  labels.resolveConflict(send, "x", true);
  await settled();
  assert.deepEqual(requests[2].edit, { id: "x", label: "form", revision: 2 });
});
