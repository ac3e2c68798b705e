"""The messages of the Bhoos tournament protocol."""

import re
from dataclasses import replace
from itertools import takewhile
from typing import Any, TypeVar

from cbsim.advice.reading import read_word
from cbsim.advice.scores import read_total
from cbsim.cards import SEATS, Card, Hand, rank_of, suit_of
from cbsim.errors import InputError, quoted
from cbsim.games.base import Game
from cbsim.games.deal import for_seat
from cbsim.games.match import Standing
from cbsim.games.position import Position
from cbsim.games.questions import ask
from cbsim.games.view import View, view_of
from cbsim.notation.cards import read_cards
from cbsim.notation.numbers import read_count

T = TypeVar("T")

CLOCK_MS = 1500  # for one player's whole deal
PLAYER_IDS = [f"P{chair}" for chair in range(SEATS)]


def check_game(game: Game) -> None:
    if game.name != "callbreak":
        raise InputError(f"the Bhoos protocol is for Call Break, not {game.title}.")


def spelt(card: Card) -> str:
    return card.replace("A", "1")


def read_bhoos_cards(cards: list[Any]) -> tuple[Card, ...]:
    """Early clients add a suffix, as in 1C/0."""
    return read_cards([re.sub(r"/\d+$", "", str(card)) for card in cards], "a list of cards")


def request_for(view: View, clock_ms: int) -> dict[str, Any]:
    """The body of /bid or /play. Players keep their chairs all match, while seat 1 moves on each round."""

    def chair(seat: int) -> int:
        return (seat - 1 + view.round - 1) % SEATS

    players = {
        PLAYER_IDS[chair(seat)]: {
            "totalPoints": view.scores[seat - 1],
            "bid": int(view.calls[seat - 1]) if seat <= len(view.calls) else 0,
            "won": view.won[seat - 1],
        }
        for seat in sorted(range(1, SEATS + 1), key=chair)
    }
    # Some bots rely on this order of suits.
    hand = sorted(view.hand, key=lambda card: ("SHCD".index(suit_of(card)), -rank_of(card)))
    body = {
        "playerId": PLAYER_IDS[chair(view.seat)],
        "playerIds": PLAYER_IDS,
        "timeBudget": clock_ms,
        "cards": list(map(spelt, hand)),
        "context": {"round": view.round, "players": players},
    }
    if view.decision == "call":
        return body
    chairs = [chair(seat) for seat in (*view.played_by, view.seat)]
    history = [
        [chairs[turn], list(map(spelt, view.played[turn : turn + SEATS])), chairs[turn + SEATS]]
        for turn in range(0, len(view.played) - len(view.trick), SEATS)
    ]
    return body | {"played": list(map(spelt, view.trick)), "history": history}


def _field(fields: object, name: str, kind: type[T], default: T | None = None) -> T:
    value = fields.get(name) if isinstance(fields, dict) else None
    value = default if value is None else value
    if value is None or not isinstance(value, kind):
        wanted = {"list": "a list", "dict": "an object"}.get(kind.__name__, "a value")
        raise InputError(f"the request needs {wanted} named {quoted(name)}.")
    return value


def read_request(game: Game, decision: str, body: object) -> tuple[View, float]:
    """The view that a body of /bid or /play describes, checked against the rules, and the clock in ms."""
    ids, context = list(map(str, _field(body, "playerIds", list))), _field(body, "context", dict)
    asker = str(_field(body, "playerId", object))
    if len(ids) != SEATS or len(set(ids)) != SEATS or asker not in ids:
        raise InputError("playerIds must name four different players, with playerId among them.")
    players = [_field(_field(context, "players", dict), name, dict) for name in ids]
    bids, me = [read_word(game, "call", player.get("bid") or 0) for player in players], ids.index(asker)
    tricks = _field(body, "history", list, []) if decision == "card" else []
    if not all(
        isinstance(t, list) and len(t) == 3 and isinstance(t[1], list) and len(t[1]) == SEATS for t in tricks
    ):
        raise InputError("each entry of history is [leader, four cards, winner].")
    current = _field(body, "played", list, []) if decision == "card" else []
    if len(current) >= SEATS:
        raise InputError("played is the current trick, so it has at most three cards.")
    if decision == "call":
        # The dealer is not sent, but those who have called sit just before us.
        called = len(list(takewhile(lambda back: bids[me - back] != "0", range(1, SEATS))))
        first = me - called
    else:
        called = SEATS
        first = read_count(tricks[0][0], "a trick's leader", 0, SEATS - 1) if tricks else me - len(current)
    chairs = [(first + seat) % SEATS for seat in range(SEATS)]
    rounds = game.match.length
    totals = tuple(read_total(game, players[chair].get("totalPoints") or 0) for chair in chairs)
    standing = Standing(totals, read_count(context.get("round", 1), "the round", 1, rounds), rounds)
    position = Position(
        Hand(read_bhoos_cards(_field(body, "cards", list))),
        chairs.index(me),
        tuple(bids[chair] for chair in chairs[:called]),
        standing,
        read_bhoos_cards([*(card for trick in tricks for card in trick[1]), *current]),
    )
    question = ask(game, position)
    deal = replace(question.deal, dealt=for_seat(chairs.index(me), question.position.hand.cards))
    leaders = [chairs[seat] for seat in (*deal.play.seats, deal.play.to_play)[::SEATS]] if deal.play else []
    for number, (leader, _, winner) in enumerate(tricks):
        if [leader, winner] != leaders[number : number + 2]:
            raise InputError(
                f"by its cards, trick {number + 1} was led by player {leaders[number]} and won by "
                f"{leaders[number + 1]}."
            )
    clock = _field(body, "timeBudget", object, CLOCK_MS)
    if not isinstance(clock, int | float) or not abs(clock) < 1e12:
        raise InputError(f"timeBudget is a number of milliseconds, not {quoted(clock)}.")
    return view_of(game, deal), clock
