// A few pages of a document, fitted to the width that there is.
import { clamp, dataOf } from "./dom.js";
import { Packet } from "./packet.js";
import { Run } from "./run.js";
import { openViewer, pageView } from "./viewer.js";

const WIDTH = 320;

export function drawExcerpt(node) {
  const data = dataOf(node);
  const packet = new Packet(data);
  const run = new Run(packet, packet.first, packet.last, WIDTH).show().select(data.selected).load();
  node.querySelector(".pl-stage").replaceChildren(run.node);
  run.node.onclick = (event) => {
    let page = Number(event.target.closest("[data-page]")?.dataset.page);
    if (!page) return;
    const step = (by) => show(pageView(packet, (page = clamp(page + by, packet.first, packet.last)), WIDTH));
    const show = openViewer(node, { step });
    step(0);
  };
}
