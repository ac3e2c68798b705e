// Review: step through a deal, with one player's mistakes marked. The address holds the deal and the step.

import { analyseLink, href, link, query, setQuery } from "../browser/address.js";
import { announce, h, redraw } from "../browser/dom.js";
import { Asker, cancelAll } from "../browser/server.js";
import { spokenText, withCards } from "../shared/cards.js";
import { hand } from "../shared/choice.js";
import {
  button,
  capitalised,
  download,
  judging,
  problem,
  progressBar,
  repeatButton,
  select,
} from "../shared/controls.js";
import { drawDocument, except, only } from "../shared/document.js";
import { fold, gameNamed, offered, opponentFields, opponentOptions } from "../shared/settings.js";
import { cardTable, history } from "../shared/table.js";
import { GRADE_MARKS, graph } from "./graph.js";
import { isSameDeals, openFile, TYPED, takeHandedOver, wouldLoseDeals } from "./open_file.js";
import { dropDraft, opening, readingNote, replacing, rereading } from "./opening.js";

const lister = new Asker(); // lists the file's deals
const judge = new Asker(); // reviews one deal
const totaller = new Asker(); // reviews every deal

// What is known of the file on screen, all of which is dropped when another is opened:
//   file, listing   the file, and the server's list of its deals
//   deals, totals   the review of each deal and player, and each player's totals, as far as they were asked for
//   place           the deal, the player and the step on screen
let found = null;
let form = null; // a function that draws a form in place of the review, if one is showing
let wasChangedInAnotherTab = false;

export const title = "Review";

export function enter() {
  const incoming = takeHandedOver();
  if (incoming) return offer(incoming.file, null, incoming.place);
  const isAnother = openFile.refresh() && found && !isSameDeals(found.file, openFile.value);
  const { deal, player, step } = isAnother ? {} : query("deal", "player", "step");
  showFile(null, deal && { deal: Number(deal), player, step: Number(step) || 0 });
}

/** Open a file, asking first if deals would be lost. An edit replaces the deals that it `corrects` unasked. */
function offer(file, listing, place = {}, corrects = null) {
  openFile.refresh();
  const old = openFile.value;
  const open = () => {
    if (!openFile.replace(file)) return offer(file, listing, place, corrects);
    if (file.name === TYPED) dropDraft(corrects);
    showFile(listing, place);
  };
  if (!wouldLoseDeals(file) || (corrects && isSameDeals(corrects, old))) return open();
  showForm(() => replacing(old, open, () => showFile()));
}

/** Change how the file on show is read or judged, and return true, unless another tab has opened other deals. */
function changeFile(changes) {
  openFile.refresh();
  if (isSameDeals(found.file, openFile.value) && openFile.replace({ ...found.file, ...changes })) return true;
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
      ? offer({ ...file, opponents: corrects.opponents }, listing, found.place, corrects)
      : offer(file, listing);
  const cancel = () => showFile();
  showForm(() => opening({ opened, cancel: openFile.value && cancel, corrected: corrects }));
}

/** Show the file that is open, by default where it was left. One that has just been read comes with its `listing`. */
function showFile(listing = null, place = null) {
  const file = openFile.value;
  cancelAll();
  wasChangedInAnotherTab = false;
  if (!file) return showOpening();
  showForm(null);
  const sameDeals = found && isSameDeals(found.file, file);
  if (!sameDeals || ["game", "rules", "opponents"].some((name) => found.file[name] !== file[name])) {
    found = { deals: new Map(), totals: new Map(), place: sameDeals ? found.place : {} };
  }
  Object.assign(found, { file, listing: listing ?? found.listing, place: place || found.place });
  const begin = () =>
    show({ ...found.place, player: found.place.player ?? (file.player || found.listing.player) });
  if (found.listing) return begin();
  lister.ask("deals", file, (event) => {
    found.read = event.read ?? found.read;
    if (!event.deals) return;
    found.listing = event;
    begin();
  });
}

/** Go to a deal and a player, or to the nearest that the file has. */
function show(wanted) {
  const { number, players } = listed(wanted.deal);
  const player = players.includes(wanted.player) ? wanted.player : players[0];
  if (player !== found.file.player) {
    totaller.cancel();
    if (!changeFile({ player })) return;
    found.file = openFile.value;
  }
  found.place = { deal: number, player, step: wanted.step ?? 0 };
  setQuery(found.place, { replace: true });
  const key = `${number} ${player}`;
  if (!found.deals.has(key)) found.deals.set(key, {});
  const review = found.deals.get(key);
  judge.cancel();
  if (!review.judgements)
    judge.ask("review", { ...found.file, deal: number }, (event) => Object.assign(review, event));
  redraw();
}

function listed(deal) {
  return found.listing.deals.find(({ number }) => number === deal) ?? found.listing.deals[0];
}

function current() {
  return found.deals.get(`${found.place.deal} ${found.place.player}`);
}

function stepNow() {
  return Math.max(0, Math.min(Math.trunc(found.place.step), current().steps.length - 1));
}

function goTo(step) {
  found.place.step = step;
  found.place.step = stepNow();
  announce(spokenText(caption().join(" ")));
  redraw();
  setQuery(found.place, { replace: true });
}

export function onKey(event) {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !form && found?.listing && current()?.steps) goTo(stepNow() + by);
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
    cardTable(table, cards),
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

/** On a phone the list is far below the table, so that is brought into view. */
function goToMistake(deal, step) {
  if (deal === found.place.deal) goTo(step);
  else show({ ...found.place, deal, step });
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
          "aria-current": deal === found.place.deal && turn === found.place.step,
        },
        h("span.grade", { "data-grade": grade, "aria-hidden": true }, GRADE_MARKS[grade]),
        h("span", withDeal && `Deal ${deal}. `, withCards(heading)),
      ),
    );
  return mistakes.length
    ? h("ol.mistakes", mistakes.map(item))
    : h("p.good.strong", "No decision was clearly costly.");
}

/** Draw a player's totals with the table first. The notes go only with one deal's, and the warnings with all. */
function drawTotals(blocks, partLeftOut) {
  const namesPlayer = ({ part, kind }) => part === "players" && kind === "heading"; // as the screen already does
  const rest = except(blocks, "totals", partLeftOut).filter((block) => !namesPlayer(block));
  return drawDocument([...only(blocks, "totals"), ...rest], { quotesUser: true });
}

/** These quote the file, so nothing in them is drawn as a card. */
function fileWarnings(warnings) {
  return warnings.map((text) => h("p.caution", capitalised(text)));
}

function wholeFile() {
  const { player } = found.place;
  const totals = found.totals.get(player);
  const start = () => {
    const fresh = {};
    found.totals.set(player, fresh);
    totaller.ask("mistakes", found.file, (event) => Object.assign(fresh, event));
  };
  return [
    h("h3", "All deals"),
    problem(totaller.error),
    totals?.summary && [drawTotals(totals.summary, "notes"), mistakeList(totals.mistakes, true)],
    totaller.busy && judging("Judging every deal", totals),
    !totals?.summary && !totaller.busy && h("div.buttons", button("Add up every deal", start)),
  ];
}

function panel(review) {
  const { judgements } = review;
  const { file, listing } = found;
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
    h(
      "div.buttons",
      link("a.button", { href: href("/practise", { from: "review" }) }, "Practise these mistakes"),
      button("Download the record", () => download(record, listing.records)),
      file.name === TYPED && button("Edit the deals", () => showOpening(file)),
      button("Open another", () => showOpening()),
    ),
  );
}

/** Say what the deal on show is judged by, with the fields to change that. */
function settings() {
  const { file, listing, place } = found;
  const { rules } = listed(place.deal);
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
      rereading({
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
  if (!found.listing) {
    const another = h(
      "div.buttons",
      button("Open another", () => showOpening()),
    );
    return h("section.panel.single", lister.error ? problem(lister.error) : readingNote(found.read), another);
  }
  const { deals } = found.listing;
  const { players } = listed(found.place.deal);
  const review = current();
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
          String(found.place.deal),
          deals.map(({ number }) => [String(number), `${number} of ${deals.at(-1).number}`]),
          (deal) => show({ ...found.place, deal: Number(deal), step: 0 }),
        ),
        select(
          offered.labels.player,
          found.place.player,
          players.map((name) => [name, name]),
          (player) => show({ ...found.place, player }),
        ),
      ),
      review.steps && position(review),
    ),
    panel(review),
    review.steps && h("section.extras", history(review.steps[stepNow()].table)),
  );
}
