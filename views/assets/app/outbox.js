// Events on their way to Python. Each is sent again until its reply has come. components/state/events.py receives them.

const RESEND_MILLISECONDS = 3000;

export class Outbox {
  #tab = crypto.getRandomValues(new Uint32Array(3)).join("-");
  #waiting = new Map();
  #count = 0;
  #timer = null;
  // Set once the page is connected.
  transmit = null;

  // Gives the handler's reply, or fails with the reason why the event was refused.
  send(block, data) {
    const { promise, resolve, reject } = Promise.withResolvers();
    const number = ++this.#count;
    this.#waiting.set(number, { event: { number, block, data: structuredClone(data) }, resolve, reject });
    this.#flush();
    return promise;
  }

  acknowledge(replies) {
    for (const [number, { resolve, reject }] of this.#waiting) {
      const reply = replies[number];
      if (!reply) continue;
      this.#waiting.delete(number);
      if ("error" in reply) reject(new Error(reply.error));
      else resolve(reply.value);
    }
  }

  #flush() {
    clearTimeout(this.#timer);
    if (!this.#waiting.size) return;
    this.transmit?.({ tab: this.#tab, events: [...this.#waiting.values()].map(({ event }) => event) });
    this.#timer = setTimeout(() => this.#flush(), RESEND_MILLISECONDS);
  }
}
