// Analyse's fields: the game, the seat, the rules, the scores and the other players. Each is a key of the
// address.

import { h } from "../browser/dom.js";
import { button, buttonRow, capitalised, input, problem, select } from "../common/controls.js";
import {
  asOptions,
  describe,
  fold,
  gameField,
  gameNamed,
  houseRuleFields,
  isShownByRules,
  offered,
  opponentFields,
  opponentOptions,
  presetField,
  seatIndex,
  shownNames,
} from "../common/settings.js";
import { isSmall, UNSEEN } from "./hand.js";
import { totalsFields } from "./totals.js";

const ORDINALS = ["first", "second", "third", "fourth", "fifth", "sixth"];
const OBJECTIVES = { score: "My own score", margin: "My margin over the others", win: "Winning the match" };
const FIELDS = "game seat direction trump opponents me scores bags round objective".split(" ");
const NO_MATCH = { scores: "", round: "", bags: "" };

/**
 * Return whether this form shows an error about this `field`. It has no place for one about the hand or a
 * call.
 */
export function hasField(field, { game, rules }) {
  return FIELDS.includes(field) || isShownByRules(field, game, rules);
}

/**
 * Draw the form. `latest()` returns the address as it is now, and `change` is called with the keys to change.
 * `fault` has any `error`, and the `field` to show it beside. `board` has the server's defaults for missing
 * keys.
 */
export function setup({ latest, change, fault, board }) {
  const address = latest();
  const { labels } = offered;
  const game = gameNamed(address.game, address.rules);
  const text = (name) => address[name] ?? "";
  const set = (name) => (value) => change({ [name]: value });
  // A key that the game has no use for still gets a field if it is set or at fault, so that it can be put
  // right.
  const field = (name, isUsed, draw) =>
    (isUsed || name in address || fault.field === name) && [
      draw(text(name), set(name)),
      problem(fault.field === name && fault.error),
    ];
  // `pick` draws a field as a drop-down list, and `totals` draws one as a box for each player or side.
  const pick = (name, options, isUsed = true) =>
    field(name, isUsed, (value, setValue) =>
      select(
        labels[name],
        value || (board?.spelling[name] ?? options[0]?.[0] ?? ""),
        isUsed ? options : [["", "Not set"]],
        setValue,
      ),
    );
  const totals = (name, isUsed, implied) =>
    field(name, isUsed, (value, setValue) =>
      totalsFields({
        legend: labels[name],
        game,
        me: seatIndex(game, address.seat),
        text: value,
        implied,
        change: setValue,
      }),
    );
  // New rules can leave other keys meaningless, as scores by side are with no partners. Those are cleared.
  const setRules = async (rules) => {
    change({ rules });
    const after = await describe(game.name, rules);
    const now = latest();
    const misfits = keysUnfitFor(after, game).filter((name) => now[name] === address[name] && now[name]);
    if (misfits.length && gameNamed(now.game, now.rules) === after) change(blank(misfits), { replace: true });
  };
  const keysUnfitFor = (after, before) => [
    ...(before.partners !== after.partners ? ["scores", "bags"] : []),
    ...(after.directions.includes(address.direction) ? [] : ["direction"]),
    ...(before.trumps.length !== after.trumps.length ? ["trump", "moves"] : []),
  ];
  const objectives = [["", "The usual"], ...offered.objectives.map((name) => [name, OBJECTIVES[name]])];
  const trumps = game.trumps.map(([suit, name]) => [suit, capitalised(name)]);
  const summary = [
    address.rules && "rules",
    address.opponents && shownNames(address.opponents),
    address.scores && "scores",
    address.objective,
  ];
  return h(
    "section.setup",
    { "aria-label": "The game" },
    h(
      "div.row",
      field("game", true, (name) =>
        gameField(fault.field === "game" ? name : game.name, (to) =>
          change(forGame(game, gameNamed(to), address)),
        ),
      ),
      pick("seat", seatOptions(game)),
      pick("direction", asOptions(game.directions), game.directions.length > 0),
      pick("trump", trumps, trumps.length > 1),
    ),
    h(
      "details.fold",
      h("summary", "Table, scores and rules", h("small", summary.filter(Boolean).join(" · "))),
      h(
        "div.fields",
        field("opponents", true, (names, setNames) =>
          opponentFields(game, names, opponentOptions(), setNames, seatIndex(game, address.seat)),
        ),
        field("me", true, (me, setMe) =>
          select(labels.me, me || offered.levels.at(-1), asOptions(offered.levels), setMe),
        ),
        totals("scores", true),
        totals("bags", game.has_bags, board?.bags ?? []),
        field("round", game.has_rounds, (round, setRound) =>
          input(`${labels.round}, such as 4/5`, round, setRound),
        ),
        pick("objective", objectives),
        Object.keys(NO_MATCH).some(text) && buttonRow(button("Clear the scores", () => change(NO_MATCH))),
        presetField(game, text("rules"), setRules),
        fold("House rules", houseRuleFields(game, text("rules"), setRules)),
      ),
    ),
  );
}

function seatOptions({ seats }) {
  return Array.from({ length: seats }, (_, place) => [
    String(place + 1),
    `${place + 1}, ${place + 1 === seats ? "dealer" : ORDINALS[place]}`,
  ]);
}

function blank(names) {
  return Object.fromEntries(names.map((name) => [name, ""]));
}

/**
 * Return the changes to the address for a new game. The seat and players stay, as does a hand that fits its
 * pack.
 */
function forGame(before, game, address) {
  const cards = address.hand?.split(" ") ?? [];
  const named = cards.filter((card) => !isSmall(card) && card !== UNSEEN);
  const fits =
    cards.length <= game.hand_sizes.at(-1) &&
    (named.length === cards.length || before.pack.join() === game.pack.join()) &&
    new Set(named).size === named.length &&
    named.every((card) => game.pack.includes(card));
  return {
    ...blank(["rules", "direction", "trump", "objective", "learnt", "moves"]),
    ...NO_MATCH,
    game: game.name,
    hand: fits ? address.hand : "",
  };
}
