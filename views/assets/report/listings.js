// Every item of a benchmark, as views/report/listings.py packs it. Only the items in view are unpacked and drawn.
import { dataOf, element, swatch } from "../dom.js";
import { ITEM_DRAWINGS } from "./items.js";

const byName = new Intl.Collator("en", { numeric: true }).compare;
const asTyped = (text) => text.toLowerCase().replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"');

function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

export class Listings {
  constructor(node) {
    const find = (selector) => node.querySelector(selector);
    Object.assign(this, { node, listings: dataOf(node), unticked: new Set(), page: 0, latest: new AbortController() });
    Object.assign(this, { picker: find("[name=listing]"), search: find("[type=search]"), order: find("[name=order]") });
    Object.assign(this, { status: find("[role=status]"), choice: find(".pl-choice"), list: find(".pl-listed") });
    this.pictures = JSON.parse(document.getElementById("pl-listed-pictures").textContent);
    this.turners = [...node.querySelectorAll("[data-turn]")];
    for (const button of this.turners) button.onclick = () => this.show(this.page + Number(button.dataset.turn));
    this.search.oninput = this.order.onchange = () => this.show(0);
    this.picker.onchange = () => this.open();
    this.open();
  }

  open() {
    this.listing = this.listings[this.picker.selectedIndex];
    const boxes = this.listing.models.map(([name, colour]) => {
      const box = Object.assign(element("input", "", { type: "checkbox" }), { checked: !this.unticked.has(name) });
      box.onchange = () => {
        this.unticked[box.checked ? "delete" : "add"](name);
        this.show(this.page);
      };
      return element("label", "", {}, box, swatch(colour), name);
    });
    this.choice.replaceChildren(...boxes);
    this.show(0);
  }

  async show(page) {
    this.latest.abort();
    const { signal } = (this.latest = new AbortController());
    const { listing, pictures } = this;
    const { perPage, draw } = ITEM_DRAWINGS[listing.drawnAs];
    const models = listing.models
      .map(([name, colour], column) => ({ name, colour, column }))
      .filter(({ name }) => !this.unticked.has(name));
    const index = await (listing.unpackedIndex ??= unpacked(listing.index));
    const rows = this.#ordered(index, this.#matching(index), models, listing.metric.sign);
    const first = page * perPage;
    const items = await Promise.all(rows.slice(first, first + perPage).map((row) => this.#item(listing, index, row)));
    if (signal.aborted) return;
    this.page = page;
    this.turners[0].disabled = page === 0;
    this.turners[1].disabled = first + perPage >= rows.length;
    const count = `${rows.length.toLocaleString("en")} ${listing.noun[rows.length === 1 ? 0 : 1]}`;
    const range = `${(first + 1).toLocaleString("en")} to ${(first + items.length).toLocaleString("en")}`;
    this.status.textContent = rows.length ? `${range} of ${count}` : `No ${listing.noun[0]} matches the search.`;
    this.list.replaceChildren();
    if (items.length) draw(this.list, items, { models, pictures, signal, metric: listing.metric, shared: index.shared });
  }

  #matching({ names, groups }) {
    const words = asTyped(this.search.value).split(/\s+/);
    const matches = (text) => words.every((word) => text.includes(word));
    return [...names.keys()].filter((row) => matches(asTyped(`${names[row]} ${groups[row]}`)));
  }

  // Items without a score come last in every order by score.
  #ordered({ names, values }, rows, models, sign) {
    const order = this.order.value;
    if (order === "name") return rows.sort((a, b) => byName(names[a], names[b]));
    const keys = values.map((row) => {
      const known = models.map(({ column }) => row[column]).filter((value) => value !== null);
      if (!known.length) return Number.MAX_VALUE;
      if (order === "spread") return Math.min(...known) - Math.max(...known);
      return ((order === "worst" ? sign : -sign) * known.reduce((sum, value) => sum + value)) / known.length;
    });
    return rows.sort((a, b) => keys[a] - keys[b]);
  }

  async #item(listing, index, row) {
    const details = await unpacked(listing.chunks[Math.floor(row / listing.perChunk)]);
    return { id: index.items[row], name: index.names[row], values: index.values[row], detail: details[row % listing.perChunk] };
  }
}
