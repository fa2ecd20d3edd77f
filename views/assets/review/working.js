// One document under review, with no DOM: what the reviewer sees, what the server has saved, and the way between them.
// A version is `{ segments, confirmed, source }`. Each save sends a whole version, and one save is under way at a time.
import { packSegments, sameSegments, unpackSegments } from "./segments.js";

const packVersion = ({ segments, confirmed, source }) => ({ segments: packSegments(segments), confirmed, source });
const unpackVersion = (version) => ({ ...version, segments: unpackSegments(version.segments) });
const sameVersion = (a, b) => a.confirmed === b.confirmed && sameSegments(a.segments, b.segments);

export class WorkingCopy {
  #sending = false;
  // Versions that were sent and have no reply. After a reload, the server may turn out to have saved one.
  #unanswered = [];
  // When the server read what its last reply said. A drawing from before then is out of date.
  #repliedAt = 0;
  // Why the last save was refused.
  refusal = null;
  // Another reviewer's version, until this one has chosen.
  conflict = null;
  // Notes that are not saved yet.
  notes = [];

  // `shelf` keeps what is unsaved through a reload, with `get(name)` and `set(name, value)`.
  constructor(data, { send, shelf, onChange }) {
    const { name, pageCount, doubts, ignored } = data;
    Object.assign(this, { name, pageCount, doubts, ignored, send, shelf, onChange, seen: new Set(), page: doubts[0]?.page ?? 1 });
    this.saved = this.version = unpackVersion(data.saved);
    this.basedOn = this.saved.revision;
    this.#takeModels(data);
    const left = shelf.get(name);
    if (!left) return;
    Object.assign(this, { version: unpackVersion(left.version), basedOn: left.basedOn, notes: left.notes });
    this.#unanswered = left.unanswered.map(unpackVersion);
    if (this.basedOn !== this.saved.revision) this.#meet(this.saved);
  }

  get unsaved() {
    return this.notes.length > 0 || !sameVersion(this.version, this.saved);
  }

  get scored() {
    return this.saved.labelled || this.version.confirmed;
  }

  get state() {
    if (this.conflict) return "conflict";
    if (this.refusal) return "refused";
    return this.unsaved || this.#sending ? "saving" : "saved";
  }

  change(version) {
    this.version = version;
    this.save();
  }

  addNote(note) {
    this.notes.push(note);
    this.save();
  }

  // The server drew this document again. Says whether someone else's change has replaced what was shown.
  refresh(data, readAt) {
    this.#takeModels(data);
    const theirs = unpackVersion(data.saved);
    if (this.state !== "saved" || readAt < this.#repliedAt) return false;
    const differs = !sameVersion(theirs, this.version);
    this.#accept(theirs);
    this.version = theirs;
    return differs;
  }

  resolveConflict(keepMine) {
    const theirs = this.conflict;
    this.conflict = null;
    this.#accept(theirs);
    this.change(keepMine ? this.version : theirs);
  }

  async save() {
    this.refusal = null;
    if (this.#sending || this.conflict || !this.unsaved) return this.#shelve();
    const [version, notes] = [this.version, [...this.notes]];
    this.#sending = true;
    this.#unanswered.push(version);
    this.#shelve();
    try {
      const reply = await this.send({ document: this.name, based_on: this.basedOn, note: notes.join("\n"), ...packVersion(version) });
      const saved = unpackVersion(reply.saved);
      this.#repliedAt = reply.readAt;
      if (reply.conflict) this.#meet(saved);
      else {
        this.notes.splice(0, notes.length);
        this.#accept(saved);
        if (this.version === version) this.version = saved;
      }
    } catch (error) {
      this.refusal = error.message;
    }
    this.#sending = false;
    this.#unanswered = [];
    if (this.refusal) this.#shelve();
    else this.save();
  }

  // The server has a revision that this copy was not based on. It is a conflict unless it is this reviewer's own work.
  #meet(theirs) {
    if (![this.version, ...this.#unanswered].some((version) => sameVersion(version, theirs))) {
      this.conflict = theirs;
      return;
    }
    const savedNotes = new Set(theirs.notes.flatMap(({ text }) => text.split("\n")));
    this.notes = this.notes.filter((note) => !savedNotes.has(note));
    this.#accept(theirs);
  }

  #accept(saved) {
    this.saved = saved;
    this.basedOn = saved.revision;
  }

  #takeModels({ pictures, models }) {
    this.pictures = pictures;
    this.models = models.map((model) => ({ ...model, segments: unpackSegments(model.segments) }));
  }

  #shelve() {
    const { version, basedOn, notes } = this;
    const left = () => ({ version: packVersion(version), basedOn, notes, unanswered: this.#unanswered.map(packVersion) });
    this.shelf.set(this.name, this.state === "saved" ? null : left());
    this.onChange();
  }
}
