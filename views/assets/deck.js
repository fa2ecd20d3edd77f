// The briefing's slides, moved through with the arrow keys.
import { currentRoute, onNavigation, parameter, remember } from "./app/address.js";
import { clamp, isShortcut } from "./dom.js";

const MOVES = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity };

export function runDeck(node, signal) {
  const steps = [...node.querySelectorAll(".pl-step")];
  const stacked = node.classList.contains("pl-stacked");
  const [back, next] = node.querySelectorAll("[data-step]");
  const route = currentRoute();
  let current = 0;

  function show(index) {
    current = clamp(index, 0, steps.length - 1);
    steps.forEach((step, at) => step.classList.toggle("pl-current", at === current));
    node.querySelector("[role=status]").textContent = steps.length ? `${current + 1} of ${steps.length}` : "";
    back.setAttribute("aria-disabled", current === 0);
    next.setAttribute("aria-disabled", current === steps.length - 1);
    if (!stacked && route === currentRoute()) remember({ step: current ? current + 1 : null });
  }

  for (const button of [back, next]) button.onclick = () => show(current + Number(button.dataset.step));
  node.querySelector("[data-present]").onclick = () => node.requestFullscreen();
  node.onclick = () => document.fullscreenElement === node && show(current + 1);
  const onKey = (event) => {
    if (!(event.key in MOVES) || !isShortcut(event) || (stacked && document.fullscreenElement !== node)) return;
    event.preventDefault();
    show(current + MOVES[event.key]);
  };
  document.addEventListener("keydown", onKey, { signal });
  const followUrl = () => route === currentRoute() && show(Math.round(Number(parameter("step")) || 1) - 1);
  onNavigation(followUrl, signal);
  followUrl();
}
