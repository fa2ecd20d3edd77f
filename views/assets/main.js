// Brings the HTML of views/templates to life. Aborting `signal` undoes whatever reaches outside `root`.
import { sendOnClick } from "./buttons.js";
import { runDeck } from "./deck.js";
import { drawExcerpt } from "./strip/excerpt.js";
import { drawMap } from "./map.js";
import { Strip } from "./strip/strip.js";
import { enlargeTiles, offerPng } from "./tiles.js";

// `send(event)` passes an event to the block's Python handler and promises its reply. It is null where there is none.
export function hydrate(root, signal, send = null) {
  for (const node of root.querySelectorAll(".pl-strip")) new Strip(node, signal, send);
  for (const node of root.querySelectorAll(".pl-deck")) runDeck(node, signal);
  for (const node of root.querySelectorAll(".pl-embedding-map")) drawMap(node, signal, send);
  for (const button of root.querySelectorAll(".pl-table [data-event]")) sendOnClick(button, send);
  root.querySelectorAll(".pl-query").forEach(offerPng);
  root.querySelectorAll(".pl-excerpt").forEach(drawExcerpt);
  root.querySelectorAll(".pl-gallery, .pl-query").forEach(enlargeTiles);
}
