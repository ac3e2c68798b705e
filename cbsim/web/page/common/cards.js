// Drawing cards, and the names of cards inside sentences. A card is a string such as "QS", "TH" or "xD".

import { h } from "../browser/dom.js";

const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };
const SYMBOLS = { "♠": "S", "♥": "H", "♦": "D", "♣": "C" };
const RANKS = { A: "ace", K: "king", Q: "queen", J: "jack", T: "10", x: "small card" };
const NAMED = /(\b[2-9TJQKAx]?[SHDC]\b|[♠♥♦♣])/g; // a card, or a suit by its letter or its symbol

/** Return a card or a suit in words, for a screen reader. */
export function spoken(card) {
  if (card[1]) return `${RANKS[card[0]] ?? card[0]} of ${SUITS[card[1]]}`;
  return SUITS[SYMBOLS[card] ?? card] ?? RANKS[card];
}

/** Return a sentence with its cards in words, for a screen reader. */
export function spokenText(text) {
  return text.replace(NAMED, spoken);
}

/** Return a list of cards for each suit, with the suits in the order that they first appear. */
export function bySuit(cards) {
  const suits = new Set(cards.map((card) => card[1]));
  return [...suits].map((suit) => cards.filter((card) => card[1] === suit));
}

function rank(card) {
  return card[0] === "T" ? "10" : card[0];
}

function pip(suit) {
  return suit && h("svg.pip", { "aria-hidden": true, "data-suit": suit }, h("use", { href: `#${suit}` }));
}

/** Draw a card. It is a button if its attributes include `onclick`. `marks` are drawn on top of it. */
export function face(card, attributes = {}, ...marks) {
  const isButton = "onclick" in attributes;
  return h(
    isButton ? "button.card" : "span.card",
    {
      role: isButton ? null : "img",
      "aria-label": spoken(card),
      "data-card": card,
      "data-suit": card[1],
      ...attributes,
    },
    h("span.rank", rank(card)),
    pip(card[1]),
    marks,
  );
}

/** Return a sentence with each card and suit that it names drawn. */
export function withCards(text) {
  // A suit and the figure after it, as in "♠ 2.4", are kept on one line.
  const pieces = text.replace(/([♠♥♦♣]) (?=\d)/g, "$1\u00a0").split(NAMED);
  return pieces.map((piece, place) => {
    if (place % 2 === 0) return piece;
    const suit = SYMBOLS[piece] ?? piece.at(-1);
    return h("span.named", { role: "img", "aria-label": spoken(piece) }, piece[1] && rank(piece), pip(suit));
  });
}

/** Draw a hand compactly, as each suit's symbol and its ranks. The `marked` cards are highlighted. */
export function holdings(cards, marked = []) {
  const ranks = (suit) =>
    suit.map((card, place) =>
      h(marked.includes(card) && suit.indexOf(card) === place ? "mark" : "span", rank(card)),
    );
  return h(
    "span.holdings",
    { role: "img", "aria-label": cards.map(spoken).join(", ") || "no cards" },
    bySuit(cards).map((suit) => h("span.holding", pip(suit[0][1]), ranks(suit))),
  );
}
