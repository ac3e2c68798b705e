"""Spades.

Two sides hold thirteen cards a seat, and spades are trumps. From the first seat, each bids 0 to 13, and a
side's bids add up. The first seat leads. Follow suit if able. Spades may not be led until one has been played
on another suit.

A side that makes its bid scores ten for each trick bid and one for each trick over, which is called a bag.
Otherwise it loses ten for each trick bid. Every ten bags cost 100. The first side to 500 wins.

Where nil is allowed, it replaces the bid of 0, and wins or loses 100 by itself. A failed nil's tricks are
bags, and do not help partner's bid. A blind nil is bid before looking at the cards, and counts twice as much.
Without partners, each seat is a side by itself. `house_rules.py` lists what else tables vary.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from cbsim.games.bidding.rules import BiddingRules
from cbsim.games.spades.house_rules import BLIND_DEFICIT, RULEBOOK
from cbsim.rules.actions import BLIND_NIL, LOOK, NIL, NILS, Action, Decision, bid_of
from cbsim.rules.cards import ACROSS, SEATS
from cbsim.rules.house_rules import HouseRules
from cbsim.rules.match import Match, MatchOdds, Setup, Standing
from cbsim.rules.rules import GameSpec, Reporting
from cbsim.rules.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE, DealResult, Distribution, Scoring
from cbsim.rules.state import State
from cbsim.rules.trick_rules import LEAD_ANY, LEAD_RUFFED, TrickRules

HAND_SIZE = 13
TRICK_SCORE = 10
BIG_BID, BIG_BID_SCORE = 10, 200
USUAL_BAG_LIMIT = 10
# About what the leader gains, which gives a match's usual length.
SIDES_POINTS_A_DEAL, SOLO_POINTS_A_DEAL = 50, 30
PENALISED = FIRST_GAME_EVENT


class SpadesRules(BiddingRules):
    spec = GameSpec(
        "spades", "Spades", RULEBOOK, decisions=(Decision.BID,), parts=("calls", "bags"), bids_tricks=True
    )

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        super().__init__(house, setup)
        self.reporting = SpadesReporting(self)
        self.allows_nil, has_blind_bids = house.is_on("nil"), house.is_on("blind-nil")
        self.nil_value, bag_penalty = int(house["nil-value"]), int(house["bag-penalty"])
        self.least_bid, self.rewards_big_bids = int(house["min-bid"]), house.is_on("ten-for-200")
        self.bids = (NIL if self.allows_nil else bid_of(0), *map(bid_of, range(1, HAND_SIZE + 1)))
        partners, bag_limit, target = house.is_on("partners"), int(house["bag-limit"]), int(house["target"])
        self.trick_rules = TrickRules(
            HAND_SIZE,
            trump_lead=LEAD_ANY if house["spade-lead"] == "any" else LEAD_RUFFED,
            partners=partners,
            bag_shift=USUAL_BAG_LIMIT - bag_limit if bag_penalty else -bag_limit,
            ducking=True,
        )
        nil_value = self.nil_value * (2 if has_blind_bids else 1) if self.allows_nil else 0
        self.scoring = Scoring(
            stake=20,
            strong_loses=0.92,
            events=("bag_penalty",),
            distribution=Distribution("side_tricks", HAND_SIZE) if partners else None,
            bag_limit=bag_limit,
            bag_penalty=bag_penalty,
            # Beside a point for each bag, a total has bids, nils, and penalties that also clear some bags.
            bag_step=math.gcd(TRICK_SCORE, bag_penalty - bag_limit, self.nil_value if self.allows_nil else 0),
            largest_prize=max(2 * nil_value, bag_penalty),
            reads_totals=has_blind_bids,
        )
        floor, growth = (1520, 18.7) if partners else (1200, 10.5)  # a race of four is fitted by itself
        odds = MatchOdds(floor, growth, bag=0.98 * bag_penalty / bag_limit)
        self.match = Match(
            target // (SIDES_POINTS_A_DEAL if partners else SOLO_POINTS_A_DEAL) + 1,
            odds,
            target,
            has_blind_bids=has_blind_bids,
        )

    def side_of(self, seat: int) -> tuple[int, ...]:
        return (seat, seat ^ ACROSS) if self.trick_rules.partners else (seat,)

    def may_bid_blind(self, standing: Standing, seat: int) -> bool:
        return self.match.has_blind_bids and max(standing.totals) - standing.totals[seat] >= BLIND_DEFICIT

    def begin(self, state: State) -> State:
        face_down = frozenset(seat for seat in range(SEATS) if self.may_bid_blind(state.standing, seat))
        return replace(super().begin(state), face_down=face_down)

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        if state.decision is Decision.BLIND:
            return LOOK, BLIND_NIL
        if state.play:
            return super().legal_actions(state)
        least = self.least_for_mover(state)
        return tuple(bid for bid in self.bids if bid == NIL or bid.amount >= least)

    def least_for_mover(self, state: State) -> int:
        """Return the least that the mover may bid. It falls to the last of a side to make that up."""
        side = self.side_of(state.mover)
        earlier = [state.calls[seat] for seat in side if seat < len(state.calls)]
        if state.mover < max(side) or any(bid in NILS for bid in earlier):
            return 0
        return self.least_bid - sum(bid.amount for bid in earlier)

    def apply(self, state: State, action: Action) -> State:
        if action in (LOOK, BLIND_NIL):
            state = replace(state, face_down=state.face_down - {state.mover})
        return state if action == LOOK else super().apply(state, action)

    def result(self, state: State) -> DealResult:
        assert state.play
        by_seat = [self._outcome(state, state.play.won, seat) for seat in range(SEATS)]
        return DealResult(*zip(*by_seat, strict=True))

    def _outcome(self, state: State, won: Sequence[int], seat: int) -> tuple[int, int, int]:
        """Return a seat's score, its events and the bags that it carries on."""
        calls, side = state.calls, self.side_of(seat)
        nils = [member for member in side if calls[member] in NILS]
        bid = sum(calls[member].amount for member in side)
        overtricks = sum(won[member] for member in side if member not in nils) - bid
        bags = max(overtricks, 0) + sum(won[member] for member in nils)
        penalties, bags_left = divmod(state.standing.bags[seat] + bags, self.scoring.bag_limit)
        if overtricks < 0:
            score = -TRICK_SCORE * bid
        else:
            score = BIG_BID_SCORE if self.rewards_big_bids and bid >= BIG_BID else TRICK_SCORE * bid
        for member in nils:
            value = self.nil_value * (2 if calls[member] == BLIND_NIL else 1)
            score += -value if won[member] else value
        made = won[seat] == 0 if seat in nils else overtricks >= 0
        events = ATTEMPTED | (MADE if made else 0) | (PENALISED if penalties else 0)
        return score + bags - self.scoring.bag_penalty * penalties, events, bags_left


class SpadesReporting(Reporting):
    def __init__(self, rules: SpadesRules) -> None:
        self._rules = rules

    def reported_actions(self, state: State) -> tuple[Action, ...]:
        """Whoever tells of a blind nil has seen their own hand by then, whenever they turned it up."""
        if state.decision is Decision.BID and self._rules.may_bid_blind(state.standing, state.mover):
            return *state.legal_actions(), BLIND_NIL
        return state.legal_actions()

    def unspoken_action(self, state: State) -> Action | None:
        return LOOK if state.decision is Decision.BLIND else None

    def reason_against(self, state: State, name: str) -> str | None:
        if name == str(BLIND_NIL) and self._rules.match.has_blind_bids:
            return f"by the scores, it was not {BLIND_DEFICIT} or more behind"
        least = self._rules.least_for_mover(state)
        if name.isdecimal() and int(name[:9]) < least:
            return f"min-bid={self._rules.least_bid} left it to bid {least} or more"
        return None
