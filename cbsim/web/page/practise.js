// Practise: the quiz, on fresh hands or on the mistakes of the file that Review has open.

import { analyseLink, link, query, setQuery } from "./address.js";
import { distributions, options, verdict } from "./advice.js";
import { spokenText, withCards } from "./cards.js";
import { Chooser, hand } from "./choice.js";
import { button, mainButton, problem, select, sentences, working } from "./controls.js";
import { announce, h, redraw } from "./dom.js";
import { file } from "./game_file.js";
import { Asker } from "./server.js";
import {
  fold,
  gameField,
  gameNamed,
  houseRuleFields,
  kindsOfTable,
  named,
  offered,
  opponentFields,
  presetField,
} from "./settings.js";
import { load, save } from "./storage.js";
import { felt, history } from "./table.js";

const FRESH_HANDS = 10;
const SOURCES = [
  ["fresh", "Fresh hands"],
  ["mistakes", "My own mistakes"],
];

const asker = new Asker();
const chooser = new Chooser(answer);

// Its settings, seed and length; the exercises so far, each with any marking; and the `number` of this one.
let quiz = null;
let wanted = null; // the settings of a new quiz, while they are being chosen
let board = null;
let search = {}; // for mistakes

export const title = "Practise";

export function enter() {
  const { from } = query("from");
  setQuery({}, { replace: true });
  quiz = load("quiz") ?? quiz; // another tab may have gone on with it
  if (from || !quiz) chooseQuiz(from);
  else ask();
  if (from && file && !isUnfinished()) start();
}

function keep(changes) {
  quiz = { ...quiz, ...changes };
  save("quiz", quiz);
}

function isUnfinished() {
  return Boolean(quiz?.exercises[0].marking) && quiz.number < quiz.length;
}

function chooseQuiz(from) {
  asker.cancel();
  search = {};
  wanted = {
    from: "fresh",
    game: offered.games[0].name,
    rules: "",
    decision: "",
    opponents: "",
    ...offered.usual,
    ...quiz?.settings,
    ...(from && { from }),
  };
  redraw();
}

/** The old quiz stays until the new one has something to ask. */
function start() {
  const settings = { ...wanted };
  const begin = (exercises, length, seed) => {
    keep({ settings, exercises, length, seed, number: 0 });
    ask();
  };
  const seed = Math.floor(Math.random() * 1e9);
  if (settings.from === "fresh") return deal(settings, seed, (first) => begin([first], FRESH_HANDS, seed));
  search = {};
  asker.ask("mistakes", file, (event) => {
    Object.assign(search, event);
    if (event.mistakes?.length) begin(event.mistakes, event.mistakes.length, 0);
  });
}

/** Show the exercise that the quiz has reached, and first deal it if need be. */
function ask() {
  wanted = null;
  board = null;
  const exercise = quiz.exercises[quiz.number];
  if (quiz.number === quiz.length) return redraw();
  if (exercise) {
    return asker.ask("analyse", { address: exercise.address, advise: false }, (event) => {
      board = event.board ?? board;
      if (event.board && !exercise.marking) announce(`Hand ${quiz.number + 1}. ${board.choice.prompt}`);
    });
  }
  deal(quiz.settings, quiz.seed + quiz.number, (dealt) => {
    keep({ exercises: [...quiz.exercises, dealt] });
    ask();
  });
}

function deal({ from: _, ...settings }, seed, onDealt) {
  asker.ask("exercise", { ...settings, seed }, ({ address }) => address && onDealt({ address }));
}

function answer(entry) {
  const exercise = quiz.exercises[quiz.number];
  asker.ask("answer", { address: exercise.address, action: entry }, (marking) => {
    if (!marking.verdict) return;
    keep({ exercises: quiz.exercises.with(quiz.number, { ...exercise, marking }) });
    announce(spokenText(marking.verdict.lead.text));
  });
}

function next() {
  keep({ number: quiz.number + 1 });
  ask();
}

function score() {
  const costs = quiz.exercises.filter(({ marking }) => marking).map(({ marking }) => marking.cost);
  const lost = costs.reduce((sum, cost) => sum + cost, 0);
  return (
    costs.length > 0 &&
    `You found ${costs.filter((cost) => !cost).length} of ${costs.length}, and lost ${lost.toFixed(2)} points.`
  );
}

function newQuiz() {
  const game = gameNamed(wanted.game, wanted.rules);
  const set = (name) => (value) => {
    Object.assign(
      wanted,
      name === "game" && { rules: "" },
      ["game", "rules"].includes(name) && { decision: "" },
      { [name]: value },
    );
    redraw();
  };
  const isFresh = wanted.from === "fresh";
  return h(
    "section.panel.single.form",
    h("h2", "Practise"),
    h(
      "div.fields",
      select("Ask me about", wanted.from, SOURCES, set("from")),
      isFresh && [
        gameField(game.name, set("game")),
        select("Decision", wanted.decision || game.decisions[0], named(game.decisions), set("decision")),
        opponentFields(game, wanted.opponents, kindsOfTable(), set("opponents")),
      ],
    ),
    isFresh &&
      fold(
        "House rules",
        presetField(game, wanted.rules, set("rules")),
        houseRuleFields(game, wanted.rules, set("rules")),
      ),
    !isFresh &&
      h(
        "p",
        file
          ? ["The mistakes of ", h("b", file.player), ` in ${file.name}. To change that, go to `]
          : "First play a match and review it, or open a file in ",
        link("a", { href: "/review" }, "Review"),
        ".",
      ),
    asker.busy && !isFresh && working("Finding the mistakes", search.progress),
    !isFresh &&
      search.mistakes?.length === 0 &&
      h("p.sound", "No decision there was clearly costly, so there is nothing to try again."),
    problem(asker.error),
    isUnfinished() && h("p.caution", "This replaces the quiz that you have not finished."),
    h(
      "div.buttons",
      mainButton("Start", start, { disabled: asker.busy || !(isFresh || file) }),
      quiz && button("Back to the quiz", ask),
    ),
  );
}

function tally() {
  const dot = (_, place) => {
    const marking = quiz.exercises[place]?.marking;
    const result = marking && (marking.cost ? "wrong" : "right");
    return h(
      "li",
      { "data-result": result, "aria-current": place === quiz.number },
      { right: "✓", wrong: "✗" }[result],
    );
  };
  return h("ol.tally", { "aria-hidden": true }, Array.from({ length: quiz.length }, dot));
}

function marked({ address, marking, heading, deal }) {
  return [
    verdict(marking.verdict),
    h(
      "div.buttons",
      mainButton(quiz.number + 1 < quiz.length ? "Next hand" : "Finish", next),
      analyseLink({ ...address, versus: marking.chosen }),
    ),
    sentences(marking.reasons),
    heading && h("p.note", `Deal ${deal}. `, withCards(heading)),
    options(marking.advice),
    distributions(marking.advice),
  ];
}

export function view() {
  if (wanted) return newQuiz();
  const another = () => chooseQuiz();
  if (quiz.number === quiz.length) {
    return h(
      "section.panel.single.form",
      h("h2", score()),
      tally(),
      h("div.buttons", mainButton("Another quiz", another)),
    );
  }
  const exercise = quiz.exercises[quiz.number];
  const marking = exercise?.marking;
  return h(
    "div.split",
    h(
      "div.board",
      h("div.prompt", h("h2", `Hand ${quiz.number + 1} of ${quiz.length}`), tally()),
      board && felt(board.table),
      board &&
        (marking
          ? hand(board.table.hand, { best: marking.advice.best, chosen: marking.chosen })
          : [
              chooser.hand(board.table.hand, board.choice),
              chooser.pad({
                ...board.choice,
                options: board.choice.cards.length ? [] : board.choice.options,
              }),
            ]),
      problem(asker.error),
    ),
    h(
      "section.panel",
      marking
        ? marked(exercise)
        : h("p.note", !board ? "Dealing…" : asker.busy ? "Playing it out…" : "What would you do?"),
      score() && h("p.note", score()),
      h("div.buttons", button("New quiz", another, { "data-quiet": true })),
    ),
    board && h("section.extras", history(board.table)),
  );
}
