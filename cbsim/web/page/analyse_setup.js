// Analyse's fields: the game, the seat, the rules, the scores and the kind of table.

import { capitalised, input, select } from "./controls.js";
import { h } from "./dom.js";
import {
  describe,
  fold,
  gameField,
  gameNamed,
  houseRuleFields,
  kindsOfTable,
  named,
  offered,
  opponentFields,
  presetField,
  totalsFields,
} from "./settings.js";

const SEATS = [
  ["1", "1, first"],
  ["2", "2, second"],
  ["3", "3, third"],
  ["4", "4, dealer"],
];
const OBJECTIVES = { score: "My own score", margin: "My margin over the others", win: "Winning the match" };

/** `change` is given the keys of the address that are to change. */
export function setup(address, change) {
  const game = gameNamed(address.game, address.rules);
  const text = (name) => address[name] ?? "";
  const set = (name) => (value) => change({ [name]: value });
  const setRules = async (rules) => change(forRules(rules, game, await describe(game.name, rules), address));
  const objectives = [["", "The usual"], ...offered.objectives.map((name) => [name, OBJECTIVES[name]])];
  const given = [address.rules, address.opponents, address.scores && "scores", address.objective];
  return h(
    "section.setup",
    { "aria-label": "The game" },
    h(
      "div.row",
      gameField(game.name, (name) => change(forGame(gameNamed(name), address))),
      select("Your seat", address.seat ?? "1", SEATS, set("seat")),
      game.directions.length > 0 &&
        select("Passing", address.direction ?? game.directions[0], named(game.directions), set("direction")),
      game.trumps.length > 1 &&
        select(
          "Trumps",
          address.trump ?? game.trumps[0][0],
          game.trumps.map(([suit, name]) => [suit, capitalised(name)]),
          set("trump"),
        ),
    ),
    h(
      "details.fold",
      h("summary", "Table, scores and rules", h("small", given.filter(Boolean).join(" · "))),
      h(
        "div.fields",
        opponentFields(game, text("opponents"), kindsOfTable(), set("opponents")),
        select("You play as", address.me ?? offered.levels.at(-1), named(offered.levels), set("me")),
        totalsFields("Scores so far", game, text("scores"), set("scores")),
        game.has_bags && totalsFields("Bags", game, text("bags"), set("bags")),
        game.has_rounds &&
          input("Round, such as 4/5", text("round"), set("round"), { placeholder: "The last" }),
        select("Play for", text("objective"), objectives, set("objective")),
        presetField(game, text("rules"), setRules),
        fold("House rules", houseRuleFields(game, text("rules"), setRules)),
      ),
    ),
  );
}

/** Whatever the new rules have no place for is dropped. */
function forRules(rules, before, after, address) {
  return {
    rules,
    ...(before.partners !== after.partners && { scores: "", bags: "" }),
    ...(!after.directions.includes(address.direction) && { direction: "" }),
    ...(before.trumps.length !== after.trumps.length && { trump: "", moves: "" }),
  };
}

/** The seat and the players stay, and so does a hand that the other game could deal. */
function forGame(game, address) {
  const cards = address.hand?.split(" ") ?? [];
  const fits =
    cards.length <= game.hand_sizes.at(-1) &&
    new Set(cards).size === cards.length &&
    cards.every((card) => game.pack.includes(card));
  const gone = ["rules", "direction", "trump", "scores", "round", "bags", "objective", "moves"];
  return {
    ...Object.fromEntries(gone.map((name) => [name, ""])),
    game: game.name,
    hand: fits ? address.hand : "",
  };
}
