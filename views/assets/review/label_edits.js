// What is saved of each image, with the edits that are still on their way laid over it.

export class LabelEdits {
  #saved = new Map();
  // Batches of edits, oldest first: those with no reply yet, and those that can be undone.
  #pending = [];
  #done = [];
  classes = [];
  refusal = "";
  onChange = () => {};

  get unsaved() {
    return this.#pending.length;
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  receive({ states, classes = this.classes }) {
    for (const [id, state] of Object.entries(states)) this.#saved.set(id, state);
    this.classes = classes;
    this.onChange();
  }

  stateOf(id) {
    const state = { revision: 0, decision: null, notes: [], ...this.#saved.get(id), saving: false };
    for (const { edits, before } of this.#pending) {
      const edit = edits.find((one) => one.id === id);
      if (!edit) continue;
      state.saving = true;
      if (edit.note) state.notes = [...state.notes, edit.note];
      else state.decision = edit.undo ? before.get(id) : edit;
    }
    return state;
  }

  // Call it when the reviewer starts an edit. The result says which version of each image they saw.
  basisOf(ids) {
    const last = (id) => this.#pending.findLast(({ edits }) => edits.some((edit) => edit.id === id && !edit.note));
    return new Map(ids.map((id) => [id, last(id)?.revisionOf(id) ?? this.stateOf(id).revision]));
  }

  apply(send, edits, basis) {
    const batch = this.#submit(send, edits, basis, new Map(edits.map(({ id }) => [id, this.stateOf(id).decision])));
    if (!edits[0].note) this.#done.push(batch);
  }

  // Gives the images that it changed.
  undo(send) {
    const batch = this.#done.pop();
    const ids = batch?.edits.map(({ id }) => id) ?? [];
    if (!batch) return ids;
    const undoing = this.#submit(send, ids.map((id) => ({ id, undo: true })), new Map(ids.map((id) => [id, batch.revisionOf(id)])), batch.before);
    // The edit before it now stands again, under the revision that this undo makes.
    for (const id of ids) this.#done.findLast(({ edits }) => edits.some((edit) => edit.id === id))?.restoredBy.set(id, undoing);
    return ids;
  }

  // An edit that builds on an unsaved one waits for its revision, and fails with it.
  #submit(send, edits, basis, before) {
    const revised = async (edit) => ({ ...edit, revision: await basis.get(edit.id) });
    const reply = Promise.all(edits.map(revised)).then((ready) => send({ edits: ready }));
    const batch = { edits, before, restoredBy: new Map() };
    batch.revisionOf = (id) => batch.restoredBy.get(id)?.revisionOf(id) ?? reply.then((states) => states[id].revision);
    const settle = (states) => {
      this.#pending = this.#pending.filter((other) => other !== batch);
      this.receive({ states });
    };
    reply.then(settle, (error) => {
      this.refusal = error.message;
      this.#done = this.#done.filter((other) => other !== batch);
      settle({});
    });
    this.refusal = "";
    this.#pending.push(batch);
    queueMicrotask(() => this.onChange());
    return batch;
  }
}
