// The words of the editor: its banners, the facts beside the pages, and what is saved.
import { element } from "../dom.js";
import { modelName, pagesText, segmentTitle } from "./board.js";
import { banner, conflictBanner, editButton } from "./controls.js";
import { irregularPages, segmentAt } from "./segments.js";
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
  const here = at < 0 ? [] : [element("b", "", {}, element("i", "pl-doubt", {}, "?"), ` Doubt ${at + 1} of ${doubts.length}`), element("span", "", {}, doubts[at].why)];
  const rest = left ? `${left} ${left > 1 ? "doubts" : "doubt"} not seen yet` : doubts.length ? "You have seen every doubt." : "Nothing is in doubt.";
  return element("div", "pl-fact", { "data-doubts-left": left }, ...here, element("small", "", {}, rest));
}

// A model that agrees with the reviewer stays quiet.
function modelFact(model, number, page, own) {
  const segment = segmentAt(model.segments, page);
  const fact = (...parts) => element("div", "pl-fact", {}, modelName(model), ...parts);
  if (!segment) return fact(element("small", "", {}, model.segments.length ? "In no segment" : "No result for this document"));
  const chance = page in model.starts ? element("small", "", {}, `Probability of a boundary: ${model.starts[page].toFixed(2)}`) : "";
  const agrees = own && String(segment.pages) === String(own.pages) && (segment.type ?? own.type) === own.type;
  if (agrees) return fact(element("small", "", {}, "Agrees"), chance);
  const accept = editButton("Accept", "segment", { "data-model": number, title: "Put this segment into your version" });
  return fact(element("div", "pl-toolbar", {}, element("span", "", {}, segmentTitle(segment)), accept), chance);
}

export function factsOf(doc) {
  const segment = segmentAt(doc.version.segments, doc.page);
  const own = element("div", "pl-fact pl-edit-own", {}, element("b", "", {}, "Your version"), element("span", "", {}, segment ? segmentTitle(segment) : "In no segment"));
  const notes = [...doc.saved.notes, ...doc.notes.map((text) => ({ text, by: "not saved yet" }))];
  return [
    doubtFact(doc),
    own,
    ...notes.map(({ text, by }) => element("div", "pl-fact", {}, element("small", "", {}, `Note, ${by}`), element("span", "", {}, text))),
    ...doc.models.map((model, number) => modelFact(model, number, doc.page, segment)),
  ];
}
