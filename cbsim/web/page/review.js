// Review: step through a deal, with one player's mistakes marked. The address holds the deal and the step.

import { analyseLink, href, link, query, setQuery } from "./address.js";
import { spokenText, withCards } from "./cards.js";
import { hand } from "./choice.js";
import {
  button,
  capitalised,
  dataTable,
  download,
  problem,
  progressBar,
  repeatButton,
  select,
  sentences,
  working,
} from "./controls.js";
import { announce, h, redraw } from "./dom.js";
import { file, isKept, setFile } from "./game_file.js";
import { GRADE_MARKS, graph } from "./graph.js";
import { opening } from "./review_opening.js";
import { Asker, cancelAll } from "./server.js";
import { fold, gameNamed, kindsOfTable, opponentFields } from "./settings.js";
import { felt, history } from "./table.js";

const lister = new Asker();
const judge = new Asker();
const totaller = new Asker();

let found = {}; // for one file: its listing, each deal's review, and each player's totals
let place = {}; // the deal, the player and the step
let isOpening = false;

export const title = "Review";

/** A file that has just been read comes with its `listing`. */
export function enter(listing = null) {
  cancelAll();
  isOpening = !file;
  if (!file) return;
  const source = JSON.stringify({ ...file, player: "" });
  if (found.source !== source) found = { source, deals: new Map(), totals: new Map() };
  const begin = () => {
    const { deal, player = file.player || found.listing.player, step } = query("deal", "player", "step");
    show({ deal: Number(deal), player, step: Number(step) || 0 });
  };
  found.listing ??= listing;
  if (found.listing) return begin();
  lister.ask("deals", file, (event) => {
    if (!event.deals) return;
    found.listing = event;
    begin();
  });
}

function reopen(changes, listing, keys = {}) {
  setFile(changes);
  setQuery(keys, { replace: true });
  enter(listing);
}

/** Go to a deal and a player, or to the nearest that the file has. */
function show(wanted) {
  const { number, players } =
    found.listing.deals.find(({ number }) => number === wanted.deal) ?? found.listing.deals[0];
  const player = players.includes(wanted.player) ? wanted.player : players[0];
  place = { deal: number, player, step: wanted.step };
  if (player !== file.player) {
    totaller.cancel();
    setFile({ ...file, player });
  }
  setQuery(place, { replace: true });
  const key = `${number} ${player}`;
  if (!found.deals.has(key)) found.deals.set(key, {});
  const review = found.deals.get(key);
  judge.cancel();
  if (!review.judgements)
    judge.ask("review", { ...file, deal: number }, (event) => Object.assign(review, event));
  redraw();
}

function current() {
  return found.deals.get(`${place.deal} ${place.player}`);
}

function stepNow() {
  return Math.max(0, Math.min(Math.trunc(place.step), current().steps.length - 1));
}

function goTo(step) {
  place.step = step;
  place.step = stepNow();
  announce(spokenText(caption().join(" ")));
  redraw();
  setQuery(place, { replace: true });
}

export function onKey(event) {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !isOpening && found.listing && current()?.steps) goTo(stepNow() + by);
}

function judgementNow() {
  return current().judgements?.find(({ turn }) => turn === stepNow());
}

/** Return what was done at this step, and how it was judged. */
function caption() {
  const { table, action } = current().steps[stepNow()];
  const judgement = judgementNow();
  if (action === null) return [table.to_move === null ? "The deal is over." : "The record ends here."];
  if (judgement?.grade) return [judgement.heading, ...judgement.reasons];
  return judgement ? [action, judgement.remark] : [action];
}

function stepper({ steps, judgements = [] }) {
  const step = stepNow();
  const nextMistake = judgements.find(({ grade, turn }) => grade && turn > step);
  const arrow = (label, text, to) =>
    repeatButton(text, to !== step && to in steps && (() => goTo(to)), { "aria-label": label, title: label });
  return h(
    "div.stepper",
    arrow("First step", "«", 0),
    arrow("Step back", "‹", step - 1),
    arrow("Step forward", "›", step + 1),
    arrow("Last step", "»", steps.length - 1),
    repeatButton("Next mistake", nextMistake && (() => goTo(nextMistake.turn))),
  );
}

function position(review) {
  const { table, cards, address } = review.steps[stepNow()];
  const judgement = judgementNow();
  const chosen = table.to_move === table.me ? cards.join(" ") : "";
  const [lead, ...more] = caption();
  return [
    stepper(review),
    felt(table, cards),
    hand(table.hand, { chosen, best: judgement?.clear ? judgement.best : "" }),
    h(
      "div.caption",
      { "data-grade": judgement?.grade },
      h("h2", withCards(lead)),
      more.map((text) => h("p", withCards(text))),
      h("div.buttons", analyseLink(address && { ...address, versus: judgement?.grade && judgement.chosen })),
    ),
  ];
}

function mistakeList(mistakes, withDeal) {
  const item = ({ deal, turn, grade, heading }) =>
    h(
      "li",
      h(
        "button",
        {
          onclick: () => (deal === place.deal ? goTo(turn) : show({ ...place, deal, step: turn })),
          "aria-current": deal === place.deal && turn === place.step,
        },
        h("span.grade", { "data-grade": grade, "aria-hidden": true }, GRADE_MARKS[grade]),
        h("span", withDeal && `Deal ${deal}. `, withCards(heading)),
      ),
    );
  return mistakes.length
    ? h("ol.mistakes", mistakes.map(item))
    : h("p.sound", "No decision was clearly costly.");
}

function summary({ totals, kinds, sentences: lines, notes, warnings }, isWholeFile) {
  return [
    dataTable(isWholeFile ? "Totals of all deals" : "Totals of this deal", totals, (text) => text),
    isWholeFile && [sentences(lines), dataTable("Kinds of mistake", kinds), fileWarnings(warnings)],
    !isWholeFile && totals && h("p.note", notes.join(" ")),
  ];
}

/** These quote the file, so nothing in them is drawn as a card. */
function fileWarnings(warnings) {
  return warnings.map((text) => h("p.caution", capitalised(text)));
}

function wholeFile() {
  const { player } = place;
  const totals = found.totals.get(player);
  const start = () => {
    const fresh = {};
    found.totals.set(player, fresh);
    totaller.ask("mistakes", file, (event) => Object.assign(fresh, event));
  };
  return [
    h("h3", "All deals"),
    problem(totaller.error),
    totals?.summary && [summary(totals.summary, true), mistakeList(totals.mistakes, true)],
    totaller.busy && working("Judging every deal", totals?.progress),
    !totals?.summary && !totaller.busy && h("div.buttons", button("Add up every deal", start)),
  ];
}

function panel(review) {
  const { judgements } = review;
  const { listing } = found;
  const record = `${file.name.replace(/\.\w+$/, "")}.jsonl`;
  return h(
    "section.panel",
    judge.busy && [progressBar("Judging", review.progress ?? 0), h("p.note", "Judging each decision…")],
    problem(judge.error),
    judgements && [
      graph(review, stepNow(), goTo),
      judgements.length
        ? mistakeList(judgements.filter(({ grade }) => grade))
        : h("p.note", "There was no decision to judge."),
      summary(review.summary),
    ],
    listing.deals.length > 1 && wholeFile(),
    fileWarnings(listing.warnings),
    !isKept &&
      h("p.caution", "This browser cannot store the file, so after a reload you must open it again."),
    fold(
      "Who was at the table",
      opponentFields(gameNamed(listing.game), file.opponents, kindsOfTable(), (opponents) =>
        reopen({ ...file, opponents }, listing, place),
      ),
    ),
    h(
      "div.buttons",
      link("a.button", { href: href("/practise", { from: "mistakes" }) }, "Practise these mistakes"),
      button("Download the record", () => download(record, listing.records)),
      button("Open another", () => setOpening(true)),
    ),
  );
}

function setOpening(isOn) {
  isOpening = isOn;
  redraw();
}

export function view() {
  if (isOpening) return opening(reopen, file && (() => setOpening(false)));
  if (!found.listing) {
    return h(
      "section.panel.single",
      lister.error
        ? [
            problem(lister.error),
            h(
              "div.buttons",
              button("Open another", () => setOpening(true)),
            ),
          ]
        : h("p.note", "Reading…"),
    );
  }
  const { deals } = found.listing;
  const { players } = deals.find(({ number }) => number === place.deal);
  const review = current();
  return h(
    "div.split",
    h(
      "div.board",
      h(
        "div.row",
        select(
          "Deal",
          String(place.deal),
          deals.map(({ number }) => [String(number), `${number} of ${deals.at(-1).number}`]),
          (deal) => show({ ...place, deal: Number(deal), step: 0 }),
        ),
        select(
          "Player",
          place.player,
          players.map((name) => [name, name]),
          (player) => show({ ...place, player }),
        ),
      ),
      review.steps && position(review),
    ),
    panel(review),
    review.steps && h("section.extras", history(review.steps[stepNow()].table)),
  );
}
