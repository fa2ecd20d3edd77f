import assert from "node:assert/strict";
import { test } from "node:test";

import { SplitDocument } from "../../views/assets/strip/document.js";

function merged(more = {}) {
  const model = {
    answered: true,
    segments: [[0, [1, 4], 0.5, 0]],
    wrong: [3, 4],
    marks: [[3, 3, "missed boundary", true, false]],
  };
  return new SplitDocument({
    types: [["invoice", "#fff"], ["letter", "#eee"]],
    truth: [[0, [1, 2]], [1, [3, 4]]],
    models: [model],
    pictures: {},
    ignored: [5],
    ...more,
  });
}

test("a page's verdict has what the model said, and each fault there", () => {
  const doc = merged();
  assert.deepEqual(doc.verdict(doc.models[0], 3), {
    said: "invoice, pages 1–4, confidence 0.50 (matches no true segment)",
    faults: ["missed boundary before this page", "wrong type"],
  });
  assert.deepEqual(doc.verdict(doc.models[0], 2).faults, []);
});

test("the truth of a page says why it has no segment", () => {
  const said = [3, 5, 6].map((page) => merged().truthAt(page));
  assert.deepEqual(said, ["letter, pages 3–4", "dropped by the label map", "in no segment"]);
});

test("overlapping segments get lanes of their own, and interleaved ones do not", () => {
  assert.equal(merged({ truth: [[0, [1, 3]], [1, [3, 4]]] }).truthLanes, 2);
  assert.equal(merged({ truth: [[0, [1, 1, 4, 4]], [1, [2, 3]]] }).truthLanes, 1);
});
