// The fields for a game, its house rules and who is at the table. The server says what each may be.

import { capitalised, input, select } from "./controls.js";
import { h, redraw } from "./dom.js";
import { Asker } from "./server.js";

const STRANGERS = "mixed";
const EACH_SEAT = "each";

const ANOTHER = "another";

export const offered = { games: [], usual: {} };

const describer = new Asker();
const underRules = new Map(); // each game as it is under some house rules, once the server has said
const typedRules = new Set(); // those whose value is being typed, and not picked
let wantedKey = null;

/** Until the server has described it under these rules, the game is as it usually is. */
export function gameNamed(name, rules = "") {
  const usual = offered.games.find((game) => game.name === name) ?? offered.games[0];
  const key = `${usual.name} ${rules}`;
  if (rules && !underRules.has(key) && !(describer.busy && wantedKey === key)) describe(usual.name, rules);
  return underRules.get(key) ?? usual;
}

/** Return the game under these rules, or as it usually is if they are refused. */
export async function describe(name, rules) {
  const key = `${name} ${rules}`;
  if (!underRules.has(key)) {
    wantedKey = key;
    await describer.ask("game", { game: name, rules }, ({ game }) => game && underRules.set(key, game));
    if (describer.error && wantedKey === key) underRules.set(key, gameNamed(name));
  }
  return underRules.get(key) ?? gameNamed(name);
}

export function named(values) {
  return values.map((value) => [value, capitalised(value)]);
}

export function gameField(name, change, others = []) {
  return select("Game", name, [...others, ...offered.games.map((game) => [game.name, game.title])], change);
}

/** Read house rules as --rules has them, such as "app beat=never". A value may be a list, with commas. */
function readRules(game, text) {
  const words = text.split(/,?\s+|,(?=[^,\s]*=)/).filter(Boolean);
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

export function presetField(game, text, change) {
  const presets = Object.keys(game.presets);
  const choose = (preset) => change(writeRules(game, preset, {}));
  return presets.length > 1 && select("Rules", readRules(game, text).preset, named(presets), choose);
}

export function houseRuleFields(game, text, change, rules = game.house_rules) {
  const { preset, values } = readRules(game, text);
  return rules.map((rule) => {
    const set = (value) => change(writeRules(game, preset, { ...values, [rule.name]: value }));
    if (!rule.values) {
      // A number that is left alone may follow another rule, as a target does the scale.
      const isLeftAlone = values[rule.name] === game.presets[preset]?.[rule.name];
      return input(rule.meaning, (isLeftAlone ? game.values : values)[rule.name], set, {
        type: "number",
        min: rule.least,
        max: rule.most,
      });
    }
    const options = rule.values.map(([value, meaning]) => [value, capitalised(meaning || value)]);
    if (!rule.others) return select(rule.meaning, values[rule.name], options, set);
    return pickedOrTyped(rule, values[rule.name], options, set);
  });
}

/** The usual values to pick from, and a field for any other. */
function pickedOrTyped(rule, value, options, set) {
  const isListed = options.some(([each]) => each === value);
  const isTyped = !isListed || typedRules.has(rule.name);
  const pick = (picked) => {
    if (picked === ANOTHER) {
      typedRules.add(rule.name);
      return redraw();
    }
    typedRules.delete(rule.name);
    set(picked);
  };
  return [
    select(rule.meaning, isTyped ? ANOTHER : value, [...options, [ANOTHER, "Another…"]], pick),
    isTyped &&
      input(capitalised(rule.others), isListed ? "" : value, (text) =>
        set(text.replace(/\s*([,-])\s*/g, "$1").replace(/\s+/g, ",")),
      ),
  ];
}

export function kindsOfTable() {
  return [[STRANGERS, "Strangers"], ...named(offered.levels)];
}

/** One field for all three, which opens into one for each. `text` is one name, or three with commas. */
export function opponentFields(game, text, options, change) {
  const names = (text || STRANGERS).split(",");
  const isEach = names.length === 3;
  const setAll = (name) =>
    change(name === EACH_SEAT ? Array(3).fill(names[0]).join() : name === STRANGERS ? "" : name);
  const seats = [
    "The next player",
    game.partners ? "Your partner" : "The player across",
    "The previous player",
  ];
  return [
    select(
      "The other players",
      isEach ? EACH_SEAT : text || STRANGERS,
      [...options, [EACH_SEAT, "Seat by seat…"]],
      setAll,
    ),
    isEach &&
      seats.map((seat, turn) =>
        select(seat, names[turn], options, (name) => change(names.with(turn, name).join())),
      ),
  ];
}

/** A number for each player or side, written as --scores takes them. All blank is none. */
export function totalsFields(legend, game, text, change) {
  const labels = game.partners
    ? { us: "Us", them: "Them" }
    : { me: "You", next: "Next", across: "Across", prev: "Previous" };
  const values = Object.fromEntries(text.split(",").map((item) => item.split("=")));
  const set = (name) => (value) => {
    const all = Object.keys(labels).map((each) => [
      each,
      Number(each === name ? value : (values[each] ?? 0)),
    ]);
    change(all.some(([, total]) => total) ? all.map((item) => item.join("=")).join() : "");
  };
  return h(
    "fieldset.totals",
    { key: legend },
    h("legend", legend),
    Object.entries(labels).map(([name, label]) =>
      input(label, Number(values[name]) ? values[name] : "", set(name), {
        type: "number",
        step: "any",
        placeholder: "0",
      }),
    ),
  );
}

export function fold(summary, ...children) {
  return h("details.fold", { key: summary }, h("summary", summary), h("div.fields", children));
}
