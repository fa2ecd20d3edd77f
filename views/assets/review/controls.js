// What both editors share: the keys of their common actions, the rule that one press does one thing, and their banners.
import { element } from "../dom.js";

const SHARED_KEYS = {
  ...{ enter: "confirm", s: "skip", l: "relabel", t: "relabel", m: "note", u: "undo", z: "undo", y: "redo" },
  ...{ n: "next", p: "previous", e: "enlarge", home: "first", end: "last" },
  ...{ arrowleft: "left", arrowright: "right", arrowup: "up", arrowdown: "down" },
};
const REPEATING = new Set(["left", "right", "up", "down", "screenUp", "screenDown"]);
const CLICKED_IN_A_ROW = new Set([...REPEATING, "next", "previous", "undo", "redo", "zoom", "scrub"]);

// `ownKeys` are an editor's further keys. They cannot give a shared key another meaning.
export function actionOf({ key, ctrlKey, metaKey, altKey, shiftKey }, ownKeys) {
  const name = key.toLowerCase();
  if (altKey) return undefined;
  if (!ctrlKey && !metaKey) return SHARED_KEYS[name] ?? ownKeys[name];
  return name === "z" ? (shiftKey ? "redo" : "undo") : ownKeys[`ctrl+${name}`];
}

// Whether an event only echoes a press: it comes from a held key, or is the second half of a double click.
export const isEcho = (event, action) => (event.repeat ? !REPEATING.has(action) : event.detail > 1 && !CLICKED_IN_A_ROW.has(action));

// Space and Enter belong to a button or link that has the focus, but they press it only once.
export function pressesButton(event) {
  const presses = [" ", "Enter"].includes(event.key) && Boolean(event.target.closest?.("button, a, summary"));
  if (presses && event.repeat) event.preventDefault();
  return presses;
}

export const editButton = (text, action, properties = {}, key = "") =>
  element("button", "", { type: "button", "data-do": action, ...properties }, text, key && " ", key && element("kbd", "", {}, key));

export const banner = (text, ...buttons) => element("div", "pl-edit-banner pl-toolbar", {}, element("span", "", {}, text), ...buttons);

export const conflictBanner = (text, about) => banner(text, editButton("Keep mine", "mine", about), editButton("Take theirs", "theirs", about));

// Nodes that would be the same stay, with their focus and any click that has begun on them.
export function replaceChanged(parent, nodes) {
  const old = parent.children;
  if (old.length !== nodes.length || nodes.some((node, index) => !node.isEqualNode(old[index]))) parent.replaceChildren(...nodes);
}

// The prompt for a note. `current` and `edited` are `{ name, save }`, and `edited` is what an edit has just moved on from.
export function notePrompt(current, edited) {
  const choice = (label, { save }, text) => ({ label, value: () => save(text) });
  return {
    title: edited ? `Reason for your edit of ${edited.name}` : `Note on ${current.name}`,
    other: (text) => (edited ? [choice("Save the reason", edited, text), choice(`Save it as a note on ${current.name} instead`, current, text)] : [choice("Save the note", current, text)]),
    onPick: (save) => save(),
  };
}
