// Analyse: tap in a hand and then the moves, and watch the advice. The address holds all of it.

import { go, href, query, setQuery } from "./address.js";
import { caveats, distributions, options, reasons, smallPrint, verdict } from "./advice.js";
import { setup } from "./analyse_setup.js";
import { spokenText } from "./cards.js";
import { afterTap, Chooser, cardGrid, hand, prompt } from "./choice.js";
import { button, cautions, dataTable, mainButton, problem, progressBar, repeatButton } from "./controls.js";
import { announce, h, redraw } from "./dom.js";
import { reviewRecords } from "./game_file.js";
import { Asker } from "./server.js";
import { gameNamed, offered } from "./settings.js";
import { felt, history } from "./table.js";

const KEYS =
  "format game rules hand seat direction trump scores round bags objective me opponents moves versus".split(
    " ",
  );

const adviser = new Asker();
const reader = new Asker(); // of what is typed, which joins the address only once it is understood
// Until the next board comes, what is on offer belongs to the last position.
const chooser = new Chooser((move) => answer.board && change({ moves: [...moves(), move].join(" ") }));
const drafts = { hand: "", moves: "" };

let address = {};
let answer = {}; // as far as it has come: board, advice, progress and why
let board = null; // the latest, which stays up until the next one comes
let isEditing = false;
let isFirstVisit = true;

export const title = "Analyse";

export function lastAddress() {
  return href("/", address);
}

export function enter() {
  address = query(...KEYS);
  // An address means the same on any machine, so the usual settings only fill one that is empty.
  if (isFirstVisit && !Object.keys(address).length) {
    address = { ...offered.usual };
    setQuery(address, { replace: true });
  }
  isFirstVisit = false;
  board = null;
  isEditing = false;
  ask();
}

function currentGame() {
  return gameNamed(address.game, address.rules);
}

function change(changes, { replace = false } = {}) {
  const kept = Object.keys(changes).join() === "versus" ? { ...answer, why: null } : {};
  if (changes.game) board = null;
  address = Object.fromEntries(
    Object.entries({ ...address, versus: "", ...changes }).filter(([, value]) => value),
  );
  setQuery(address, { replace });
  ask(kept);
}

function ask(kept = {}) {
  answer = kept;
  reader.cancel();
  adviser.ask("analyse", { address, advise: !isEditing }, (event) => {
    Object.assign(answer, event);
    board = answer.board ?? board;
    if (event.board) respell(event.board);
    if (event.board?.choice) announce(spokenText(event.board.choice.prompt));
    if (event.board?.ending) announce("The deal is over.");
    if (event.progress === 1) announce(spokenText(event.advice.verdict.lead.text));
  });
}

/** An address may be typed in any spelling that the command line takes. */
function respell({ game, hand }) {
  if (address.game) address.game = game;
  if (address.hand) address.hand = hand;
}

/** The moves that stand. Any that the server refused are dropped by the next. */
function moves() {
  return answer.board?.is_dealt ? answer.board.moves : (address.moves?.split(" ") ?? []);
}

function undo() {
  change({ moves: (answer.board?.refusal ? moves() : moves().slice(0, -1)).join(" ") });
}

function edit(isOn) {
  isEditing = isOn;
  ask();
}

function setHand(cards) {
  const wasWhole =
    board?.is_dealt && !(isEditing && board.hand.split(" ").length < currentGame().hand_sizes.at(-1));
  isEditing = cards.length < currentGame().hand_sizes.at(-1);
  change({ hand: cards.join(" ") }, { replace: !wasWhole });
}

function dealAtRandom(game) {
  const shuffled = game.pack.map((_, place) => [Math.random(), place]).sort(([one], [other]) => one - other);
  const places = shuffled.slice(0, game.hand_sizes.at(-1)).map(([, place]) => place);
  isEditing = false;
  change({ hand: game.pack.filter((_, place) => places.includes(place)).join(" "), moves: "" });
}

function bidBlind() {
  isEditing = false;
  change({ hand: "..." });
}

function readTyped(what) {
  const typed = drafts[what].trim();
  if (!typed) return;
  const body = what === "hand" ? { address: { ...address, hand: typed, moves: "" } } : { address, typed };
  reader.ask("analyse", { ...body, advise: false }, (event) => {
    if (!event.board) return;
    drafts[what] = "";
    isEditing = false;
    change(what === "hand" ? { hand: event.board.hand } : { moves: event.board.moves.join(" ") });
  });
}

function typing(what, label, placeholder) {
  const oninput = (event) => {
    drafts[what] = event.target.value;
    if (what === "hand" && event.inputType === "insertFromPaste") readTyped(what);
    redraw();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    readTyped(what);
  };
  const plain = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", spellcheck: "false" };
  return [
    h(
      "form.typing",
      { key: what, onsubmit },
      h("label.field", h("span", label), h("input", { value: drafts[what], placeholder, oninput, ...plain })),
      h("button.button", "Enter"),
    ),
    problem(reader.error),
  ];
}

function handEditor() {
  const game = currentGame();
  const cards = (address.hand?.split(" ") ?? []).filter((card) => game.pack.includes(card));
  const most = game.hand_sizes.at(-1);
  const count = `${cards.length} of ${game.hand_sizes.length > 1 ? "up to " : ""}${most}`;
  const canFinish = game.hand_sizes.includes(cards.length) || answer.board?.is_dealt;
  const tools = [
    cards.length ? button("Clear", () => setHand([])) : button("Deal me one", () => dealAtRandom(game)),
    game.has_blind_bids && !cards.length && button("Bid blind", bidBlind),
    canFinish && mainButton("Done", () => edit(false)),
  ];
  return h(
    "section.pad.editor",
    prompt(cards.length ? `Your hand: ${count}` : "Tap your cards", tools),
    problem(adviser.error),
    cardGrid("The pack", game.pack, cards, (card) => setHand(afterTap(cards, card, game.pack, most))),
    typing(
      "hand",
      "Or paste a hand",
      game.pack.includes("2C") ? "Q9753.A4.KQ7.642 or AH 4H KD …" : "JH JD AS KC 9C …",
    ),
  );
}

function position() {
  const best = board.my_turn ? answer.advice?.best : undefined;
  const tools = [
    repeatButton("Undo", address.moves && undo),
    button("Edit", () => edit(true), { "aria-label": "Edit the hand" }),
    button("New", () => change({ hand: "", moves: "" }), { "aria-label": "New hand" }),
  ];
  const named = board.hand.split(" ").filter((card) => card !== "...");
  const cards = board.table && board.is_exact ? board.table.hand : named;
  const choice = answer.board || !adviser.error ? board.choice : null;
  return [
    board.table && felt(board.table),
    choice ? chooser.hand(cards, choice, { best }) : cards.length > 0 && hand(cards, {}),
    problem(board.refusal && `The moves stop here: ${board.refusal}`),
    problem(adviser.error),
    cautions(board.notes),
    choice
      ? chooser.pad(choice, { best, tools })
      : h("section.pad", prompt(board.ending ? "The deal is over" : "No moves to offer", tools)),
  ];
}

function exampleOf({ options, cards }) {
  const entries = cards.length ? cards : options.map(([entry]) => entry);
  return `Such as ${entries[Math.min(2, entries.length - 1)]}`;
}

function extras() {
  return h(
    "section.extras",
    board.choice && typing("moves", "Or type the moves", exampleOf(board.choice)),
    (answer.advice || board.ending) && board.table && history(board.table),
  );
}

function ending({ result, record, next, placing }) {
  return h(
    "section.panel",
    placing && h("h2", placing),
    dataTable("The scores", result),
    h(
      "div.buttons",
      next && mainButton("Next deal", () => go(href("/", next))),
      button("Review this deal", () => reviewRecords("analysed.jsonl", record, address.opponents)),
    ),
  );
}

function panel() {
  const { advice, why, progress } = answer;
  if (board.ending) return ending(board.ending);
  if (!advice) {
    const onMyTurn = adviser.error ? "There is no advice." : "Playing it out…";
    const note = board.my_turn ? onMyTurn : "Tap each move as it happens. Advice comes on your turn.";
    return h("section.panel", h("p.note", note), board.table && history(board.table));
  }
  return h(
    "section.panel.advice",
    { "aria-label": "Advice" },
    progress < 1 && progressBar("Sharpening the advice", progress),
    !board.my_turn && h("p.note", "Before you have heard the others:"),
    verdict(advice.verdict),
    caveats(advice),
    options(advice, (versus) => change({ versus }, { replace: true }), why?.versus ?? address.versus),
    distributions(advice),
    h("h3", "Why"),
    why ? reasons(why) : adviser.busy && h("p.note", "Working it out…"),
    smallPrint(advice),
  );
}

export function view() {
  const needsHand = isEditing || !address.hand || (board ? !board.is_dealt : adviser.error);
  if (needsHand) return h("div.single", setup(address, change), handEditor());
  return h(
    "div.split",
    h("div.board", setup(address, change), board && position()),
    board && [panel(), extras()],
  );
}
