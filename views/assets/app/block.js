// The app's side of components/bridge.py: HTML that the server escaped, hydrated as it is in a report.
import { applyChanges, arrive, currentRoute, navigate, onNavigation } from "./address.js";
import { element } from "../dom.js";
import { hydrate } from "../main.js";
import { Outbox } from "./outbox.js";
import { hydrateReview } from "../review/editor.js";
import { hydrateLabels } from "../review/label_grid.js";
import { PAGE_LINK, linkTarget, pageContent, releaseKeysAfterChoice, scrollingArea, takeOverHistory } from "./streamlit.js";

const mounted = new WeakMap();
const outbox = new Outbox();

export function install(styles, { resolve }) {
  if (document.getElementById("pl-styles")) return;
  document.head.append(element("style", "", { id: "pl-styles" }, styles));
  takeOverHistory(scrollWithUrl());
  addEventListener("click", followLink, { capture: true });
  releaseKeysAfterChoice();
  resolve({ mount, exchange });
}

// A link within the app needs no new page load.
function followLink(event) {
  const link = event.target.closest?.(`.pl a[href^='./'], ${PAGE_LINK}`);
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  event.stopPropagation();
  navigate(linkTarget(link));
}

// Another page opens at its top, or at its #section, and Back and Forward return to where the reader was.
// That place is held while blocks arrive and move it, until the reader takes over. Gives what Back and Forward call.
function scrollWithUrl() {
  const places = new Map();
  let [route, section, top] = [currentRoute(), location.hash.slice(1), undefined];
  const reveal = () => {
    if (top !== undefined) scrollingArea().scrollTo(0, top);
    else if (section) document.querySelector(`[data-section="${CSS.escape(section)}"]`)?.scrollIntoView();
  };
  new ResizeObserver(reveal).observe(pageContent());
  new MutationObserver(reveal).observe(pageContent(), { childList: true, subtree: true });
  const listen = (types, listener) => types.forEach((type) => addEventListener(type, listener, { capture: true, passive: true }));
  listen(["wheel", "pointerdown", "keydown"], () => ([section, top] = [""]));
  listen(["scroll", "pointerdown", "keydown"], () => top === undefined && places.set(location.href, scrollingArea().scrollTop));
  onNavigation(() => {
    if (route !== currentRoute()) scrollingArea().scrollTo(0, 0);
    [route, section, top] = [currentRoute(), location.hash.slice(1)];
    reveal();
  });
  return () => {
    arrive();
    top = places.get(location.href);
    reveal();
  };
}

function exchange({ data, setStateValue }) {
  if (!data.drawn) outbox.transmit = (events) => setStateValue("outbox", events);
  applyChanges(data);
  outbox.acknowledge(data.replies);
}

function mount({ data, parentElement }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, { root: parentElement.appendChild(element("div", "pl")) });
  const block = mounted.get(parentElement);
  if (block.html !== data.html || block.life.signal.aborted) {
    block.life?.abort();
    Object.assign(block, { html: data.html, life: new AbortController() });
    block.root.innerHTML = data.html;
    const send = data.block ? (event) => outbox.send(data.block, event) : null;
    hydrate(block.root, block.life.signal, send);
    hydrateReview(block.root, block.life.signal, send); // not part of `hydrate`, since a report has no editor
    hydrateLabels(block.root, block.life.signal, send);
  }
  return () => block.life.abort();
}
