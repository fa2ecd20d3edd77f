// Children are always added as nodes or as text, never as HTML.
export function element(tag, className = "", properties = {}, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("--")) node.style.setProperty(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child !== null && child !== ""));
  return node;
}

export function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

export function swatch(colour) {
  const node = element("i", "pl-swatch");
  node.style.background = colour;
  return node;
}

export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

export const dataOf = (node) => JSON.parse(node.querySelector(":scope > script").textContent);

// Whether a key is free to be a shortcut: it is not being typed, and is not part of a chord.
export function isShortcut(event) {
  const typing = event.target.closest?.("input, textarea, select, [contenteditable], [role=slider]");
  return !typing && !event.ctrlKey && !event.metaKey && !event.altKey;
}
