"""Spades.

Four players in two partnerships hold thirteen cards each, and spades are trumps. From the first seat, each
bids 0 to 13, and a side's bids add up. The first seat leads. Follow suit if able. Spades may not be led until
one has been played on another suit.

A side that makes its bid scores ten for each trick bid and one for each trick over, which is called a bag.
Otherwise it loses ten for each trick bid. Every ten bags cost 100. The first side to 500 wins.

Where nil is allowed, it replaces the bid of 0, and wins or loses 100 by itself. A failed nil's tricks are
bags, and do not help partner's bid. A blind nil is bid before looking at the cards, and counts twice as much.
Without partners, each seat is a side by itself. `RULEBOOK` lists the other house rules.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

from cbsim.games.bidding.rules import BiddingRules
from cbsim.phrases import phrase
from cbsim.rules.actions import BLIND_NIL, LOOK, NIL, NILS, Action, Decision, bid_of
from cbsim.rules.house_rules import HouseRule, HouseRules, Rulebook, conflict, switch_rule, target_rule
from cbsim.rules.match import Match, MatchOdds, Setup, Standing
from cbsim.rules.rules import GameSpec, State
from cbsim.rules.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE, DealResult, Distribution, Scoring
from cbsim.rules.trick_rules import LEAD_ANY, LEAD_RUFFED, TrickRules

HAND_SIZE = 13
TRICK_SCORE = 10
BIG_BID, BIG_BID_SCORE = 10, 200
USUAL_BAG_LIMIT = 10
# About what the leader gains in a deal, with partners and without. These give a match's usual length.
SIDES_POINTS_A_DEAL, SOLO_POINTS_A_DEAL = 50, 30
PENALISED = FIRST_GAME_EVENT  # the side reached the bag limit

# The house rules and presets.

BLIND_DEFICIT = 100  # how far behind a side must be to bid blind
# The most by which nils and bags may separate the sides in one deal. The kernel multiplies margins by three
# (see `Margins.scale`), and with the tricks' points added they must still fit in 16 bits.
WIDEST_LEAD = 10_400

_SPADE_LEAD = {"broken": "once one has been played on another suit", "any": "at any time"}


def _check(values: Mapping[str, str]) -> None:
    if values["blind-nil"] == "on" and values["nil"] == "off":
        cause = "{} needs {}, since a blind nil is a nil. Set both on, or both off."
        raise conflict(cause, {"blind-nil": "on", "nil": "on"}, "blind-nil", "nil")
    nil, limit, penalty = (int(values[name]) for name in ("nil-value", "bag-limit", "bag-penalty"))
    # The worst case: two blind nils fail against nils that are made, and 13 bags bring several penalties.
    if 6 * nil + penalty * (math.ceil(13 / limit) + 2) > WIDEST_LEAD:
        cause = "{} with {} and {} could cost more in one deal than cbsim can count. "
        raise conflict(
            cause + "Raise the limit, or lower the others.", values, "bag-limit", "bag-penalty", "nil-value"
        )


RULEBOOK = Rulebook(
    (
        switch_rule("nil", "A bid of 0 wins or loses the nil value by itself"),
        switch_rule(
            "blind-nil", f"A side {BLIND_DEFICIT} or more behind may bid nil unseen, for twice as much"
        ),
        HouseRule("nil-value", "100", range(1001), "What a nil wins or loses"),
        HouseRule("bag-limit", "10", range(1, 101), "The bags that bring a penalty"),
        HouseRule("bag-penalty", "100", range(1001), "What those bags cost"),
        HouseRule("min-bid", "0", range(14), "The least that a side may bid, unless it has a nil"),
        HouseRule("spade-lead", "broken", _SPADE_LEAD, "When a spade may be led"),
        switch_rule("ten-for-200", "A side's made bid of 10 or more scores 200"),
        switch_rule("partners", "The seats that face each other bid and score together", default="on"),
        target_rule(500, 2000),
    ),
    presets={"standard": {}, "nil": {"nil": "on"}, "app": {"nil": "on", "blind-nil": "on"}},
    check=_check,
)


class SpadesRules(BiddingRules):
    spec = GameSpec(
        "spades", "Spades", RULEBOOK, decisions=(Decision.BID,), parts=("calls", "bags"), bids_tricks=True
    )

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        super().__init__(house, setup)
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
            strong_loses=0.78,
            events=("bag_penalty",),
            distribution=Distribution("side_tricks", HAND_SIZE) if partners else None,
            bag_limit=bag_limit,
            bag_penalty=bag_penalty,
            # Apart from the bags still carried, a total is made of multiples of three numbers: the score for
            # a trick bid, a bag penalty less the bags that it clears, and the value of a nil.
            bag_step=math.gcd(TRICK_SCORE, bag_penalty - bag_limit, self.nil_value if self.allows_nil else 0),
            largest_prize=max(2 * nil_value, bag_penalty),
            reads_totals=has_blind_bids,
        )
        floor, growth = (1520, 18.7) if partners else (1200, 10.5)  # fitted separately for solo play
        odds = MatchOdds(floor, growth, bag=0.98 * bag_penalty / bag_limit)
        self.match = Match(
            target // (SIDES_POINTS_A_DEAL if partners else SOLO_POINTS_A_DEAL) + 1,
            odds,
            target,
            has_blind_bids=has_blind_bids,
        )

    def _may_bid_blind(self, standing: Standing, seat: int) -> bool:
        return self.match.has_blind_bids and max(standing.totals) - standing.totals[seat] >= BLIND_DEFICIT

    def begin(self, state: State) -> State:
        face_down = frozenset(
            seat for seat in self.seating.seats if self._may_bid_blind(state.standing, seat)
        )
        return replace(super().begin(state), face_down=face_down)

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        if state.decision is Decision.BLIND:
            return LOOK, BLIND_NIL
        if state.play:
            return super().legal_actions(state)
        least = self._lowest_bid(state)
        return tuple(bid for bid in self.bids if bid == NIL or bid.amount >= least)

    def _lowest_bid(self, state: State) -> int:
        """Return the mover's lowest legal bid. A side's last bidder must bring its total up to `min-bid`."""
        side = self.seating.side_of(state.mover)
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
        by_seat = [self._outcome(state, state.play.won, seat) for seat in self.seating.seats]
        return DealResult(*zip(*by_seat, strict=True))

    def _outcome(self, state: State, won: Sequence[int], seat: int) -> tuple[int, int, int]:
        """Return a seat's score, its events and the bags that it carries on."""
        calls, side = state.calls, self.seating.side_of(seat)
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

    # Reading a user's account of the auction

    def reported_actions(self, state: State) -> tuple[Action, ...]:
        """Accept a blind nil from a seat whose cards are known, since a user reports it after looking."""
        if state.decision is Decision.BID and self._may_bid_blind(state.standing, state.mover):
            return *state.legal_actions(), BLIND_NIL
        return state.legal_actions()

    def unspoken_action(self, state: State) -> Action | None:
        return LOOK if state.decision is Decision.BLIND else None

    def reason_against(self, state: State, name: str) -> str | None:
        if name == str(BLIND_NIL) and self.match.has_blind_bids:
            return f"by the scores, it was not {BLIND_DEFICIT} or more behind"
        least = self._lowest_bid(state)
        if name.isdecimal() and int(name[:9]) < least:
            return phrase("{} left it to bid {} or more", self.house.setting("min-bid"), least)
        return None
