"""`View`: what a player, such as a user's bot, is shown on its turn.

`view_of` makes one from a `State`, leaving out all that the seat cannot see. `position_of` turns one into a
`Position`, so that a player can ask for advice on it.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from cbsim.errors import InputError
from cbsim.rules.actions import Decision, names_of
from cbsim.rules.cards import NO_SUIT, Card, Hand, Melds
from cbsim.rules.match import Standing
from cbsim.rules.position import PARTS, Notation, Position, new_position
from cbsim.rules.rules import Rules, State
from cbsim.words import listed


@dataclass(frozen=True)
class View:
    """All that one seat can see on its turn. Seats are numbered from 1, so a tuple's index 0 is seat 1."""

    game: str
    rules: Mapping[str, str]
    seat: int
    decision: str
    options: tuple[str, ...]
    hand: tuple[Card, ...]  # the cards still held, or none until a seat that may bid blind has looked
    calls: tuple[str, ...]
    played: tuple[Card, ...]  # every card so far, in order
    played_by: tuple[int, ...]  # the seat that played each of them
    trick: tuple[Card, ...]  # those of the current trick
    won: tuple[int, ...]  # tricks, by seat
    scores: tuple[float, ...]  # the match before this deal, by seat
    round: int
    rounds: int | None  # None in a match to a target
    points: tuple[int, ...] = ()  # in the tricks won, by seat; zeros if left out
    bags: tuple[int, ...] = ()  # by seat; zeros if left out
    trump: str | None = None
    turned: Card | None = None
    direction: str | None = None
    passed: tuple[Card, ...] = ()  # the cards that this seat passed or discarded
    received: tuple[Card, ...] = ()
    meld: Melds | None = None

    def __post_init__(self) -> None:
        if not (self.points and self.bags):
            for name in "points", "bags":
                object.__setattr__(self, name, getattr(self, name) or (0,) * len(self.won))

    @classmethod
    def from_dict(cls, row: Mapping[str, Any]) -> "View":
        """Return the view that a dataset's row holds, as JSON, pyarrow or pandas gives it."""
        if missing := [each.name for each in fields(cls) if each.name not in row]:
            raise InputError(f"this is not a dataset's row: it has no {listed(missing)}.")
        values = {each.name: _plain(row[each.name]) for each in fields(cls)}
        values["options"] = tuple(each["option"] for each in values["options"])
        values["rounds"] = values["rounds"] and int(values["rounds"])  # which pandas may have made a float
        return cls(**values)


def _plain(value: Any) -> Any:
    """Return a value with tuples for its lists and arrays, and None for pandas' NaN."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        return tuple(map(_plain, value))
    return None if isinstance(value, float) and math.isnan(value) else value


def view_of(state: State, seat: int | None = None) -> View:
    """Return the view of the seat to move, or of another, which then has no options."""
    rules, play, standing = state.rules, state.play, state.standing
    me = state.to_move if seat is None else seat
    return View(
        game=rules.spec.name,
        rules=dict(rules.house.values),
        seat=me + 1,
        decision=str(state.decision or ""),
        options=names_of(state.legal_actions()) if me == state.to_move else (),
        hand=state.seen(me),
        calls=names_of(state.calls),
        played=play.cards if play else (),
        played_by=tuple(seat + 1 for seat in play.seats) if play else (),
        trick=play.trick if play else (),
        won=play.won if play else rules.seating.each(0),
        scores=tuple(total / rules.scoring.unit for total in standing.totals),
        round=standing.round,
        rounds=standing.rounds,
        points=state.points_taken,
        bags=standing.bags,
        passed=state.gave[me],
        received=state.got[me],
        meld=rules.meld(state),
        **state.public_parts | {"trump": state.trump},
    )


def position_of(rules: Rules, view: View) -> Position:
    """Return the position that a view shows. A game's own parts come from the fields of the same name."""
    # A view shows Euchre's discard as the one card `passed`, but a position calls it `discarded`.
    shown: dict[str, Any] = vars(view) | {"discarded": view.passed[0] if view.passed else None}
    if "trump" in rules.public_setup:
        shown["trump"] = view.trump or NO_SUIT
    own_parts = [name for name in rules.parts if PARTS[name].notation is not Notation.STANDING]
    totals = tuple(round(score * rules.scoring.unit) for score in view.scores)
    first_to_play = view.played_by[0] if view.played_by else view.seat
    return new_position(
        rules,
        Hand(view.hand, open_ended=view.decision == Decision.BLIND, pack=rules.pack),
        seat=view.seat - 1,
        played=view.played,
        standing=Standing(totals, view.round, view.rounds, view.bags),
        leader=first_to_play - 1 if view.decision == Decision.CARD else None,
        **{name: shown[name] for name in own_parts if shown.get(name)},
    )
