// The app's one Streamlit component: HTML that the server escaped, hydrated as it is in a report.
import { element } from "./dom.js";
import { hydrate } from "./main.js";

const SETTLING_MILLISECONDS = 2500;

const mounted = new WeakMap();
let wanted = null;

// Streamlit follows the browser's history, so a link needs no new page load and Back works.
function follow(event) {
  const link = event.target.closest("a[href^='./']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const leaves = link.pathname !== location.pathname;
  // Streamlit would not run for a URL with a #.
  history.pushState({ followedLink: true }, "", link.pathname + link.search);
  dispatchEvent(new PopStateEvent("popstate"));
  if (leaves) document.querySelector("[data-testid=stMain]")?.scrollTo(0, 0);
  wanted = { section: link.hash.slice(1), until: performance.now() + SETTLING_MILLISECONDS };
  reveal();
}

// Blocks arrive one by one and move what is under them, so each asks again.
function reveal() {
  if (!wanted?.section || performance.now() > wanted.until) return;
  document.querySelector(`[data-section="${wanted.section}"]`)?.scrollIntoView();
}

export function install(styles, { resolve }) {
  if (!document.getElementById("pl-styles")) document.head.append(element("style", "", { id: "pl-styles" }, styles));
  resolve(mount);
}

function mount({ data, parentElement }) {
  if (!mounted.has(parentElement)) {
    const root = parentElement.appendChild(element("div", "pl"));
    root.addEventListener("click", follow);
    mounted.set(parentElement, { root });
  }
  const block = mounted.get(parentElement);
  if (block.html !== data.html || block.life.signal.aborted) {
    block.life?.abort();
    Object.assign(block, { html: data.html, life: new AbortController() });
    block.root.innerHTML = data.html;
    hydrate(block.root, block.life.signal);
    reveal();
  }
  return () => block.life.abort();
}
