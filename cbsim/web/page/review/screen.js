// Review: step through a deal, with one player's mistakes marked. The address holds the deal and the step.

import { analyseLink, href, link, query, setQuery } from "../browser/address.js";
import { announce, h, redraw } from "../browser/dom.js";
import { Asker, cancelAll } from "../browser/server.js";
import { spokenText, withCards } from "../common/cards.js";
import { hand } from "../common/choice.js";
import {
  button,
  buttonRow,
  capitalised,
  download,
  judging,
  problem,
  progressBar,
  repeatButton,
  select,
} from "../common/controls.js";
import { drawDocument, except, only } from "../common/document.js";
import { fold, gameNamed, offered, opponentFields, opponentOptions } from "../common/settings.js";
import { cardTable, history } from "../common/table.js";
import { GRADE_MARKS, graph } from "./graph.js";
import { isSameDeals, openFile, TYPED, takeHandedOver, wouldLoseDeals } from "./open_file.js";
import { dropDraft, openingForm, readingNote, replaceDialog, rereadFields } from "./opening.js";

const lister = new Asker(); // lists the file's deals
const judge = new Asker(); // reviews one deal
const totaller = new Asker(); // reviews every deal

// What is known of the file on screen, all of which is dropped when another is opened:
//   file, listing   the file, and the server's list of its deals
//   deals, totals   the reviews asked for so far: of one deal for one player, and of a player's every deal
//   place           the deal, the player and the step on screen
let shown = null;
let form = null; // a function that draws a form in place of the review, if one is showing
let wasChangedInAnotherTab = false;

export const title = "Review";

export function enter() {
  const incoming = takeHandedOver();
  if (incoming) return openOrAsk(incoming.file, null, incoming.place);
  const isAnother = openFile.refresh() && shown && !isSameDeals(shown.file, openFile.value);
  const { deal, player, step } = isAnother ? {} : query("deal", "player", "step");
  showFile(null, deal && { deal: Number(deal), player, step: Number(step) || 0 });
}

/**
 * Open a file, asking first if deals would be lost. There is no need to ask about those that it `corrects`.
 */
function openOrAsk(file, listing, place = {}, corrects = null) {
  openFile.refresh();
  const old = openFile.value;
  const open = () => {
    if (!openFile.replace(file)) return openOrAsk(file, listing, place, corrects);
    if (file.name === TYPED) dropDraft(corrects);
    showFile(listing, place);
  };
  if (!wouldLoseDeals(file) || (corrects && isSameDeals(corrects, old))) return open();
  showForm(() => replaceDialog(old, open, () => showFile()));
}

/**
 * Change how the file is read or judged. If another tab has opened other deals, show those and return false.
 */
function changeFile(changes) {
  openFile.refresh();
  if (isSameDeals(shown.file, openFile.value) && openFile.replace({ ...shown.file, ...changes })) return true;
  showFile();
  wasChangedInAnotherTab = true;
  return false;
}

function showForm(draw) {
  form = draw;
  redraw();
}

/** Show the form for opening a file. With `corrects`, it starts from those typed deals, to edit them. */
function showOpening(corrects = null) {
  const opened = (file, listing) =>
    file.name === TYPED && corrects
      ? openOrAsk({ ...file, opponents: corrects.opponents }, listing, shown.place, corrects)
      : openOrAsk(file, listing);
  const cancel = () => showFile();
  showForm(() => openingForm({ opened, cancel: openFile.value && cancel, corrected: corrects }));
}

/**
 * Show the file that is open, by default where it was left. One that has just been read comes with its
 * `listing`.
 */
function showFile(listing = null, place = null) {
  const file = openFile.value;
  cancelAll();
  wasChangedInAnotherTab = false;
  if (!file) return showOpening();
  showForm(null);
  const sameDeals = shown && isSameDeals(shown.file, file);
  if (!sameDeals || ["game", "rules", "opponents"].some((name) => shown.file[name] !== file[name])) {
    shown = { deals: new Map(), totals: new Map(), place: sameDeals ? shown.place : {} };
  }
  Object.assign(shown, { file, listing: listing ?? shown.listing, place: place || shown.place });
  const begin = () =>
    showDeal({ ...shown.place, player: shown.place.player ?? (file.player || shown.listing.player) });
  if (shown.listing) return begin();
  lister.ask("deals", file, (event) => {
    shown.read = event.read ?? shown.read;
    if (!event.deals) return;
    shown.listing = event;
    begin();
  });
}

/** Go to a deal and a player, or to the nearest that the file has. */
function showDeal(wanted) {
  const { number, players } = listedDeal(wanted.deal);
  const player = players.includes(wanted.player) ? wanted.player : players[0];
  if (player !== shown.file.player) {
    totaller.cancel();
    if (!changeFile({ player })) return;
    shown.file = openFile.value;
  }
  shown.place = { deal: number, player, step: wanted.step ?? 0 };
  setQuery(shown.place, { replace: true });
  const key = `${number} ${player}`;
  if (!shown.deals.has(key)) shown.deals.set(key, {});
  const review = shown.deals.get(key);
  judge.cancel();
  if (!review.judgements)
    judge.ask("review", { ...shown.file, deal: number }, (event) => Object.assign(review, event));
  redraw();
}

/** Return the listing's entry for the deal with this number, or else for the first. */
function listedDeal(deal) {
  return shown.listing.deals.find(({ number }) => number === deal) ?? shown.listing.deals[0];
}

/** Return the events so far of the review of the deal and player on screen, merged into one object. */
function reviewNow() {
  return shown.deals.get(`${shown.place.deal} ${shown.place.player}`);
}

function stepNow() {
  return Math.max(0, Math.min(Math.trunc(shown.place.step), reviewNow().steps.length - 1));
}

function goTo(step) {
  shown.place.step = step;
  shown.place.step = stepNow();
  announce(spokenText(caption().join(" ")));
  redraw();
  setQuery(shown.place, { replace: true });
}

export function onKey(event) {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !form && shown?.listing && reviewNow()?.steps) goTo(stepNow() + by);
}

function judgementNow() {
  return reviewNow().judgements?.find(({ turn }) => turn === stepNow());
}

/** Return what was done at this step, and how it was judged. */
function caption() {
  const { table, action } = reviewNow().steps[stepNow()];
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
    cardTable(table, cards),
    hand(table.hand, { chosen, best: judgement?.clear ? judgement.best : "" }),
    h(
      "div.caption",
      { "data-grade": judgement?.grade },
      h("h2", withCards(lead)),
      more.map((text) => h("p", withCards(text))),
      buttonRow(analyseLink(address && { ...address, versus: judgement?.grade && judgement.chosen })),
    ),
  ];
}

/** Go to a mistake from a list of them. On a phone the list is far below the table, so scroll up to that. */
function goToMistake(deal, step) {
  if (deal === shown.place.deal) goTo(step);
  else showDeal({ ...shown.place, deal, step });
  const board = document.querySelector(".board");
  if (board.getBoundingClientRect().top < 0) board.scrollIntoView();
}

function mistakeList(mistakes, withDeal) {
  const item = ({ deal, turn, grade, heading }) =>
    h(
      "li",
      h(
        "button",
        {
          onclick: () => goToMistake(deal, turn),
          "aria-current": deal === shown.place.deal && turn === shown.place.step,
        },
        h("span.grade", { "data-grade": grade, "aria-hidden": true }, GRADE_MARKS[grade]),
        h("span", withDeal && `Deal ${deal}. `, withCards(heading)),
      ),
    );
  return mistakes.length
    ? h("ol.mistakes", mistakes.map(item))
    : h("p.good.strong", "No decision was clearly costly.");
}

/** Draw the document of a player's totals, with its table first, and without the part named `partLeftOut`. */
function drawTotals(blocks, partLeftOut) {
  // The screen already shows the player's name, so the heading that gives it is dropped.
  const namesPlayer = ({ part, kind }) => part === "players" && kind === "heading";
  const rest = except(blocks, "totals", partLeftOut).filter((block) => !namesPlayer(block));
  return drawDocument([...only(blocks, "totals"), ...rest], { quotesUser: true });
}

/** Draw the warnings about a file. They quote it, so nothing in them is drawn as a card. */
function fileWarnings(warnings) {
  return warnings.map((text) => h("p.caution", capitalised(text)));
}

function wholeFile() {
  const { player } = shown.place;
  const totals = shown.totals.get(player);
  const start = () => {
    const fresh = {};
    shown.totals.set(player, fresh);
    totaller.ask("mistakes", shown.file, (event) => Object.assign(fresh, event));
  };
  return [
    h("h3", "All deals"),
    problem(totaller.error),
    totals?.summary && [drawTotals(totals.summary, "notes"), mistakeList(totals.mistakes, true)],
    totaller.busy && judging("Judging every deal", totals),
    !totals?.summary && !totaller.busy && buttonRow(button("Add up every deal", start)),
  ];
}

function panel(review) {
  const { judgements } = review;
  const { file, listing } = shown;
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
      drawTotals(review.summary, "warnings"),
    ],
    listing.deals.length > 1 && wholeFile(),
    fileWarnings(listing.warnings),
    !openFile.isStored &&
      h("p.caution", "This browser cannot store the file, so after a reload you must open it again."),
    settings(),
    buttonRow(
      link("a.button", { href: href("/practise", { from: "review" }) }, "Practise these mistakes"),
      button("Download the record", () => download(record, listing.records)),
      file.name === TYPED && button("Edit the deals", () => showOpening(file)),
      button("Open another", () => showOpening()),
    ),
  );
}

/** Say what the deal on show is judged by, with the fields to change that. */
function settings() {
  const { file, listing, place } = shown;
  const { rules } = listedDeal(place.deal);
  const game = gameNamed(listing.game, rules);
  const reread = (changes, newListing) => changeFile(changes) && showFile(newListing);
  return [
    h(
      "p.note",
      `${file.name}: ${game.title}, rules ${rules || "standard"}${file.rules && ", as you chose"}.`,
    ),
    fold(
      "Who was at the table",
      opponentFields(game, file.opponents, opponentOptions(), (opponents) => reread({ opponents }, listing)),
    ),
    fold(
      "Game and rules",
      rereadFields({
        key: file.content,
        file,
        shown: { game: listing.game, rules },
        opened: ({ game, rules }, newListing) => reread({ game, rules }, newListing),
      }),
    ),
  ];
}

export function view() {
  if (form) return form();
  if (!shown.listing) {
    const another = buttonRow(button("Open another", () => showOpening()));
    return h("section.panel.single", lister.error ? problem(lister.error) : readingNote(shown.read), another);
  }
  const { deals } = shown.listing;
  const { players } = listedDeal(shown.place.deal);
  const review = reviewNow();
  return h(
    "div.split",
    h(
      "div.board",
      wasChangedInAnotherTab &&
        h("p.caution", "Other deals were opened in another tab. They are shown here now."),
      h(
        "div.row",
        select(
          "Deal",
          String(shown.place.deal),
          deals.map(({ number }) => [String(number), `${number} of ${deals.at(-1).number}`]),
          (deal) => showDeal({ ...shown.place, deal: Number(deal), step: 0 }),
        ),
        select(
          offered.labels.player,
          shown.place.player,
          players.map((name) => [name, name]),
          (player) => showDeal({ ...shown.place, player }),
        ),
      ),
      review.steps && position(review),
    ),
    panel(review),
    review.steps && h("section.extras", history(review.steps[stepNow()].table)),
  );
}
