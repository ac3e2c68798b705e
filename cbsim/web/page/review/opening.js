// Opening a file in Review: choosing, dropping or typing it, and saying what game and rules to read it by.

import { component, h, redraw } from "../browser/dom.js";
import { Asker } from "../browser/server.js";
import { button, buttonRow, download, mainButton, PLAIN_TEXT, problem } from "../common/controls.js";
import {
  errorNotInForm,
  fold,
  gameField,
  gameNamed,
  houseRuleFields,
  offered,
  presetField,
} from "../common/settings.js";
import { useEffect, useState } from "../preact/hooks.js";
import { bytesOf, contentOf, newFile, TYPED } from "./open_file.js";

const EXAMPLE = "calls: 3 2 3 4\nhand 4: Q9753.A4.KQ7.642\n5H 9H KH AH\n2C 9C TC AC";
const AS_STATED = { game: "", rules: "" };

const reader = new Asker();

// The text in the box for typing, kept until it is opened so that it outlasts a visit to another screen. The
// key is the content of the file that is being corrected, or undefined for new deals.
const drafts = new Map();

let dealsRead = 0;

export function dropDraft(corrected) {
  drafts.delete(corrected?.content);
}

/**
 * Have the server read a file. `opened` is called only if it can, so a bad file never replaces a good one.
 * With `unlessStated`, the file's `game` and `rules` give way to any that its content states.
 */
function read(file, unlessStated, opened) {
  dealsRead = 0;
  reader.ask("deals", { ...file, unless_stated: unlessStated }, (event) => {
    dealsRead = event.read ?? dealsRead;
    if (event.deals) opened({ ...file, ...event.read_as }, event);
  });
}

export function readingNote(deals) {
  return h("p.note", deals ? `Reading… ${deals.toLocaleString("en")} deals so far.` : "Reading…");
}

/** Draw the progress of reading a file, or its error. `chosen` is the game and rules in the form. */
function readingStatus(chosen) {
  return [problem(errorNotInForm(reader, chosen)), reader.busy && readingNote(dealsRead)];
}

/** Cancel any reading when the form leaves the screen, so that no file opens after the user has moved on. */
function useCancelOnLeaving() {
  useEffect(() => () => reader.cancel(), []);
}

function gameAndRules({ game, rules }, change) {
  // An empty string means "as the file says", so a choice of the usual rules is sent by its preset's name.
  const setRules = (text) => change({ game, rules: text || Object.keys(gameNamed(game).presets)[0] });
  return [
    gameField(game, (name) => change({ game: name, rules: "" }), [["", "As the file says"]]),
    game && presetField(gameNamed(game), rules, setRules),
    game && houseRuleFields(gameNamed(game, rules), rules, setRules),
  ];
}

/** Fields for reading the open `file` again, as another game or by other rules than those `shown`. */
export const rereadFields = component(({ file, shown, opened }) => {
  const [wanted, setWanted] = useState(null);
  useCancelOnLeaving();
  const change = (chosen) => {
    setWanted(chosen);
    read({ ...file, ...chosen }, false, (...found) => {
      setWanted(null);
      opened(...found);
    });
  };
  return [readingStatus(wanted ?? shown), gameAndRules(wanted ?? shown, change)];
});

/**
 * The form for opening a file, or for editing the typed deals in `corrected`. A game and rules that are
 * chosen here apply to one file, and are forgotten when another is chosen or the form is left.
 */
export const openingForm = component(({ opened, cancel, corrected }) => {
  const [wanted, setWanted] = useState(
    corrected ? { game: corrected.game, rules: corrected.rules } : AS_STATED,
  );
  const [tried, setTried] = useState(null); // the file that is being read, or that was refused
  useCancelOnLeaving();
  const draft =
    drafts.get(corrected?.content) ?? (corrected ? new TextDecoder().decode(bytesOf(corrected)) : "");
  const tryFile = (file, chosen, unlessStated) => {
    setTried(file);
    setWanted(chosen);
    read(newFile({ ...file, ...chosen }), unlessStated, opened);
  };
  // A choice of game and rules is for the file that was being tried or corrected, and not for one of another
  // name.
  const wantedFor = (name) => (((tried ?? corrected)?.name ?? name) === name ? wanted : AS_STATED);
  const open = async (blob, name = blob?.name) => {
    if (!blob) return;
    try {
      if (blob.size > offered.largest_file) {
        throw new Error(
          `it is over ${offered.largest_file >> 20} MB. The command cbsim review has no such limit.`,
        );
      }
      tryFile({ name, content: await contentOf(blob) }, wantedFor(name), true);
    } catch (error) {
      forget(name);
      reader.error = `Cannot open ${name}: ${error.message}`;
    }
  };
  // Give up on the file that was tried, because the user has turned to the one named `next`.
  const forget = (next) => {
    reader.cancel();
    setWanted(wantedFor(next));
    setTried(null);
    redraw();
  };
  const onchange = async ({ target }) => {
    await open(target.files[0]);
    target.value = ""; // so that the same file, once mended, can be chosen again
  };
  const ondrop = (event) => {
    if (event.dataTransfer.files.length) event.preventDefault();
    open(event.dataTransfer.files[0]);
  };
  const oninput = (event) => {
    drafts.set(corrected?.content, event.target.value);
    forget(TYPED);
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
    h(
      "label.field",
      h("span", "Or type or paste deals"),
      h("textarea", { rows: 5, value: draft, placeholder: EXAMPLE, oninput, ...PLAIN_TEXT }),
    ),
    readingStatus(wanted),
    fold(
      tried && !reader.busy
        ? `Read ${tried.name} by another game or rules`
        : "If the file does not give its game or rules",
      gameAndRules(wanted, (chosen) => (tried ? tryFile(tried, chosen, false) : setWanted(chosen))),
    ),
    buttonRow(
      mainButton("Review", () => open(new Blob([draft]), TYPED), { disabled: !draft.trim() }),
      cancel && button("Back to the review", cancel),
    ),
  );
});

/** Ask before a file takes the place of deals that may exist nowhere else. */
export function replaceDialog(old, replace, keep) {
  const deals = old.name === TYPED ? "The deals that you typed" : `The deals in ${old.name}`;
  return h(
    "section.panel.single.form",
    { role: "alertdialog", "aria-label": "Replace the open deals?" },
    h("h2", "Replace the open deals?"),
    h("p", `${deals} are open in Review, and this browser keeps only one file.`),
    buttonRow(
      button("Keep them", keep, { "data-next": true }),
      button("Download them", () => download(old.name, bytesOf(old))),
      button("Replace them", replace),
    ),
  );
}
