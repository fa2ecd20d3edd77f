// The grid in which image labels are confirmed, changed or excluded. components/review/images.py saves the edits.
import { parameter } from "../app/address.js";
import { clamp, dataOf, element } from "../dom.js";
import { openViewer } from "../viewer.js";
import { actionOf, banner, conflictBanner, editButton, isEcho, notePrompt, pressesButton, replaceChanged } from "./controls.js";
import { LabelEdits } from "./label_edits.js";
import { openPrompt } from "./prompt.js";

const LABEL_KEYS = { a: "accept", x: "exclude", " ": "select", "ctrl+a": "selectAll", escape: "selectNone" };
const SELECTING = new Set(["select", "selectAll", "selectNone"]);

// It outlasts a grid, so that an edit can be undone from the next page of the list.
let labelEdits = { benchmark: undefined };

function editsOfBenchmark() {
  const benchmark = parameter("benchmark");
  if (labelEdits.benchmark !== benchmark) labelEdits = Object.assign(new LabelEdits(), { benchmark });
  return labelEdits;
}

export function hydrateLabels(root, signal, send) {
  for (const node of root.querySelectorAll(".pl-label-grid")) new LabelGrid(node, signal, send);
  for (const feed of root.querySelectorAll(".pl-label-feed")) editsOfBenchmark().receive(dataOf(feed));
}

function outcomeOf({ given }, { decision, saving }) {
  if (!decision) return saving ? "Saving…" : "";
  const verb = !given ? "Labelled" : decision.label === given ? "Confirmed" : "Changed to";
  const what = decision.excluded ? "✗ Excluded" : `✓ ${verb} ${decision.label}`;
  return saving ? `${what}, saving…` : decision.by ? `${what}, by ${decision.by}` : what;
}

function labelBanners(edits) {
  const words = ({ excluded, label }) => (excluded ? "excluded it" : `labelled it ${label}`);
  const conflicts = [...edits.conflicts].map(([id, mine]) => {
    const { decision } = edits.stateOf(id);
    const theirs = decision ? `${decision.by || "somebody else"} ${words(decision)} first` : "it was changed elsewhere";
    return conflictBanner(`Your edit of image ${id} is not saved. You ${words(mine)}, but ${theirs}.`, { "data-image": id });
  });
  return edits.refusal ? [banner(edits.refusal), ...conflicts] : conflicts;
}

class LabelGrid {
  #at = 0;
  #selected = new Set();
  #viewer = null;
  // The cards of the last edit, until the reviewer turns to another. A note that follows is the reason for it.
  #justEdited = null;

  constructor(node, signal, send) {
    Object.assign(this, { node, send, edits: editsOfBenchmark() });
    this.cards = dataOf(node).map((card, index) => ({ ...card, node: this.#cardNode(card, index) }));
    node.querySelector(".pl-label-cards").append(...this.cards.map((card) => card.node));
    // A clicked button must not keep the focus, or it would take the next Space or Enter.
    node.onmousedown = (event) => event.target.closest("[data-do], .pl-label-picture") && event.preventDefault();
    node.onclick = (event) => {
      const { do: action, card, image } = event.target.closest("[data-do]")?.dataset ?? {};
      if (action && !isEcho(event, action)) this.#act(action, card === undefined ? null : Number(card), image);
    };
    addEventListener("keydown", (event) => this.#onKey(event), { signal, capture: true });
    addEventListener("beforeunload", (event) => (this.edits.unsaved || this.edits.conflicts.size) && event.preventDefault(), { signal });
    this.edits.onChange = () => this.#draw();
    this.#draw();
  }

  #cardNode({ id, given, proposed, backers, answers, picture }, index) {
    const button = (text, action, title) => editButton(text, action, { title, "data-card": index });
    const image = picture.small ? element("img", "", { src: picture.small, alt: "", loading: "lazy" }) : element("span", "pl-blank", {}, "No picture");
    const page = element("button", "pl-label-picture", { type: "button", "aria-label": `Enlarge ${id}` }, image);
    page.onclick = (event) => (event.shiftKey || event.ctrlKey || event.metaKey ? this.#select(index, event.shiftKey) : this.#enlarge(index));
    page.onfocus = () => this.#at !== index && this.#moveTo(index, false);
    const box = element("input", "", { type: "checkbox", "aria-label": `Select ${id}` });
    box.onclick = (event) => this.#select(index, event.shiftKey);
    const line = (name, ...text) => element("span", "", {}, element("small", "", {}, `${name} `), ...text);
    const votes = answers.length > 1 ? element("small", "", {}, ` ${backers} of ${answers.length}`) : null;
    const buttons = [
      given ? button("Confirm", "confirm", `The label ${given} is right`) : null,
      proposed ? button("Accept", "accept", `Label it ${proposed}`) : null,
      button("Relabel", "relabel", "Choose a label"),
      button("✗", "exclude", "Exclude it from every score"),
    ];
    buttons.at(-1).setAttribute("aria-label", "Exclude");
    return element(
      "div", "pl-label-card", { role: "group", "aria-label": id, tabindex: -1 },
      element("label", "", { title: id }, box, element("small", "", {}, id)),
      page,
      line("Given", given || "no label"),
      line(given ? "Proposed" : "Draft", ...(proposed ? [element("b", "", {}, proposed), votes] : ["none"])),
      element("div", "pl-toolbar", {}, ...buttons),
      element("span", "pl-label-outcome"),
      element("small", "pl-label-notes"),
    );
  }

  #draw() {
    const { edits, node } = this;
    for (const [index, card] of this.cards.entries()) {
      const state = edits.stateOf(card.id);
      const isContested = edits.conflicts.has(card.id);
      card.node.dataset.state = isContested ? "conflict" : !state.decision ? "open" : state.decision.excluded ? "excluded" : "decided";
      card.node.setAttribute("aria-current", index === this.#at);
      card.node.querySelector("input").checked = this.#selected.has(index);
      card.node.querySelector(".pl-label-outcome").textContent = isContested ? "✗ Your edit is not saved" : outcomeOf(card, state);
      card.node.querySelector(".pl-label-notes").textContent = state.notes.join("\n");
    }
    const reviewed = this.cards.filter(({ id }) => edits.stateOf(id).decision).length;
    const progress = `${reviewed} of ${this.cards.length} on this page reviewed. ${edits.unsaved ? "Saving…" : edits.refusal || edits.conflicts.size ? "" : "All edits are saved."}`;
    const hint = this.#selected.size ? `${this.#selected.size} selected. Esc clears the selection.` : "Arrows move, Space selects, E enlarges.";
    node.querySelector("[role=status]").textContent = `${progress} ${hint}`;
    replaceChanged(node.querySelector("[role=alert]"), labelBanners(edits));
    node.querySelector("[data-do=undo]").disabled = !edits.canUndo;
    node.querySelector("[data-do=redo]").disabled = !edits.canRedo;
    this.#viewer?.();
  }

  #onKey(event) {
    const { target } = event;
    const isElsewhere = target.closest?.("input:not(.pl-label-card input), textarea, select, [role=dialog], [role=slider], [role=listbox]");
    if (isElsewhere || document.querySelector("dialog[open]:not(.pl-label-grid > .pl-viewer)") || pressesButton(event)) return;
    const action = actionOf(event, LABEL_KEYS);
    if (!action || (this.#viewer && SELECTING.has(action))) return;
    event.preventDefault();
    event.stopPropagation();
    if (!isEcho(event, action)) this.#act(action);
  }

  #moveTo(index, reveal = true) {
    this.#at = clamp(index, 0, this.cards.length - 1);
    this.#justEdited = null;
    const { node } = this.cards[this.#at];
    if (reveal && !this.#viewer) {
      node.focus({ preventScroll: true });
      node.scrollIntoView({ block: "nearest" });
    }
    this.#draw();
  }

  #select(index, asRange) {
    const last = [...this.#selected].at(-1) ?? this.#at;
    if (asRange) for (let at = Math.min(last, index); at <= Math.max(last, index); at++) this.#selected.add(at);
    else if (!this.#selected.delete(index)) this.#selected.add(index);
    this.#moveTo(index, false);
  }

  #selectOnly(indices) {
    this.#selected = new Set(indices);
    this.#justEdited = null;
    this.#draw();
  }

  // An edit acts on the card whose button was clicked, or else on the selection, or else on the current card.
  #act(action, clicked = null, image = null) {
    const { edits, send } = this;
    const onSelection = clicked === null && this.#selected.size > 0 && !this.#viewer;
    const indices = onSelection ? [...this.#selected] : [clicked ?? this.#at];
    const cards = indices.map((index) => this.cards[index]);
    const commit = async (change) => {
      const changed = cards.filter((card) => change(card).label !== "");
      if (!changed.length) return;
      const taken = edits.apply(send, changed.map((card) => ({ id: card.id, ...change(card) })));
      if (onSelection) this.#selectOnly([]);
      else this.#moveTo(clicked ?? this.#at + 1, clicked === null);
      if (onSelection || this.cards[this.#at] !== changed[0]) this.#justEdited = changed;
      if (!(await taken) && onSelection) this.#selectOnly([...indices, ...this.#selected]);
    };
    const nameOf = (some) => (some.length > 1 ? `${some.length} images` : `image ${some[0].id}`);
    const noted = (some) => ({ name: nameOf(some), save: (note) => edits.apply(send, some.map(({ id }) => ({ id, note }))) });
    const ask = (options) => openPrompt(this.node, { onClose: () => {}, ...options });
    const newClass = (text) => [{ label: `New class “${text}”`, value: text }];
    const columns = getComputedStyle(this.cards[0].node.parentNode).gridTemplateColumns.split(" ").length;
    const move = (by) => () => this.#moveTo(this.#at + by);
    const unreviewed = [...this.cards.keys()].filter((index) => !edits.stateOf(this.cards[index].id).decision);
    const actions = {
      ...{ left: move(-1), right: move(1), up: move(-columns), down: move(columns), first: move(-Infinity), last: move(Infinity), skip: move(1) },
      next: () => this.#moveTo(unreviewed.find((index) => index > this.#at) ?? unreviewed[0] ?? this.#at),
      previous: () => this.#moveTo(unreviewed.findLast((index) => index < this.#at) ?? unreviewed.at(-1) ?? this.#at),
      ...{ select: () => this.#select(this.#at, false), selectAll: () => this.#selectOnly(unreviewed), selectNone: () => this.#selectOnly([]) },
      ...{ undo: () => this.#reveal(edits.undo(send)), redo: () => this.#reveal(edits.redo(send)) },
      ...{ mine: () => edits.resolveConflict(send, image, true), theirs: () => edits.resolveConflict(send, image, false) },
      enlarge: () => (this.#viewer ? this.node.querySelector(".pl-viewer").close() : this.#enlarge(this.#at)),
      confirm: () => commit(({ given, proposed }) => ({ label: given || proposed })),
      accept: () => commit(({ proposed }) => ({ label: proposed })),
      exclude: () => commit(() => ({ excluded: true })),
      relabel: () => ask({ title: `Label of ${nameOf(cards)}`, choices: edits.classes, other: newClass, onPick: (label) => commit(() => ({ label, typed: true })) }),
      note: () => ask(notePrompt(noted(cards), this.#justEdited && noted(this.#justEdited))),
    };
    actions[action]();
  }

  #reveal(ids) {
    const first = this.cards.findIndex(({ id }) => ids.includes(id));
    if (first >= 0) this.#moveTo(first);
  }

  #enlarge(index) {
    const onClose = () => {
      this.#viewer = null;
      this.#moveTo(this.#at);
    };
    const show = openViewer(this.node, { step: (by) => this.#moveTo(this.#at + by), onClose });
    // With the focus on the picture and not on Close, Enter confirms.
    this.node.querySelector(".pl-enlarged").focus();
    const tools = this.node.querySelector(".pl-label-tools .pl-toolbar").cloneNode(true);
    tools.querySelector("[data-do=selectAll]").remove();
    for (const button of tools.children) button.disabled = false;
    const fact = (heading, text) => element("div", "pl-fact", {}, element("b", "", {}, heading), element("span", "", {}, text));
    const facts = element("div");
    let shown = null;
    this.#viewer = () => {
      const card = this.cards[this.#at];
      const state = this.edits.stateOf(card.id);
      replaceChanged(facts, [
        ...labelBanners(this.edits),
        fact("Given", card.given || "no label"),
        fact(card.given ? "Proposed" : "Draft", card.proposed || "none"),
        fact("Review", outcomeOf(card, state) || "Not reviewed"),
        ...state.notes.map((note) => fact("Note", note)),
        ...card.answers.map(([model, answer]) => fact(model, answer)),
      ]);
      if (shown === card) return;
      shown = card;
      const focused = document.activeElement;
      show({ name: card.id, ...card.picture, similarLink: card.similarLink, details: [tools, facts] });
      focused.focus(); // a button that is put back loses the focus, and the dialog its keys
    };
    this.#moveTo(index, false);
  }
}
