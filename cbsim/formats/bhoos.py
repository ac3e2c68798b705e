"""The messages of the Bhoos tournament protocol for Call Break, to and from a player's `View`.

The protocol identifies a player by **chair**, which it keeps all match. cbsim's seats count from the
dealer's left, and so change each round.

The protocol's early form is read too. Its /bid has no turn order, and its /play has no calls or scores.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Annotated, Any, NamedTuple

import msgspec

from cbsim.errors import InputError
from cbsim.formats.notation.actions import read_call
from cbsim.formats.notation.standing import read_total
from cbsim.games.game import Game
from cbsim.positions.question import Question, question_of
from cbsim.reading.shapes import ShapeError, with_shape
from cbsim.rules.actions import Decision
from cbsim.rules.card_notation import read_cards
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import Card, Hand, rank_of, suit_of
from cbsim.rules.match import Standing
from cbsim.rules.numbers import read_count
from cbsim.rules.position import new_position
from cbsim.rules.view import View, view_of
from cbsim.words import quoted

BHOOS_GAME, BHOOS_RULES = "callbreak", "bhoos"
CHAIRS = 4  # the protocol is for exactly this many players
CLOCK_MS = 1500  # the time that a player has for all its decisions in one deal
USUAL_CALL = "3"  # assumed for another player whose call is not sent. It is the most common one.
_PLAYER_IDS = [f"P{chair}" for chair in range(CHAIRS)]


class _PlayerKeys(msgspec.Struct, rename="camel"):
    bid: Any = None
    total_points: Any = None


class _Context(msgspec.Struct):
    players: dict[str, _PlayerKeys]
    round: Any = 1


class _BidRequest(msgspec.Struct, rename="camel"):
    cards: list[Any] | None = None
    player_id: str | int | None = None
    player_ids: list[Any] | None = None
    context: _Context | None = None
    id: Any = None  # an early name for playerId
    players: Any = None  # and for playerIds
    time_budget: Annotated[float, msgspec.Meta(gt=-1e12, lt=1e12)] | None = None


class _PlayRequest(_BidRequest):
    history: list[tuple[Any, tuple[Any, Any, Any, Any], Any]] | None = None  # leader, cards and winner
    played: list[Any] | None = None


class Request(NamedTuple):
    """A /bid or a /play that has been read and checked."""

    view: View
    clock_ms: float
    # In turn order, from the player that is asked. The early form has none, since it lacks some of the facts.
    player_ids: tuple[str, ...] | None


# What to say of a request whose field has the wrong shape.
_FIELD_ERRORS = {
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
    """Write a card as the protocol does, with 1 for the ace."""
    return card.replace("A", "1")


def read_bhoos_cards(cards: Iterable[object]) -> tuple[Card, ...]:
    """Read a list of cards, ignoring the suffix that early clients add, as in 1C/0."""
    return read_cards([re.sub(r"/\d+$", "", str(card)) for card in cards], "a list of cards")


def request_for(view: View, clock_ms: int) -> dict[str, Any]:
    """Return the body of /bid or /play."""

    def chair(seat: int) -> int:  # a view counts seats and rounds from 1, and the deal moves on each round
        return (seat - 1 + view.round - 1) % CHAIRS

    players = {
        _PLAYER_IDS[chair(seat)]: {
            "totalPoints": view.scores[seat - 1],
            "bid": int(view.calls[seat - 1]) if seat <= len(view.calls) else 0,
            "won": view.won[seat - 1],
        }
        for seat in sorted(range(1, CHAIRS + 1), key=chair)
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
            list(map(bhoos_card, view.played[lead : lead + CHAIRS])),
            chair_by_turn[lead + CHAIRS],
        ]
        for lead in range(0, len(view.played) - len(view.trick), CHAIRS)
    ]
    return body | {"played": list(map(bhoos_card, view.trick)), "history": history}


def read_request(
    game: Game, decision: Decision, body: object, call_with: Callable[[View], str] = lambda view: USUAL_CALL
) -> Request:
    """Check the body of a /bid or /play, and return what it describes.

    The early form of /play sends no calls. Each other player is then taken to have called `USUAL_CALL`, and
    our own call is found again by giving `call_with` our hand as it was dealt.
    """
    try:
        request = with_shape(body, _BidRequest if decision == Decision.CALL else _PlayRequest)
    except ShapeError as error:
        raise InputError(_FIELD_ERRORS[error.field]) from None
    ids, players, my_chair = _players_by_chair(request)
    if request.cards is None:
        raise InputError(_FIELD_ERRORS["cards"])
    bids = [read_call(game, player.bid or 0) if request.context else USUAL_CALL for player in players]
    if isinstance(request, _PlayRequest):
        tricks, trick = request.history or [], request.played or []
        if len(trick) >= CHAIRS:
            raise InputError("played is the current trick, so it has at most three cards.")
        have_bid = CHAIRS
        first_chair = (
            read_count(tricks[0][0], "a trick's leader", 0, CHAIRS - 1) if tricks else my_chair - len(trick)
        )
    else:
        tricks, trick = [], []
        if not request.context:
            raise InputError(_FIELD_ERRORS["context"])
        # The dealer is not sent, but those who have bid sit just before us.
        have_bid = len(list(takewhile(lambda back: bids[my_chair - back] != "0", range(1, CHAIRS))))
        first_chair = my_chair - have_bid

    chairs = game.rules.seating.starting_with(first_chair)
    me, rounds = chairs.index(my_chair), game.rules.match.length
    totals = tuple(read_total(game.rules, players[chair].total_points or 0) for chair in chairs)
    standing = Standing(
        totals, read_count(request.context.round if request.context else 1, "the round", 1, rounds), rounds
    )
    position = new_position(
        game.rules,
        Hand(read_bhoos_cards(request.cards)),
        seat=me,
        calls=tuple(bids[chair] for chair in chairs[:have_bid]),
        played=read_bhoos_cards([*(card for _, cards, _ in tricks for card in cards), *trick]),
        standing=standing,
    )
    question = question_of(game, position)
    if play := question.state.play:
        _check_leaders([(leader, winner) for leader, _, winner in tricks], play, chairs)
        if not request.context:
            dealt = Hand((*question.position.hand.cards, *play.played_by(me)))
            before_call = replace(position, hand=dealt, calls=position.calls[:me], played=())
            own_call = call_with(_view_of(question_of(game, before_call)))
            calls = (*position.calls[:me], own_call, *position.calls[me + 1 :])
            question = question_of(game, replace(position, calls=calls))
    is_in_full = request.context and (request.player_ids or request.players)
    return Request(
        _view_of(question),
        CLOCK_MS if request.time_budget is None else request.time_budget,
        tuple(ids[chair] for chair in game.rules.seating.starting_with(my_chair)) if is_in_full else None,
    )


def _view_of(question: Question) -> View:
    hands = question.game.rules.seating.hands({question.position.me: question.position.hand.cards})
    return view_of(replace(question.state, dealt=hands))


def _players_by_chair(request: _BidRequest) -> tuple[list[str], list[_PlayerKeys], int]:
    """Return each chair's id and player, and the chair of the one that is asked."""
    asked = str(request.id if request.player_id is None else request.player_id)
    by_id = request.context.players if request.context else None
    in_turn = request.player_ids or request.players
    if not in_turn and by_id and not isinstance(request, _PlayRequest):
        # An early /bid has no turn order. So we put first those who have bid, then ourselves, then the rest.
        in_turn = sorted(by_id, key=lambda name: (name != asked) * (-1 if by_id[name].bid else 1))
    if not isinstance(in_turn, list):
        raise InputError(_FIELD_ERRORS["playerIds"])
    if request.player_id is None and not isinstance(request.id, str | int):
        raise InputError(_FIELD_ERRORS["playerId"])
    ids = list(map(str, in_turn))
    if len(ids) != CHAIRS or len(set(ids)) != CHAIRS or asked not in ids:
        raise InputError("playerIds must name four different players, with playerId among them.")
    if by_id is None:
        return ids, [_PlayerKeys()] * CHAIRS, ids.index(asked)
    for name in ids:
        if name not in by_id:
            raise InputError(f"the request needs an object named {quoted(name)}.")
    return ids, [by_id[name] for name in ids], ids.index(asked)


def _check_leaders(stated: Sequence[tuple[object, object]], play: CardPlay, chairs: Sequence[int]) -> None:
    """Refuse a history whose leader and winner of some trick are not those that its cards imply."""
    leaders = [chairs[seat] for seat in (*play.seats, play.to_play)[::CHAIRS]]
    for number, leader_and_winner in enumerate(stated):
        leader, winner = leaders[number : number + 2]
        if leader_and_winner != (leader, winner):
            raise InputError(
                f"by its cards, trick {number + 1} was led by player {leader} and won by {winner}."
            )
