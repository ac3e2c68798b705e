// Practise: the quiz, on fresh hands, on questions that were missed, or on the mistakes in Review's file.
//
// `stored_quiz.js` describes the quiz. The server deals each exercise and marks each answer, and the score is
// kept here.

import { analyseLink, link, query, setQuery } from "../browser/address.js";
import { announce, h, redraw } from "../browser/dom.js";
import { Asker } from "../browser/server.js";
import { Stored } from "../browser/storage.js";
import { withCards } from "../common/cards.js";
import { chooser, hand, noChoice } from "../common/choice.js";
import { button, buttonRow, judging, mainButton, problem, select } from "../common/controls.js";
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
  opponentOptions,
  presetField,
} from "../common/settings.js";
import { cardTable, history } from "../common/table.js";
import { openFile } from "../review/open_file.js";
import { storedQuiz } from "./stored_quiz.js";

const FRESH_HANDS = 10;
const MOST_DOTS = 30; // a longer quiz has no row of marks
const FIGURES = ["options", "distribution"]; // the parts of the feedback that go last
const SOURCES = [
  ["fresh", "Fresh hands"],
  ["mistakes", "My own mistakes"],
  ["review", "The mistakes in Review"],
];

const asker = new Asker();
const missedBefore = new Stored("missed"); // the exercises that earlier quizzes left answered wrongly

let wanted = null; // the settings of a new quiz, while they are being chosen
let board = null; // the exercise's table and choice, in the form that Analyse gets them
let search = {}; // the events of a search for the mistakes in Review's file
let wasChangedInAnotherTab = false;

export const title = "Practise";

/** Review links here with `?from=review`, which starts a quiz on its mistakes unless one is under way. */
export function enter() {
  const { from } = query("from");
  setQuery({}, { replace: true });
  for (const each of [storedQuiz, missedBefore, openFile]) each.refresh();
  if (from || !storedQuiz.value) chooseQuiz(from);
  else showExercise();
  if (from && canStart() && !isUnfinished()) start();
}

/** Store a change to the quiz and return true. If another tab has gone on, show its quiz and return false. */
function save(changes) {
  if (storedQuiz.replace({ ...storedQuiz.value, ...changes })) return true;
  showExercise();
  wasChangedInAnotherTab = true;
  return false;
}

/** Return whether a quiz is under way. One with no answers is not, since replacing it loses nothing. */
function isUnfinished() {
  const quiz = storedQuiz.value;
  return Boolean(quiz?.exercises[0].marking) && quiz.number < quiz.length;
}

/** Return every exercise whose latest answer was wrong, ready to be asked again. */
function missed() {
  const answered = storedQuiz.value?.exercises.filter(({ marking }) => marking) ?? [];
  const addresses = new Set(answered.map(({ address }) => JSON.stringify(address)));
  return [
    ...answered.filter(({ marking }) => marking.cost).map(({ marking: _, ...exercise }) => exercise),
    ...(missedBefore.value ?? []).filter(({ address }) => !addresses.has(JSON.stringify(address))),
  ];
}

/**
 * Return where a new quiz's exercises come from. "My own mistakes" are the missed ones, or else the file's.
 */
function source() {
  if (wanted.from === "fresh") return "fresh";
  return wanted.from === "mistakes" && missed().length ? "missed" : "file";
}

function canStart() {
  return source() !== "file" || Boolean(openFile.value);
}

function chooseQuiz(from) {
  asker.cancel();
  search = {};
  wasChangedInAnotherTab = false;
  wanted = {
    game: offered.games[0].name,
    rules: "",
    decision: "",
    opponents: "",
    ...offered.usual,
    ...storedQuiz.value?.settings,
    from: from ?? "fresh",
  };
  redraw();
}

/** Start the wanted quiz. The old one is replaced only once the new one has something to ask. */
function start() {
  wasChangedInAnotherTab = storedQuiz.refresh() && isUnfinished();
  if (wasChangedInAnotherTab) return redraw();
  const settings = { ...wanted };
  const seed = Math.floor(Math.random() * 1e9);
  const begin = (exercises, length = exercises.length) => {
    missedBefore.update(missed);
    if (save({ settings, exercises, length, seed, number: 0 })) showExercise();
  };
  if (source() === "fresh") return dealExercise(settings, seed, (first) => begin([first], FRESH_HANDS));
  if (source() === "missed") return begin(missed());
  search = {};
  asker.ask("mistakes", openFile.value, (event) => {
    Object.assign(search, event);
    if (event.mistakes?.length) begin(event.mistakes);
  });
}

/** Show the exercise that the quiz has reached, and first deal it if need be. */
function showExercise() {
  const quiz = storedQuiz.value;
  const exercise = quiz.exercises[quiz.number];
  asker.cancel();
  wanted = null;
  board = null;
  wasChangedInAnotherTab = false;
  if (quiz.number === quiz.length) return redraw();
  if (exercise) {
    return asker.ask("analyse", { address: exercise.address, advise: false }, (event) => {
      board = event.board ?? board;
      if (event.board && !exercise.marking) announce(`Hand ${quiz.number + 1}. ${board.choice.prompt}`);
    });
  }
  dealExercise(quiz.settings, quiz.seed + quiz.number, (dealt) => {
    if (save({ exercises: [...quiz.exercises, dealt] })) showExercise();
  });
}

function dealExercise({ from: _, ...settings }, seed, onDealt) {
  asker.ask("exercise", { ...settings, seed }, ({ address }) => address && onDealt({ address }));
}

function answer(action) {
  const { exercises, number } = storedQuiz.value;
  const { address, grade } = exercises[number];
  wasChangedInAnotherTab = false;
  // An exercise has a `grade` if it is a mistake that Review found. The server then marks it as Review did.
  asker.ask("answer", { address, action, was_reviewed: Boolean(grade) }, (marking) => {
    if (!marking.document) return;
    const marked = exercises.map((each, place) => (place === number ? { ...each, marking } : each));
    if (save({ exercises: marked })) announce(spokenLead(marking.document));
  });
}

function next() {
  if (save({ number: storedQuiz.value.number + 1 })) showExercise();
}

function scoreSentence() {
  const costs = storedQuiz.value.exercises
    .filter(({ marking }) => marking)
    .map(({ marking }) => marking.cost);
  const lost = costs.reduce((sum, cost) => sum + cost, 0);
  return (
    costs.length > 0 &&
    `You found ${costs.filter((cost) => !cost).length} of ${costs.length}, and lost ${lost.toFixed(2)} points.`
  );
}

function newQuizForm() {
  const game = gameNamed(wanted.game, wanted.rules);
  const set = (name) => (value) => {
    asker.cancel();
    search = {};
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
        select("Decision", wanted.decision || game.decisions[0], asOptions(game.decisions), set("decision")),
        opponentFields(game, wanted.opponents, opponentOptions(), set("opponents")),
      ],
    ),
    isFresh &&
      fold(
        "House rules",
        presetField(game, wanted.rules, set("rules")),
        houseRuleFields(game, wanted.rules, set("rules")),
      ),
    source() === "missed" &&
      h("p", `Questions that you missed, and have not yet got right: ${missed().length}.`),
    source() === "file" && aboutTheFile(),
    problem(isFresh ? errorNotInForm(asker, wanted) : asker.error),
    wasChangedInAnotherTab &&
      h("p.caution", "A quiz is under way in another tab. Tap Start again to replace it."),
    isUnfinished() && h("p.caution", "This replaces the quiz that you have not finished."),
    buttonRow(
      mainButton("Start", start, { disabled: asker.busy || !canStart() }),
      storedQuiz.value && button("Back to the quiz", enter),
    ),
  );
}

function aboutTheFile() {
  const file = openFile.value;
  const whose = file?.player ? ["The mistakes of ", h("b", file.player)] : "The mistakes";
  const ifNone =
    wanted.from === "mistakes" ? "Questions that you miss come back here. Or open" : "First open";
  return [
    h(
      "p",
      file ? [whose, ` in ${file.name}. To change that, go to `] : `${ifNone} a match or a file in `,
      link("a", { href: "/review" }, "Review"),
      ".",
    ),
    asker.busy && judging("Finding the mistakes", search),
    search.mistakes?.length === 0 &&
      h("p.good.strong", "No decision there was clearly costly, so there is nothing to try again."),
  ];
}

function rowOfMarks() {
  const quiz = storedQuiz.value;
  const dot = (_, place) => {
    const marking = quiz.exercises[place]?.marking;
    const result = marking && (marking.cost ? "wrong" : "right");
    return h(
      "li",
      { "data-result": result, "aria-current": place === quiz.number },
      { right: "✓", wrong: "✗" }[result],
    );
  };
  return (
    quiz.length <= MOST_DOTS &&
    h("ol.tally", { "aria-hidden": true }, Array.from({ length: quiz.length }, dot))
  );
}

/**
 * Draw the choice. Buttons that come with a choice of cards, such as "Already exchanged", are only for
 * Analyse.
 */
function question({ address }) {
  const { choice, table } = board;
  return chooser({
    position: address,
    choice: asker.busy
      ? noChoice("Marking…")
      : { ...choice, options: choice.cards.length ? [] : choice.options },
    cards: table.hand,
    answer,
  });
}

/**
 * Draw a marked exercise. The buttons come straight after the verdict, so that on a phone they are in reach
 * without scrolling.
 */
function feedback({ address, marking, heading, deal }) {
  const blocks = marking.document;
  return [
    drawDocument(only(blocks, "verdict")),
    buttonRow(
      mainButton(storedQuiz.value.number + 1 < storedQuiz.value.length ? "Next hand" : "Finish", next),
      analyseLink({ ...address, versus: marking.chosen }),
    ),
    drawDocument(except(blocks, "verdict", ...FIGURES)),
    heading && h("p.note", `Deal ${deal}. `, withCards(heading)),
    drawDocument(only(blocks, ...FIGURES)),
  ];
}

export function view() {
  if (wanted) return newQuizForm();
  const quiz = storedQuiz.value;
  const another = () => chooseQuiz();
  const otherTab =
    wasChangedInAnotherTab && h("p.caution", "The quiz went on in another tab. This is where it stands.");
  if (quiz.number === quiz.length) {
    return h(
      "section.panel.single.form",
      h("h2", scoreSentence()),
      rowOfMarks(),
      otherTab,
      buttonRow(
        mainButton("Another quiz", another),
        missed().length > 0 &&
          button("Try the missed ones again", () => {
            chooseQuiz("mistakes");
            start();
          }),
      ),
    );
  }
  const exercise = quiz.exercises[quiz.number];
  const marking = exercise?.marking;
  return h(
    "div.split",
    h(
      "div.board",
      h("div.prompt", h("h2", `Hand ${quiz.number + 1} of ${quiz.length}`), rowOfMarks()),
      board && cardTable(board.table),
      board && (marking ? hand(board.table.hand, marking) : question(exercise)),
      problem(asker.error),
      otherTab,
      !storedQuiz.isStored &&
        h("p.caution", "This browser's storage is full or turned off, so a reload would lose this quiz."),
    ),
    h(
      "section.panel",
      marking
        ? feedback(exercise)
        : h("p.note", !board ? "Dealing…" : asker.busy ? "Playing it out…" : "What would you do?"),
      scoreSentence() && h("p.note", scoreSentence()),
      buttonRow(button("New quiz", another, { "data-quiet": true })),
    ),
    board && h("section.extras", history(board.table)),
  );
}
