// The boxes for scores and for bags: one for each player or side. The address holds them as in "us=7,them=9".

import { h } from "../browser/dom.js";
import { capitalised, input } from "../common/controls.js";
import { seatNames } from "../common/settings.js";

/** Return the numbers in the order of `names`. They are written by name, or else by seat from seat 1. */
function readTotals(text, names, me) {
  const plain = text.replace(/\s*=\s*/g, "=").replace(/^[[(\s]+|[\])\s]+$/g, "");
  // Where semicolons or bare spaces separate the numbers, a comma is a decimal point.
  const hasDecimalCommas = /;|[^,\s]\s+[^,\s]/.test(plain);
  const items = (hasDecimalCommas ? plain.replace(/(\d),(\d)/g, "$1.$2") : plain).split(/[,;\s]+/);
  const byName = Object.fromEntries(items.map((item) => item.toLowerCase().split("=")));
  return names.map(
    (name, turn) => (plain.includes("=") ? byName[name] : items[(me + turn) % names.length]) ?? "",
  );
}

/** Return a number as keyboards type it, such as −2,5 or 1,200, in the one form that an address can hold. */
function plainNumber(typed) {
  return typed
    .replace(/[−–—]/g, "-")
    .replace(/[\s;=]|,(?=\d{3}(?!\d))/g, "")
    .replaceAll(",", ".");
}

/**
 * Draw the boxes. An empty box means 0, unless `implied` gives a number for it, as it does for bags, which
 * can be worked out from the scores. Then an empty box means that number, and a 0 must be typed.
 */
export function totalsFields({ legend, game, me, text, implied, change }) {
  const names = game.score_names;
  const totals = readTotals(text, names, me);
  const labels = game.partners ? names.map(capitalised) : seatNames(game, me);
  const set = (place) => (typed) => {
    const all = totals.map(
      (total, each) => (each === place ? plainNumber(typed) : total || implied?.[each]) || "0",
    );
    const isBlank = all.every((total) => Number(total) === 0) && !(implied && typed);
    change(isBlank ? "" : names.map((name, each) => `${name}=${all[each]}`).join());
  };
  // A phone's keypad for numbers may have no minus sign, so these fields ask for the whole keyboard.
  const field = (total, place) =>
    input(labels[place], Number(total) === 0 && !implied ? "" : total, set(place), {
      inputmode: "text",
      placeholder: String(implied ? (implied[place] ?? "") : 0),
    });
  return h("fieldset.totals", { key: legend }, h("legend", legend), totals.map(field));
}
