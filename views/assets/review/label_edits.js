// What is saved of each image, with the edits that are still on their way laid over it.

export class LabelEdits {
  #saved = new Map();
  // The revision of each image that this reviewer knows: the first that they were shown, made, or chose.
  // Another reviewer's edit does not move it, because it may arrive a moment before a key is pressed.
  #known = new Map();
  // Batches of edits, oldest first: those with no reply yet, those that can be undone, and those that can be redone.
  #pending = [];
  #done = [];
  #undone = [];
  // By image: an edit that met another reviewer's, until this one has chosen.
  conflicts = new Map();
  classes = [];
  refusal = "";
  onChange = () => {};

  get unsaved() {
    return this.#pending.length;
  }

  get canUndo() {
    return this.#done.length > 0;
  }

  get canRedo() {
    return this.#undone.length > 0;
  }

  receive({ states, classes = this.classes }) {
    for (const [id, state] of Object.entries(states)) {
      this.#saved.set(id, state);
      if (!this.#known.has(id)) this.#known.set(id, state.revision);
    }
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

  // The result says whether the server took the batch, apart from any conflicts.
  apply(send, edits) {
    if (!edits[0].note) this.#undone = [];
    return this.#apply(send, edits);
  }

  resolveConflict(send, id, keepMine) {
    const edit = this.conflicts.get(id);
    this.conflicts.delete(id);
    this.#known.set(id, this.stateOf(id).revision);
    if (keepMine) this.apply(send, [edit]);
    else this.onChange();
  }

  // This and `undo` give the images that they changed.
  redo(send) {
    const edits = this.#undone.pop()?.edits ?? [];
    if (edits.length) this.#apply(send, edits);
    return edits.map(({ id }) => id);
  }

  undo(send) {
    const batch = this.#done.pop();
    const ids = batch?.edits.map(({ id }) => id) ?? [];
    if (!batch) return ids;
    this.#undone.push(batch);
    const undoing = this.#submit(send, ids.map((id) => ({ id, undo: true })), (id) => batch.revisionOf(id), batch.before);
    // The edit before it now stands again, under the revision that this undo makes.
    for (const id of ids) this.#done.findLast(({ edits }) => edits.some((edit) => edit.id === id))?.restoredBy.set(id, undoing);
    return ids;
  }

  #apply(send, edits) {
    const last = (id) => this.#pending.findLast((batch) => batch.edits.some((edit) => edit.id === id && !edit.note));
    const basisOf = (id) => last(id)?.revisionOf(id) ?? this.#known.get(id) ?? 0;
    const batch = this.#submit(send, edits, basisOf, new Map(edits.map(({ id }) => [id, this.stateOf(id).decision])));
    if (!edits[0].note) this.#done.push(batch);
    return batch.taken;
  }

  // An edit that builds on an unsaved one waits for its revision, and fails or is contested with it.
  #submit(send, edits, basisOf, before) {
    const basis = new Map(edits.map(({ id }) => [id, basisOf(id)]));
    const revised = async (edit) => ({ ...edit, revision: await basis.get(edit.id) });
    const reply = Promise.all(edits.map(revised)).then((ready) => send({ edits: ready }));
    const batch = { edits, before, restoredBy: new Map() };
    batch.revisionOf = (id) => batch.restoredBy.get(id)?.revisionOf(id) ?? reply.then((states) => (states[id].conflict ? basis.get(id) : states[id].revision));
    const settle = (states, saved) => {
      batch.edits = saved;
      this.#pending = this.#pending.filter((other) => other !== batch);
      [this.#done, this.#undone] = [this.#done, this.#undone].map((batches) => batches.filter((other) => other.edits.length));
      this.receive({ states });
    };
    const onReply = (states) => {
      for (const edit of edits) if (!edit.note) this.#learn(edit, states[edit.id]);
      settle(states, edits.filter(({ id }) => !states[id].conflict));
      return true;
    };
    batch.taken = reply.then(onReply, (error) => {
      this.refusal = error.message;
      settle({}, []);
      return false;
    });
    this.refusal = "";
    this.#pending.push(batch);
    queueMicrotask(() => this.onChange());
    return batch;
  }

  #learn(edit, { conflict, revision }) {
    this.conflicts.delete(edit.id);
    if (!conflict) this.#known.set(edit.id, revision);
    else if (!edit.undo) this.conflicts.set(edit.id, edit);
    else this.refusal = `${this.refusal} Image ${edit.id} was changed elsewhere, so Undo left it as it is.`.trim();
  }
}
