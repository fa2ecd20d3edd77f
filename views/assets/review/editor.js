// The splitting editor: keys, clicks and the URL. Its HTML never changes, so the server cannot reset it.
// The documents come through a block of their own, the feed.
import { currentRoute, navigate, onNavigation, parameter, remember } from "../app/address.js";
import { dataOf, element } from "../dom.js";
import { pageContent, scrollingArea } from "../app/streamlit.js";
import { Board, pageAddress, replacePicture } from "./board.js";
import { actionOf, isEcho, notePrompt, pressesButton, replaceChanged } from "./controls.js";
import { bannersOf, factsOf, savingState, standingOf } from "./panels.js";
import { openPrompt } from "./prompt.js";
import { segmentAt, startsAt } from "./segments.js";
import { ReviewSession } from "./session.js";

const READABLE_WIDTH = 1200;
const EDIT_KEYS = { " ": "toggle", c: "sheet", escape: "shrink", g: "page", o: "open", "?": "keys", pageup: "screenUp", pagedown: "screenDown" };
const LISTED_KEYS = [
  ["Next doubt", "N", "next"], ["Previous doubt", "P", "previous"], ["Next page", "→", "right"], ["Previous page", "←", "left"], ["Go to a page", "G", "page"],
  ["Add or remove the boundary", "Space", "toggle"], ["Set the type", "L", "relabel"], ["Add a note", "M", "note"], ["Undo", "U", "undo"], ["Redo", "Y", "redo"],
  ["Contact sheet", "C", "sheet"], ["Fill the window", "E", "enlarge"], ["Open another document", "O", "open"], ["Skip", "S", "skip"], ["Confirm", "Enter", "confirm"],
];

// Both outlast the page, so that a save under way goes on when the reviewer looks at another.
const reviewSessions = new Map();
const review = { editor: null, send: null, feed: null };

function shelfOf(scope) {
  const prefix = `pagelens-review ${scope} `;
  return {
    names: () => Object.keys(localStorage).filter((key) => key.startsWith(prefix)).map((key) => key.slice(prefix.length)),
    get: (name) => JSON.parse(localStorage.getItem(prefix + name)),
    set: (name, value) => (value ? localStorage.setItem(prefix + name, JSON.stringify(value)) : localStorage.removeItem(prefix + name)),
  };
}

export function hydrateReview(root, signal, send) {
  const [node, feed] = [root.querySelector(".pl-editor"), root.querySelector(".pl-editor-feed")];
  if (node) Object.assign(review, { send, editor: new SplitEditor(node, signal) });
  if (feed) review.feed = dataOf(feed);
  if (feed) signal.addEventListener("abort", () => (review.feed = null));
  if ((node || feed) && review.feed) review.editor?.receive(review.feed);
}

class SplitEditor {
  session = null;
  // Actions that came while the next document was on its way. They are meant for that document.
  #early = [];
  #preloaded = new Map();

  constructor(node, signal) {
    this.node = node;
    this.part = (name) => node.querySelector(`[data-part=${name}]`);
    this.board = new Board(this.part("board"), (type) => this.#colourOf(type));
    addEventListener("keydown", (event) => this.#onKey(event), { signal, capture: true });
    addEventListener("beforeunload", (event) => this.session && savingState(this.session)[0] === "refused" && event.preventDefault(), { signal });
    onNavigation(() => this.#followUrl(), signal);
    // A clicked button must not keep the focus, or it would take the next Space or Enter.
    node.onmousedown = (event) => event.target.closest("[data-do]") && (event.preventDefault(), this.#focus());
    node.onclick = (event) => {
      const target = event.target.closest("[data-do]");
      if (target && !isEcho(event, target.dataset.do)) this.#act(target.dataset.do, { ...target.dataset, x: event.offsetX / target.clientWidth, y: event.offsetY / target.clientHeight });
    };
    this.board.node.addEventListener("wheel", (event) => this.#onWheel(event), { passive: false });
    const resizing = new ResizeObserver(() => requestAnimationFrame(() => this.#fit()));
    for (const box of [this.part("body"), pageContent()]) resizing.observe(box);
    signal.addEventListener("abort", () => {
      resizing.disconnect();
      if (review.editor === this) review.editor = null;
    });
    this.#focus();
  }

  receive(feed) {
    if (!reviewSessions.has(feed.scope)) {
      const send = (event) => review.send({ ...event, scope: feed.scope });
      const host = { send, shelf: shelfOf(feed.scope), onChange: () => review.editor?.drawSoon(), go: (name) => review.editor.go(name) };
      reviewSessions.set(feed.scope, new ReviewSession(host));
    }
    const isNew = this.session !== reviewSessions.get(feed.scope);
    this.session = reviewSessions.get(feed.scope);
    this.session.receive(feed);
    if (isNew || this.session.doc?.name !== parameter("doc")) this.#followUrl();
    else this.draw();
  }

  go(name) {
    const url = new URL(location);
    url.searchParams.set("doc", name);
    url.searchParams.delete("page");
    navigate(url);
  }

  #followUrl() {
    const { session } = this;
    if (!session || currentRoute() !== "review") return;
    const { asked, found, documents } = session.feed;
    const wanted = parameter("doc") ?? "";
    const isAnswer = !session.copies.has(wanted) && asked === wanted;
    if (isAnswer && !found) session.message = `No document is called “${wanted}”.`;
    session.open(isAnswer ? documents[0].name : wanted, Number(parameter("page")) || null);
    this.view = ["sheet", "enlarged"].find((name) => name === parameter("view")) ?? null;
    this.draw();
    if (session.doc) for (const early of this.#early.splice(0)) this.#act(...early);
  }

  #onKey(event) {
    const { target, code, shiftKey } = event;
    if (currentRoute() !== "review" || event.altKey || target.closest?.("input, textarea, select, dialog, [role=dialog], [role=slider], [role=listbox]")) return;
    if (pressesButton(event)) return;
    const digit = !event.ctrlKey && !event.metaKey && /^(?:Digit|Numpad)([1-9])$/.exec(code)?.[1];
    const action = actionOf(event, EDIT_KEYS) ?? (digit && (shiftKey ? "answer" : "segment"));
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    if (!isEcho(event, action)) this.#act(action, { model: digit - 1 });
  }

  #onWheel(event) {
    const distance = this.view === "sheet" ? event.deltaY : event.deltaX;
    if (!this.session?.doc || !distance || event.ctrlKey) return;
    const before = this.board.first;
    this.wheeled = (this.wheeled ?? 0) + distance / 80;
    const steps = Math.trunc(this.wheeled);
    this.wheeled -= steps;
    if (steps) this.board.scroll(steps);
    if (!steps || this.board.first !== before) event.preventDefault();
  }

  #act(action, details) {
    const { session, board } = this;
    if (!session?.doc) {
      // Nobody confirms a document that they have not seen.
      if (action !== "confirm") this.#early.push([action, details]);
      return;
    }
    const { doc } = session;
    const copy = session.copies.get(details.document);
    const move = (pages) => () => session.select(doc.page + pages);
    const show = (view) => () => (this.view = this.view === view ? null : view);
    const row = this.view === "sheet" ? board.columns : 1;
    session.message = "";
    if (action !== "note") session.justConfirmed = null;
    if (details.page) session.select(Number(details.page));
    const actions = {
      ...{ left: move(-1), right: move(1), up: move(-row), down: move(row), first: move(-Infinity), last: move(Infinity) },
      ...{ screenUp: move(-board.size), screenDown: move(board.size), sheet: show("sheet"), enlarge: show("enlarged"), shrink: show(null) },
      ...{ next: () => session.stepDoubt(1), previous: () => session.stepDoubt(-1), skip: () => session.moveOn() },
      ...{ segment: () => session.take(Number(details.model), false), answer: () => session.take(Number(details.model), true) },
      ...{ mine: () => copy.resolveConflict(true), theirs: () => copy.resolveConflict(false), retry: () => copy.save() },
      ...{ visit: () => this.go(details.document), discard: () => session.host.shelf.set(details.document, null) },
      ...Object.fromEntries(["toggle", "undo", "redo", "flatten"].map((name) => [name, () => session[name]()])),
      ...Object.fromEntries(["relabel", "note", "page", "open", "keys"].map((name) => [name, () => this.#ask(name)])),
      confirm: () => (doc.unseenDoubts.length && !doc.version.confirmed && !doc.conflict ? this.#ask("confirm") : session.confirm()),
      scrub: () => session.select(details.x * doc.pageCount + 0.5),
      zoom: () => this.#zoom(this.part(details.side), details),
    };
    actions[action]?.();
    this.draw();
  }

  #zoom(side, { x, y }) {
    const frame = side.querySelector(".pl-edit-picture");
    frame.classList.toggle("pl-zoomed");
    frame.scrollTo(x * frame.scrollWidth - frame.clientWidth / 2, y * frame.scrollHeight - frame.clientHeight / 2);
  }

  #ask(name) {
    const { session } = this;
    const { doc, feed } = session;
    const used = [...session.copies.values()].flatMap((copy) => copy.version.segments.map(({ type }) => type));
    const types = [...new Set([...feed.types.map(([type]) => type), ...used])].filter(Boolean);
    const noted = (copy) => ({ name: copy.name, save: (text) => copy.addNote(text) });
    const left = session.justConfirmed !== doc && session.justConfirmed;
    const accepting = doc.models.flatMap((model, at) => [
      [`Accept this segment from ${model.name}`, at < 9 && `${at + 1}`, "segment", at],
      [`Accept all from ${model.name}`, at < 9 && `Shift+${at + 1}`, "answer", at],
    ]);
    const prompts = {
      keys: {
        title: "All keys",
        choices: [...LISTED_KEYS, ...accepting].map(([label, key, action, model]) => ({ label, key, value: [action, { model }] })),
        onPick: (chosen) => this.#act(...chosen),
      },
      // The first choice confirms nothing, so that a second Enter is harmless.
      confirm: {
        title: `${doc.name} has ${doc.unseenDoubts.length} doubtful ${doc.unseenDoubts.length > 1 ? "boundaries" : "boundary"} that you have not seen.`,
        choices: [{ label: "Show the next doubt", value: () => session.stepDoubt(1) }, { label: "Confirm anyway", value: () => session.confirm() }],
        onPick: (chosen) => chosen(),
      },
      relabel: {
        title: `Type of the segment at page ${doc.page}`,
        choices: [...types.map((type) => ({ label: type, value: type, colour: this.#colourOf(type) })), { label: "(no type)", value: null }],
        other: (text) => [{ label: `New type “${text}”`, value: text }],
        onPick: (type) => session.setType(type),
      },
      note: notePrompt(noted(doc), left && noted(left)),
      page: { title: `Go to a page, from 1 to ${doc.pageCount}`, other: (text) => (/^\d+$/.test(text) ? [{ label: `Page ${text}`, value: text }] : []), onPick: (text) => session.select(Number(text)) },
      open: {
        title: "Open a document",
        choices: feed.listed.map((label) => ({ label, value: label })),
        other: (text) => [{ label: `Search all documents for “${text}”`, value: text }],
        onPick: (text) => this.go(text),
      },
    };
    openPrompt(this.node, { ...prompts[name], onClose: () => (this.#focus(), this.draw()) });
  }

  // The editor takes the height that the heading above it leaves.
  #fit() {
    if (!this.node.isConnected) return;
    const above = this.node.parentElement.getBoundingClientRect().top + scrollingArea().scrollTop;
    this.node.style.setProperty("--above", `${Math.round(above)}px`);
    this.draw();
  }

  // A prompt that another one opened keeps the focus.
  #focus() {
    if (!this.node.querySelector("dialog")) this.node.focus({ preventScroll: true });
  }

  #colourOf(type) {
    const { types, noType } = this.session.feed;
    return types.find(([name]) => name === type)?.[1] ?? noType;
  }

  drawSoon() {
    this.frame ??= requestAnimationFrame(() => this.draw(false));
  }

  // With `follow`, the strip or sheet moves to the current page, if that has changed.
  draw(follow = true) {
    cancelAnimationFrame(this.frame);
    this.frame = null;
    const { session, node, part } = this;
    if (!session) return;
    const { doc, feed } = session;
    const say = (name, text) => part(name).textContent !== text && (part(name).textContent = part(name).title = text);
    const [saving, words] = savingState(session);
    Object.assign(node.dataset, { saving, document: doc?.name ?? "", page: doc?.page ?? "", view: this.view ?? "pages" });
    say("saving", words);
    say("message", doc ? session.message : "Opening the document…");
    replaceChanged(part("banners"), bannersOf(session));
    if (!doc) return;

    if (currentRoute() === "review") this.#remember({ doc: doc.name, page: String(doc.page), view: this.view });
    say("name", doc.name);
    say("standing", standingOf(doc));
    say("progress", feed.progress);
    part("sheet").setAttribute("aria-pressed", this.view === "sheet");
    this.#drawPages(doc);
    replaceChanged(part("facts"), factsOf(doc));
    const place = `${doc.name} ${doc.page} ${this.view} ${this.board.node.clientWidth}`;
    this.board.draw(doc, this.view === "sheet", follow && place !== this.place);
    if (follow) this.place = place;
    const at = (page) => ({ "--at": `${((page - 0.5) / doc.pageCount) * 100}%` });
    const marks = doc.doubts.slice(0, 200).map(({ page }) => element("i", doc.seen.has(page) ? "pl-seen" : "", at(page)));
    replaceChanged(part("scrubber"), [...marks, element("b", "", at(doc.page))]);
    this.#preload(doc);
  }

  // Browsers limit how often the URL may be replaced, so it is left alone when nothing has changed.
  #remember(parameters) {
    if (Object.entries(parameters).some(([name, value]) => parameter(name) !== value)) remember(parameters);
  }

  #drawPages(doc) {
    const { segments } = doc.version;
    for (const [side, page] of [["before", doc.page - 1], ["current", doc.page]]) {
      const [caption, frame] = this.part(side).children;
      const segment = segmentAt(segments, page);
      caption.style.setProperty("--colour", segment ? this.#colourOf(segment.type) : "transparent");
      caption.classList.toggle("pl-in-segment", Boolean(segment));
      caption.textContent = page ? [`Page ${page} of ${doc.pageCount}`, segment?.type].filter(Boolean).join(" · ") : "Start of the document";
      replacePicture(frame, page ? pageAddress(doc, page, READABLE_WIDTH) : "", `Page ${page}`);
      frame.dataset.why = page && doc.pictures.why ? `No picture. ${doc.pictures.why}` : "";
    }
    const starts = startsAt(segments, doc.page);
    this.part("seam").style.setProperty("--colour", this.#colourOf(segmentAt(segments, doc.page)?.type));
    this.part("seam").setAttribute("aria-pressed", starts);
    this.part("seam").firstElementChild.textContent = starts ? "A new segment starts" : segmentAt(segments, doc.page) ? "The segment continues" : "In no segment";
  }

  // The pages that one key can lead to: the neighbours, the next doubt, and where the next document opens.
  #preload(doc) {
    const next = this.session.copies.get(this.session.feed.waiting.find((name) => name !== doc.name));
    const doubt = doc.unseenDoubts[0]?.page;
    const places = [[doc, doc.page + 1], [doc, doubt], [doc, doubt - 1], [doc, doc.page - 2], [next, next?.page], [next, next?.page - 1]];
    const wanted = places.filter(([copy, page]) => page >= 1 && page <= copy.pageCount).map(([copy, page]) => pageAddress(copy, page, READABLE_WIDTH));
    const load = (src) => this.#preloaded.get(src) ?? element("img", "", { fetchpriority: "low", src });
    this.#preloaded = new Map(wanted.filter(Boolean).map((src) => [src, load(src)]));
  }
}
