"""The messages of the Bhoos tournament protocol.

It goes by **chair**, which a player keeps all match. Seats move on each round, since they count from the
dealer.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Annotated, Any

import msgspec

from cbsim.core.actions import Decision
from cbsim.core.card_play import CardPlay
from cbsim.core.cards import SEATS, Card, Hand, hands_with, rank_of, suit_of
from cbsim.core.match import Standing
from cbsim.core.numbers import read_count
from cbsim.core.position import Position
from cbsim.core.view import View, view_of
from cbsim.errors import InputError
from cbsim.formats.cards import read_cards
from cbsim.formats.position import read_call
from cbsim.formats.shapes import ShapeError, with_shape
from cbsim.formats.standing import read_total
from cbsim.games.game import Game
from cbsim.inference.question import question_of
from cbsim.words import quoted

BHOOS_GAME, BHOOS_RULES = "callbreak", "bhoos"
CLOCK_MS = 1500  # for one player's whole deal
_PLAYER_IDS = [f"P{chair}" for chair in range(SEATS)]


class _PlayerKeys(msgspec.Struct, rename="camel"):
    bid: Any = None
    total_points: Any = None


class _Context(msgspec.Struct):
    players: dict[str, _PlayerKeys]
    round: Any = 1


class _BidRequest(msgspec.Struct, rename="camel"):
    player_ids: list[Any]
    context: _Context
    player_id: str | int
    cards: list[Any]
    time_budget: Annotated[float, msgspec.Meta(gt=-1e12, lt=1e12)] | None = None


class _PlayRequest(_BidRequest):
    history: list[tuple[Any, tuple[Any, Any, Any, Any], Any]] | None = None  # leader, cards and winner
    played: list[Any] | None = None


_SHAPES = {
    "": "the request must be a JSON object.",
    "playerIds": "the request needs a list named 'playerIds'.",
    "playerId": "the request needs a value named 'playerId'.",
    "context": "the request needs an object named 'context'.",
    "players": "the request needs an object named 'players', with an object for each player.",
    "cards": "the request needs a list named 'cards'.",
    "played": "the request needs a list named 'played'.",
    "history": "history is a list, and each entry of history is [leader, four cards, winner].",
    "timeBudget": "timeBudget is a number of milliseconds.",
}


def check_protocol_game(game: Game) -> None:
    if game.spec.name != BHOOS_GAME:
        raise InputError(f"the Bhoos protocol is for Call Break, not {game.spec.title}.")


def bhoos_card(card: Card) -> str:
    return card.replace("A", "1")


def read_bhoos_cards(cards: Iterable[object]) -> tuple[Card, ...]:
    """Read a list of cards, less the suffix that early clients add, as in 1C/0."""
    return read_cards([re.sub(r"/\d+$", "", str(card)) for card in cards], "a list of cards")


def request_for(view: View, clock_ms: int) -> dict[str, Any]:
    """Return the body of /bid or /play."""

    def chair(seat: int) -> int:
        return (seat - 1 + view.round - 1) % SEATS

    players = {
        _PLAYER_IDS[chair(seat)]: {
            "totalPoints": view.scores[seat - 1],
            "bid": int(view.calls[seat - 1]) if seat <= len(view.calls) else 0,
            "won": view.won[seat - 1],
        }
        for seat in sorted(range(1, SEATS + 1), key=chair)
    }
    # Some bots rely on this order of suits.
    hand = sorted(view.hand, key=lambda card: ("SHCD".index(suit_of(card)), -rank_of(card)))
    body = {
        "playerId": _PLAYER_IDS[chair(view.seat)],
        "playerIds": _PLAYER_IDS,
        "timeBudget": clock_ms,
        "cards": list(map(bhoos_card, hand)),
        "context": {"round": view.round, "players": players},
    }
    if view.decision == Decision.CALL:
        return body
    chair_by_turn = [chair(seat) for seat in (*view.played_by, view.seat)]
    history = [
        [
            chair_by_turn[lead],
            list(map(bhoos_card, view.played[lead : lead + SEATS])),
            chair_by_turn[lead + SEATS],
        ]
        for lead in range(0, len(view.played) - len(view.trick), SEATS)
    ]
    return body | {"played": list(map(bhoos_card, view.trick)), "history": history}


def read_request(game: Game, decision: Decision, body: object) -> tuple[View, float]:
    """Return the view that a body of /bid or /play describes, once checked, and the clock in ms."""
    try:
        request = with_shape(body, _BidRequest if decision == Decision.CALL else _PlayRequest)
    except ShapeError as error:
        raise InputError(_SHAPES[error.field]) from None
    players, my_chair = _players_by_chair(request)
    bids = [read_call(game, player.bid or 0) for player in players]
    if isinstance(request, _PlayRequest):
        tricks, trick = request.history or [], request.played or []
        if len(trick) >= SEATS:
            raise InputError("played is the current trick, so it has at most three cards.")
        have_bid = SEATS
        first_chair = (
            read_count(tricks[0][0], "a trick's leader", 0, SEATS - 1) if tricks else my_chair - len(trick)
        )
    else:
        tricks, trick = [], []
        # The dealer is not sent, but those who have bid sit just before us.
        have_bid = len(list(takewhile(lambda back: bids[my_chair - back] != "0", range(1, SEATS))))
        first_chair = my_chair - have_bid

    chairs = [(first_chair + seat) % SEATS for seat in range(SEATS)]
    me, rounds = chairs.index(my_chair), game.rules.match.length
    totals = tuple(read_total(game.rules, players[chair].total_points or 0) for chair in chairs)
    standing = Standing(totals, read_count(request.context.round, "the round", 1, rounds), rounds)
    position = Position(
        Hand(read_bhoos_cards(request.cards)),
        seat=me,
        calls=tuple(bids[chair] for chair in chairs[:have_bid]),
        played=read_bhoos_cards([*(card for _, cards, _ in tricks for card in cards), *trick]),
        standing=standing,
    )
    question = question_of(game, position)
    if play := question.state.play:
        _check_leaders([(leader, winner) for leader, _, winner in tricks], play, chairs)
    state = replace(question.state, dealt=hands_with(me, question.position.hand.cards))
    return view_of(state), CLOCK_MS if request.time_budget is None else request.time_budget


def _players_by_chair(request: _BidRequest) -> tuple[list[_PlayerKeys], int]:
    """Return each chair's player, and the chair of the one that is asked."""
    ids, asked = list(map(str, request.player_ids)), str(request.player_id)
    if len(ids) != SEATS or len(set(ids)) != SEATS or asked not in ids:
        raise InputError("playerIds must name four different players, with playerId among them.")
    for name in ids:
        if name not in request.context.players:
            raise InputError(f"the request needs an object named {quoted(name)}.")
    return [request.context.players[name] for name in ids], ids.index(asked)


def _check_leaders(stated: Sequence[tuple[object, object]], play: CardPlay, chairs: Sequence[int]) -> None:
    """Refuse a history whose leader and winner of some trick are not those that its cards imply."""
    leaders = [chairs[seat] for seat in (*play.seats, play.to_play)[::SEATS]]
    for number, leader_and_winner in enumerate(stated):
        leader, winner = leaders[number : number + 2]
        if leader_and_winner != (leader, winner):
            raise InputError(
                f"by its cards, trick {number + 1} was led by player {leader} and won by {winner}."
            )
