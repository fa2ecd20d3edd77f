// The owner of the view's state, which is the URL. Links, Back, the views and the server's widgets all change it here.
// components/state/address.py is the server's side.
import { pushUrl, runApp } from "./streamlit.js";

// `made` is the number of the server's last change in the URL, and `visit` counts the URLs reported to the server.
const server = { session: null, made: 0, visit: 0, shared: [] };

// Changes of the selection that the links on the screen do not carry yet.
let undrawn = [];

const navigations = new EventTarget();

export const parameter = (name) => new URLSearchParams(location.search).get(name);

export const currentRoute = () => location.pathname.split("/").at(-1);

// Call `listener` when the reader follows a link, or goes back or forward.
export const onNavigation = (listener, signal) => navigations.addEventListener("navigate", listener, { signal });

// A value is one text, a list of them, or null to remove the parameter.
function withParameters(base, parameters) {
  const url = new URL(base);
  for (const [name, value] of Object.entries(parameters)) {
    url.searchParams.delete(name);
    for (const item of [value ?? []].flat()) url.searchParams.append(name, item);
  }
  return url;
}

// Put state that the server does not need into the URL, with no request and no history entry.
export function remember(parameters) {
  history.replaceState(null, "", withParameters(location, parameters));
}

export function navigate(href) {
  const url = undrawn.reduce((link, change) => withParameters(link, change.selection), new URL(href));
  if (url.href !== location.href) pushUrl(url);
  arrive();
}

export function arrive() {
  undrawn = [];
  server.visit += 1;
  report();
  navigations.dispatchEvent(new Event("navigate"));
}

function report() {
  runApp(withParameters(location, { _seen: [server.session, server.made, server.visit].join(".") }));
}

// Make the changes that the server asks for, each once.
export function applyChanges({ session, visit, route, changes, shared, drawn }) {
  const restarted = server.session !== session && (server.session !== null || server.visit > 0);
  if (server.session !== session) Object.assign(server, { session, made: 0, shared });
  if (restarted) server.visit += 1;
  for (const change of changes.filter(({ number }) => number > server.made)) {
    server.made = change.number;
    applyChange(change);
  }
  const current = visit === server.visit;
  if (drawn && current) undrawn = undrawn.filter(({ number }) => number > (changes.at(-1)?.number ?? 0));
  // A new session knows only Streamlit's old copy of the URL, and a link followed while offline never reached the server.
  if (restarted || (current && drawn && route !== currentRoute())) report();
}

function applyChange({ number, parameters, route, visit }) {
  if (visit !== null) {
    if (visit === server.visit) remember(parameters);
  } else if (route !== null) {
    pushUrl(withParameters(new URL(`./${route}`, location), parameters));
    arrive();
  } else {
    const url = withParameters(location, parameters);
    if (url.href !== location.href) pushUrl(url);
    const selection = Object.entries(parameters).filter(([name]) => server.shared.includes(name));
    undrawn.push({ number, selection: Object.fromEntries(selection) });
  }
}
