"""Spades.

Two sides hold thirteen cards a seat, and spades are trumps. From the first seat, each bids 0 to 13, and a
side's bids add up. The first seat leads. Follow suit if able. Spades may not be led until one has been played
on another suit.

A side that makes its bid scores ten for each trick bid and one for each trick over, which is called a bag.
Otherwise it loses ten for each trick bid. Every ten bags cost 100. The first side to 500 wins.

Where nil is allowed, it replaces the bid of 0, and wins or loses 100 by itself. A failed nil's tricks are
bags, and do not help partner's bid.
"""

from cbsim.core.actions import NIL, Decision, bid_of
from cbsim.core.cards import ACROSS, SEATS
from cbsim.core.house_rules import HouseRules, Rulebook, switch_rule, target_rule
from cbsim.core.match import Match, MatchOdds, Setup
from cbsim.core.rules import GameSpec
from cbsim.core.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE, DealResult, Distribution, Scoring
from cbsim.core.state import State
from cbsim.core.trick_rules import LEAD_RUFFED, TrickRules
from cbsim.games.bidding.rules import BiddingRules

HAND_SIZE = 13
TRICK_SCORE, NIL_SCORE = 10, 100
BAG_LIMIT, BAG_PENALTY = 10, 100
PENALISED = FIRST_GAME_EVENT

RULEBOOK = Rulebook(
    (switch_rule("nil", "A bid of 0 wins or loses 100 by itself"), target_rule(500, 2000)),
    presets={"standard": {}, "nil": {"nil": "on"}},
)


class SpadesRules(BiddingRules):
    spec = GameSpec(
        "spades", "Spades", RULEBOOK, decisions=(Decision.BID,), parts=("calls", "bags"), bids_tricks=True
    )
    scoring = Scoring(
        stake=20,
        strong_loses=0.92,
        events=("bag_penalty",),
        distribution=Distribution("side_tricks", HAND_SIZE),
        has_bags=True,
    )
    trick_rules = TrickRules(HAND_SIZE, trump_lead=LEAD_RUFFED, partners=True, ducking=True)

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        super().__init__(house, setup)
        target = int(house["target"])
        self.match = Match(target // 50 + 1, MatchOdds(floor=1520, growth=18.7, bag=9.8), target)
        self.allows_nil = house["nil"] == "on"
        self.bids = (NIL if self.allows_nil else bid_of(0), *map(bid_of, range(1, HAND_SIZE + 1)))

    def result(self, state: State) -> DealResult:
        assert state.play
        calls, won = state.calls, state.play.won
        scores, events, next_bags = [], [], []
        for seat in range(SEATS):
            side = seat, seat ^ ACROSS
            nil_tricks = [won[member] for member in side if calls[member] == NIL]
            bid = sum(calls[member].amount for member in side)
            overtricks = sum(won[member] for member in side) - sum(nil_tricks) - bid
            bags = max(overtricks, 0) + sum(nil_tricks)
            penalties, bags_left = divmod(state.standing.bags[seat] + bags, BAG_LIMIT)
            score = TRICK_SCORE * bid if overtricks >= 0 else -TRICK_SCORE * bid
            score += sum(-NIL_SCORE if tricks else NIL_SCORE for tricks in nil_tricks)
            made = won[seat] == 0 if calls[seat] == NIL else overtricks >= 0
            scores.append(score + bags - BAG_PENALTY * penalties)
            events.append(ATTEMPTED | (MADE if made else 0) | (PENALISED if penalties else 0))
            next_bags.append(bags_left)
        return DealResult(tuple(scores), tuple(events), tuple(next_bags))
