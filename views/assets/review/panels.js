// The words of the editor: its banners, the facts beside the pages, and what is saved.
import { element, swatch } from "../dom.js";
import { modelName, pagesText, segmentTitle } from "./board.js";
import { banner, conflictBanner, editButton } from "./controls.js";
import { irregularPages, segmentAt, startsAt } from "./segments.js";
import { byWhom } from "./session.js";

export function savingState(session) {
  const states = [...session.copies.values()].map((copy) => copy.state);
  if (states.includes("conflict") || states.includes("refused")) return ["refused", "✗ Not saved"];
  return states.includes("saving") ? ["saving", "Saving…"] : ["saved", "✓ Saved"];
}

export function standingOf({ version, saved, models, scored }) {
  if (version.confirmed) return "✓ Confirmed";
  if (scored) return saved.corrected ? "Corrected, not confirmed" : "Labelled, not confirmed";
  const model = models.find(({ id }) => id === version.source)?.name ?? version.source;
  const draft = { agreement: "Draft from the models' agreement", blank: "Blank draft" }[version.source] ?? `Draft from ${model}`;
  return `${draft}, not scored`;
}

// Trouble with saving shows for every document, since the reviewer may have moved on.
export function bannersOf(session) {
  const banners = [...session.copies.values()].flatMap((copy) => {
    const about = { "data-document": copy.name };
    if (copy.conflict) {
      const text = `${copy.name} was changed${byWhom(copy.conflict)} while you edited it, so your version is not saved.`;
      return [conflictBanner(`${text} Choose for ${pagesText({ pages: copy.contested })}. The edits of other pages are kept either way.`, about)];
    }
    return copy.refusal ? [banner(`Your edit of ${copy.name} is not saved. ${copy.refusal}`, editButton("Try again", "retry", about))] : [];
  });
  const elsewhere = session.host.shelf.names().filter((name) => !session.copies.has(name));
  for (const name of elsewhere) {
    const about = { "data-document": name };
    banners.push(banner(`This browser holds an edit of ${name} that may not be saved.`, editButton("Open and save it", "visit", about), editButton("Discard it", "discard", about)));
  }
  if (!session.doc) return banners;
  const { gaps, overlaps } = irregularPages(session.doc.version.segments, session.doc.pageCount, session.doc.ignored);
  const faults = [gaps.length && `In no segment: ${pagesText({ pages: gaps })}.`, overlaps.length && `In several segments: ${pagesText({ pages: overlaps })}.`].filter(Boolean);
  if (faults.length) banners.push(banner(`${faults.join(" ")} Edits elsewhere leave this as it is.`, editButton("Run each segment up to the next", "flatten")));
  return banners;
}

function doubtFact({ doubts, page, unseenDoubts }) {
  const at = doubts.findIndex((doubt) => doubt.page === page);
  const left = unseenDoubts.length;
  let rest = doubts.length ? "You have seen every doubtful boundary." : "No boundary is in doubt.";
  if (left) rest = `${left} doubtful ${left > 1 ? "boundaries" : "boundary"} still to see.`;
  const here = at < 0 ? [] : [element("b", "", {}, element("i", "pl-doubt", {}, "?"), ` Doubt ${at + 1} of ${doubts.length}`), element("span", "", {}, doubts[at].why)];
  return element("div", "pl-fact", { "data-doubts-left": left }, ...here, element("small", "", {}, rest));
}

function modelFact(model, number, { page, version }) {
  const segment = segmentAt(model.segments, page);
  if (!segment) return element("div", "pl-fact", {}, modelName(model), element("small", "", {}, model.segments.length ? "In no segment" : "No result for this document"));
  const starts = startsAt(model.segments, page);
  const differs = starts !== startsAt(version.segments, page);
  const chance = page in model.starts ? ` (start: ${model.starts[page].toFixed(2)})` : "";
  const said = element("span", differs ? "pl-wrong" : "", {}, `${differs ? "≠ " : ""}${starts ? "Starts here" : "Continues"}${chance}`);
  const [own, key] = [{ "data-model": number }, number < 9 ? String(number + 1) : ""];
  const buttons = [editButton("Accept", "segment", { ...own, title: "Accept this segment" }, key), editButton("Accept all", "answer", { ...own, title: "Accept the whole answer" }, key && `⇧${key}`)];
  const ownType = segmentAt(version.segments, page)?.type;
  const isOtherType = segment.type && ownType && segment.type !== ownType;
  const title = element("small", isOtherType ? "pl-wrong" : "", {}, `${isOtherType ? "≠ " : ""}${segmentTitle(segment)}`);
  return element("div", "pl-fact", {}, modelName(model), said, title, element("div", "pl-toolbar", {}, ...buttons));
}

export function factsOf(doc, colourOf) {
  const segment = segmentAt(doc.version.segments, doc.page);
  const title = segment ? element("b", "", {}, swatch(colourOf(segment.type)), segment.type ?? "No type") : element("b", "", {}, "In no segment");
  const own = element("div", "pl-fact", {}, title, segment ? element("small", "", {}, `Segment of ${pagesText(segment)}`) : "");
  const notes = [...doc.saved.notes, ...doc.notes.map((text) => ({ text, by: "not saved yet" }))];
  return [
    doubtFact(doc),
    own,
    ...notes.map(({ text, by }) => element("div", "pl-fact", {}, element("small", "", {}, `Note, ${by}`), element("span", "", {}, text))),
    ...doc.models.map((model, number) => modelFact(model, number, doc)),
  ];
}
