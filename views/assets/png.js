// Saving a drawing as a PNG. The browser paints its own HTML, inside an SVG, so the file looks as the page does.
import { element } from "./dom.js";

const SCALE = 2;
const THEME = ["text-color", "background-color", "secondary-background-color", "border-color", "link-color", "red-text-color", "green-text-color"];

// An SVG that is drawn as an image may load nothing, so each picture is put into it.
async function embed(image) {
  const loaded = Object.assign(new Image(), { src: image.src });
  if (!(await loaded.decode().then(() => true, () => false))) return image.remove();
  const canvas = Object.assign(element("canvas"), { width: loaded.naturalWidth, height: loaded.naturalHeight });
  canvas.getContext("2d").drawImage(loaded, 0, 0);
  image.removeAttribute("loading");
  image.src = canvas.toDataURL("image/jpeg", 0.92);
}

// `parts` are nodes that are not on the page. `host` lends its theme.
export async function savePng(host, name, width, ...parts) {
  const theme = Object.fromEntries(THEME.map((key) => [`--st-${key}`, getComputedStyle(host).getPropertyValue(`--st-${key}`)]));
  const sheet = element("div", "pl pl-png", { ...theme, "--st-font": "sans-serif" }, ...parts);
  sheet.style.width = `${width}px`;
  await Promise.all([...sheet.querySelectorAll("img")].map(embed));
  host.append(sheet);
  const height = sheet.offsetHeight + 8;
  sheet.remove();

  sheet.prepend(element("style", "", {}, document.getElementById("pl-styles").textContent));
  const size = `width="${width}" height="${height}"`;
  // eslint-disable-next-line no-control-regex -- XML cannot hold these characters
  const content = new XMLSerializer().serializeToString(sheet).replace(/[\0-\x08\v\f\x0e-\x1f]/g, "");
  const fontSize = getComputedStyle(document.documentElement).fontSize;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-size="${fontSize}"><foreignObject ${size}>${content}</foreignObject></svg>`;
  const painted = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await painted.decode();
  const canvas = Object.assign(element("canvas"), { width: SCALE * width, height: SCALE * height });
  const context = Object.assign(canvas.getContext("2d"), { fillStyle: theme["--st-background-color"] });
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.drawImage(painted, 0, 0, canvas.width, canvas.height);
  element("a", "", { href: canvas.toDataURL("image/png"), download: `${name}.png` }).click();
}
