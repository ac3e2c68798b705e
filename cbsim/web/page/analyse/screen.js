// Analyse: tap in a hand and then the moves, and watch the advice.
//
// The address holds the whole position. A tapped move joins it at once, even if the server has not yet
// answered for the move before, so the address is also the queue of taps. The server answers first with a
// `board`, which is the table after the moves that it accepted and what can be tapped next. Then come the
// advice, as a `document` that is sent again each time more playouts make it more exact, and last its
// `explanation`.

import { go, href, query, setQuery } from "../browser/address.js";
import { announce, h, redraw } from "../browser/dom.js";
import { Asker } from "../browser/server.js";
import { withStrong1Replaced } from "../browser/storage.js";
import { spokenText, withCards } from "../common/cards.js";
import { chooser, noChoice, withoutOne } from "../common/choice.js";
import {
  button,
  buttonRow,
  cautions,
  mainButton,
  PLAIN_TEXT,
  problem,
  progressBar,
  repeatButton,
} from "../common/controls.js";
import { drawDocument, except, only, spokenLead } from "../common/document.js";
import { gameNamed, offered } from "../common/settings.js";
import { cardsOut, cardTable, history } from "../common/table.js";
import { reviewRecords } from "../review/open_file.js";
import { handEditor, isCorrection, isSmall, UNSEEN } from "./hand.js";
import { hasField, setup } from "./setup.js";

const KEYS = [
  ..."format game rules hand seat direction trump scores round bags objective".split(" "),
  ..."me opponents learnt moves versus".split(" "),
];

// Where the parts of the advice go. The idea behind it comes between the first two lists, and any part that
// is not named here follows the second.
const DECISION = ["verdict", "caveats"];
const FIGURES = ["options", "distribution"];
// The card table already shows the position, and the other two go last.
const ELSEWHERE = ["position", "tables", "method"];

const adviser = new Asker(); // asks about the address
const reader = new Asker(); // checks typed text, which joins the address only if the server accepts it

let address = {};
let answer = {}; // the events so far for this very address, merged into one object
let board = null; // the latest board, which stays on screen until the next one comes
// `board` is dropped at each change to the hand. This copy lasts until the game, the rules or the round
// changes, so that the form and the line of scores stay still while a hand is tapped in.
let roundBoard = null;
let entry = blankEntry();
let isFirstVisit = true;
let namedOldPlayer = false; // whether the link named strong-1, a player that cbsim no longer has

export const title = "Analyse";

/**
 * Return what the user has begun to enter, for a new deal: any typed text, and whether the hand is being
 * edited.
 */
function blankEntry() {
  return { drafts: { hand: "", moves: "" }, isEditing: false, handBeforeEdit: null };
}

/** Return where the tab for this screen leads, so that coming back to it shows the same deal. */
export function lastAddress() {
  return href("/", address);
}

export function enter() {
  const last = lastAddress();
  const given = query(...KEYS);
  address = Object.fromEntries(Object.keys(given).map((key) => [key, withStrong1Replaced(key, given[key])]));
  namedOldPlayer = KEYS.some((key) => address[key] !== given[key]);
  // A shared link must not depend on the reader's cbsim.toml, so its settings fill only an empty address.
  if (isFirstVisit && !Object.keys(address).length) {
    address = { ...offered.usual };
    setQuery(address, { replace: true });
  }
  isFirstVisit = false;
  board = null;
  roundBoard = null;
  if (sortedKeys(last) !== sortedKeys(lastAddress())) entry = blankEntry();
  ask();
}

/** Return an address in a form that can be compared, whatever the order of its keys. */
function sortedKeys(text) {
  return text.split(/[?&]/).sort().join();
}

function words(text = "") {
  return text.split(/\s+/).filter(Boolean);
}

function currentGame() {
  return gameNamed(address.game, address.rules);
}

/**
 * Change some keys of the address, and ask about it. If only `versus` changes, the advice stays on screen.
 */
function change(changes, { replace = false } = {}) {
  namedOldPlayer = false;
  const kept = Object.keys(changes).join() === "versus" ? { ...answer, versus: null } : {};
  if ("game" in changes) entry = blankEntry();
  if ("game" in changes || "hand" in changes) board = null;
  if (["game", "rules", "round", "learnt"].some((name) => name in changes)) roundBoard = null;
  address = Object.fromEntries(
    Object.entries({ ...address, versus: "", ...changes }).filter(([, value]) => value),
  );
  setQuery(address, { replace });
  ask(kept);
}

/** Ask the server about the address. `kept` is any part of the old answer that still holds. */
function ask(kept = {}) {
  answer = kept;
  reader.cancel();
  adviser.ask("analyse", { address, advise: !entry.isEditing }, (event) => {
    Object.assign(answer, event);
    if (event.board) showBoard(event.board);
    if (event.error && !answer.board) showRefusal(event.field);
    if (event.progress === 1) announce(spokenLead(only(event.document, "verdict")));
  });
}

/**
 * Show a board. The address takes on the server's spelling of each key, which is the one that the forms read.
 */
function showBoard(latest) {
  board = latest;
  roundBoard = latest;
  for (const [name, value] of Object.entries(board.spelling)) {
    if (address[name]) address[name] = value;
  }
  if (board.choice) announce(spokenText(board.choice.prompt));
  if (board.ending) announce("The deal is over.");
}

function showRefusal(field) {
  board = null;
  // A hand that was written in the address and cannot be read is offered for correction.
  if (field === "hand" && !tappedHand().length) entry.drafts.hand ||= address.hand ?? "";
}

/** Return the hand as a list, or an empty one if it is in a spelling that the server has not yet read. */
function tappedHand() {
  const cards = words(address.hand);
  const { pack } = currentGame();
  return cards.every((card) => pack.includes(card) || isSmall(card) || card === UNSEEN) ? cards : [];
}

/** Return the moves that have been tapped since the board, or null if some of the board's were taken back. */
function queuedMoves() {
  const moves = words(address.moves);
  return board.moves.every((move, place) => move === moves[place]) ? moves.slice(board.moves.length) : null;
}

function setMoves(moves) {
  change({ moves: moves.join(" ") });
}

/** Take back the last move, or else every move from the one that was refused. */
function undo() {
  setMoves(answer.board?.refusal ? board.moves : words(address.moves).slice(0, -1));
}

function setEditing(isOn) {
  Object.assign(entry, { isEditing: isOn, handBeforeEdit: address.hand });
  ask();
}

/** Change the hand. One edit makes one entry in the history, so Back does not step through every tap. */
function setHand(cards, { isDone, isNewDeal = false }) {
  const replace = !address.hand || address.hand !== entry.handBeforeEdit;
  if (isNewDeal) entry = blankEntry();
  entry.isEditing = !isDone;
  change({ hand: cards.join(" "), ...(isNewDeal && { moves: "" }) }, { replace });
}

function startAgain(changes = {}) {
  entry = blankEntry();
  change({ hand: "", moves: "", ...changes });
}

/** Have the server read the text in a box, which is "hand" or "moves", and put the result in the address. */
function readTyped(what) {
  const typed = entry.drafts[what].trim();
  if (!typed) return;
  const body = what === "hand" ? { address: { ...address, hand: typed, moves: "" } } : { address, typed };
  reader.ask("analyse", { ...body, advise: false }, (event) => {
    if (!event.board) return;
    // More may have been typed while the server was reading the line.
    const draft = entry.drafts[what].trimStart();
    entry.drafts[what] = draft.startsWith(typed) ? draft.slice(typed.length).trimStart() : draft;
    if (what === "moves") return setMoves(event.board.moves);
    const cards = words(event.board.spelling.hand);
    setHand(cards, { isDone: true, isNewDeal: !isCorrection(tappedHand(), cards) });
  });
}

/** Draw the box in which to type `what`, which is "hand" or "moves". */
function typingBox(what, label, placeholder) {
  const oninput = (event) => {
    entry.drafts[what] = event.target.value;
    if (what === "hand" && event.inputType === "insertFromPaste") readTyped(what);
    redraw();
  };
  const onsubmit = (event) => {
    event.preventDefault();
    readTyped(what);
  };
  const field = h("input", { value: entry.drafts[what], placeholder, oninput, ...PLAIN_TEXT });
  // A fault in a setting is already shown beside that setting.
  const isShown = hasField(reader.field, address) && reader.field === adviser.field;
  const fault = isShown ? null : (reader.error ?? (what === "hand" && faultWithNoField()));
  return [
    h(
      "form.typing",
      { key: what, onsubmit },
      h("label.field", h("span", label), field),
      h("button.button", "Enter"),
    ),
    problem(fault),
  ];
}

/** Return any error that the form of settings has no place for. */
function faultWithNoField() {
  return !hasField(adviser.field, address) && adviser.field !== "learnt" && adviser.error;
}

function editor() {
  const game = currentGame();
  const mayVary = game.hand_sizes.length > 1 && address.round;
  return handEditor(
    {
      game,
      hand: tappedHand(),
      sizes: roundBoard?.hand_sizes ?? (mayVary ? null : game.hand_sizes),
      set: setHand,
      finish: () => setEditing(false),
    },
    typingBox(
      "hand",
      "Or paste a hand",
      game.pack.includes("2C") ? "Q9753.A4.KQ7.642 or AH 4H KD …" : "JH JD AS KC 9C …",
    ),
  );
}

/** Return the cards in the hand, and what can be tapped next. */
function onOffer() {
  const named = tappedHand().filter((card) => card !== UNSEEN);
  if (!board) return { cards: named, choice: noChoice(adviser.error ? "No moves to offer" : "Waiting…") };
  const cards = board.table && board.is_exact ? board.table.hand : named;
  if (answer.board?.refusal) return { cards, choice: noChoice("The moves stop here") };
  const queued = queuedMoves();
  if (reader.busy || !queued) return { cards, choice: noChoice("Waiting…") };
  if (queued.length) return whileWaiting(cards, queued);
  return { cards, choice: board.choice ?? noChoice(board.ending ? "The deal is over" : "No moves to offer") };
}

/**
 * Return what to offer while tapped moves are on their way to the server. The page cannot tell whose turn it
 * is, so it offers every move of the same kind, and the server checks it afterwards.
 */
function whileWaiting(cards, queued) {
  if (!board.choice_repeats) return { cards, choice: noChoice("Waiting…") };
  const prompt = `Sending ${queued.length} move${queued.length > 1 ? "s" : ""}…`;
  // In the play, `unplayed` has the cards that the other seats may hold.
  if (!board.unplayed) return { cards, choice: { ...board.choice, prompt } };
  let [mine, grid] = [cards, board.unplayed];
  for (const card of queued) {
    if (grid.includes(card)) grid = withoutOne(card, grid);
    else mine = withoutOne(card, mine);
  }
  return { cards: mine, choice: { ...noChoice(prompt), cards: mine, grid, number: 1, from_hand: true } };
}

/**
 * Moves that were refused stay in the address until they are dropped, so no later tap goes to the wrong seat.
 */
function refusal({ refusal, untaken }) {
  return [
    problem(`${untaken.join(" ")} ${untaken.length > 1 ? "were" : "was"} not taken: ${refusal}`),
    buttonRow(mainButton("Go on from here", undo)),
  ];
}

function position() {
  const tools = [
    repeatButton("Undo", address.moves && undo),
    button("Edit", () => setEditing(true), { "aria-label": "Edit the hand", disabled: !tappedHand().length }),
    button("New", () => startAgain(), { "aria-label": "New hand" }),
  ];
  return [
    board?.table && cardTable(board.table),
    chooser({
      ...onOffer(),
      position: `${address.hand} ${address.moves}`,
      pack: currentGame().pack,
      best: board?.my_turn ? answer.best : undefined,
      notes: [problem(faultWithNoField()), cautions(board?.notes ?? [])],
      tools,
      answer: (move) => setMoves([...words(address.moves), move]),
    }),
    answer.board?.refusal && refusal(board),
    cardsOut(board?.table),
  ];
}

/** Return the placeholder for the box of moves: something that could be typed now. */
function exampleOf({ options, cards, number }) {
  if (cards.length) return `Such as ${cards.slice(0, number ?? 2).join(" ")}`;
  return options.length ? `Such as ${options[Math.min(2, options.length - 1)][0]}` : "";
}

function belowTheAdvice() {
  return h(
    "section.extras",
    learnt(),
    board.choice && !board.refusal && typingBox("moves", "Or type the moves", exampleOf(board.choice)),
    (answer.document || board.ending) && board.table && history(board.table),
  );
}

function ending({ document, record, opponents, next, is_match_over }) {
  const review = () => reviewRecords("analysed.jsonl", record, opponents);
  // What comes next follows from the address, so it must wait for any change to that to be answered.
  const waits = { disabled: !answer.board };
  return h(
    "section.panel",
    drawDocument([...only(document, "placing"), ...except(document, "placing")]),
    buttonRow(
      mainButton(is_match_over ? "New match" : "Next deal", () => go(href("/", next)), waits),
      button("Review this deal", review, waits),
    ),
  );
}

function panel() {
  const { document: advice, explanation, progress } = answer;
  if (board.ending) return ending(board.ending);
  if (!advice) {
    const onMyTurn = adviser.error ? "There is no advice." : "Playing it out…";
    const note = board.my_turn ? onMyTurn : "Tap each move as it happens. Advice comes on your turn.";
    return h("section.panel", h("p.note", note), board.table && history(board.table));
  }
  const otherTables = only(advice, "tables");
  const compare = (versus) => change({ versus }, { replace: true });
  return h(
    "section.panel.advice",
    { "aria-label": "Advice" },
    progress < 1 && progressBar("Sharpening the advice", progress),
    !board.my_turn && h("p.note", "Before you have heard the others:"),
    drawDocument(only(advice, ...DECISION)),
    h(
      "div.why",
      // The last explanation stays while another is worked out, so that the options do not move under a finger.
      { "aria-busy": !answer.versus && adviser.busy },
      explanation ? drawDocument(only(explanation, "why")) : adviser.busy && h("p.note", "Working out why…"),
    ),
    drawDocument([...only(advice, ...FIGURES), ...except(advice, ...DECISION, ...FIGURES, ...ELSEWHERE)], {
      compare,
      versus: answer.versus ?? address.versus,
    }),
    explanation && drawDocument(except(explanation, "why")),
    otherTables.some(({ kind }) => kind === "table") && h("h3", "At other tables"),
    drawDocument([...otherTables, ...only(advice, "method")]),
  );
}

/**
 * Say where the match stands. The line keeps its height while it waits, so that the cards below do not move.
 */
function standing(needsHand) {
  const followsFromHand = needsHand && currentGame().hand_sizes.length > 1 && !address.round;
  if (followsFromHand || !(address.scores || address.round || roundBoard?.standing.length)) return null;
  return h("p.note.standing", withCards(roundBoard?.standing.join(" ") ?? ""));
}

/** Say what the earlier deals showed of the other players, or why that cannot be read, and offer to forget. */
function learnt() {
  const fault = adviser.field === "learnt" && adviser.error;
  if (!address.learnt || !(fault || roundBoard?.learnt)) return null;
  return h(
    "div.learnt",
    fault ? problem(fault) : h("p.note", roundBoard.learnt),
    button("Forget", () => change({ learnt: "" }), { "aria-label": "Forget what was learnt" }),
  );
}

export function view() {
  const needsHand = entry.isEditing || !address.hand || (board ? !board.is_dealt : adviser.field === "hand");
  // The round may follow from the size of the hand, so it is not asked for until the hand is whole.
  const isTooSoon = entry.isEditing && adviser.field === "round" && !address.round;
  return h(
    needsHand ? "div.single" : "div.split",
    h(
      "div.board",
      setup({ latest: () => address, change, fault: isTooSoon ? {} : adviser, board: roundBoard }),
      namedOldPlayer &&
        h("p.caution", "This link names strong-1, which cbsim no longer has, so strong replaces it."),
      standing(needsHand),
      needsHand ? editor() : position(),
      // Once there is advice the line goes below it, so as not to push it off a phone's screen.
      (needsHand || !board) && learnt(),
    ),
    !needsHand && board && [panel(), belowTheAdvice()],
  );
}
