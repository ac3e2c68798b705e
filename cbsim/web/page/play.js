// Play: a match against the computer. The browser keeps its seed and its moves.

import { analyseLink } from "./address.js";
import { options, reasons, verdict } from "./advice.js";
import { spoken, spokenText, withCards } from "./cards.js";
import { Chooser, prompt } from "./choice.js";
import { button, dataTable, mainButton, problem, repeatButton, select } from "./controls.js";
import { announce, h, redraw } from "./dom.js";
import { reviewRecords } from "./game_file.js";
import { Asker } from "./server.js";
import {
  fold,
  gameField,
  gameNamed,
  houseRuleFields,
  named,
  offered,
  opponentFields,
  presetField,
} from "./settings.js";
import { load, prefer, preferences, save } from "./storage.js";
import { felt, lastTrick } from "./table.js";

const PACES = { slow: 900, normal: 500, fast: 200, instant: 0 }; // the milliseconds that a move stays up

const dealer = new Asker();
const hinter = new Asker();
const chooser = new Chooser((action) => move({ action }));

let match = null;
let wanted = null; // the settings of a new match, while they are being chosen
let frame = null;
let waiting = []; // frames that have come, and are not yet shown
let timer = null;
let hint = {};
let news = []; // since the person last moved
let isKept = true;
let hasMovedOn = false; // in another tab

export const title = "Play";

export function enter() {
  match = (isKept ? load("match") : null) ?? match;
  frame = null;
  wanted = null;
  if (match) ask();
  else chooseMatch();
}

export function leave() {
  clearTimeout(timer);
  timer = null;
  waiting = [];
}

function chooseMatch() {
  const last = match && { game: match.game, rules: match.rules, opponents: match.opponents.join() };
  wanted = last ?? { game: offered.games[0].name, rules: "", opponents: "casual", ...offered.usual };
  redraw();
}

function start() {
  const seed = Math.floor(Math.random() * 1e9);
  const fresh = { format: 1, ...wanted, opponents: wanted.opponents.split(","), seed, deal: 1, moves: [] };
  ask({}, fresh, () => {
    wanted = null;
  });
}

/** Another tab may have played on, and then the move is meant for a table that has gone. */
function move(request, changes = {}) {
  const stored = isKept && load("match");
  if (!stored || JSON.stringify(stored) === JSON.stringify(match))
    return ask(request, { ...match, ...changes });
  enter();
  hasMovedOn = true;
}

/** The match that is kept changes only as the server accepts it, so a refusal loses nothing. */
function ask(request = {}, from = match, onAccepted = null) {
  leave();
  hinter.cancel();
  hint = {};
  news = [];
  hasMovedOn = false;
  dealer.ask("play", { match: from, ...request }, (event) => {
    if (!event.frame) return;
    onAccepted?.();
    match = { ...from, moves: event.moves };
    isKept = save("match", match);
    waiting.push(event.frame);
    if (timer === null) showNext();
  });
}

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
  if (frame.choice || frame.records)
    announce(spokenText([...news, frame.choice?.prompt ?? frame.ending[0]].join(" ")));
  timer = setTimeout(showNext, isUnseen ? 0 : PACES[preferences.pace ?? "normal"] * (hasEnded ? 2 : 1));
  redraw();
}

function askForHint() {
  hinter.ask("hint", { match }, (event) => {
    Object.assign(hint, event);
    if (event.advice) announce(spokenText(event.advice.verdict.lead.text));
  });
}

function newMatch() {
  const game = gameNamed(wanted.game, wanted.rules);
  const set = (changes) => {
    Object.assign(wanted, changes);
    redraw();
  };
  const setRules = (rules) => set({ rules });
  const rules = Map.groupBy(game.house_rules, (rule) => rule.ends_match);
  const isUnfinished = match && !frame?.is_over;
  return h(
    "section.panel.single.form",
    h("h2", "A new match"),
    h(
      "div.fields",
      gameField(game.name, (name) => set({ game: name, rules: "" })),
      opponentFields(game, wanted.opponents, named(offered.opponents), (opponents) => set({ opponents })),
      presetField(game, wanted.rules, setRules),
      houseRuleFields(game, wanted.rules, setRules, rules.get(true) ?? []),
    ),
    rules.get(false) && fold("House rules", houseRuleFields(game, wanted.rules, setRules, rules.get(false))),
    problem(dealer.error),
    isUnfinished && h("p.caution", "This replaces the match that you have not finished."),
    h("div.buttons", mainButton("Deal", start), match && button("Back to the match", enter)),
  );
}

function turn() {
  const choice = dealer.busy ? null : frame.choice;
  const best = hint.advice?.best;
  const tools = [
    button("Hint", askForHint, { disabled: !choice }),
    repeatButton("Undo", choice && frame.can_undo && (() => move({ undo: true }))),
  ];
  return [
    chooser.hand(frame.table.hand, choice, { best }),
    choice ? chooser.pad(choice, { best, tools }) : h("section.pad", prompt("Waiting…", tools)),
  ];
}

function endOfDeal() {
  const review = () => reviewRecords(`cbsim-${match.seed}.jsonl`, frame.records, frame.opponents);
  const [lead, ...more] = frame.ending;
  return h(
    "section.pad",
    prompt(lead),
    more.map((text) => h("p", text)),
    dataTable("This deal", frame.result),
    h(
      "div.buttons",
      frame.is_over
        ? [mainButton("Review the match", review), button("Play again", chooseMatch)]
        : [
            mainButton("Next deal", () => move({}, { deal: frame.deal + 1 })),
            button("Review so far", review),
          ],
    ),
  );
}

function panel() {
  const setPace = (pace) => prefer({ pace });
  return h(
    "section.panel",
    problem(hinter.error),
    hinter.busy && !hint.advice && h("p.note", "Playing it out…"),
    hint.advice &&
      h(
        "div.hint",
        verdict(hint.advice.verdict),
        options(hint.advice),
        hint.why && reasons(hint.why),
        h("div.buttons", analyseLink(frame.address)),
      ),
    lastTrick(frame.table),
    h("h3", "Score sheet"),
    h("p.note", [frame.heading, ...frame.announcements].join(" ")),
    h("div.sheet", dataTable("Score sheet", frame.sheet)),
    h(
      "div.row",
      select("Pace", preferences.pace ?? "normal", named(Object.keys(PACES)), setPace),
      button("New match", chooseMatch),
    ),
  );
}

export function view() {
  if (wanted) return newMatch();
  if (!frame)
    return (
      dealer.error &&
      h("section.panel.single", problem(dealer.error), h("div.buttons", mainButton("New match", chooseMatch)))
    );
  return h(
    "div.split",
    h(
      "div.board",
      felt(frame.table),
      frame.records ? endOfDeal() : turn(),
      frame.received && h("p.note", withCards(frame.received)),
      problem(dealer.error),
      hasMovedOn && h("p.caution", "The match went on in another tab. This is where it stands."),
      !isKept && h("p.caution", "This browser is not storing the match, so a reload would lose it."),
    ),
    panel(),
  );
}
