// The quiz as the browser stores it, and how one that an earlier release stored is brought up to date.
//
// A quiz has its `settings`, `seed` and `length`, its `exercises` so far, and the `number` of the one on
// screen. An exercise has the `address` of its position, and once it is answered a `marking`: the `chosen`
// and the `best` option, the `cost` in points, and the feedback as a `document`. So a change to the blocks of
// a document (see common/document.js) is a change to this format too.

import { Stored } from "../browser/storage.js";

export const storedQuiz = new Stored("quiz", [fromFormat1]);

function fromFormat1(quiz) {
  const upgraded = (exercise) =>
    exercise.marking ? { ...exercise, marking: markingFromFormat1(exercise.marking) } : exercise;
  return { ...quiz, exercises: quiz.exercises.map(upgraded) };
}

/** Format 1 holds each piece of the feedback in a field of its own. */
function markingFromFormat1({ chosen, cost, verdict: { lead, evidence }, reasons, advice }) {
  const sentence = (part, text, tone) => ({ part, kind: "sentence", text, tone });
  const document = [
    {
      part: "verdict",
      kind: "heading",
      text: lead.text,
      tone: lead.is_caution ? "caution" : "good",
      level: 1,
    },
    ...evidence.map(({ text, is_caution }) => sentence("verdict", text, is_caution ? "caution" : "plain")),
    ...(reasons.length ? [{ part: "reasons", kind: "items", items: reasons }] : []),
    {
      part: "options",
      kind: "table",
      caption: "The options",
      ...advice.columns,
      options: advice.options.map(({ name }) => name),
      losses: advice.options.map(({ loss }) => loss),
    },
    ...advice.histograms.map((histogram) => ({ part: "distribution", kind: "bars", ...histogram })),
    ...(advice.by_suit ? [sentence("distribution", advice.by_suit, "plain")] : []),
  ];
  return { chosen, best: advice.best, cost, document };
}
