// The items of a report's lists, drawn as the app draws them but for the chosen models alone.
import { dataOf, element, swatch } from "../dom.js";
import { Strip } from "../strip/strip.js";
import { enlargeTiles } from "../tiles.js";

// As `numbers.shown` does: only a perfect score reads as 100%, and only nothing as 0%.
function shownScore({ unit }, value) {
  if (value === null) return "–";
  if (unit !== "share") return unit === "number" || unit === "pages" ? value.toFixed(2) : `${value.toFixed(2)} ${unit}`;
  if (value >= 0.9995 && value < 1) return ">99.9%";
  return value > 0 && value < 0.0005 ? "<0.1%" : `${(100 * value).toFixed(1)}%`;
}

function drawListedStrip(host, { id, detail }, { models, pictures, signal }) {
  host.insertAdjacentHTML("beforeend", detail.strip); // escaped by its template
  const node = host.lastElementChild;
  const data = dataOf(node);
  const stops = detail.stops ? models.flatMap(({ column }) => detail.stops[column]) : data.errorPages;
  node.querySelector("script").textContent = JSON.stringify({
    ...data,
    models: models.map(({ column }) => data.models[column]),
    errorPages: [...new Set(stops)].sort((a, b) => a - b),
    pictures: pictures[id],
  });
  const { why, inline = {} } = pictures[id];
  const lacking = Object.keys(inline).length ? "Some pages have no picture." : "No pictures.";
  if (why) node.append(element("p", "pl-quiet", {}, `${lacking} ${why}`));
  new Strip(node, signal, null);
}

function drawDocuments(list, items, view) {
  const row = (tag, className, first, cell) =>
    element(tag, className, {}, element("span", "", {}, first), ...view.models.map((model) => element("span", "", {}, ...cell(model))));
  list.append(row("div", "pl-listed-head", `Document, with its “${view.metric.title}”`, ({ name, colour }) => [swatch(colour), name]));
  for (const item of items) {
    const summary = row("summary", "", item.name, ({ column }) => [shownScore(view.metric, item.values[column])]);
    const node = element("details", "", {}, summary);
    node.ontoggle = () => node.children.length === 1 && drawListedStrip(node, item, view);
    list.append(node);
  }
  list.querySelector("details").open = true;
}

function parsedTile(html) {
  const template = element("template");
  template.innerHTML = html; // escaped by templates/tile.html
  return template.content.firstElementChild;
}

// An image's tile with its picture and these marks, as views/images/listings.py packs them.
function listedTile(id, { pictures, shared }, marks = []) {
  const tile = parsedTile(shared.tiles[id]);
  const [button, caption] = tile.children;
  const [source, why] = pictures[id] ?? [];
  if (source) button.replaceChildren(element("img", "", { src: source, alt: button.dataset.name }));
  if (why) {
    button.title += why;
    button.firstElementChild.dataset.why = why;
  }
  for (const mark of marks.map((number) => parsedTile(shared.marks[number]))) {
    tile.classList.add(...mark.classList);
    button.append(...mark.querySelectorAll("button > b"));
    caption.append(...mark.querySelectorAll("figcaption > span"));
  }
  return tile;
}

function drawImages(list, items, view) {
  const tiles = items.map(({ id, name, detail }) => {
    const tile = listedTile(id, view, view.models.map(({ column }) => detail[column]));
    tile.lastElementChild.append(element("span", "pl-quiet", {}, name));
    return tile;
  });
  enlargeTiles(list.appendChild(element("div", "pl-gallery pl-wide", {}, ...tiles)));
}

function drawQueries(list, items, view) {
  for (const { id, name, values, detail } of items) {
    const rows = view.models.flatMap((model) => {
      const results = detail[model.column];
      const relevant = results.filter(([, right]) => right).length;
      const outcome = results.length ? `${relevant} of ${results.length} relevant` : "No answer";
      const summary = element("span", "pl-quiet", {}, ` ${outcome} · ${view.shared.score} ${shownScore(view.metric, values[model.column])}`);
      return [
        element("p", "", {}, swatch(model.colour), element("b", "", {}, model.name), summary),
        element("div", "pl-ranks", {}, ...results.map(([image, , mark]) => listedTile(image, view, [mark]))),
      ];
    });
    const title = element("p", "pl-words", {}, name);
    const asked = view.shared.inWords ? null : element("div", "pl-asked", {}, listedTile(id, view));
    enlargeTiles(list.appendChild(element("article", "pl-query", {}, element("header", "", {}, title), asked, element("div", "pl-answers", {}, ...rows))));
  }
}

export const ITEM_DRAWINGS = {
  document: { perPage: 20, draw: drawDocuments },
  image: { perPage: 24, draw: drawImages },
  query: { perPage: 5, draw: drawQueries },
};
