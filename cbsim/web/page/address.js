// The page's address: its path is the screen, and its query is the position there.

import { h } from "./dom.js";

export function query(...names) {
  const given = new URLSearchParams(location.search);
  return Object.fromEntries(names.filter((name) => given.get(name)).map((name) => [name, given.get(name)]));
}

export function href(path, keys = {}) {
  const text = String(new URLSearchParams(Object.entries(keys).filter(([, value]) => value)));
  // These are safe in a query, and far easier to read as they are.
  return text ? `${path}?${text.replace(/%(2C|3D|2F|3A)/g, decodeURIComponent)}` : path;
}

/** Change the address of the screen that is showing, which looks after itself. */
export function setQuery(keys, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", href(location.pathname, keys));
}

export function go(address) {
  history.pushState(null, "", address);
  dispatchEvent(new PopStateEvent("popstate"));
  scrollTo(0, 0);
}

export function link(selector, attributes, ...children) {
  const onclick = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(attributes.href);
  };
  return h(selector, { ...attributes, onclick }, children);
}

export function analyseLink(address) {
  return address && link("a.button", { href: href("/", address) }, "Open in Analyse");
}
