// The enlarged picture, with what is known of it. One dialog serves pages and images.
import { element, isShortcut, swatch } from "./dom.js";

const LARGE = 1200;

// `step` moves by one picture either way. `keys` maps further keys to what they do.
export function openViewer(host, { step, keys = {}, onClose = () => {} }) {
  const button = (text, action) => Object.assign(element("button", "", { type: "button" }, text), { onclick: action });
  const picture = element("div", "pl-enlarged", { tabindex: 0, role: "group", "aria-label": "Picture" });
  const title = element("h2");
  const facts = element("div", "pl-facts", { "aria-live": "polite" });
  const zoom = button("Zoom", () => zoom.setAttribute("aria-pressed", picture.classList.toggle("pl-zoomed")));
  const controls = [button("‹ Previous", () => step(-1)), button("Next ›", () => step(1)), zoom];
  const close = button("Close", () => dialog.close());
  const side = element("div", "pl-side", {}, element("div", "pl-toolbar", {}, ...controls, close), title, facts);
  const dialog = element("dialog", "pl-viewer", { "aria-label": "Enlarged picture" }, picture, side);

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

  return function show({ name, small, large, why, text, details, correctionLink, similarLink }) {
    title.textContent = name;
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
  const fact = (heading, text, verdict = null) =>
    element("div", "pl-fact", {}, element("b", "", {}, ...heading), element("span", "", {}, text), verdict);
  const details = doc.models.map((model) => {
    const { said, faults } = doc.verdict(model, page);
    const [style, text] = faults.length ? ["pl-wrong", `✗ ${faults.join(", ")}`] : ["pl-right", "✓ right"];
    return fact([swatch(model.colour), model.name], said, doc.unlabelled ? "" : element("span", style, {}, text));
  });
  return {
    name: `${doc.name}, page ${page} of ${doc.pageCount}`,
    small: doc.picture(page, thumbnailWidth),
    large: doc.picture(page, LARGE),
    why: doc.pictures.why,
    correctionLink: doc.correctionLink(page),
    details: [fact(["Truth"], doc.truthAt(page)), ...details],
  };
}
