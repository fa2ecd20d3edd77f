// The enlarged picture, with what is known of it. One dialog serves pages and images.
import { element, isShortcut, shape, swatch } from "./dom.js";

const LARGE = 1200;

// Once opened, the text stays open for the pages that are enlarged later.
let wantsText = false;

// `step` moves by one picture either way. `keys` maps further keys to what they do.
export function openViewer(host, { step, keys = {}, onClose = () => {} }) {
  const button = (text, action) => Object.assign(element("button", "", { type: "button" }, text), { onclick: action });
  const picture = element("div", "pl-enlarged", { tabindex: 0, role: "group", "aria-label": "Picture" });
  const title = element("h2");
  const facts = element("div", "pl-facts", { "aria-live": "polite" });
  const zoom = button("Zoom", () => zoom.setAttribute("aria-pressed", picture.classList.toggle("pl-zoomed")));
  const pageText = element("div", "pl-page-text", { tabindex: 0, role: "group", "aria-label": "Text of this page" });
  const textToggle = button("Text", () => showTextPanel((wantsText = !wantsText)));
  const showTextPanel = (isShown) => {
    pageText.hidden = !isShown;
    textToggle.setAttribute("aria-pressed", isShown);
  };
  const controls = [button("‹ Previous", () => step(-1)), button("Next ›", () => step(1)), zoom, textToggle];
  const close = button("Close", () => dialog.close());
  const side = element("div", "pl-side", {}, element("div", "pl-toolbar", {}, ...controls, close), title, facts);
  const dialog = element("dialog", "pl-viewer", { "aria-label": "Enlarged picture" }, picture, pageText, side);

  picture.onclick = () => zoom.click();
  dialog.onclick = (event) => event.target === dialog && dialog.close();
  dialog.onkeydown = (event) => {
    const action = { ArrowLeft: () => step(-1), ArrowRight: () => step(1), ...keys }[event.key];
    event.stopPropagation();
    if (!action || !isShortcut(event)) return;
    event.preventDefault();
    action();
  };
  dialog.onclose = () => {
    dialog.remove();
    onClose();
  };
  host.append(dialog);
  dialog.showModal();
  close.focus();

  let latest = null;
  // The words that were searched for are marked in the text and on the picture.
  async function showText(asked) {
    pageText.replaceChildren();
    const { pieces, boxes, size, why } = await asked;
    if (asked !== latest) return;
    if (!pieces?.length) return pageText.append(why ?? "This page has no text layer. It is blank, or a scan without OCR.");
    pageText.append(...pieces.map((piece, index) => (index % 2 ? element("mark", "", {}, piece) : piece)));
    pageText.querySelector("mark")?.scrollIntoView({ block: "nearest" });
    const marks = shape("svg", { viewBox: `0 0 ${size.join(" ")}`, "aria-hidden": true });
    marks.append(...boxes.map(([x, y, width, height]) => shape("rect", { x, y, width, height })));
    picture.append(marks);
  }

  return function show({ name, small, large, why, text, words, details, correctionLink, similarLink }) {
    title.textContent = name;
    latest = words;
    textToggle.hidden = !words;
    showTextPanel(Boolean(words) && wantsText);
    if (words) showText(words);
    facts.replaceChildren(...details);
    if (correctionLink) facts.append(element("a", "pl-correct", { href: correctionLink }, "Correct this"));
    if (similarLink) facts.append(" ", element("a", "pl-similar", { href: similarLink }, "Find similar"));
    if (!small) return picture.replaceChildren(element("p", "", {}, text ?? `No picture. ${why ?? ""}`));
    // The thumbnail is at hand, and stands in until the sharp picture has come.
    const shown = element("img", "", { src: small, alt: name });
    picture.replaceChildren(shown);
    const sharp = element("img", "", { src: large || small, alt: name });
    sharp.onload = () => shown.replaceWith(sharp);
  };
}

export function pageView(doc, page, thumbnailWidth) {
  const fact = (heading, text, ...more) =>
    element("div", "pl-fact", {}, element("b", "", {}, ...heading), element("span", "", {}, text), ...more);
  const details = doc.models.map((model) => {
    const { said, faults } = doc.verdict(model, page);
    const [style, text] = faults.length ? ["pl-wrong", `✗ ${faults.join(", ")}`] : ["pl-right", "✓ right on this page"];
    const reasons = doc.reasons(model, page).map((reason) => element("p", "pl-reason", {}, `Its reason: ${reason}`));
    return fact([swatch(model.colour), model.name], said, doc.unlabelled ? "" : element("span", style, {}, text), ...reasons);
  });
  return {
    name: `${doc.name}, page ${page} of ${doc.pageCount}`,
    small: doc.picture(page, thumbnailWidth),
    large: doc.picture(page, LARGE),
    why: doc.pictures.why,
    words: doc.pictures.route && doc.ask(`${page}/text`),
    correctionLink: doc.correctionLink(page),
    details: [fact(["Truth"], doc.truthAt(page)), ...details],
  };
}
