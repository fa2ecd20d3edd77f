// Brings a notebook's cell to life, and fits its frame to it. The frame is all that it touches of the notebook.
import { hydrate } from "../main.js";

// A notebook's theme need not be the system's. Light text around the frame means that it is dark.
function followTheme(frame) {
  const [red, green, blue] = getComputedStyle(frame).color.match(/[\d.]+/g).map(Number);
  const dark = red + green + blue > 384;
  const rules = [...document.styleSheets].flatMap((sheet) => [...sheet.cssRules]);
  for (const { media } of rules.filter((rule) => rule.conditionText?.includes("prefers-color-scheme: dark"))) {
    media.mediaText = dark ? "screen" : "not all";
  }
  document.documentElement.style.colorScheme = dark ? "dark" : "light";
}

hydrate(document.body, new AbortController().signal);
if (frameElement) {
  followTheme(frameElement);
  new ResizeObserver(() => (frameElement.height = Math.ceil(document.body.getBoundingClientRect().height))).observe(document.body);
}
