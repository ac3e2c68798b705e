// Review's first screen: choosing a file, dropping one, or pasting deals.

import { button, mainButton, problem } from "./controls.js";
import { h, redraw } from "./dom.js";
import { contentOf } from "./game_file.js";
import { Asker } from "./server.js";
import { fold, gameField, gameNamed, houseRuleFields, offered, presetField } from "./settings.js";

const EXAMPLE = "calls: 3 2 3 4\nhand 4: Q9753.A4.KQ7.642\n5H 9H KH AH\n2C 9C TC AC";

const reader = new Asker();
const wanted = { game: "", rules: "" };

let tried = null; // a name and its content, to try again under other rules
let draft = "";

/** `opened` is given a file and its listing once the server has read it, so a bad one never replaces a good one. */
export function opening(opened, cancel) {
  const read = () =>
    reader.ask("deals", { ...tried, ...wanted }, (event) => {
      if (!event.deals) return;
      opened({ ...tried, ...wanted }, event);
      tried = null;
    });
  const open = async (blob, name = blob?.name) => {
    if (!blob) return;
    try {
      if (blob.size > offered.largest_file) {
        throw new Error(
          `it is over ${offered.largest_file >> 20} MB. The command cbsim review has no such limit.`,
        );
      }
      tried = { name, content: await contentOf(blob) };
      read();
    } catch (error) {
      reader.error = `Cannot open ${name}: ${error.message}`;
      redraw();
    }
  };
  const set = (changes) => {
    Object.assign(wanted, changes);
    if (tried) read();
    redraw();
  };
  const setRules = (rules) => set({ rules: rules || Object.keys(gameNamed(wanted.game).presets)[0] });
  const onchange = async (event) => {
    await open(event.target.files[0]);
    event.target.value = ""; // so that the same file, once mended, can be chosen again
  };
  const ondrop = (event) => {
    if (event.dataTransfer.files.length) event.preventDefault();
    open(event.dataTransfer.files[0]);
  };
  const oninput = (event) => {
    draft = event.target.value;
    redraw();
  };
  return h(
    "section.panel.single.form",
    { ondrop, ondragover: (event) => event.preventDefault() },
    h("h2", "Review a game"),
    h(
      "label.drop",
      h("input.unseen", { type: "file", onchange }),
      h("b", "Choose a file, or drop one here"),
      h("small", "cbsim's records, PBN, Euchre Game Notation, a Bhoos log, or typed deals"),
    ),
    problem(reader.error),
    reader.busy && h("p.note", "Reading…"),
    h(
      "label.field",
      h("span", "Or type or paste deals"),
      h("textarea", { rows: 5, value: draft, placeholder: EXAMPLE, spellcheck: "false", oninput }),
    ),
    fold(
      "If the file does not give its game or rules",
      gameField(wanted.game, (game) => set({ game, rules: "" }), [["", "As the file says"]]),
      wanted.game && presetField(gameNamed(wanted.game), wanted.rules, setRules),
      wanted.game && houseRuleFields(gameNamed(wanted.game), wanted.rules, setRules),
    ),
    h(
      "div.buttons",
      mainButton("Review", () => open(new Blob([draft]), "typed.txt"), { disabled: !draft.trim() }),
      cancel && button("Back to the review", cancel),
    ),
  );
}
