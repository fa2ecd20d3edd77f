// Enlarging an image of a gallery or a rank grid, and saving a grid.
import { clamp, element } from "./dom.js";
import { savePng } from "./png.js";
import { openViewer } from "./viewer.js";

// A result is judged against its query, so the two are shown together.
function queryBeside(tile) {
  const grid = tile.closest(".pl-ranks, .pl-wanted")?.closest(".pl-query");
  const [words, picture] = [".pl-words", ".pl-asked > .pl-tile img"].map((part) => grid?.querySelector(part)?.cloneNode(true) ?? null);
  return words || picture ? [element("div", "pl-fact pl-query-beside", {}, words, picture)] : [];
}

function tileView(button) {
  const tile = button.closest(".pl-tile");
  const context = tile.closest(".pl-ranks")?.previousElementSibling.cloneNode(true);
  const rank = button.querySelector("b")?.textContent;
  const lines = [...tile.querySelectorAll("figcaption > span")].map((line) => line.cloneNode(true));
  return {
    name: button.dataset.name,
    small: button.querySelector("img")?.src,
    large: button.dataset.large,
    why: button.querySelector(".pl-blank")?.dataset.why,
    details: [element("div", "pl-fact", {}, context ?? null, rank ? `Rank ${rank}` : null, ...lines), ...queryBeside(tile)],
    text: button.querySelector(".pl-passage")?.textContent,
    similarLink: tile.querySelector(".pl-similar")?.getAttribute("href"),
    correctionLink: tile.querySelector(".pl-correct")?.getAttribute("href"),
  };
}

export function enlargeTiles(node) {
  const buttons = [...node.querySelectorAll(".pl-tile > button")];
  buttons.forEach((button, index) => {
    button.onclick = () => {
      let at = index;
      const step = (by) => show(tileView(buttons[(at = clamp(at + by, 0, buttons.length - 1))]));
      const show = openViewer(node, { step });
      step(0);
    };
  });
}

export function offerPng(grid) {
  const button = grid.querySelector("[data-png]");
  button.onclick = () => savePng(grid, button.dataset.png, 1400, grid.cloneNode(true));
}
