// A few pages of a document, fitted to the width that there is.
import { clamp, dataOf } from "../dom.js";
import { SplitDocument } from "./document.js";
import { Run } from "./run.js";
import { openViewer, pageView } from "../viewer.js";

const WIDTH = 320;

export function drawExcerpt(node) {
  const data = dataOf(node);
  const doc = new SplitDocument(data);
  const run = new Run(doc, doc.first, doc.last, WIDTH).show().select(data.selected).load();
  node.querySelector(".pl-stage").replaceChildren(run.node);
  run.node.onclick = (event) => {
    let page = Number(event.target.closest("[data-page]")?.dataset.page);
    if (!page) return;
    const step = (by) => show(pageView(doc, (page = clamp(page + by, doc.first, doc.last)), WIDTH));
    const show = openViewer(node, { step });
    step(0);
  };
}
