"""Oh Hell.

Four players, with no partners. A match is 23 deals, whose hands run from twelve cards down to one and back.
The next card of the pack is turned up and sets trump, and the rest stay out of play.

From the first seat, each bids the tricks that it will take. The first seat leads. Follow suit if able.

Each trick scores a point, and taking exactly the bid scores ten more. An exact 0 scores five and the size of
the hand instead. With the hook, the dealer may not make the bids add up to the size of the hand.

House rules vary the sizes of the hands and the scoring. A deal of thirteen cards each leaves none to turn, so
it has no trumps.
"""

import re
from itertools import accumulate, pairwise

from cbsim.errors import AgainstTheRules
from cbsim.games.bidding.rules import BiddingRules
from cbsim.rules.actions import Action, Decision, bid_of
from cbsim.rules.house_rules import HouseRule, HouseRules, Pattern, Rulebook, switch_rule
from cbsim.rules.match import Match, MatchOdds, Setup
from cbsim.rules.rules import GameSpec, State
from cbsim.rules.scoring import ATTEMPTED, MADE, DealResult, Scoring
from cbsim.rules.trick_rules import NO_TRUMPS, RUFF_OPTIONAL, TrickRules

LARGEST_HAND = 13
EXACT_BONUS = 10
EXACT_BIDS_A_DEAL = 2  # about how many of the four players make their bid

_ZERO = {"five-plus-cards": "5 and the hand's size", "plain": "10, as any exact bid"}
COMMON_RUNS = {
    "12-1-12": "12 down to 1, and up again",
    "10-1-10": "10 down to 1, and up again",
    "7-1": "7 down to 1",
    "1-13": "1 up to 13, which has no trumps",
}
_SCORING = {
    "tricks": "a point for each trick taken",
    "exact": "nothing",
    "penalty": "minus a point for each trick off",
}


def _read_run(text: str) -> str | None:
    text = re.sub(r" ?[-–] ?", "-", text)
    return text if re.fullmatch(r"([1-9]|1[0-3])(-([1-9]|1[0-3])){0,40}", text) else None


def hand_sizes(run: str) -> list[int]:
    """Return the size of each deal in a run such as 10-1-10. A number written twice is dealt twice."""
    turning_points = list(map(int, run.split("-")))
    sizes = turning_points[:1]
    for start, end in pairwise(turning_points):
        step = 1 if end > start else -1
        sizes += [*range(start + step, end, step), end]
    return sizes


RULEBOOK = Rulebook(
    (
        switch_rule("hook", "The dealer may not make the bids add up to the hand's size"),
        HouseRule("zero", "five-plus-cards", _ZERO, "What an exact bid of 0 scores"),
        HouseRule("scoring", "tricks", _SCORING, "What a missed bid scores"),
        HouseRule(
            "hands",
            "12-1-12",
            COMMON_RUNS,
            "The cards in each deal of a match",
            Pattern(f"a run of sizes from 1 to {LARGEST_HAND}, as in 8-1-8", _read_run),
        ),
    ),
    presets={"standard": {}, "app": {"hook": "on", "hands": "10-1-10", "zero": "plain"}},
)


class OhHellRules(BiddingRules):
    spec = GameSpec(
        "ohhell",
        "Oh Hell",
        RULEBOOK,
        decisions=(Decision.BID,),
        parts=("calls", "turned"),
        bids_tricks=True,
    )
    scoring = Scoring(stake=3, strong_loses=0.1, objective="score")

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        super().__init__(house, setup)
        self.hand_sizes = sizes = hand_sizes(house["hands"])
        size = setup.get("hand_size", sizes[0])
        if size not in sizes:
            dealt = f"{min(sizes)} to {max(sizes)}" if min(sizes) < max(sizes) else sizes[0]
            raise AgainstTheRules(f"a hand of {self.spec.title} has {dealt} cards, not {size}.", "hand")
        ruff = NO_TRUMPS if size == LARGEST_HAND else RUFF_OPTIONAL
        self.trick_rules = TrickRules(size, ruff=ruff, exact_bids=True, ducking=True)
        self.turned_from = None if size == LARGEST_HAND else self.seating.stock
        setups = tuple({"hand_size": each} for each in sizes)
        # Roughly what each deal adds to the sum of all the totals, from which the round can be guessed.
        by_deal = (EXACT_BIDS_A_DEAL * EXACT_BONUS + each * (house["scoring"] == "tricks") for each in sizes)
        usual_totals = tuple(accumulate(by_deal, initial=0))
        self.match = Match(
            len(sizes), MatchOdds(floor=10.6, growth=11.8), setups=setups, usual_totals=usual_totals
        )
        self.bids = tuple(map(bid_of, range(size + 1)))
        self.hook = house.is_on("hook")
        self.zero_bonus: int = EXACT_BONUS if house["zero"] == "plain" else 5 + size
        # A missed bid scores `for_trick` for each trick taken, and loses `for_error` for each over or under.
        self.for_trick, self.for_error = int(house["scoring"] == "tricks"), int(house["scoring"] == "penalty")

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        if self.hook and not state.play and state.mover == self.seating.dealer:
            unbid = self.trick_rules.hand_size - sum(call.amount for call in state.calls)
            return tuple(bid for bid in self.bids if bid.amount != unbid)
        return super().legal_actions(state)

    def result(self, state: State) -> DealResult:
        assert state.play
        scores, events = [], []
        for call, tricks in zip(state.calls, state.play.won, strict=True):
            made = self.trick_rules.makes(call.amount, tricks)
            if made:
                scores.append(tricks + (EXACT_BONUS if tricks else self.zero_bonus))
            else:
                scores.append(self.for_trick * tricks - self.for_error * abs(tricks - call.amount))
            events.append(ATTEMPTED | (MADE if made else 0))
        return DealResult(scores, events)
