// The buttons, fields and messages that every screen uses.

import { component, h } from "../browser/dom.js";
import { useLayoutEffect, useRef, useState } from "../preact/hooks.js";
import { withCards } from "./cards.js";

/** The attributes of a field whose text a phone should not try to improve. */
export const PLAIN_TEXT = {
  autocomplete: "off",
  autocapitalize: "off",
  autoCorrect: "off",
  spellcheck: false,
};

export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function button(label, onclick, attributes = {}) {
  return h("button.button", { type: "button", key: label, onclick, ...attributes }, withCards(label));
}

/**
 * A button that is pressed again and again, such as Undo. With no `onclick` it looks disabled but keeps the
 * focus, so that one press of Enter too many does not go to another button.
 */
export function repeatButton(label, onclick, attributes = {}) {
  return button(label, onclick || null, { "aria-disabled": !onclick, "data-repeats": true, ...attributes });
}

/** The button for the usual next step. It is highlighted, and takes the focus when that is lost. */
export function mainButton(label, onclick, attributes = {}) {
  return button(label, onclick, { "data-main": true, "data-next": true, ...attributes });
}

export function buttonRow(...buttons) {
  return h("div.buttons", ...buttons);
}

/** A drop-down list of [value, label] options. A `value` that is not among them, as from a link, is added. */
export function select(label, value, options, change) {
  const all = options.some(([each]) => each === value) ? options : [...options, [value, value]];
  return h(
    "label.field",
    { key: label },
    h("span", label),
    h(
      "select",
      { value, "aria-label": label, onchange: (event) => change(event.target.value) },
      all.map(([each, text]) => h("option", { key: each, value: each }, text)),
    ),
  );
}

export function input(label, value, change, attributes = {}) {
  return h("label.field", { key: label }, h("span", label), textBox({ value, change, attributes }));
}

/** What is being typed stays through any redraw, and is given to `change` on Enter or on leaving the box. */
const textBox = component(({ value, change, attributes }) => {
  const [draft, setDraft] = useState(null);
  const onchange = (event) => {
    change(event.target.value.trim());
    setDraft(null);
  };
  const oninput = (event) => setDraft(event.target.value);
  return h("input", {
    value: draft ?? value,
    oninput,
    onchange,
    onblur: () => setDraft(null),
    ...PLAIN_TEXT,
    ...attributes,
  });
});

/** A group of buttons that is one stop for Tab, with the arrow keys to move inside it. */
export function toolbar(selector, label, ...children) {
  return h(selector, { role: "toolbar", "aria-label": label, onkeydown: moveInToolbar }, children);
}

function moveInToolbar(event) {
  const buttons = [...event.currentTarget.querySelectorAll("button:enabled")];
  const place = buttons.indexOf(event.target);
  const from = event.target.getBoundingClientRect();
  const nearest = (direction) => {
    const distance = (each) => {
      const to = each.getBoundingClientRect();
      const down = direction * (to.top - from.top);
      return down > from.height / 2 ? 10 * down + Math.abs(to.left - from.left) : Infinity;
    };
    return buttons.reduce((best, each) => (distance(each) < distance(best) ? each : best), event.target);
  };
  const target = {
    ArrowLeft: () => buttons.at(place - 1),
    ArrowRight: () => buttons[(place + 1) % buttons.length],
    ArrowUp: () => nearest(-1),
    ArrowDown: () => nearest(1),
    Home: () => buttons[0],
    End: () => buttons.at(-1),
  }[event.key];
  if (!target || event.altKey) return;
  event.preventDefault();
  target().focus();
}

/** Show an error, if there is one. */
export function problem(cause) {
  return cause && shownProblem({ cause });
}

/** When an error appears, any folded sections around it are opened, and it is scrolled into view. */
const shownProblem = component(({ cause }) => {
  const ref = useRef();
  useLayoutEffect(() => {
    for (let fold = ref.current; fold; fold = fold.parentElement) {
      if (fold.matches("details")) fold.open = true;
    }
    ref.current.scrollIntoView({ block: "nearest" });
  }, [cause]);
  return h("p.problem", { ref, role: "alert" }, capitalised(cause));
});

export function cautions(texts) {
  return texts.map((text) => h("p.caution", withCards(capitalised(text))));
}

export function progressBar(label, share) {
  const percent = Math.round(100 * share);
  return h(
    "div.progress",
    { role: "progressbar", "aria-label": label, "aria-valuenow": percent },
    h("div", { style: `width: ${percent}%` }),
  );
}

/**
 * Show how far the judging of a file has got. For a long file the server gives a count, but no `progress`.
 */
export function judging(label, { progress = 0, judged = 0 }) {
  const count = judged ? ` ${judged.toLocaleString("en")} decisions so far.` : "";
  return h("div.working", h("p.note", `${label}…${count}`), progress > 0 && progressBar(label, progress));
}

export function download(name, content) {
  const url = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
