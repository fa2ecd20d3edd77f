// The grid in which image labels are kept, changed or excluded. components/review/images.py saves the edits.
import { parameter } from "../app/address.js";
import { clamp, dataOf, element, isShortcut } from "../dom.js";
import { openViewer } from "../viewer.js";
import { LabelEdits } from "./label_edits.js";
import { openPrompt } from "./prompt.js";

const LABEL_KEYS = { k: "keep", a: "accept", l: "relabel", x: "exclude", n: "note", z: "undo", s: "selectAll" };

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
  const verb = !given ? "Labelled" : decision.label === given ? "Kept" : "Changed to";
  const what = decision.excluded ? "✗ Excluded" : `✓ ${verb} ${decision.label}`;
  return saving ? `${what}, saving…` : decision.by ? `${what}, by ${decision.by}` : what;
}

class LabelGrid {
  #at = 0;
  #selected = new Set();
  #viewer = null;

  constructor(node, signal, send) {
    Object.assign(this, { node, send, edits: editsOfBenchmark() });
    this.cards = dataOf(node).map((card, index) => ({ ...card, node: this.#cardNode(card, index) }));
    node.querySelector(".pl-label-cards").append(...this.cards.map((card) => card.node));
    for (const button of node.querySelectorAll(".pl-label-tools button")) button.onclick = () => this.#run(button.dataset.command);
    addEventListener("keydown", (event) => this.#onKey(event), { signal });
    addEventListener("beforeunload", (event) => this.edits.unsaved && event.preventDefault(), { signal });
    this.edits.onChange = () => this.#draw();
    this.#draw();
  }

  #cardNode({ id, given, proposed, backers, answers, picture }, index) {
    const button = (text, command, title) => {
      const node = element("button", "", { type: "button", title, "data-command": command }, text);
      return Object.assign(node, { onclick: () => this.#run(command, index) });
    };
    const image = picture.small ? element("img", "", { src: picture.small, alt: "", loading: "lazy" }) : element("span", "pl-blank", {}, "No picture");
    const page = element("button", "pl-label-picture", { type: "button", "aria-label": `Enlarge ${id}` }, image);
    page.onclick = (event) => (event.shiftKey || event.ctrlKey || event.metaKey ? this.#select(index, event.shiftKey) : this.#enlarge(index));
    page.onfocus = () => this.#moveTo(index, false);
    const box = element("input", "", { type: "checkbox", "aria-label": `Select ${id}` });
    box.onclick = (event) => this.#select(index, event.shiftKey);
    const line = (name, ...text) => element("span", "", {}, element("small", "", {}, `${name} `), ...text);
    const votes = answers.length > 1 ? element("small", "", {}, ` ${backers} of ${answers.length}`) : null;
    const buttons = [
      given ? button("Keep", "keep", `The label ${given} is right`) : null,
      proposed ? button("Accept", "accept", `Label it ${proposed}`) : null,
      button("Other…", "relabel", "Choose a label"),
      button("✗", "exclude", "Exclude it from every score"),
    ];
    buttons.at(-1).setAttribute("aria-label", "Exclude");
    return element(
      "div", "pl-label-card", { role: "group", "aria-label": id },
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
      card.node.dataset.state = !state.decision ? "open" : state.decision.excluded ? "excluded" : "decided";
      card.node.setAttribute("aria-current", index === this.#at);
      card.node.querySelector("input").checked = this.#selected.has(index);
      card.node.querySelector(".pl-label-outcome").textContent = outcomeOf(card, state);
      card.node.querySelector(".pl-label-notes").textContent = state.notes.join("\n");
    }
    const reviewed = this.cards.filter(({ id }) => edits.stateOf(id).decision).length;
    const progress = `${reviewed} of ${this.cards.length} on this page reviewed. ${edits.unsaved ? "Saving…" : edits.refusal ? "" : "All edits are saved."}`;
    const hint = this.#selected.size ? `${this.#selected.size} selected. Esc clears the selection.` : "Arrows move, Space selects, Enter enlarges.";
    node.querySelector("[role=status]").textContent = `${progress} ${hint}`;
    Object.assign(node.querySelector("[role=alert]"), { textContent: edits.refusal, hidden: !edits.refusal });
    node.querySelector("[data-command=undo]").disabled = !edits.canUndo;
    this.#viewer?.();
  }

  #onKey(event) {
    const onCheckbox = event.target.matches?.(".pl-label-card input");
    const chord = event.ctrlKey || event.metaKey || event.altKey;
    if (chord || !(isShortcut(event) || onCheckbox) || document.querySelector("dialog[open]")) return;
    const columns = getComputedStyle(this.cards[0].node.parentNode).gridTemplateColumns.split(" ").length;
    const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[event.key];
    // Space and Enter belong to any other button that has the focus.
    const free = !event.target.closest?.("a, summary, input, button:not(.pl-label-picture)");
    const command = LABEL_KEYS[event.key.toLowerCase()];
    if (step) this.#moveTo(this.#at + step);
    else if (command) this.#run(command);
    else if (event.key === "Escape") this.#clearSelection();
    else if (event.key === " " && free) this.#select(this.#at, false);
    else if (event.key === "Enter" && free) this.#enlarge(this.#at);
    else return;
    event.preventDefault();
  }

  #moveTo(index, reveal = true) {
    this.#at = clamp(index, 0, this.cards.length - 1);
    const { node } = this.cards[this.#at];
    if (reveal && !this.#viewer) {
      node.querySelector(".pl-label-picture").focus({ preventScroll: true });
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

  #clearSelection() {
    this.#selected.clear();
    this.#draw();
  }

  // A command acts on the card whose button was clicked, or else on the selection, or else on the current card.
  #run(command, clicked = null) {
    if (command === "undo") return this.#undo();
    if (command === "selectAll") {
      this.#selected = new Set([...this.cards.keys()].filter((index) => !this.edits.stateOf(this.cards[index].id).decision));
      return this.#draw();
    }
    const onSelection = clicked === null && this.#selected.size > 0 && !this.#viewer;
    const cards = (onSelection ? [...this.#selected] : [clicked ?? this.#at]).map((index) => this.cards[index]);
    const basis = this.edits.basisOf(cards.map(({ id }) => id));
    const commit = (change) => {
      const edits = cards.map((card) => ({ id: card.id, ...change(card) })).filter(({ label }) => label !== "");
      if (!edits.length) return;
      this.edits.apply(this.send, edits, basis);
      if (command === "note") return;
      if (onSelection) this.#selected.clear();
      else if (clicked === null) this.#moveTo(this.#at + 1);
      else this.#moveTo(clicked, false);
    };
    const whom = cards.length > 1 ? `${cards.length} images` : cards[0].id;
    const ask = (options) => openPrompt(this.node, { onClose: () => {}, ...options });
    const commands = {
      keep: () => commit(({ given }) => ({ label: given })),
      accept: () => commit(({ proposed }) => ({ label: proposed })),
      exclude: () => commit(() => ({ excluded: true })),
      relabel: () => ask({ title: `Label of ${whom}`, choices: this.edits.classes, other: (text) => `New class: ${text}`, onPick: (label) => commit(() => ({ label })) }),
      note: () => ask({ title: `Note on ${whom}`, other: () => "Save the note", onPick: (note) => commit(() => ({ note })) }),
    };
    commands[command]();
  }

  #undo() {
    const ids = this.edits.undo(this.send);
    const first = this.cards.findIndex(({ id }) => ids.includes(id));
    if (first >= 0) this.#moveTo(first);
  }

  #enlarge(index) {
    const keys = Object.fromEntries(Object.entries(LABEL_KEYS).map(([key, command]) => [key, () => this.#run(command)]));
    delete keys.s;
    const onClose = () => {
      this.#viewer = null;
      this.#moveTo(this.#at);
    };
    const show = openViewer(this.node, { step: (by) => this.#moveTo(this.#at + by), keys, onClose });
    const tools = this.node.querySelector(".pl-label-tools .pl-toolbar").cloneNode(true);
    tools.querySelector("[data-command=selectAll]").remove();
    for (const button of tools.children) Object.assign(button, { disabled: false, onclick: () => this.#run(button.dataset.command) });
    const fact = (heading, text) => element("div", "pl-fact", {}, element("b", "", {}, heading), element("span", "", {}, text));
    const facts = element("div");
    let shown = null;
    this.#viewer = () => {
      const card = this.cards[this.#at];
      const state = this.edits.stateOf(card.id);
      facts.replaceChildren(
        ...(this.edits.refusal ? [element("p", "pl-warning", {}, this.edits.refusal)] : []),
        fact("Given", card.given || "no label"),
        fact(card.given ? "Proposed" : "Draft", card.proposed || "none"),
        fact("Review", outcomeOf(card, state) || "Not reviewed"),
        ...state.notes.map((note) => fact("Note", note)),
        ...card.answers.map(([model, answer]) => fact(model, answer)),
      );
      if (shown === card) return;
      shown = card;
      const focused = document.activeElement;
      show({ name: card.id, ...card.picture, similarLink: card.similarLink, details: [tools, facts] });
      focused.focus(); // a button that is put back loses the focus, and the dialog its keys
    };
    this.#moveTo(index, false);
  }
}
