/* global History, location */
import assert from "node:assert/strict";
import { test } from "node:test";

let copies = 0;

// The module keeps its state, so each test loads its own copy into a stand-in for a browser's tab.
async function tab(address) {
  const [steps, runs] = [[], []];
  const go = (url) => (globalThis.location = new URL(url, globalThis.location));
  globalThis.History = class {
    pushState(_state, _title, url) {
      go(url);
      steps.push(location.pathname + location.search);
    }
    replaceState(_state, _title, url) {
      go(url);
    }
  };
  Object.assign(globalThis, { history: new History(), PopStateEvent: Event });
  globalThis.dispatchEvent = () => runs.push(location.pathname + location.search);
  go(`http://localhost${address}`);
  const module = await import(`../../views/assets/app/address.js?copy=${++copies}`);
  const answer = (more) =>
    module.applyChanges({ session: "s", visit: 0, route: "errors", changes: [], shared: ["iou"], drawn: true, ...more });
  answer();
  return { ...module, answer, steps, runs };
}

const change = (number, parameters, more) => ({ number, parameters, route: null, visit: null, ...more });

test("what is remembered makes no step in the history and no request", async () => {
  const { remember, steps, runs } = await tab("/errors?page=1&old=x");
  remember({ page: 7, old: null, model: ["a", "b"] });
  assert.deepEqual([location.search, steps, runs], ["?page=7&model=a&model=b", [], []]);
});

test("a link makes one step and one request, and the same link again makes no step", async () => {
  const { navigate, steps, runs } = await tab("/errors");
  navigate("http://localhost/compare?a=x");
  navigate("http://localhost/compare?a=x");
  assert.deepEqual(steps, ["/compare?a=x"]);
  assert.deepEqual(runs, ["/compare?a=x&_seen=s.0.1", "/compare?a=x&_seen=s.0.2"]);
  assert.equal(location.search, "?a=x");
});

test("a change that the server repeats is made once", async () => {
  const { answer, remember, steps } = await tab("/errors");
  answer({ changes: [change(1, { kind: "cut" })] });
  remember({ kind: "merged" });
  answer({ changes: [change(1, { kind: "cut" })] });
  assert.deepEqual([location.search, steps], ["?kind=merged", ["/errors?kind=cut"]]);
});

test("a link carries a changed selection until the page is drawn with it", async () => {
  const { answer, navigate } = await tab("/errors");
  answer({ changes: [change(1, { iou: "0.5", kind: "cut" })], drawn: false });
  navigate("http://localhost/compare?iou=0.8");
  assert.equal(location.search, "?iou=0.5");
  navigate("http://localhost/compare?iou=0.8");
  assert.equal(location.search, "?iou=0.8");
});

test("a default that was meant for an earlier visit does not reach the present one", async () => {
  const { answer, navigate } = await tab("/errors");
  navigate("http://localhost/compare");
  answer({ changes: [change(1, { model: "a" }, { visit: 0 })] });
  assert.equal(location.search, "");
  answer({ visit: 1, route: "compare", changes: [change(2, { a: "b" }, { visit: 1 })] });
  assert.equal(location.search, "?a=b");
});

test("a restarted server is told the address", async () => {
  const { answer, runs } = await tab("/errors?page=3");
  answer({ session: "new" });
  assert.deepEqual(runs, ["/errors?page=3&_seen=new.0.1"]);
});
