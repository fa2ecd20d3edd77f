// One document under review, with no DOM: what the reviewer sees, what the server has saved, and the way between them.
// A version is `{ segments, confirmed, source }`. Each save sends a whole version, and one save is under way at a time.
import { mergeVersions } from "./merge.js";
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
  // The saved version that the unsaved edits began from.
  #base;
  // Another reviewer's version that does not fit with this one's edits, until this one has chosen.
  conflict = null;
  // Notes that are not saved yet.
  notes = [];

  // `shelf` keeps what is unsaved through a reload, with `get(name)` and `set(name, value)`.
  constructor(data, { send, shelf, onChange, onMerge }) {
    const { name, pageCount, doubts, ignored } = data;
    Object.assign(this, { name, pageCount, doubts, ignored, send, shelf, onChange, onMerge, seen: new Set(), page: doubts[0]?.page ?? 1 });
    this.version = unpackVersion(data.saved);
    this.#accept(this.version);
    this.#takeModels(data);
    const left = shelf.get(name);
    if (!left) return;
    Object.assign(this, { version: unpackVersion(left.version), basedOn: left.basedOn, notes: left.notes });
    this.#unanswered = left.unanswered.map(unpackVersion);
    if (this.basedOn === this.saved.revision) return;
    // An edit that an earlier release shelved has no base, so every difference is contested.
    this.#base = unpackVersion(left.base ?? { segments: [], confirmed: false });
    this.#meet(this.saved);
  }

  get unseenDoubts() {
    return this.doubts.filter(({ page }) => !this.seen.has(page));
  }

  get contested() {
    return mergeVersions(this.#base, this.version, this.conflict).contested;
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

  // The choice holds for the contested pages alone. Both reviewers' other edits stay.
  resolveConflict(keepMine) {
    const { version } = mergeVersions(this.#base, this.version, this.conflict, keepMine);
    this.#accept(this.conflict);
    this.conflict = null;
    this.change(version);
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
        this.#base = version;
        if (this.version === version) this.version = saved;
        if (sameVersion(saved, version) || this.version === saved) this.#accept(saved);
        else this.#merge(saved);
      }
    } catch (error) {
      this.refusal = error.message;
    }
    this.#sending = false;
    this.#unanswered = [];
    if (this.refusal) this.#shelve();
    else this.save();
  }

  // The server has a revision that this copy was not based on: this reviewer's own work, or one to merge with.
  #meet(theirs) {
    if (![this.version, ...this.#unanswered].some((version) => sameVersion(version, theirs))) return this.#merge(theirs);
    const savedNotes = new Set(theirs.notes.flatMap(({ text }) => text.split("\n")));
    this.notes = this.notes.filter((note) => !savedNotes.has(note));
    this.#accept(theirs);
  }

  #merge(theirs) {
    const { version, contested } = mergeVersions(this.#base, this.version, theirs);
    if (contested.length) {
      this.conflict = theirs;
      return;
    }
    this.version = version;
    this.#accept(theirs);
    this.onMerge(this);
  }

  #accept(saved) {
    this.saved = this.#base = saved;
    this.basedOn = saved.revision;
  }

  #takeModels({ pictures, models }) {
    this.pictures = pictures;
    this.models = models.map((model) => ({ ...model, segments: unpackSegments(model.segments) }));
  }

  #shelve() {
    const { version, basedOn, notes } = this;
    const left = () => ({ version: packVersion(version), base: packVersion(this.#base), basedOn, notes, unanswered: this.#unanswered.map(packVersion) });
    this.shelf.set(this.name, this.state === "saved" ? null : left());
    this.onChange();
  }
}
