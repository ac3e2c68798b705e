"""Oh Hell.

Four players, with no partners. A match is 23 deals, whose hands run from twelve cards down to one and back.
The next card of the pack is turned up and sets trump, and the rest stay out of play.

From the first seat, each bids the tricks that it will take. The first seat leads. Follow suit if able.

Each trick scores a point, and taking exactly the bid scores ten more. An exact 0 scores five and the size of
the hand instead. With the hook, the dealer may not make the bids add up to the size of the hand.
"""

from cbsim.core.actions import Action, Decision, bid_of
from cbsim.core.cards import DEALER, STOCK
from cbsim.core.house_rules import HouseRule, HouseRules, Rulebook, switch_rule
from cbsim.core.match import Match, MatchOdds, Setup
from cbsim.core.rules import GameSpec
from cbsim.core.scoring import ATTEMPTED, MADE, DealResult, Scoring
from cbsim.core.state import State
from cbsim.core.trick_rules import TrickRules
from cbsim.errors import InputError
from cbsim.games.bidding.rules import BiddingRules

LARGEST_HAND = 12
HAND_SIZES = (*range(LARGEST_HAND, 1, -1), *range(1, LARGEST_HAND + 1))  # by round
EXACT_BONUS = 10

_ZERO = {"five-plus-cards": "5 and the hand's size", "plain": "10, as any exact bid"}
RULEBOOK = Rulebook(
    (
        switch_rule("hook", "The dealer may not make the bids add up to the hand's size"),
        HouseRule("zero", "five-plus-cards", _ZERO, "What an exact bid of 0 scores"),
    )
)


class OhHellRules(BiddingRules):
    spec = GameSpec(
        "ohhell",
        "Oh Hell",
        RULEBOOK,
        decisions=(Decision.BID,),
        parts=("calls", "turned"),
        turned_from=STOCK,
        bids_tricks=True,
    )
    scoring = Scoring(stake=3, strong_loses=0.1, objective="score")
    match = Match(
        len(HAND_SIZES),
        MatchOdds(floor=10.6, growth=11.8),
        setups=tuple({"hand_size": size} for size in HAND_SIZES),
    )

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        super().__init__(house, setup)
        size = setup.get("hand_size", LARGEST_HAND)
        if not 1 <= size <= LARGEST_HAND:
            raise InputError(f"a hand of {self.spec.title} has 1 to {LARGEST_HAND} cards, not {size}.")
        self.trick_rules = TrickRules(size, exact_bids=True, ducking=True)
        self.bids = tuple(map(bid_of, range(size + 1)))
        self.hook = house["hook"] == "on"
        self.zero_bonus: int = EXACT_BONUS if house["zero"] == "plain" else 5 + size

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        if self.hook and not state.play and state.mover == DEALER:
            unbid = self.trick_rules.hand_size - sum(call.amount for call in state.calls)
            return tuple(bid for bid in self.bids if bid.amount != unbid)
        return super().legal_actions(state)

    def result(self, state: State) -> DealResult:
        assert state.play
        scores, events = [], []
        for call, tricks in zip(state.calls, state.play.won, strict=True):
            exact = tricks == call.amount
            bonus = EXACT_BONUS if tricks else self.zero_bonus
            scores.append(tricks + bonus if exact else tricks)
            events.append(ATTEMPTED | (MADE if exact else 0))
        return DealResult(tuple(scores), tuple(events))
