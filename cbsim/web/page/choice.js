// The hand, and the buttons and cards that answer a choice. Only what the server offers can be tapped.

import { bySuit, face, spoken, spokenText, withCards } from "./cards.js";
import { button, mainButton, select, toolbar } from "./controls.js";
import { h, redraw } from "./dom.js";

const MOST_BUTTONS = 14; // higher bids go in a list

function copiesOf(card, cards) {
  return cards.filter((each) => each === card).length;
}

/** Return the cards picked after a tap, which takes another copy of a card, or else puts them all back. */
export function afterTap(picked, card, cards, most) {
  const canTake = copiesOf(card, picked) < copiesOf(card, cards) && picked.length < most;
  return canTake ? [...picked, card] : picked.filter((each) => each !== card);
}

/** Cards in a row for each suit. `picked` is null where one tap is the whole answer. */
export function cardGrid(label, cards, picked, tap) {
  const key = (card) => {
    const copies = copiesOf(card, picked ?? []);
    const isFirst = card === cards[0];
    return face(
      card,
      {
        key: card,
        onclick: () => tap(card),
        "aria-pressed": picked ? copies > 0 : null,
        "aria-label": spoken(card) + (copies > 1 ? ", twice" : ""),
        tabindex: isFirst ? 0 : -1,
        "data-next": isFirst,
      },
      copies > 1 && h("span.badge", "×2"),
    );
  };
  const suits = bySuit([...new Set(cards)]);
  return toolbar(
    "div.grid",
    label,
    suits.map((suit) => h("div.suit", { key: suit[0][1] }, suit.map(key))),
  );
}

/** Remembers the cards picked so far, for a choice that takes several. */
export class Chooser {
  #picked = [];
  #choice = null;

  constructor(answer) {
    this.answer = answer;
  }

  #attend(choice) {
    if (JSON.stringify(choice) !== JSON.stringify(this.#choice)) this.#picked = [];
    this.#choice = choice;
  }

  #tap(card, isPuttingBack = false) {
    const { number, cards } = this.#choice;
    if (number === 1) return this.answer(card);
    this.#picked = isPuttingBack
      ? this.#picked.toSpliced(this.#picked.indexOf(card), 1)
      : afterTap(this.#picked, card, cards, number ?? Infinity);
    redraw();
  }

  hand(cards, choice, marks = {}) {
    this.#attend(choice);
    if (!choice?.from_hand) return hand(cards, marks);
    const first = cards.find((card) => card === marks.best?.split(" ")[0]) ?? choice.cards[0];
    return hand(cards, marks, (card, copy) => {
      const isPicked = copy < copiesOf(card, this.#picked);
      const isFirst = card === first && !copy;
      return {
        onclick: () => this.#tap(card, isPicked),
        disabled: !choice.cards.includes(card),
        "aria-pressed": choice.number === 1 ? null : isPicked,
        tabindex: isFirst ? 0 : -1,
        "data-next": isFirst,
      };
    });
  }

  /** The prompt with `tools` beside it, and whatever answers it other than the hand. */
  pad(choice, { best, tools } = {}) {
    this.#attend(choice);
    const takesSeveral = choice.cards.length > 0 && choice.number !== 1;
    const isReady = choice.number ? this.#picked.length === choice.number : this.#picked.length > 0;
    const extras = [
      takesSeveral && mainButton("Done", () => this.answer(this.#picked.join("")), { disabled: !isReady }),
      choice.cards.length > 0 &&
        choice.options.map(([entry, label]) => button(label, () => this.answer(entry))),
    ].flat();
    return h(
      "section.pad",
      prompt(choice.prompt, tools),
      !choice.cards.length && this.#options(choice, best),
      choice.cards.length > 0 &&
        !choice.from_hand &&
        cardGrid(choice.prompt, choice.cards, takesSeveral ? this.#picked : null, (card) => this.#tap(card)),
      extras.some(Boolean) && h("div.buttons", extras),
    );
  }

  #options({ prompt, options }, best) {
    const higher = options.slice(MOST_BUTTONS).filter(([entry]) => Number(entry));
    const option = ([entry, label], place) =>
      button(label, () => this.answer(entry), {
        "data-best": entry === best,
        "aria-label": entry === best ? `${spokenText(label)}, best` : null,
        tabindex: place ? -1 : 0,
        "data-next": !place,
      });
    return [
      toolbar("div.options", prompt, options.filter((each) => !higher.includes(each)).map(option)),
      higher.length > 0 && h("div.higher", { key: higher[0][0] }, higherBids(higher, this.answer)),
    ];
  }
}

/** A list does not answer as it changes, since arrow keys pass through every bid on the way. */
function higherBids(options, answer) {
  const bid = (event) => answer(event.target.parentElement.querySelector("select").value);
  return [select("Or higher", options[0][0], options, () => {}), button("Bid", bid)];
}

export function prompt(text, tools) {
  return h("div.prompt", h("h2", withCards(text)), tools);
}

/** `best` and `chosen` are options to point out. `tappable` gives a card's attributes if it can be tapped. */
export function hand(cards, { best = "", chosen = "" }, tappable = null) {
  const drawn = cards.map((card, place) => {
    const copy = copiesOf(card, cards.slice(0, place));
    const isBest = copy < copiesOf(card, best.split(" "));
    const isChosen = copy < copiesOf(card, chosen.split(" "));
    return face(card, {
      key: `${card} ${copy}`,
      "data-best": isBest,
      "data-chosen": isChosen,
      "aria-label": spoken(card) + (isBest ? ", best" : "") + (isChosen ? ", chosen" : ""),
      ...tappable?.(card, copy),
    });
  });
  return tappable
    ? toolbar("div.hand", "Your hand", drawn)
    : h("div.hand", { role: "group", "aria-label": "Your hand" }, drawn);
}
