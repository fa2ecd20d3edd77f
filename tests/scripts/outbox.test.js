import assert from "node:assert/strict";
import { test } from "node:test";

import { Outbox } from "../../views/assets/app/outbox.js";

// Browsers have this, and Node.js from version 22 on.
Promise.withResolvers ??= () => {
  const parts = {};
  parts.promise = new Promise((resolve, reject) => Object.assign(parts, { resolve, reject }));
  return parts;
};

function connected(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const outbox = new Outbox();
  const sent = [];
  outbox.transmit = ({ events }) => sent.push(events);
  return { outbox, sent, wait: () => context.mock.timers.tick(3000) };
}

const numbers = (events) => events.map(({ number }) => number);

test("an event is sent again, in order, until its reply has come", async (context) => {
  const { outbox, sent, wait } = connected(context);
  const [first, second] = [outbox.send("grid", "a"), outbox.send("grid", "b")];
  wait();
  outbox.acknowledge({ 1: { value: "saved" } });
  wait();
  outbox.acknowledge({ 1: { value: "late" }, 2: { value: null } });
  wait();
  assert.deepEqual(sent.map(numbers), [[1], [1, 2], [1, 2], [2]]);
  assert.deepEqual([await first, await second], ["saved", null]);
});

test("a refused event fails with the reason, and is not sent again", async (context) => {
  const { outbox, sent, wait } = connected(context);
  const reply = outbox.send("grid", "a");
  outbox.acknowledge({ 1: { error: "The disk is full." } });
  await assert.rejects(reply, { message: "The disk is full." });
  wait();
  assert.equal(sent.length, 1);
});

test("an event from before the connection goes out later, as it was when it was sent", (context) => {
  const { outbox, sent, wait } = connected(context);
  const [transmit, data] = [outbox.transmit, { pages: [1] }];
  outbox.transmit = null;
  outbox.send("strip", data);
  data.pages.push(2);
  outbox.transmit = transmit;
  wait();
  assert.deepEqual(sent, [[{ number: 1, block: "strip", data: { pages: [1] } }]]);
});
