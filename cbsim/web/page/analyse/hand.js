// Analyse's hand editor, in which the user taps in a hand or changes it.
//
// A hand is a list of cards. Besides named cards it may have small cards of unknown rank, such as "xH", and
// one "...", which stands for all the cards that the user has not seen.

import { h } from "../browser/dom.js";
import { face, spoken } from "../common/cards.js";
import { afterTap, cardGrid, prompt, withoutOne } from "../common/choice.js";
import { button, mainButton } from "../common/controls.js";

export const UNSEEN = "...";

export function isSmall(card) {
  return /^x[SHDC]$/.test(card);
}

export function sizeOf(hand) {
  return hand.filter((card) => card !== UNSEEN).length;
}

/**
 * Return whether a typed hand corrects the old one, and so keeps its moves. It does if half the old cards
 * remain.
 */
export function isCorrection(before, after) {
  const named = before.filter((card) => card !== UNSEEN && !isSmall(card));
  return 2 * named.filter((card) => after.includes(card)).length >= named.length;
}

/** Add or remove a card. If the hand is full, a new card takes the place of an x of its suit. */
function handAfterTap(hand, card, pack, most) {
  const named = hand.filter((each) => pack.includes(each));
  const namesAnX = sizeOf(hand) >= most && !named.includes(card);
  const small = withoutOne(namesAnX && `x${card[1]}`, hand.filter(isSmall));
  const cards = [...afterTap(named, card, pack, most - small.length), ...small];
  return hand.includes(UNSEEN) && cards.length < most ? [...cards, UNSEEN] : cards;
}

function randomHand(pack, size) {
  const shuffled = pack.map((_, place) => [Math.random(), place]).sort(([one], [other]) => one - other);
  const places = shuffled.slice(0, size).map(([, place]) => place);
  return pack.filter((_, place) => places.includes(place));
}

/**
 * Draw the editor, with `more` beneath it. `sizes` are those that the hand may have, or null until the server
 * has said. `set` is called with each new hand and `{ isDone, isNewDeal }`, and `finish` when the user taps
 * Done.
 */
export function handEditor({ game, hand, sizes, set, finish }, ...more) {
  const allowed = sizes ?? game.hand_sizes;
  const [most, size] = [allowed.at(-1), sizeOf(hand)];
  const edit = (cards) =>
    set(cards, { isDone: sizeOf(cards) === most && !cards.some(isSmall), isNewDeal: !cards.length });
  const deal = () => set(randomHand(game.pack, most), { isDone: true, isNewDeal: true });
  const tools = [
    size ? button("Clear", () => edit([])) : button("Deal me one", deal, { disabled: !sizes }),
    game.has_blind_bids && !hand.length && button("Bid blind", () => set([UNSEEN], { isDone: true })),
    (allowed.includes(size) || hand.includes(UNSEEN)) && mainButton("Done", finish),
  ];
  const smallCard = (card, place) =>
    face(card, {
      key: `${card} ${place}`,
      onclick: () => edit(withoutOne(card, hand)),
      "aria-label": `Take out a ${spoken(card)}`,
    });
  const sizeVaries = game.hand_sizes.length > 1;
  const invitation =
    sizeVaries && allowed.length === 1 ? `Tap your ${most} card${most > 1 ? "s" : ""}` : "Tap your cards";
  const named = hand.filter((card) => game.pack.includes(card));
  return h(
    "section.pad.editor",
    prompt(size ? `Your hand: ${size} of ${allowed.length > 1 ? "up to " : ""}${most}` : invitation, tools),
    cardGrid("The pack", game.pack, game.pack, named, (card) =>
      edit(handAfterTap(hand, card, game.pack, most)),
    ),
    hand.some(isSmall) && [
      h("p.note", "Tap an x to take it out, or tap the card above that it stands for."),
      h("div.hand", hand.filter(isSmall).map(smallCard)),
    ],
    more,
  );
}
