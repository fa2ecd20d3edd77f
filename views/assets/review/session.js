// The review of one benchmark, with no DOM: the open document and page, the edits, and undo across documents.
import { mergeVersions } from "./merge.js";
import { flatten, sameSegments, segmentAt, setType, startsAt, takeAnswer, takeSegment, toggleBoundary } from "./segments.js";
import { WorkingCopy } from "./working.js";

export class ReviewSession {
  copies = new Map();
  // The open document. It is null while the server is asked for it.
  doc = null;
  message = "";
  // The document that was confirmed by the last action. A note that follows is the reason for that.
  justConfirmed = null;
  #undone = [];
  #done = [];

  // `go(name)` puts another document into the URL. The rest of `host` is for the working copies.
  constructor(host) {
    this.host = host;
  }

  // Take in what views/splitting/editor.py sends.
  receive(feed) {
    this.feed = feed;
    for (const data of feed.documents) {
      const known = this.copies.get(data.name);
      if (!known) {
        const onMerge = ({ name, saved }) => this.#say(`${name} was also changed${byWhom(saved)}, and your edit was merged with theirs.`);
        this.copies.set(data.name, new WorkingCopy(data, { ...this.host, onMerge }));
        this.copies.get(data.name).save();
      } else if (known.refresh(data, feed.readAt) && known === this.doc) {
        this.#say(`This document was changed elsewhere${byWhom(known.saved)}. You see that version.`);
      }
    }
  }

  open(name, page = null) {
    this.doc = this.copies.get(name) ?? null;
    if (this.doc) this.select(page ?? this.doc.page);
  }

  select(page) {
    this.doc.page = Math.max(1, Math.min(Math.round(page), this.doc.pageCount));
    this.doc.seen.add(this.doc.page);
  }

  // Forwards is the most doubtful boundary that has not been seen, and then each in turn.
  stepDoubt(step) {
    const { doubts, page, unseenDoubts } = this.doc;
    if (!doubts.length) return this.#say("No boundary of this document is in doubt.");
    const unseen = step > 0 && unseenDoubts[0];
    const at = doubts.findIndex((doubt) => doubt.page === page);
    this.select((unseen || doubts.at((Math.max(at, step > 0 ? -1 : 0) + step) % doubts.length)).page);
  }

  toggle() {
    const { version, page, pageCount } = this.doc;
    const segments = toggleBoundary(version.segments, page, pageCount);
    const start = page === 1 ? "The first page always starts a segment." : `Page ${page - 1} is in no segment, so there is none to join.`;
    this.#edit(segments, `${startsAt(segments, page) ? "Added a" : "Removed the"} boundary before page ${page}.`, start);
  }

  setType(type) {
    const { version, page } = this.doc;
    const done = type ? `Set the type to “${type}”.` : "Removed the type.";
    const unchanged = segmentAt(version.segments, page) ? "The type is the same." : `Page ${page} is in no segment.`;
    this.#edit(setType(version.segments, page, type), done, unchanged);
  }

  take(number, whole) {
    const { version, page, models } = this.doc;
    const model = models[number];
    if (!model) return;
    const segment = segmentAt(model.segments, page);
    if (whole ? !model.segments.length : !segment) return this.#say(`${model.name} has no segment here.`);
    const segments = whole ? takeAnswer(version.segments, model.segments) : takeSegment(version.segments, segment);
    const done = `Accepted the ${whole ? "whole answer" : "segment"} of ${model.name}.`;
    this.#edit(segments, done, `${model.name} says the same already.`, whole ? model.id : version.source);
  }

  flatten() {
    this.#edit(flatten(this.doc.version.segments, this.doc.pageCount), "Each segment now runs up to the next boundary.");
  }

  confirm() {
    const { doc } = this;
    if (doc.conflict) return this.#say("Choose one of the two versions first.");
    if (!doc.version.confirmed) this.#record({ ...doc.version, confirmed: true });
    this.justConfirmed = doc;
    this.moveOn(`Confirmed ${doc.name}.`);
  }

  moveOn(said = "") {
    const next = this.feed.waiting.find((name) => name !== this.doc.name && !this.copies.get(name)?.version.confirmed);
    this.#say(next ? said : `${said} No other document is waiting for review.`.trim());
    if (next) this.host.go(next);
  }

  undo() {
    this.#travel(this.#done, this.#undone, "undo");
  }

  redo() {
    this.#travel(this.#undone, this.#done, "redo");
  }

  // A step is merged into the version as it is now, so it never takes back another reviewer's edit.
  #travel(from, to, verb) {
    if (!from.length) return this.#say(`There is nothing to ${verb}.`);
    const { doc, page, before, after } = from.pop();
    const { version, contested } = mergeVersions(after, before, doc.version);
    if (contested.length) return this.#say(`You cannot ${verb} that edit, because the same pages of ${doc.name} were changed${byWhom(doc.saved)}.`);
    to.push({ doc, page, before: doc.version, after: version });
    doc.change(version);
    if (doc !== this.doc) this.host.go(doc.name);
    this.open(doc.name, page);
    this.#say(verb === "undo" ? "Undone." : "Redone.");
  }

  #edit(segments, done, unchanged = "", source = this.doc.version.source) {
    if (sameSegments(segments, this.doc.version.segments)) return this.#say(unchanged);
    this.#record({ ...this.doc.version, segments, source });
    this.#say(done);
  }

  #record(version) {
    const { doc } = this;
    this.#done.push({ doc, page: doc.page, before: doc.version, after: version });
    this.#undone = [];
    doc.change(version);
  }

  #say(message) {
    this.message = message;
  }
}

export const byWhom = ({ by }) => (by ? ` by ${by}` : "");
