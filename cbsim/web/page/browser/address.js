// The page's address: its path is the screen, and its query is the position there.
//
// Browsers limit how often the history may be written: past the limit some throw, and some ignore the write.
// So the address is kept here, and the browser's is brought up to date as soon as it allows.

import { h } from "./dom.js";

const RETRY_MS = 500;

let current = new URL(location.href);
let needsEntry = false; // the next write is to add an entry to the history, and not replace one
let retry = null;
let onMove = () => {};

/** Call `listener` whenever the user goes to another address, by a link or by Back. */
export function onNavigation(listener) {
  onMove = listener;
  addEventListener("popstate", () => {
    clearTimeout(retry);
    current = new URL(location.href);
    needsEntry = false;
    listener();
  });
}

export function path() {
  return current.pathname;
}

/** Return those of these keys that the address has, as an object. */
export function query(...names) {
  const given = current.searchParams;
  return Object.fromEntries(names.filter((name) => given.get(name)).map((name) => [name, given.get(name)]));
}

export function href(path, keys = {}) {
  const text = String(new URLSearchParams(Object.entries(keys).filter(([, value]) => value)));
  // These are safe in a query, and far easier to read as they are.
  return text ? `${path}?${text.replace(/%(2C|3D|2F|3A)/g, decodeURIComponent)}` : path;
}

/** Change the query without entering the screen afresh. With `replace`, Back skips the old address. */
export function setQuery(keys, { replace = false } = {}) {
  moveTo(href(path(), keys), !replace);
}

/** Go to an address as a link would, so that its screen is entered afresh. */
export function go(address) {
  moveTo(address, true);
  onMove();
  scrollTo(0, 0);
}

function moveTo(address, isNewEntry) {
  current = new URL(address, current);
  needsEntry ||= isNewEntry;
  writeHistory();
}

function writeHistory() {
  clearTimeout(retry);
  try {
    if (location.href !== current.href) history[needsEntry ? "pushState" : "replaceState"](null, "", current);
  } catch {
    // The browser refused. The check below sees that, as it does a write that was ignored.
  }
  if (location.href === current.href) needsEntry = false;
  else retry = setTimeout(writeHistory, RETRY_MS);
}

/** A link within the page, which is followed without a reload. */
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
