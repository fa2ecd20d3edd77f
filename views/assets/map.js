// A map of embeddings. Pointing shows the page, a click finds its neighbours, and a drag draws a lasso.
import { clamp, dataOf, element, shape } from "./dom.js";

const MARGIN = 14;
const REACH = 12;
const LASSO_CORNERS = 40;
const OUTLINES = {
  circle: "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
  dot: "m-2 0a2 2 0 1 0 4 0a2 2 0 1 0-4 0",
  square: "m-3.5-3.5h7v7h-7z",
  diamond: "m0-5l5 5l-5 5l-5-5z",
  cross: "m0-2l3-3l2 2l-3 3l3 3l-2 2l-3-3l-3 3l-2-2l3-3l-3-3l2-2z",
};

export function drawMap(node, signal, send) {
  const { points, groups, lasso, link } = dataOf(node);
  const svg = node.querySelector(".pl-chart > svg");
  const card = node.querySelector(".pl-pointed");
  const layers = groups.map(([, fill]) => shape("path", { fill }));
  const outline = shape("polygon", {});
  svg.replaceChildren(...layers, outline);
  let corners = lasso;
  let dragging = false;

  const room = () => [svg.clientWidth - 2 * MARGIN, svg.clientHeight - 2 * MARGIN];
  const onScreen = ([x, y], [width, height] = room()) => [MARGIN + x * width, MARGIN + y * height];
  const pointer = (event) => {
    const { left, top } = svg.getBoundingClientRect();
    return [event.clientX - left, event.clientY - top];
  };
  const onMap = (event) => pointer(event).map((pixels, axis) => Number(((pixels - MARGIN) / room()[axis]).toFixed(3)));
  const drawLasso = () => outline.setAttribute("points", corners.map((corner) => onScreen(corner)).join(" "));

  function draw() {
    const [size, paths] = [room(), groups.map(() => "")];
    for (const point of points) paths[point[2]] += `M${onScreen(point, size).join(" ")}${OUTLINES[groups[point[2]][2]]}`;
    layers.forEach((layer, index) => layer.setAttribute("d", paths[index]));
    drawLasso();
  }

  function nearest(event) {
    const [[x, y], size] = [pointer(event), room()];
    const distances = points.map((point) => onScreen(point, size)).map(([px, py]) => Math.hypot(px - x, py - y));
    const least = Math.min(...distances);
    return least <= REACH ? points[distances.indexOf(least)] : null;
  }

  function point(found) {
    card.hidden = !found;
    if (!found) return;
    const [, , group, name, picture] = found;
    if (card.dataset.name !== name) {
      card.dataset.name = name;
      card.replaceChildren(picture && element("img", "", { src: picture, alt: "" }), element("b", "", {}, name), ` ${groups[group][0]}`);
    }
    const [x, y] = onScreen(found);
    card.style.left = `${x > svg.clientWidth / 2 ? x - card.offsetWidth - REACH : x + REACH}px`;
    card.style.top = `${clamp(y - card.offsetHeight / 2, 0, svg.clientHeight - card.offsetHeight)}px`;
  }

  svg.onpointerdown = (event) => {
    svg.setPointerCapture(event.pointerId);
    [corners, dragging] = [[onMap(event)], true];
  };
  svg.onpointermove = (event) => {
    point(dragging ? null : nearest(event));
    if (!dragging) return;
    corners.push(onMap(event));
    drawLasso();
  };
  svg.onpointerleave = () => point(null);
  svg.onpointerup = (event) => {
    if (!dragging) return;
    dragging = false;
    const [x, y] = onScreen(corners[0]);
    const isClick = corners.every((corner) => Math.hypot(onScreen(corner)[0] - x, onScreen(corner)[1] - y) < REACH / 2);
    const step = Math.ceil(corners.length / LASSO_CORNERS);
    corners = isClick ? [] : corners.filter((_, index) => index % step === 0);
    drawLasso();
    const clicked = isClick && nearest(event);
    if (clicked) node.appendChild(element("a", "", { href: `${link}&image=${encodeURIComponent(clicked[3])}`, hidden: "" })).click();
    else send?.({ lasso: corners.flat() });
  };

  for (const item of node.querySelectorAll("[data-group]")) {
    const own = Number(item.dataset.group);
    item.firstElementChild.replaceChildren(shape("path", { fill: groups[own][1], d: `M7 7${OUTLINES[groups[own][2]]}` }));
    item.onpointerenter = () => layers.forEach((layer, index) => layer.classList.toggle("pl-dimmed", index !== own));
    item.onpointerleave = () => layers.forEach((layer) => layer.classList.remove("pl-dimmed"));
  }
  const observer = new ResizeObserver(draw);
  observer.observe(svg);
  signal.addEventListener("abort", () => observer.disconnect());
}
