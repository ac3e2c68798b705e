// Play: a match against the computer.
//
// The browser stores the match as its seed and its moves, and sends it with each request. The server answers
// with a `frame` for every move up to the user's next turn, and the frames are shown one by one at the chosen
// pace.

import { analyseLink } from "../browser/address.js";
import { announce, h, redraw } from "../browser/dom.js";
import { Asker } from "../browser/server.js";
import { preference, Stored, setPreferences } from "../browser/storage.js";
import { spoken, spokenText, withCards } from "../common/cards.js";
import { chooser, noChoice, prompt } from "../common/choice.js";
import { button, buttonRow, mainButton, problem, repeatButton, select } from "../common/controls.js";
import { drawDocument, except, only, spokenLead } from "../common/document.js";
import {
  asOptions,
  errorNotInForm,
  fold,
  gameField,
  gameNamed,
  houseRuleFields,
  offered,
  opponentFields,
  presetField,
} from "../common/settings.js";
import { cardsOut, cardTable, lastTrick } from "../common/table.js";
import { reviewRecords } from "../review/open_file.js";

const PACES = { slow: 900, normal: 500, fast: 200, instant: 0 }; // the milliseconds that a move stays up

const mover = new Asker(); // sends the moves
const hinter = new Asker(); // asks for hints
const match = new Stored("match");

let wanted = null; // the settings of a new match, while they are being chosen
let frame = null; // the one on screen
let waiting = []; // frames that have come, and are not yet shown
let timer = null;
let hint = {}; // the events of the hint for this turn, merged into one object
let news = []; // what has happened since the user last moved, for a screen reader
let wasChangedInAnotherTab = false;

export const title = "Play";

export function enter() {
  match.refresh();
  frame = null;
  wanted = null;
  if (match.value) send();
  else chooseMatch();
}

export const leave = dropWaitingFrames;

function dropWaitingFrames() {
  clearTimeout(timer);
  timer = null;
  waiting = [];
}

function chooseMatch() {
  const old = match.value;
  const last = old && { game: old.game, rules: old.rules, opponents: old.opponents.join() };
  wanted = last ?? { game: offered.games[0].name, rules: "", opponents: "casual", ...offered.usual };
  wasChangedInAnotherTab = false;
  redraw();
}

/** Deal a new match. If another tab has played on, first say so, and let a second tap replace that match. */
function start() {
  wasChangedInAnotherTab = match.refresh();
  if (wasChangedInAnotherTab) {
    frame = null;
    return redraw();
  }
  const seed = Math.floor(Math.random() * 1e9);
  const fresh = { format: 1, ...wanted, opponents: wanted.opponents.split(","), seed, deal: 1, moves: [] };
  send({}, fresh, () => {
    wanted = null;
  });
}

/**
 * Send a match to the server, with any `action` or `undo` as the `request`, and show the frames that come
 * back. The stored match changes only as the server accepts it, so a refusal loses nothing.
 */
function send(request = {}, from = match.value, onAccepted = null) {
  dropWaitingFrames();
  hinter.cancel();
  hint = {};
  news = [];
  wasChangedInAnotherTab = false;
  let movesSeen = -1; // a request that is sent again repeats the frames that had already come
  mover.ask("play", { match: from, ...request }, (event) => {
    if (!event.frame || event.moves.length <= movesSeen) return;
    movesSeen = event.moves.length;
    if (!match.replace({ ...from, moves: event.moves })) {
      enter();
      wasChangedInAnotherTab = true;
      return;
    }
    onAccepted?.();
    waiting.push(event.frame);
    if (timer === null) showNext();
  });
}

function pace() {
  return preference("pace") ?? "normal";
}

/**
 * Show the next frame that is waiting. A finished trick stays up twice as long. There is no pause for a move
 * that the user cannot see, such as another seat's pass of cards.
 */
function showNext() {
  timer = null;
  if (!waiting.length) return;
  frame = waiting.shift();
  const trick = frame.table.tricks.at(-1);
  const isUnseen = !trick && !frame.news.length;
  const hasEnded = trick && trick.winner !== null;
  const played = trick?.cards.at(-1);
  news.push(
    ...(played && !frame.news.length
      ? [`${frame.table.seats[played.seat].title}: ${spoken(played.card)}.`]
      : frame.news),
  );
  if (frame.choice || frame.ending)
    announce(spokenText([...news, frame.choice?.prompt ?? endingHeadline()].join(" ")));
  timer = setTimeout(showNext, isUnseen ? 0 : PACES[pace()] * (hasEnded ? 2 : 1));
  redraw();
}

function askForHint() {
  hinter.ask("hint", { match: match.value }, (event) => {
    Object.assign(hint, event);
    if (event.document) announce(spokenLead(only(event.document, "verdict")));
  });
}

function newMatchForm() {
  const game = gameNamed(wanted.game, wanted.rules);
  const set = (changes) => {
    Object.assign(wanted, changes);
    redraw();
  };
  const setRules = (rules) => set({ rules });
  const [ending, others] = [true, false].map((ends) =>
    game.house_rules.filter((rule) => rule.ends_match === ends),
  );
  const isUnfinished = match.value && !frame?.is_over;
  return h(
    "section.panel.single.form",
    h("h2", "A new match"),
    h(
      "div.fields",
      gameField(game.name, (name) => set({ game: name, rules: "" })),
      opponentFields(game, wanted.opponents, asOptions(offered.opponents), (opponents) => set({ opponents })),
      presetField(game, wanted.rules, setRules),
      houseRuleFields(game, wanted.rules, setRules, ending),
    ),
    others.length > 0 && fold("House rules", houseRuleFields(game, wanted.rules, setRules, others)),
    problem(errorNotInForm(mover, wanted)),
    wasChangedInAnotherTab &&
      h("p.caution", "A match has been played in another tab. Tap Deal again to replace it."),
    isUnfinished && h("p.caution", "This replaces the match that you have not finished."),
    buttonRow(mainButton("Deal", start), match.value && button("Back to the match", enter)),
  );
}

function turn() {
  const choice = mover.busy ? null : frame.choice;
  const tools = [
    button("Hint", askForHint, { disabled: !choice }),
    repeatButton("Undo", choice && frame.can_undo && (() => send({ undo: true }))),
  ];
  return chooser({
    position: frame,
    choice: choice ?? noChoice("Waiting…"),
    cards: frame.table.hand,
    best: hint.best,
    tools,
    answer: (action) => send({ action }),
  });
}

function endingHeadline() {
  return only(frame.ending, "placing").find(({ kind }) => kind === "heading")?.text ?? "The deal is over.";
}

function endOfDeal() {
  const review = () =>
    reviewRecords(
      `cbsim-${match.value.seed}.jsonl`,
      frame.records,
      frame.opponents,
      frame.is_over ? 1 : frame.deal,
    );
  const placing = only(frame.ending, "placing").filter(({ kind }) => kind !== "heading");
  return h(
    "section.pad",
    prompt(endingHeadline()),
    drawDocument([...placing, ...except(frame.ending, "placing")]),
    buttonRow(
      frame.is_over
        ? [mainButton("Review the match", review), button("Play again", chooseMatch)]
        : [
            mainButton("Next deal", () => send({}, { ...match.value, deal: frame.deal + 1 })),
            button("Review so far", review),
          ],
    ),
  );
}

function panel() {
  const setPace = (chosen) => {
    setPreferences({ pace: chosen });
    redraw();
  };
  return h(
    "section.panel",
    problem(hinter.error),
    hinter.busy && !hint.document && h("p.note", "Playing it out…"),
    hint.document &&
      h(
        "div.hint",
        drawDocument([
          ...only(hint.document, "verdict"),
          ...(hint.explanation ?? []),
          ...only(hint.document, "options"),
        ]),
        buttonRow(analyseLink(frame.address)),
      ),
    lastTrick(frame.table),
    h("h3", "Score sheet"),
    h("p.note", [frame.heading, ...frame.announcements].join(" ")),
    h("div.sheet", drawDocument(frame.sheet)),
    h(
      "div.row",
      select("Pace", pace(), asOptions(Object.keys(PACES)), setPace),
      button("New match", chooseMatch),
    ),
  );
}

export function view() {
  if (wanted) return newMatchForm();
  if (!frame)
    return (
      mover.error &&
      h("section.panel.single", problem(mover.error), buttonRow(mainButton("New match", chooseMatch)))
    );
  return h(
    "div.split",
    h(
      "div.board",
      cardTable(frame.table),
      frame.ending ? endOfDeal() : turn(),
      cardsOut(frame.table),
      frame.received && h("p.note", withCards(frame.received)),
      problem(mover.error),
      wasChangedInAnotherTab && h("p.caution", "The match went on in another tab. This is where it stands."),
      !match.isStored &&
        h("p.caution", "This browser's storage is full or turned off, so a reload would lose these moves."),
    ),
    panel(),
  );
}
