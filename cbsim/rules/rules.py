"""A game's plain rules, and the state of a deal that is played under them.

`Rules` says what is legal, what an action does and how a deal scores. `State` is one moment of a deal, and
carries its rules so that `state.apply(action)` is all that a caller needs. Each refers to the other, which is
why they share this file.

"Plain" means ordinary Python, with no numba. The compiled kernel plays the same games much faster, and the
conformance tests check it against these rules move by move.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, TypeVar

from cbsim.rules.actions import Action, Decision, play_card
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import FULL_PACK, Card, Hands, Melds, hands_with, without
from cbsim.rules.house_rules import HouseRules, Rulebook
from cbsim.rules.match import Match, Setup, Standing
from cbsim.rules.ranking import Ranking, cached_ranking
from cbsim.rules.scoring import DealResult, Margins, Scoring, score_sign
from cbsim.rules.seating import Seating
from cbsim.rules.trick_rules import TrickRules


class GameSpec(NamedTuple):
    """The facts about a game that are known before any house rules are chosen."""

    name: str  # as in --game
    title: str
    rulebook: Rulebook
    decisions: tuple[Decision, ...] = ()  # those that come before the card play, in order
    parts: tuple[str, ...] = ()  # the parts of a `Position` that it reads, beside those that every game reads
    has_trumps: bool = True  # in some deals, at least
    suit_in_slot_0: str = "S"  # the suit that stands in for trumps when there are none: see `ranking.py`
    bids_tricks: bool = False  # each seat bids its own tricks, once, so `state.calls[seat]` is its bid
    # Whether advice assumes that unknown opponents bid higher than the `strong` policy does. That suits a
    # game in which a miss costs so much that `strong` bids cautiously.
    bold_strangers: bool = False
    clockwise: bool = True  # the turn passes to the left

    @property
    def first_decision(self) -> Decision:
        return self.decisions[0] if self.decisions else Decision.CARD


class Rules(ABC):
    """A game's rules, given its house rules and one deal's setup, such as Oh Hell's hand size.

    This class knows how to play cards. A game says how a deal begins and how it is scored, and extends
    `legal_actions` and `apply` with any decisions that come before the play.
    """

    spec: ClassVar[GameSpec]
    # A game sets these three on its class or, if house rules affect them, in `__init__`.
    scoring: Scoring
    trick_rules: TrickRules
    match: Match
    # It may override these in the same way.
    players = 4  # other code reads this as `seating.size`
    pack = FULL_PACK
    turned_from: int | None = None  # the seat, or `seating.stock`, from which a card is turned up

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        """`setup` is for games whose deals differ within a match, as the direction of Hearts' pass does."""
        self.house = house
        # What the table is told before this deal, under the names that `Position` uses: Hearts' `direction`,
        # or Whist's rotating `trump`. A game copies these from `setup`, for views and records to show.
        self.public_setup: Setup = {}
        # House rules may remove some of the game's decisions and parts.
        self.decisions, self.parts = self.spec.decisions, self.spec.parts

    @cached_property
    def seating(self) -> Seating:
        return Seating(self.players, self.trick_rules.partners, self.spec.clockwise)

    @cached_property
    def margins(self) -> Margins:
        return Margins(self.seating, score_sign(self.trick_rules), self.scoring.unit)

    @property
    def every_decision(self) -> tuple[Decision, ...]:
        """All the kinds of decision that can arise in a match, in the order that they come in a deal."""
        blind = [Decision.BLIND] if self.match.has_blind_bids else []
        return *blind, *self.decisions, Decision.CARD

    @abstractmethod
    def begin(self, state: State) -> State:
        """Return a freshly dealt state with its first decision set, or with the play started."""

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        """Return what the seat to move may do, which is nothing once the deal is over."""
        if not state.play or state.play.over:
            return ()
        return tuple(map(play_card, state.play.legal(state.held(state.to_move))))

    def apply(self, state: State, action: Action) -> State:
        """Return the state after the seat to move takes this action, which the caller knows to be legal."""
        assert state.play
        return replace(state, play=state.play.after(action.card))

    @abstractmethod
    def result(self, state: State) -> DealResult:
        """Score a deal that is over."""

    def may_be_redealt(self, state: State) -> bool:
        """Return whether calls that are yet to be made could cause the cards to be dealt again."""
        return False

    def ranking(self, trump: str) -> Ranking:
        """Return how the cards rank with this suit as trump."""
        return cached_ranking(self.pack, trump)

    def new_play(self, trump: str | None = None, leader: int = 0, absent: tuple[int, ...] = ()) -> CardPlay:
        """Return the card play before the opening lead. `absent` lists any seats that sit the deal out."""
        ranking = self.ranking(trump or self.spec.suit_in_slot_0)
        return CardPlay.at_start(self.trick_rules, ranking, self.seating, leader, absent)

    def meld(self, state: State) -> Melds | None:
        """Return the cards that each seat has laid out for all to see, in a game that has meld."""
        return None

    def meld_points(self, hand: Sequence[Card], trump: str) -> int:
        """Return what a hand's meld scores, in a game that has meld."""
        return 0

    # Reading a user's account of the auction, which is looser than the rules' own list of actions. People
    # skip calls that go without saying, announce forced ones and use other names. The defaults suit a game
    # whose calls are reported exactly as they are made. `auction.replay_calls` is the main caller.

    def reported_actions(self, state: State) -> tuple[Action, ...]:
        """Return the actions that a user may report for the seat to move, whose hand may be unknown."""
        return self.legal_actions(state)

    def unspoken_action(self, state: State) -> Action | None:
        """Return the action to assume if the account skips this turn, such as a look at one's hand."""
        return None

    def is_formality(self, state: State, name: str) -> bool:
        """Return whether a call that is reported after the auction has ended can be ignored.

        An example is a dealer who announces the bid that the rules already forced on them. Raise an error for
        a call that such a seat could not have made.
        """
        return False

    def reason_against(self, state: State, name: str) -> str | None:
        """Return why a call is illegal, in cases where a list of the legal calls would not explain it."""
        return None

    def synonyms(self, state: State) -> Mapping[str, str]:
        """Map other names that players use on this turn to the names of the calls that they mean."""
        return {}

    def check_hands(self, state: State) -> None:
        """Raise an error if the known cards contradict the calls. A hand may be known only in part."""
        return


RulesT = TypeVar("RulesT", bound=Rules)  # a game's other classes are generic in its own rules


@dataclass(frozen=True)
class State:
    """One moment of a deal. Make the first with `new_state`, and each later one with `apply`.

    A hand that is not known is empty, so a state can also hold just what one seat has seen.
    """

    rules: Rules
    dealt: Hands
    turned: Card | None
    standing: Standing  # the match before this deal
    gave: Hands  # the cards that each seat passed or discarded
    got: Hands  # the cards that each seat received or picked up
    phase: Decision | None = None  # the decision to be made, until the play begins. Callers want `decision`
    mover: int = 0  # the seat that makes it. Callers want `to_move`, which covers the play too
    calls: tuple[Action, ...] = ()  # the auction so far
    trump: str | None = None
    play: CardPlay | None = None  # None until the opening lead is due
    face_down: frozenset[int] = frozenset()  # the seats that may bid blind, and have not yet looked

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
        """The card points in each seat's tricks as the players count them, with any bonus card's."""
        if not self.play:
            return self.rules.seating.each(0)
        scoring, taker = self.rules.scoring, self.play.bonus_taker
        return tuple(
            scoring.point_value * points + (scoring.bonus_points if seat == taker else 0)
            for seat, points in enumerate(self.play.points)
        )

    @property
    def to_move(self) -> int:
        """The seat whose turn it is."""
        return self.mover if self.play is None else self.play.to_play

    @property
    def public_parts(self) -> dict[str, Any]:
        """The turned card, the trump and the setup, keyed by the names that `Position` gives them."""
        return {"turned": self.turned, "trump": self.trump, **self.rules.public_setup}

    def hand(self, seat: int) -> tuple[Card, ...]:
        """Return a seat's hand after any pass or discard, including the cards that it has since played."""
        return without(self.dealt[seat] + self.got[seat], self.gave[seat])

    def held(self, seat: int) -> tuple[Card, ...]:
        """Return the cards that a seat still holds, sorted."""
        played = self.play.played_by(seat) if self.play else ()
        return self.rules.pack.in_order(without(self.hand(seat), played))

    def seen(self, seat: int) -> tuple[Card, ...]:
        """Return the cards to show a seat: those that it holds, or none while they are face down."""
        return () if seat in self.face_down else self.held(seat)

    def legal_actions(self) -> tuple[Action, ...]:
        return self.rules.legal_actions(self)

    def apply(self, action: Action) -> State:
        return self.rules.apply(self, action)

    def result(self) -> DealResult:
        return self.rules.result(self)

    def after_giving(self, cards: Sequence[Card], to: int | None = None) -> State:
        """Return the state after the mover gives these cards to a seat or, with no seat, discards them."""
        got = self.got if to is None else hands_with(to, cards, self.got)
        return replace(self, gave=hands_with(self.mover, cards, self.gave), got=got)

    def start_play(self, trump: str | None, leader: int = 0, absent: tuple[int, ...] = ()) -> State:
        """Return the state at the opening lead. `trump` is None in a deal that has no trumps."""
        return replace(self, play=self.rules.new_play(trump, leader, absent), trump=trump)


def new_state(
    rules: Rules, hands: Hands | None = None, turned: Card | None = None, standing: Standing | None = None
) -> State:
    """Return a deal at its first decision. Leave out `hands` if none of them is known."""
    no_cards = rules.seating.hands()
    dealt = tuple(map(rules.pack.in_order, hands or no_cards))
    standing = standing or Standing.start(rules.seating)
    return rules.begin(State(rules, dealt, turned, standing, gave=no_cards, got=no_cards))
