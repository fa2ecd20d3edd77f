// The briefing's steps, moved through with the arrow keys.
import { clamp, isShortcut, parameter, remember } from "./dom.js";

const MOVES = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity };

// So that swapping an example, which draws the deck again, stays on its step.
let lastStep = 0;

export function runDeck(node, signal) {
  const steps = [...node.querySelectorAll(".pl-step")];
  const stacked = node.classList.contains("pl-stacked");
  const [back, next] = node.querySelectorAll("[data-step]");

  function show(index) {
    lastStep = clamp(index, 0, steps.length - 1);
    steps.forEach((step, at) => step.classList.toggle("pl-current", at === lastStep));
    node.querySelector("[role=status]").textContent = `Step ${lastStep + 1} of ${steps.length}`;
    back.setAttribute("aria-disabled", lastStep === 0);
    next.setAttribute("aria-disabled", lastStep === steps.length - 1);
    if (!stacked) remember({ step: lastStep + 1 });
  }

  for (const button of [back, next]) button.onclick = () => show(lastStep + Number(button.dataset.step));
  node.querySelector("[data-present]").onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : node.requestFullscreen();
  const onKey = (event) => {
    if (!(event.key in MOVES) || !isShortcut(event) || (stacked && document.fullscreenElement !== node)) return;
    event.preventDefault();
    show(lastStep + MOVES[event.key]);
  };
  document.addEventListener("keydown", onKey, { signal });
  show(Number(parameter("step")) ? Math.round(parameter("step")) - 1 : lastStep);
}
