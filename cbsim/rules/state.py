"""A deal in progress."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from cbsim.rules.actions import Action, Decision
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import NO_CARDS, ZEROS, Card, Hands, hands_with, without
from cbsim.rules.match import Standing
from cbsim.rules.scoring import DealResult
from cbsim.rules.trick_rules import NO_TRUMPS

if TYPE_CHECKING:
    from cbsim.rules.rules import Rules

Melds = tuple[tuple[Card, ...] | None, ...]  # by seat; None where it is not known


@dataclass(frozen=True)
class State:
    """A deal in progress. A hand that is not known is empty, so this also serves for one seat's view."""

    rules: "Rules"
    dealt: Hands
    turned: Card | None
    standing: Standing
    phase: Decision | None = None  # the decision to be made, until the play begins
    mover: int = 0  # and by whom
    calls: tuple[Action, ...] = ()  # the auction so far
    trump: str | None = None
    gave: Hands = NO_CARDS  # the cards that each seat passed or discarded
    got: Hands = NO_CARDS  # and those that came to it
    play: CardPlay | None = None
    face_down: frozenset[int] = frozenset()  # the seats that may bid blind, and have yet to look

    @property
    def decision(self) -> Decision | None:
        """What is to be decided now; None once the deal is over or thrown in."""
        if self.play is None:
            return Decision.BLIND if self.mover in self.face_down else self.phase
        return None if self.play.over else Decision.CARD

    @property
    def is_redealt(self) -> bool:
        """Whether the deal is over and does not count, so that the same seat deals again."""
        event = self.rules.scoring.redeal_event
        return bool(event and not self.decision and self.result().events[0] & event)

    @property
    def points_taken(self) -> tuple[int, ...]:
        """The points in each seat's tricks, as the table counts them."""
        if not self.play:
            return ZEROS
        scoring, taker = self.rules.scoring, self.play.bonus_taker
        return tuple(
            scoring.point_value * points + (scoring.bonus_points if seat == taker else 0)
            for seat, points in enumerate(self.play.points)
        )

    @property
    def to_move(self) -> int:
        return self.mover if self.play is None else self.play.to_play

    @property
    def public_parts(self) -> dict[str, Any]:
        """What the whole table knows of this deal, beside its actions, by the names of a position's parts."""
        return {"turned": self.turned, "trump": self.trump, **self.rules.public_setup}

    def hand(self, seat: int) -> tuple[Card, ...]:
        """Return a seat's cards as dealt, with those that it got and without those that it gave."""
        return without(self.dealt[seat] + self.got[seat], self.gave[seat])

    def held(self, seat: int) -> tuple[Card, ...]:
        """Return the cards that a seat still holds, in order."""
        played = self.play.played_by(seat) if self.play else ()
        return self.rules.spec.pack.in_order(without(self.hand(seat), played))

    def seen(self, seat: int) -> tuple[Card, ...]:
        """Return the cards that a seat still holds, unless it has yet to look at them."""
        return () if seat in self.face_down else self.held(seat)

    def legal_actions(self) -> tuple[Action, ...]:
        return self.rules.legal_actions(self)

    def apply(self, action: Action) -> "State":
        return self.rules.apply(self, action)

    def result(self) -> DealResult:
        return self.rules.result(self)

    def after_giving(self, cards: Sequence[Card], to: int | None = None) -> "State":
        """Return the state after the mover gives these cards to a seat, or puts them face down."""
        got = self.got if to is None else hands_with(to, cards, self.got)
        return replace(self, gave=hands_with(self.mover, cards, self.gave), got=got)

    def start_play(self, trump: str, leader: int = 0, absent: tuple[int, ...] = ()) -> "State":
        """Return the state at the opening lead. In a game with no trumps, `trump` is the suit for slot 0."""
        trick_rules = self.rules.trick_rules
        play = CardPlay(trick_rules, self.rules.ranking(trump), leader, absent)
        return replace(self, play=play, trump=None if trick_rules.ruff == NO_TRUMPS else trump)


def new_state(
    rules: "Rules", hands: Hands, turned: Card | None = None, standing: Standing | None = None
) -> State:
    """Return a deal at its first decision."""
    dealt = tuple(map(rules.spec.pack.in_order, hands))
    return rules.begin(State(rules, dealt, turned, standing or Standing()))
