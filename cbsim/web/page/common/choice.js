// The hand, and the buttons and cards with which the user makes a move. Only what the server offers can be
// tapped.
//
// The server describes what is on offer as a `choice`, which has:
//   prompt      the question, such as "Your call"
//   options     a button for each [entry, label], where the entry is the text that goes back to the server
//   cards       the cards that may be picked, and `number`, how many to pick, or null for any number
//   from_hand   whether those are picked in the user's hand, or else in a grid of the whole pack

import { component, h, useStateOf } from "../browser/dom.js";
import { bySuit, face, spoken, spokenText, withCards } from "./cards.js";
import { button, buttonRow, mainButton, select, toolbar } from "./controls.js";

const MOST_BUTTONS = 14; // any higher bids go in a drop-down list

function copiesOf(card, cards) {
  return cards.filter((each) => each === card).length;
}

export function withoutOne(card, cards) {
  const place = cards.indexOf(card);
  return cards.filter((_, each) => each !== place);
}

/**
 * Return the picked cards after a tap. It picks one more copy of the card if it can, or else unpicks them
 * all.
 */
export function afterTap(picked, card, cards, most) {
  const canTake = copiesOf(card, picked) < copiesOf(card, cards) && picked.length < most;
  return canTake ? [...picked, card] : picked.filter((each) => each !== card);
}

/**
 * Draw the pack, in a row for each suit. Each card always has the same place, so none moves under a finger,
 * and those that are not `offered` leave a gap. `picked` is null if a single tap makes the move.
 */
export function cardGrid(label, pack, offered, picked, tap) {
  const first = pack.find((card) => offered.includes(card));
  const key = (card) => {
    if (!offered.includes(card)) return h("span.gap", { key: card });
    const copies = copiesOf(card, picked ?? []);
    return face(
      card,
      {
        key: card,
        onclick: () => tap(card),
        "aria-pressed": picked ? copies > 0 : null,
        "aria-label": spoken(card) + (copies > 1 ? ", twice" : ""),
        tabindex: card === first ? 0 : -1,
        "data-next": card === first,
      },
      copies > 1 && h("span.badge", "×2"),
    );
  };
  return toolbar(
    "div.grid",
    label,
    bySuit([...new Set(pack)]).map((suit) => h("div.suit", { key: suit[0][1] }, suit.map(key))),
  );
}

/**
 * Draw a choice: the hand of `cards`, any `notes`, the prompt with `tools` beside it, and the buttons or the
 * grid. `answer` is called with the move that the user makes, and `best` is an option to mark with a star.
 *
 * Cards that have been picked belong to the `position`, and are put back when that changes. A choice with a
 * `grid` offers those cards of the `pack` beside any that it offers from the hand.
 */
export const chooser = component(({ position, choice, cards, pack, best, notes, tools, answer }) => {
  const [picked, setPicked] = useStateOf(position, []);
  const takesSeveral = choice.cards.length > 0 && choice.number !== 1;
  const tap = (card, isPuttingBack = false) => {
    if (!takesSeveral) return answer(card);
    const most = choice.number ?? Infinity;
    setPicked(isPuttingBack ? withoutOne(card, picked) : afterTap(picked, card, choice.cards, most));
  };
  const first = cards.find((card) => card === best?.split(" ")[0]) ?? choice.cards[0];
  const tappable = (card, copy) => {
    const isPicked = copy < copiesOf(card, picked);
    const isFirst = card === first && !copy;
    return {
      onclick: () => tap(card, isPicked),
      disabled: !choice.cards.includes(card),
      "aria-pressed": takesSeveral ? isPicked : null,
      tabindex: isFirst ? 0 : -1,
      "data-next": isFirst && !choice.grid,
    };
  };
  const grid = choice.grid ?? (choice.from_hand ? [] : choice.cards);
  const isReady = choice.number ? picked.length === choice.number : picked.length > 0;
  const buttons = [
    takesSeveral && mainButton("Done", () => answer(picked.join("")), { disabled: !isReady }),
    ...(choice.cards.length ? choice.options : []).map(([entry, label]) =>
      button(label, () => answer(entry)),
    ),
  ];
  return [
    cards.length > 0 && hand(cards, { best }, choice.from_hand ? tappable : null),
    notes,
    h(
      "section.pad",
      prompt(choice.prompt, tools),
      !choice.cards.length && choice.options.length > 0 && optionButtons(choice, best, answer),
      grid.length > 0 && cardGrid(choice.prompt, pack, grid, takesSeveral ? picked : null, tap),
      buttons.some(Boolean) && buttonRow(buttons),
    ),
  ];
});

/** What to give `chooser` when there is nothing to choose. */
export function noChoice(prompt) {
  return { prompt, options: [], cards: [] };
}

function optionButtons({ prompt, options }, best, answer) {
  const higher = options.slice(MOST_BUTTONS).filter(([entry]) => Number(entry));
  const option = ([entry, label], place) =>
    button(label, () => answer(entry), {
      "data-best": entry === best,
      "data-is-long": label.length > 4,
      "aria-label": entry === best ? `${spokenText(label)}, best` : null,
      tabindex: place ? -1 : 0,
      "data-next": !place,
    });
  return [
    toolbar("div.options", prompt, options.filter((each) => !higher.includes(each)).map(option)),
    higher.length > 0 && higherBids({ options: higher, answer }),
  ];
}

/**
 * A list of the higher bids. It needs its own button, since arrow keys would otherwise make each bid on the
 * way.
 */
const higherBids = component(({ options, answer }) => {
  const [bid, setBid] = useStateOf(options[0][0], options[0][0]);
  return h(
    "div.higher",
    select("Or higher", bid, options, setBid),
    button("Bid", () => answer(bid)),
  );
});

export function prompt(text, tools) {
  return h("div.prompt", h("h2", withCards(text)), tools && h("div.tools", tools));
}

/**
 * Draw a hand, marking the cards of the options `best` and `chosen`. If it can be tapped, `tappable` returns
 * each card's attributes, given the card and which copy of it this is.
 */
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
