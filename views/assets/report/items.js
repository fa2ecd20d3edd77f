// The items of a report's lists, drawn as the app draws them but for the chosen models alone.
import { dataOf, element, swatch } from "../dom.js";
import { Strip } from "../strip/strip.js";
import { enlargeTiles } from "../tiles.js";

const MARKS = { true: "✓", false: "✗" };
const STATES = { true: "pl-right", false: "pl-wrong" };

// As `numbers.shown` does: only a perfect score reads as 100%, and only nothing as 0%.
function shownScore({ unit }, value) {
  if (value === null) return "–";
  if (unit !== "share") return value.toFixed(2);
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

function listedTile(id, { pictures, shared }, { lines = [], right, rank, unjudged } = {}) {
  const [name, className, colour] = shared.images[id];
  const [source, why] = pictures[id] ?? ["", "No label has this id."];
  const picture = source ? element("img", "", { src: source, alt: name }) : element("span", "pl-blank", { "data-why": why }, name);
  const badge = rank ? element("b", "", {}, `${rank} ${right ? MARKS.true : unjudged ? "?" : ""}`) : null;
  const button = element("button", "", { type: "button", "data-name": name, title: `${name} ${why}` }, picture, badge);
  const truth = className ? element("span", "", { title: className }, swatch(colour), className) : null;
  return element("figure", `pl-tile ${STATES[right] ?? ""} ${unjudged ? "pl-unjudged" : ""}`, {}, button, element("figcaption", "", {}, truth, ...lines));
}

function drawImages(list, items, view) {
  const tiles = items.map(({ id, name, detail }) => {
    const lines = view.models.map((model) => {
      const [said, right] = detail[model.column];
      return element("span", STATES[right], {}, `${MARKS[right]} ${model.name}: ${said}`);
    });
    return listedTile(id, view, { lines: [...lines, element("span", "pl-quiet", {}, name)] });
  });
  enlargeTiles(list.appendChild(element("div", "pl-gallery pl-wide", {}, ...tiles)));
}

function resultTile([rank, image, right, grade], view) {
  const lines = grade ? [element("span", "", {}, grade)] : [];
  return listedTile(image, view, { rank, right, lines, unjudged: grade === view.shared.unjudged });
}

function drawQueries(list, items, view) {
  for (const { id, name, values, detail } of items) {
    const rows = view.models.flatMap((model) => {
      const results = detail[model.column];
      const relevant = results.filter(([, , right]) => right).length;
      const outcome = results.length ? `${relevant} of ${view.shared.k} relevant` : "No answer";
      const summary = element("span", "pl-quiet", {}, ` ${view.shared.score} ${shownScore(view.metric, values[model.column])} · ${outcome}`);
      return [
        element("p", "", {}, swatch(model.colour), element("b", "", {}, model.name), summary),
        element("div", "pl-ranks", {}, ...results.map((result) => resultTile(result, view))),
      ];
    });
    const title = element("p", "pl-words", {}, element("b", "", {}, "Query"), ` ${name}`);
    const asked = element("div", "pl-asked", {}, view.shared.inWords ? null : listedTile(id, view));
    enlargeTiles(list.appendChild(element("article", "pl-query", {}, element("header", "", {}, title), asked, element("div", "pl-answers", {}, ...rows))));
  }
}

export const ITEM_DRAWINGS = {
  document: { perPage: 20, draw: drawDocuments },
  image: { perPage: 24, draw: drawImages },
  query: { perPage: 5, draw: drawQueries },
};
