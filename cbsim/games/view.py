"""What a player is shown."""

from collections.abc import Mapping
from dataclasses import dataclass

from cbsim.cards import SEATS, Card, Hand
from cbsim.games.base import Deal, Game
from cbsim.games.position import Position, Standing


@dataclass(frozen=True)
class View:
    """All that one seat can see on its turn. Seats are numbered 1 to 4; tuples by seat start at 1."""

    game: str
    rules: Mapping[str, str]
    seat: int
    decision: str  # "call" or "card"
    options: tuple[str, ...]
    hand: tuple[Card, ...]  # the cards still held
    calls: tuple[str, ...]
    played: tuple[Card, ...]  # every card so far, in order
    played_by: tuple[int, ...]  # the seat that played each of them
    trick: tuple[Card, ...]  # those of the current trick
    won: tuple[int, ...]  # tricks, by seat
    scores: tuple[float, ...]  # the match before this deal, by seat
    round: int
    rounds: int


def view_of(game: Game, deal: Deal, standing: Standing) -> View:
    """The view of the seat to move."""
    return View(
        game=game.name,
        rules=dict(game.rules.values),
        seat=deal.to_move + 1,
        decision="call" if len(deal.calls) < SEATS else "card",
        options=game.options(deal),
        hand=deal.held(deal.to_move),
        calls=deal.calls,
        played=deal.play.cards,
        played_by=tuple(seat + 1 for seat in deal.play.seats),
        trick=deal.play.trick,
        won=deal.play.won,
        scores=tuple(total / game.unit for total in standing.totals),
        round=standing.round,
        rounds=standing.rounds,
    )


def position_of(game: Game, view: View) -> Position:
    standing = Standing(tuple(round(score * game.unit) for score in view.scores), view.round, view.rounds)
    return Position(
        Hand(view.hand), view.seat - 1, view.calls, standing if standing != Standing() else None, view.played
    )
