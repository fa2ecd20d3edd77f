// All that the scripts take from Streamlit's undocumented behaviour, as of 1.69. streamlit.css has the styles that do.
// tests/browser/test_state.py fails if a release of Streamlit changes it.

export const PAGE_LINK = "a[data-testid=stPageLink-NavLink]";

// The link to the home page has only a query, which a browser would add to the current page.
export const linkTarget = (link) => new URL(link.getAttribute("href").replace(/^\?/, "./?"), location).href;

export const scrollingArea = () => document.querySelector("[data-testid=stMain]");
export const pageContent = () => document.querySelector("[data-testid=stMainBlockContainer]");

let reporting = false;

// Streamlit keeps a copy of the URL, sends it with every request, and pushes it into the history when an answer
// names another page. The copy may be old, so Streamlit gets neither to push nor to see Back and Forward.
export function takeOverHistory(onTraverse) {
  history.pushState = () => {};
  const intercept = (event) => {
    if (reporting) return;
    event.stopImmediatePropagation();
    onTraverse();
  };
  addEventListener("popstate", intercept, { capture: true });
}

export const pushUrl = (url) => History.prototype.pushState.call(history, null, "", url);

// Run the app for a URL. On popstate Streamlit copies the location at once, and runs unless that has a #.
export function runApp(url) {
  const shown = location.href;
  history.replaceState(null, "", url.pathname + url.search);
  reporting = true;
  dispatchEvent(new PopStateEvent("popstate"));
  reporting = false;
  history.replaceState(null, "", shown);
}

// A select box keeps the focus after a choice, and would swallow the shortcuts of the page.
// Its list closes some time after the key or the click, and the page with the shortcuts may arrive later still.
export function releaseKeysAfterChoice() {
  let hasChosen = false;
  addEventListener("keydown", (event) => (hasChosen = event.key === "Enter"), { capture: true });
  addEventListener("pointerdown", (event) => (hasChosen = Boolean(event.target.closest?.("[role=option]"))), { capture: true });
  const release = () => {
    const box = document.activeElement;
    const isClosed = hasChosen && box.matches("[data-testid=stSelectbox] input:not([aria-expanded=true])");
    if (isClosed && document.querySelector(".pl [aria-keyshortcuts]")) box.blur();
  };
  new MutationObserver(release).observe(document.body, { subtree: true, childList: true, attributeFilter: ["aria-expanded"] });
}
