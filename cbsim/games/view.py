"""What a player is shown."""

from collections.abc import Mapping
from dataclasses import dataclass

from cbsim.cards import SEATS, Card, Hand
from cbsim.games.base import Game
from cbsim.games.deal import Deal
from cbsim.games.match import Standing
from cbsim.games.position import Position


@dataclass(frozen=True)
class View:
    """All that one seat can see on its turn. Seats are numbered 1 to 4; tuples by seat start at 1."""

    game: str
    rules: Mapping[str, str]
    seat: int
    decision: str
    options: tuple[str, ...]
    hand: tuple[Card, ...]  # the cards still held
    calls: tuple[str, ...]
    played: tuple[Card, ...]  # every card so far, in order
    played_by: tuple[int, ...]  # the seat that played each of them
    trick: tuple[Card, ...]  # those of the current trick
    won: tuple[int, ...]  # tricks, by seat
    scores: tuple[float, ...]  # the match before this deal, by seat
    round: int
    rounds: int | None  # None in a match to a target
    points: tuple[int, ...] = (0,) * SEATS  # in the tricks won
    bags: tuple[int, ...] = (0,) * SEATS
    trump: str | None = None
    turned: Card | None = None
    direction: str | None = None
    passed: tuple[Card, ...] = ()  # or discarded
    received: tuple[Card, ...] = ()
    meld: tuple[tuple[Card, ...] | None, ...] | None = None


def view_of(game: Game, deal: Deal) -> View:
    """The view of the seat to move."""
    me, play, standing = deal.to_move, deal.play, deal.standing
    return View(
        game=game.name,
        rules=dict(game.rules.values),
        seat=me + 1,
        decision=deal.decision,
        options=game.options(deal),
        hand=game.held(deal),
        calls=deal.calls,
        played=play.cards if play else (),
        played_by=tuple(seat + 1 for seat in play.seats) if play else (),
        trick=play.trick if play else (),
        won=play.won if play else (0,) * SEATS,
        scores=tuple(total / game.unit for total in standing.totals),
        round=standing.round,
        rounds=standing.rounds,
        points=play.points if play else (0,) * SEATS,
        bags=standing.bags,
        trump=deal.trump,
        turned=deal.turned,
        direction=game.direction,
        passed=deal.gave[me],
        received=deal.got[me],
        meld=game.meld(deal),
    )


def position_of(game: Game, view: View) -> Position:
    totals = tuple(round(score * game.unit) for score in view.scores)
    discards = "discarded" in game.flags
    return Position(
        Hand(view.hand, pack=game.pack),
        view.seat - 1,
        view.calls,
        Standing(totals, view.round, view.rounds, view.bags),
        view.played,
        leader=(*view.played_by, view.seat)[0] - 1 if view.decision == "card" else None,
        turned=view.turned,
        trump=view.trump,
        direction=view.direction,
        passed=() if discards else view.passed,
        received=() if discards else view.received,
        discarded=view.passed[0] if view.passed and discards else None,
        meld=view.meld or (None,) * SEATS,
    )
