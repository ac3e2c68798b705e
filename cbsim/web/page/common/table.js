// The card table, seen from the user's chair at the bottom, and the list of tricks that have been played.
//
// Each function takes the `table` that cbsim/play/card_table.py builds. The styles are in styles/table.css.

import { h } from "../browser/dom.js";
import { face, holdings, spoken, withCards } from "./cards.js";
import { drawDocument } from "./document.js";

// For each number of seats, where they are drawn, going clockwise from the user. table.css places the chairs.
const CHAIRS = { 4: ["bottom", "left", "top", "right"] };

function chairOf(table, seat) {
  const seats = table.seats.length;
  const turns = table.clockwise ? seat - table.me : table.me - seat;
  return CHAIRS[seats][(turns + seats) % seats];
}

/** Draw the table. `marked` are cards to highlight in the hand of the seat to move, if that is face up. */
export function cardTable(table, marked = []) {
  const trick = table.tricks.at(-1);
  return h(
    "section.felt",
    { "aria-label": "The table", "data-in-play": table.in_play },
    h(
      "div.chairs",
      table.seats.map((_, seat) => player(table, seat, marked)),
      h(
        "div.middle",
        { role: "group", "aria-label": table.turned ? "The turned card" : "The trick" },
        table.turned && face(table.turned),
        trick?.cards.map((played) => cardOfTrick(table, trick, played)),
      ),
    ),
    table.facts.length > 0 && h("p.facts", withCards(table.facts.join(" · "))),
  );
}

function player(table, seat, marked) {
  const { title, name, roles, status, meld, meld_points, cards } = table.seats[seat];
  const isToMove = seat === table.to_move;
  return h(
    "div.player",
    { "data-chair": chairOf(table, seat), "aria-current": isToMove },
    h("span.who", h("b", title), h("small", [name, ...roles].filter(Boolean).join(", "))),
    status.map((text) => h("span.status", withCards(text))),
    meld?.length > 0 && h("span.meld", h("small", `meld ${meld_points}`), holdings(meld)),
    cards && seat !== table.me && holdings(cards, isToMove ? marked : []),
  );
}

function cardOfTrick(table, trick, { seat, card }) {
  const isWinner = seat === trick.winner;
  return face(card, {
    key: `${seat} ${card}`,
    "data-chair": chairOf(table, seat),
    "data-result": trick.winner === null ? null : isWinner ? "won" : "lost",
    "aria-label": `${table.seats[seat].title}: ${spoken(card)}${isWinner ? ", won" : ""}`,
  });
}

function trickRow(table, trick, heading) {
  const title = (seat) => table.seats[seat].title;
  return h(
    "li",
    h("span.label", heading),
    h(
      "span.played",
      { style: `--seats: ${table.seats.length}` },
      trick.cards.map(({ seat, card }) => h(seat === trick.winner ? "u" : "span", withCards(card))),
    ),
    h("small", trick.winner === null ? `${title(trick.cards[0].seat)} led` : `${title(trick.winner)} won`),
  );
}

export function lastTrick(table) {
  const trick = table.tricks.findLast(({ winner }) => winner !== null);
  return trick && h("ol.history", { "aria-label": "Last trick" }, trickRow(table, trick, "Last trick"));
}

/** Draw what a careful player would remember, folded away until it is asked for. */
export function cardsOut(table) {
  return (
    table?.cards_out &&
    h(
      "details.fold.cards-out",
      { key: "cards-out" },
      h("summary", "Cards still out"),
      drawDocument(table.cards_out),
    )
  );
}

export function history(table) {
  const calls = table.calls.join(" · ");
  return (
    (calls || table.tricks.length > 0) &&
    h(
      "ol.history",
      { "aria-label": "The deal so far" },
      calls && h("li.calls", h("span.label", table.calls_heading), h("span", withCards(calls))),
      table.tricks.map((trick, place) => trickRow(table, trick, `Trick ${place + 1}`)),
    )
  );
}
