// Finding words in a document. The server reads the text layer.
const TYPING_MILLISECONDS = 250;

// The next of some ascending pages in a direction. It wraps round.
export function following(pages, page, direction) {
  const ahead = direction > 0 ? pages.find((one) => one > page) : pages.findLast((one) => one < page);
  return ahead ?? pages.at(direction > 0 ? 0 : -1);
}

export function searchOutcome({ pages, withoutText, why }, page, pageCount) {
  if (why) return why;
  if (withoutText === pageCount) return "These pages have no text layer to search.";
  const place = pages.includes(page) ? `${pages.indexOf(page) + 1} of ` : "";
  const found = pages.length ? `${place}${pages.length} ${pages.length > 1 ? "pages" : "page"}` : "Not found";
  return withoutText ? `${found}\n${withoutText} ${withoutText > 1 ? "pages have" : "page has"} no text layer` : found;
}

export class Finder {
  // `onFound` gets the pages that hold the words, and whether the reader has just typed them.
  constructor(node, doc, signal, { onFound, step }) {
    Object.assign(this, { node, doc, signal, onFound, result: null, input: node.querySelector("input") });
    this.input.oninput = () => {
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.search(this.input.value, true), TYPING_MILLISECONDS);
    };
    this.input.onkeydown = (event) => {
      if (event.key === "Escape") {
        event.preventDefault(); // the words stay marked, and the keys go back to the pages
        this.input.blur();
      }
      if (event.key !== "Enter") return;
      if (this.input.value.trim() === doc.words) step(event.shiftKey ? -1 : 1);
      else this.search(this.input.value, true);
    };
    signal.addEventListener("abort", () => clearTimeout(this.timer));
  }

  async search(typed, isTyped = false) {
    const words = typed.trim();
    if (words === this.doc.words) return;
    if (!isTyped) this.input.value = words;
    this.doc.words = words;
    this.result = words ? { pages: [], why: "Searching…" } : null;
    this.describe();
    const result = words ? await this.doc.ask("find") : null;
    if (words !== this.doc.words || this.signal.aborted) return;
    this.result = result && { pages: [], ...result };
    this.onFound(this.result?.pages ?? [], isTyped);
  }

  describe(page) {
    this.node.querySelector("output").textContent = this.result ? searchOutcome(this.result, page, this.doc.pageCount) : "";
    for (const button of this.node.querySelectorAll("button")) button.hidden = !(this.result?.pages.length > 1);
  }
}
