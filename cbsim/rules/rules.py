"""The first of a game's five interfaces: its plain rules, which need no numba."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, NamedTuple, TypeVar

from cbsim.rules.actions import Action, Decision, play_card
from cbsim.rules.cards import FULL_PACK, Card, Pack
from cbsim.rules.house_rules import HouseRules, Rulebook
from cbsim.rules.match import Match, Setup
from cbsim.rules.ranking import Ranking, cached_ranking
from cbsim.rules.reporting import Reporting
from cbsim.rules.scoring import DealResult, Scoring
from cbsim.rules.seating import Seating
from cbsim.rules.state import Melds, State
from cbsim.rules.trick_rules import TrickRules


class GameSpec(NamedTuple):
    """What is true of a game under its usual rules. `Rules` has those facts that house rules can change."""

    name: str  # as in --game
    title: str
    rulebook: Rulebook
    pack: Pack = FULL_PACK
    decisions: tuple[Decision, ...] = ()  # those before the play
    parts: tuple[str, ...] = ()  # the parts of a position that it reads, beside those that every game does
    turned_from: int | None = None  # the seat, or STOCK, from which a card is turned up
    suit_in_slot_0: str = "S"  # while there is no trump
    bids_tricks: bool = False  # each seat bids its own tricks, once, so `state.calls[seat]` is its bid
    bold_strangers: bool = False  # a miss costs so much that `strong` calls lower than most players do

    @property
    def first_decision(self) -> Decision:
        return self.decisions[0] if self.decisions else Decision.CARD


class Rules(ABC):
    """A game's rules, given its house rules and one deal's setup, such as Oh Hell's hand size.

    This class knows how to play cards. A game says how a deal begins and how it is scored, and extends
    `legal_actions` and `apply` with any decisions that come before the play.
    """

    spec: ClassVar[GameSpec]
    scoring: Scoring
    trick_rules: TrickRules
    match: Match
    reporting = Reporting()
    players = 4

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        """A game whose deals differ reads `setup`. What a position states of it goes in `public_setup`."""
        self.house = house
        self.public_setup: Setup = {}
        self.decisions, self.parts = self.spec.decisions, self.spec.parts
        self.turned_from = self.spec.turned_from
        self.pack = self.spec.pack

    @cached_property
    def seating(self) -> Seating:
        return Seating(self.players, self.trick_rules.partners)

    @property
    def every_decision(self) -> tuple[Decision, ...]:
        """Those that a match may ask for, in order."""
        blind = [Decision.BLIND] if self.match.has_blind_bids else []
        return *blind, *self.decisions, Decision.CARD

    @abstractmethod
    def begin(self, state: State) -> State:
        """Return a freshly dealt state with its first decision set, or with the play started."""

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        """Return what the seat to move may do. There is nothing once the deal is over."""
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
        """Return whether calls that are yet to be made could have the cards dealt again."""
        return False

    def ranking(self, trump: str) -> Ranking:
        """Return how the cards rank with this suit as trump."""
        return cached_ranking(self.spec.pack, trump)

    def meld(self, state: State) -> Melds | None:
        """Return the cards that each seat has laid out for all to see, in a game that has meld."""
        return None

    def meld_points(self, hand: Sequence[Card], trump: str) -> int:
        return 0


RulesT = TypeVar("RulesT", bound=Rules)  # a game's other interfaces are generic in its own rules
