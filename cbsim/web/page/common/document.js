// Drawing a Document: the sentences, tables and charts of any output, such as advice or a deal's scores.
//
// The server sends a document as a list of blocks, made by cbsim/present/page.py. Each block has a `kind`,
// which says how to draw it, and the name of its `part`, by which a screen can give it its own place. So a
// new sentence or column needs no change here, and only a new kind of block does.

import { component, h } from "../browser/dom.js";
import { useState } from "../preact/hooks.js";
import { spokenText, withCards } from "./cards.js";
import { button, capitalised } from "./controls.js";

const USUAL_OPTIONS = 5; // the rows of a table of options that show until "Show all" is tapped
const LOSS_COLUMN = 1;
const MOST_ROOMY_BARS = 9; // a chart with more gets smaller labels

/** Return the blocks of these parts, in the order that the parts are named. */
export function only(blocks, ...parts) {
  return parts.flatMap((name) => blocks.filter(({ part }) => part === name));
}

export function except(blocks, ...parts) {
  return blocks.filter(({ part }) => !parts.includes(part));
}

/** Return a document's first heading, as a screen reader should say it. */
export function spokenLead(blocks) {
  return spokenText(blocks.find(({ kind }) => kind === "heading")?.text ?? "");
}

/**
 * Draw blocks, with each run of one part in its own element.
 *
 * With `compare`, each option in a table of options is a button that calls it, and `versus` is the one
 * pressed. If the document `quotesUser`, as with a player called "AS", nothing in it is drawn as a card.
 */
export function drawDocument(blocks, { compare, versus, quotesUser = false } = {}) {
  const how = { compare, versus, words: quotesUser ? (text) => text : withCards };
  const runs = [];
  for (const block of blocks) {
    if (runs.at(-1)?.[0].part !== block.part) runs.push([]);
    runs.at(-1).push(block);
  }
  return runs.map((run) =>
    h(
      "div.part",
      { "data-part": run[0].part },
      run.map((block) => KINDS[block.kind](block, how)),
    ),
  );
}

const KINDS = {
  heading: ({ text, tone, level }, { words }) => h(level > 1 ? "h3" : "h2", { class: tone }, words(text)),
  sentence: ({ text, tone }, { words }) => h("p", { class: tone }, words(text)),
  warnings: ({ items }, { words }) => items.map((text) => h("p.caution", words(capitalised(text)))),
  command: ({ text }) => h("p", h("code", text)),
  items: ({ items }, { words }) =>
    h(
      "ul.sentences",
      items.map((text) => h("li", words(text))),
    ),
  details: ({ title, blocks }, how) =>
    h(
      "details.example",
      h("summary", how.words(title)),
      blocks.map((block) => KINDS[block.kind](block, how)),
    ),
  table: (block, how) => {
    if (block.options) return ranking({ key: "ranking", block, ...how });
    return block.headings.some(Boolean) ? table(block, how.words) : terms(block, how.words);
  },
  bars: barChart,
};

/** Draw a cell with any standard error set apart, so that it can be smaller, and on a phone go beneath. */
function figure(text, words) {
  const [value, error] = text.split(/ ± (?=[\d.]+%?$)/);
  const unit = error?.endsWith("%") && !value.endsWith("%") ? "%" : "";
  return [words(value + unit), error && h("small.error", ` ± ${error}`)];
}

/** `cell` may draw a cell in its own way, given its text, row and column. */
function table({ caption, headings, rows }, words, cell = (text) => figure(text, words)) {
  const heading = (text) => h(text ? "th" : "td", { scope: text ? "col" : null }, words(text));
  const row = (cells, place) =>
    h(
      "tr",
      cells.map((text, column) =>
        h(column ? "td" : "th", { scope: column ? null : "row" }, cell(text, place, column)),
      ),
    );
  return h(
    "div.scrolls",
    { role: "region", "aria-label": spokenText(caption || "A table"), tabindex: 0 },
    h("table", h("thead", h("tr", headings.map(heading))), h("tbody", rows.map(row))),
  );
}

/** A table with no headings is a list of terms, such as each player and their hand. */
function terms({ rows }, words) {
  return h(
    "dl",
    rows.map(([term, ...rest]) => [h("dt", term), h("dd", words(rest.join(" ")))]),
  );
}

/** The table of options, from the best down, with a bar under each loss. */
const ranking = component(({ block, words, compare, versus }) => {
  const [showsAll, setShowsAll] = useState(false);
  const { options, losses } = block;
  const rows = showsAll ? block.rows : block.rows.slice(0, USUAL_OPTIONS);
  const worst = Math.max(...losses.slice(0, rows.length));
  const cell = (text, row, column) => {
    if (column === LOSS_COLUMN) {
      return h("span.loss", { style: `--share: ${worst ? losses[row] / worst : 0}` }, figure(text, words));
    }
    if (column || !row || !compare) return figure(text, words);
    const [name, label] = [options[row], spokenText(`Compare ${text} with ${rows[0][0]}`)];
    return h(
      "button.compare",
      { onclick: () => compare(name), "aria-pressed": name === versus, "aria-label": label, title: label },
      words(text),
    );
  };
  return h(
    "div.ranking",
    table({ ...block, rows }, words, cell),
    options.length > USUAL_OPTIONS &&
      button(showsAll ? "Show fewer" : `Show all ${options.length}`, () => setShowsAll(!showsAll), {
        key: "toggle",
        "data-quiet": true,
      }),
  );
});

function barChart({ title, bars }, { words }) {
  const tallest = Math.max(...bars.map(({ chance }) => chance));
  const bar = ({ label, chance, text }) =>
    h(
      "li",
      { key: label, "aria-label": `${label}: ${text}` },
      h("span.chance", text),
      h("span.bar", { style: `--share: ${chance / tallest}` }),
      h("span.value", label),
    );
  return h(
    "figure.histogram",
    h("figcaption", words(title)),
    h("ol", { "data-crowded": bars.length > MOST_ROOMY_BARS }, bars.map(bar)),
  );
}
