// A player's expected score through a deal, with each mistake marked.

import { h } from "../browser/dom.js";

export const GRADE_MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };

const HEIGHT = 150;
const TAP_REACH = 14; // in pixels: a tap so near a mistake goes to it
const MARGIN = 16; // in pixels, above and below the highest and lowest scores

/** Return round numbers for the vertical axis, which cover these scores in about three steps. */
function ticksFor(scores) {
  const [low, high] = [Math.min(...scores), Math.max(...scores)];
  const rough = Math.max(high - low, 1) / 3;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const first = Math.floor(low / step);
  const length = Math.max(Math.ceil(high / step) - first, 1) + 1;
  return Array.from({ length }, (_, place) => (first + place) * step);
}

/**
 * Draw the graph. `deal` has the steps, the judgements and the final score. A tap goes to the step under it.
 */
export function graph(deal, step, goTo) {
  const last = deal.steps.length - 1;
  const points = [...deal.judgements];
  if (deal.score !== null) points.push({ turn: last, expected_score: deal.score });
  if (!points.length) return null;
  const mistakes = points.filter((point) => point.grade);
  const ticks = ticksFor([
    ...points.map((point) => point.expected_score),
    ...mistakes.map((point) => point.score_of_best),
  ]);
  const x = (turn) => `${(100 * turn) / last}%`;
  const y = (score) => {
    const share = (score - ticks[0]) / (ticks.at(-1) - ticks[0]);
    return MARGIN + (HEIGHT - 2 * MARGIN) * (deal.low_wins ? share : 1 - share);
  };
  const at = (point) => ({ cx: x(point.turn), cy: y(point.expected_score) });
  const segment = (to, place) => {
    const [from, end] = [at(points[place]), at(to)];
    return h("line.score", { x1: from.cx, y1: from.cy, x2: end.cx, y2: end.cy });
  };
  const mistake = (point) =>
    h(
      "g.mistake",
      { "data-grade": point.grade },
      y(point.score_of_best) < at(point).cy && [
        h("line", { x1: at(point).cx, x2: at(point).cx, y1: at(point).cy, y2: y(point.score_of_best) }),
        h("circle.best", { cx: at(point).cx, cy: y(point.score_of_best), r: 4 }),
      ],
      h("circle", { ...at(point), r: 10 }),
      h("text", { x: at(point).cx, y: at(point).cy }, GRADE_MARKS[point.grade]),
    );
  const onclick = (event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    const turn = ((event.clientX - left) / width) * last;
    const distance = (point) => Math.abs(point.turn - turn);
    const near = mistakes.filter((point) => (distance(point) * width) / last < TAP_REACH);
    goTo(near.sort((one, other) => distance(one) - distance(other))[0]?.turn ?? Math.round(turn));
  };
  const scores = points.map((point) => point.expected_score.toFixed(1)).join(", ");
  return h(
    "figure.graph",
    h(
      "figcaption",
      "Expected score after each choice",
      deal.low_wins && ", with lower and better at the top",
    ),
    h(
      "svg",
      { height: HEIGHT, role: "img", "aria-label": `In turn: ${scores}`, onclick },
      ticks.map((tick) => [
        h("line.tick", { x1: 0, x2: "100%", y1: y(tick), y2: y(tick) }),
        h("text.tick", { x: -14, y: y(tick) }, Number(tick.toFixed(2))),
      ]),
      h("line.now", { x1: x(step), x2: x(step), y1: 0, y2: HEIGHT }),
      points.slice(1).map(segment),
      points.map((point) => h("circle.choice", { ...at(point), r: 3 })),
      mistakes.map(mistake),
    ),
    mistakes.length > 0 &&
      h(
        "p.note",
        "A ring shows where a better choice would have scored more. A loss can be larger than that gap, since helping a rival counts too.",
      ),
  );
}
