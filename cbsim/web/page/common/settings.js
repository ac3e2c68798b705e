// The form fields for a game, its house rules and the other players. The server says what each may be.
//
// House rules are passed around as the text that the address holds: a preset and then any changes to it, as
// in "app beat=never". The usual rules are "".

import { component, h } from "../browser/dom.js";
import { Asker } from "../browser/server.js";
import { useState } from "../preact/hooks.js";
import { button, buttonRow, capitalised, input, problem, select } from "./controls.js";

const STRANGERS = "mixed"; // the server's name for players of unknown skill
// Two entries of drop-down lists that open more fields, and are never sent to the server.
const EACH_SEAT = "each";
const ANOTHER = "another";

// What the server offers, from `describe` in cbsim/web/screens/games.py. main.js fills it in at the start.
export const offered = { games: [], usual: {} };

const descriptions = new Map(); // by game and rules, so that the server is asked about each just once

/**
 * Ask the server what a game's form offers under these house rules, which can change even who is a partner.
 * Return the `game` as known so far, the `asker`, which holds any error, and `done`, a promise of the answer.
 */
function description(name, rules) {
  const spelt = (name ?? offered.games[0].name).toLowerCase().replace(/[^a-z]/g, "");
  const usual = offered.games.find((game) => game.name === spelt);
  if (!usual || !rules) return { game: usual ?? offered.games[0], asker: {} };
  const key = `${usual.name} ${rules}`;
  if (!descriptions.has(key)) {
    const found = { game: usual, asker: new Asker({ outlivesScreens: true }) };
    descriptions.set(key, found);
    found.done = found.asker.ask("game", { game: usual.name, rules }, (event) => {
      found.game = event.game ?? found.game;
    });
  }
  return descriptions.get(key);
}

/**
 * Return a game at once. It has its usual rules until the server has described these, or if it refuses them.
 */
export function gameNamed(name, rules = "") {
  return description(name, rules).game;
}

/** Return the game under these rules, once the server has described it. */
export async function describe(name, rules) {
  await description(name, rules).done;
  return gameNamed(name, rules);
}

/**
 * Return whether an error about this `field` is one that the fields for these rules show by themselves. They
 * do if the server refuses the rules, which must be assumed until it has answered.
 */
export function isShownByRules(field, name, rules) {
  const { busy, error } = description(name, rules).asker;
  return Boolean(field?.startsWith("rules") && (busy || error));
}

/** Return a request's error, unless the fields for the `game` and `rules` in a form already show it. */
export function errorNotInForm({ error, field }, { game, rules }) {
  return !isShownByRules(field, game, rules) && error;
}

/** Return values as the options of a drop-down list, each labelled by its own name. */
export function asOptions(values) {
  return values.map((value) => [value, capitalised(value)]);
}

export function gameField(name, change, others = []) {
  return select(
    offered.labels.game,
    name,
    [...others, ...offered.games.map((game) => [game.name, game.title])],
    change,
  );
}

/** Return the preset and every rule's value. A value may be a list with commas, as in "passes=left,none". */
function readRules(game, text) {
  const words = text
    .toLowerCase()
    .split(/,?\s+|,(?=[^,\s]*=)/)
    .filter(Boolean);
  const preset = words.find((word) => !word.includes("=")) ?? Object.keys(game.presets)[0];
  const changes = Object.fromEntries(
    words.filter((word) => word.includes("=")).map((word) => word.split("=")),
  );
  return { preset, values: { ...game.presets[preset], ...changes } };
}

function writeRules(game, preset, values) {
  const changes = Object.entries(values).filter(
    ([name, value]) => value && value !== game.presets[preset]?.[name],
  );
  const text = [preset, ...changes.map((change) => change.join("="))].join(" ");
  return text === Object.keys(game.presets)[0] ? "" : text;
}

/** The list of presets. An error that belongs to no one rule, such as an unknown name, is shown here too. */
export function presetField(game, text, change) {
  const presets = Object.keys(game.presets);
  const choose = (preset) => change(writeRules(game, preset, {}));
  const { error, field } = description(game.name, text).asker;
  return [
    presets.length > 1 &&
      select(offered.labels.rules, readRules(game, text).preset, asOptions(presets), choose),
    error &&
      !game.house_rules.some(({ name }) => field === `rules.${name}`) && [
        problem(error),
        buttonRow(button("Use the usual rules", () => change(""))),
      ],
  ];
}

export function houseRuleFields(game, text, change, rules = game.house_rules) {
  const { preset, values } = readRules(game, text);
  const { error, field } = description(game.name, text).asker;
  const fieldFor = (rule) => {
    const set = (value) => change(writeRules(game, preset, { ...values, [rule.name]: value }));
    if (!rule.values) {
      // A number's default may depend on another rule, as Pinochle's target does on its scale of scores.
      const isLeftAlone = values[rule.name] === game.presets[preset]?.[rule.name];
      const value = isLeftAlone ? game.values[rule.name] : values[rule.name];
      return input(rule.meaning, value ?? game.values[rule.name], set, {
        type: "number",
        min: rule.least,
        max: rule.most,
      });
    }
    const options = rule.values.map(([value, meaning]) => [value, capitalised(meaning || value)]);
    const value = values[rule.name] ?? game.values[rule.name];
    if (!rule.others) return select(rule.meaning, value, options, set);
    return pickedOrTyped({ key: `${game.name} ${rule.name}`, rule, value, options, set });
  };
  return rules.map((rule) => [fieldFor(rule), problem(field === `rules.${rule.name}` && error)]);
}

/** A list of a rule's usual values. Picking "Another…" opens a box in which to type any other. */
const pickedOrTyped = component(({ rule, value, options, set }) => {
  const [wantsAnother, setWantsAnother] = useState(false);
  const isListed = options.some(([each]) => each === value);
  const isTyped = !isListed || wantsAnother;
  const pick = (picked) => {
    setWantsAnother(picked === ANOTHER);
    if (picked !== ANOTHER) set(picked);
  };
  return [
    select(rule.meaning, isTyped ? ANOTHER : value, [...options, [ANOTHER, "Another…"]], pick),
    isTyped &&
      input(capitalised(rule.others), isListed ? "" : value, (text) =>
        set(text.replace(/\s*([,-])\s*/g, "$1").replace(/\s+/g, ",")),
      ),
  ];
});

export function opponentOptions() {
  return [[STRANGERS, "Strangers"], ...asOptions(offered.levels)];
}

/** Return players' names without the long text that a stranger's has once its style has been learnt. */
export function shownNames(text) {
  return text.replace(/:learnt=\w*/g, " as learnt");
}

/**
 * One list for all the other players, which can open into one for each. `text` is a name, or one for each.
 * `seat` is the user's own, where that is known.
 */
export function opponentFields(game, text, options, change, seat) {
  const names = (text || STRANGERS).split(",");
  const seats = seatNames(game, seat).slice(1);
  const isEach = names.length === seats.length;
  const including = (name) =>
    options.some(([each]) => each === name) ? options : [...options, [name, shownNames(name)]];
  const setAll = (name) =>
    change(name === EACH_SEAT ? seats.map(() => names[0]).join() : name === STRANGERS ? "" : name);
  return [
    select(
      offered.labels.opponents,
      isEach ? EACH_SEAT : text || STRANGERS,
      [...(isEach ? options : including(text || STRANGERS)), [EACH_SEAT, "Seat by seat…"]],
      setAll,
    ),
    isEach &&
      seats.map((label, turn) =>
        select(label, names[turn], including(names[turn]), (name) =>
          change(names.map((old, each) => (each === turn ? name : old)).join()),
        ),
      ),
  ];
}

/** Return the user's seat from 0, given it as an address has it. */
export function seatIndex({ seats }, seat) {
  return /dealer/i.test(seat ?? "") ? seats - 1 : (Number.parseInt(seat, 10) || 1) - 1;
}

/** Name each seat in turn order from the user's, as `Seating.name_by_turn` does. `me` counts from 0. */
export function seatNames({ seats, partners }, me) {
  const name = (turns) => {
    if (!turns) return "You";
    if (2 * turns === seats && partners) return "Partner";
    if (me !== undefined) return `Seat ${((me + turns) % seats) + 1}`;
    if (2 * turns === seats) return "The player across";
    if (turns === seats - 1) return "The previous player";
    return turns === 1 ? "The next player" : `The player ${turns} after you`;
  };
  return Array.from({ length: seats }, (_, turns) => name(turns));
}

/** Fields that are folded away until their `summary` is tapped. */
export function fold(summary, ...children) {
  return h("details.fold", h("summary", summary), h("div.fields", children));
}
