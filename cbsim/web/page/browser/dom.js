// Drawing with Preact. A screen describes its elements with `h`, and Preact changes only what differs.
//
// Strings always become text nodes and never HTML, so a user's text is safe to pass anywhere.

import { useState } from "../preact/hooks.js";
import { createElement, render } from "../preact/preact.js";

let view = () => [];
let isDrawQueued = false;
let hasLostFocus = false;

/** Describe an element, as in h("p.note", { title: "A note" }, "text"). The attributes may be left out. */
export function h(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  // The styles test whether a data attribute is there, so one that is false is left off.
  const present = Object.entries(attributes).filter(([name, value]) => value || !name.startsWith("data-"));
  return createElement(
    tag,
    { class: classes.join(" ") || null, ...Object.fromEntries(present) },
    ...children,
  );
}

/** Wrap a drawing function as a Preact component, so that it can use hooks such as `useState`. */
export function component(draw) {
  return (properties) => createElement(draw, properties);
}

/** Like `useState`, but the state goes back to `initial` whenever `owner`, such as the position, changes. */
export function useStateOf(owner, initial) {
  const [state, setState] = useState({ owner, value: initial });
  if (state.owner !== owner) Object.assign(state, { owner, value: initial });
  return [state.value, (value) => setState({ owner, value })];
}

/** Start drawing the page, from a function that describes all of it. */
export function mount(describe) {
  view = describe;
  redraw();
}

/** Draw the page again once the code that is running has finished. Several calls make one drawing. */
export function redraw() {
  if (!isDrawQueued) queueMicrotask(draw);
  isDrawQueued = true;
}

/** Have a screen reader say this. */
export function announce(text) {
  document.getElementById("spoken").textContent = text;
}

function draw() {
  isDrawQueued = false;
  const focused = document.activeElement;
  render(view(), document.getElementById("page"));
  keepFocus(focused);
}

/**
 * If the focused control has gone or been disabled, focus the one marked `data-next` as soon as there is one.
 */
function keepFocus(before) {
  if (before !== document.body) hasLostFocus = !before.isConnected || before.disabled === true;
  const next = hasLostFocus ? document.querySelector("[data-next]:not(:disabled)") : before;
  if (next && next !== document.activeElement) next.focus({ preventScroll: true });
}
