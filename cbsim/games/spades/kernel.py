"""Spades' compiled code: what a bidder sees, blind nils, and scoring. `rules.py` is its plain twin."""

from collections.abc import Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from cbsim.games.bidding.kernel import BID_HOLDING, BID_LOOKUPS, BiddingKernel, BidInput, observe_bid
from cbsim.games.kernel import TrainedOn
from cbsim.games.spades.rules import (
    BIG_BID,
    BIG_BID_SCORE,
    BLIND_DEFICIT,
    HAND_SIZE,
    PENALISED,
    TRICK_SCORE,
    SpadesRules,
)
from cbsim.kernel.batch import RowValues
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import copy_dealt_hand, set_trump
from cbsim.kernel.layout import (
    ACROSS,
    BAGS,
    BID,
    DISTRIBUTION_VALUE,
    EVENTS,
    FORCED_MOVE,
    GAME_ROWS,
    GOAL,
    MOVE,
    NEXT_BAGS,
    NIL_BID,
    SCORE,
    SEATS,
    TOTAL,
    TRICKS,
)
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    any_lane,
    load,
    mask_if,
    maximum,
    popcount,
    splat,
    store,
    where,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.kernel.table import shifted_bags
from cbsim.policy.basic import counted_tricks
from cbsim.policy.dense.chooser import DUCKING_1
from cbsim.policy.dense.hand_inputs import step_features
from cbsim.policy.features import YES, put
from cbsim.policy.lookup.feature_sets import BAGS_AND_NILS_2
from cbsim.policy.lookup.hand_values import as_facts, hand_value_features, in_units
from cbsim.policy.lookup.lean_sets import BAGS_LEAN
from cbsim.policy.network import ONE
from cbsim.policy.observation import (
    LEGAL_MOVES,
    OWN_HAND,
    POINTLESS_MOVES,
    SEAT_CONTEXT,
    VALUE,
    MoveScore,
    StepKind,
    begin_observation,
    nearest_number,
)
from cbsim.rules.actions import BLIND_NIL, LOOK, Action, Decision
from cbsim.rules.cards import JACK, SUITS, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.rules import State
from cbsim.rules.scoring import ATTEMPTED, MADE
from cbsim.rules.trick_rules import TrickRules

SPADES = SUITS.index("S")
TWO_TO_SEVEN = (1 << 6) - 1

# A blind nil has the same move as a nil. These rows tell them apart, and each seat has one of each.
# BLIND is a mask of the deals in which the seat bids blind. It follows the bids' moves, for `decode` to read.
BLIND = MOVE + SEATS
BLIND_CHOICE = GAME_ROWS  # LOOKED or BID_BLIND if the seat's choice is known, or 0 to leave it to its policy
LOOKED, BID_BLIND = 1, 2
# A blind nil loses points on average. So a policy bids one only against a side that one ordinary deal would
# take to the target, and that it could overtake. benches/house_rules.py compares that with advice.
ONE_DEAL = 60


class NilInput(IntEnum):
    NIL_DANGERS = len(BidInput)
    PARTNER_BID_NIL = auto()


class LookupOnlyInput(IntEnum):
    """The inputs that only the lookup network, "spades-bid-2", has."""

    OWN_BAGS = len(BidInput) + len(NilInput)
    OPPONENTS_BAGS = auto()
    RIGHT_BID_NIL = auto()
    LEFT_BID_NIL = auto()


_SPADES_LOOKUPS = (
    in_units({NilInput.NIL_DANGERS: 4}),
    as_facts(NilInput.PARTNER_BID_NIL, LookupOnlyInput.RIGHT_BID_NIL, LookupOnlyInput.LEFT_BID_NIL),
    in_units({LookupOnlyInput.OWN_BAGS: 1}),
    in_units({LookupOnlyInput.OPPONENTS_BAGS: 1}),
)
# The first value is the hand's tricks, and the second is how much nil is liked.
BID_KIND = StepKind(
    "bid",
    (
        step_features("spades-bid-1", [*BidInput, *NilInput]),
        hand_value_features("spades-bid-2", (*BID_LOOKUPS, *_SPADES_LOOKUPS), BID_HOLDING, width=48),
    ),
    (*nearest_number(range(HAND_SIZE + 1)), MoveScore(1)),
)


class SpadesScoring(NamedTuple):
    partners: bool
    nil_value: int
    rewards_big_bids: bool
    bag_limit: int
    bag_penalty: int


class SpadesKernel(BiddingKernel[SpadesRules]):
    card_features = (DUCKING_1, BAGS_LEAN, BAGS_AND_NILS_2)
    step_kinds = (BID_KIND,)

    def __init__(self, rules: SpadesRules) -> None:
        super().__init__(rules)
        partners = rules.trick_rules.partners
        with_partners = "nil" if rules.allows_nil else "standard"
        self.trained_on = TrainedOn(with_partners if partners else "solo")
        self._scoring = SpadesScoring(
            partners,
            rules.nil_value,
            rules.rewards_big_bids,
            rules.scoring.bag_limit,
            rules.scoring.bag_penalty,
        )

    def encode(self, state: State, action: Action) -> RowValues:
        if not self.rules.match.has_blind_bids:
            return super().encode(state, action)
        is_blind = action == BLIND_NIL
        bid = {FORCED_MOVE: 0} if action == LOOK else super().encode(state, action)
        return {
            **bid,
            BLIND_CHOICE + state.mover: BID_BLIND if is_blind else LOOKED,
            BLIND + state.mover: -is_blind,
        }

    def decode(self, state: State, moves: Sequence[int]) -> Action:
        if state.decision is Decision.BLIND:
            return BLIND_NIL if moves[BLIND - MOVE + state.mover] else LOOK
        return super().decode(state, moves)

    def observe(
        self, deals: Buffer, observations: Buffer, step: int, trump_tried: int, needs_inputs: bool
    ) -> None:
        rules = self.rules
        _observe(deals, observations, step, self._legal_moves, rules.trick_rules, needs_inputs)
        if rules.least_bid and step == max(rules.seating.side_of(step)):
            _bar_low_bids(deals, observations, step, rules.least_bid, rules.trick_rules.partners)
        if rules.match.has_blind_bids:
            _decide_blind_nil(deals, observations, step, rules.match.target, self._scoring)

    def start_play(self, deals: Buffer) -> None:
        _start_play(deals, self.rules.trick_rules.partners)

    def score(self, deals: Buffer) -> None:
        _score(deals, self._scoring)


@traced
def _nil_dangers(observation: Rows) -> Lanes:
    """Count high or long spades, and high cards with too few small ones to play under them."""
    spades = load(observation, OWN_HAND + TRUMP)
    dangers = popcount(spades & -JACK) + maximum(popcount(spades) - 3, 0)
    for slot in range(1, 4):
        held = load(observation, OWN_HAND + slot)
        covered = popcount(held & TWO_TO_SEVEN) >> 1
        dangers += maximum(popcount(held & -JACK) - covered, 0)
    return dangers


@inline
def _bid_nil(deal: Rows, earlier_seat: int) -> Lanes:
    """Return a mask of the deals in which a seat bid nil. A negative seat is one that has yet to bid."""
    return load(deal, MOVE + earlier_seat) == NIL_BID if earlier_seat >= 0 else splat(0)


@traced
def _bids_past_thirteen(partners_bid: Lanes) -> Lanes:
    """Return a bit for each bid that, added to partner's, would promise more tricks than there are."""
    tricks_left = HAND_SIZE - (partners_bid & (partners_bid != NIL_BID))
    return -(2 << tricks_left) & ((1 << NIL_BID) - 1)


@stage
def _observe(
    deals: Buffer, observations: Buffer, seat: int, legal_moves: int, rules: TrickRules, needs_inputs: bool
) -> None:
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        begin_observation(observation, seat, legal_moves)
        if rules.partners and seat >= ACROSS:
            store(observation, POINTLESS_MOVES, _bids_past_thirteen(load(deal, MOVE + seat - ACROSS)))
        if needs_inputs:
            copy_dealt_hand(deal, seat, splat(SPADES), observation, OWN_HAND)
            observe_bid(observation, deal, seat, counted_tricks(observation, OWN_HAND))
            dangers = _nil_dangers(observation)
            partner_bid_nil = _bid_nil(deal, seat - ACROSS)
            must_cover = partner_bid_nil & mask_if(rules.partners)
            store(observation, VALUE + 1, where((dangers == 0) & ~must_cover, 2 * ONE, -2 * ONE))
            put(observation, SEAT_CONTEXT, NilInput.NIL_DANGERS, 4 * dangers)
            put(observation, SEAT_CONTEXT, NilInput.PARTNER_BID_NIL, partner_bid_nil & YES)
            put(observation, SEAT_CONTEXT, LookupOnlyInput.OWN_BAGS, shifted_bags(deal, rules, seat))
            put(
                observation, SEAT_CONTEXT, LookupOnlyInput.OPPONENTS_BAGS, shifted_bags(deal, rules, seat ^ 1)
            )
            put(observation, SEAT_CONTEXT, LookupOnlyInput.RIGHT_BID_NIL, _bid_nil(deal, seat - 1) & YES)
            put(observation, SEAT_CONTEXT, LookupOnlyInput.LEFT_BID_NIL, _bid_nil(deal, seat - 3) & YES)


@stage
def _bar_low_bids(deals: Buffer, observations: Buffer, seat: int, least_bid: int, partners: bool) -> None:
    """Bar the bids that would leave a side under its minimum, for the last of the side to bid.

    A partner's nil lifts the minimum, because `NIL_BID` is larger than any bid.
    """
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        least = maximum(least_bid - load(deal, MOVE + seat - ACROSS), 0) if partners else splat(least_bid)
        store(observation, LEGAL_MOVES, load(observation, LEGAL_MOVES) & -(1 << least))


@stage
def _decide_blind_nil(
    deals: Buffer, observations: Buffer, seat: int, target: int, scoring: SpadesScoring
) -> None:
    """Leave nil as the only move of a seat that bids blind. This reads the scores and bids, and no card."""
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        lead = own = load(deal, TOTAL + seat)
        for other in range(SEATS):
            lead = maximum(lead, load(deal, TOTAL + other))
        could_catch_up = (lead - own >= BLIND_DEFICIT) & (lead - own < 2 * scoring.nil_value)
        is_desperate = could_catch_up & (lead >= target - ONE_DEAL)
        if scoring.partners:  # the second of a side decides, when it has heard its partner
            is_desperate &= mask_if(seat >= ACROSS) & ~_bid_nil(deal, seat - ACROSS)
        known = load(deal, BLIND_CHOICE + seat)
        is_blind = where(known == 0, is_desperate, known == BID_BLIND)
        store(deal, BLIND + seat, is_blind)
        store(observation, LEGAL_MOVES, where(is_blind, 1 << NIL_BID, load(observation, LEGAL_MOVES)))


@stage
def _start_play(deals: Buffer, partners: bool) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        set_trump(deal, splat(SPADES), WHOLE_SUIT)
        for seat in range(SEATS):
            own, across = load(deal, MOVE + seat), load(deal, MOVE + (seat ^ ACROSS)) & mask_if(partners)
            store(deal, BID + seat, own)
            store(deal, GOAL + seat, (own & (own != NIL_BID)) + (across & (across != NIL_BID)))


@stage
def _score(deals: Buffer, scoring: SpadesScoring) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            side_tricks = nil_tricks = score = splat(0)
            for turns in range(0, SEATS if scoring.partners else 1, ACROSS):
                member = seat ^ turns
                is_nil, tricks = load(deal, BID + member) == NIL_BID, load(deal, TRICKS + member)
                side_tricks += tricks
                nil_tricks += tricks & is_nil
                value = scoring.nil_value + (scoring.nil_value & load(deal, BLIND + member))
                score += where(tricks == 0, value, -value) & is_nil
            bid = load(deal, GOAL + seat)
            overtricks = side_tricks - nil_tricks - bid
            bags = maximum(overtricks, 0) + nil_tricks
            next_bags, is_penalised = load(deal, BAGS + seat) + bags, splat(0)
            while any_lane(next_bags >= scoring.bag_limit):
                is_over = next_bags >= scoring.bag_limit
                next_bags -= scoring.bag_limit & is_over
                score -= scoring.bag_penalty & is_over
                is_penalised |= is_over
            is_big = (bid >= BIG_BID) & mask_if(scoring.rewards_big_bids)
            score += where(
                overtricks >= 0, where(is_big, BIG_BID_SCORE, TRICK_SCORE * bid), -TRICK_SCORE * bid
            )
            made = where(load(deal, BID + seat) == NIL_BID, load(deal, TRICKS + seat) == 0, overtricks >= 0)
            store(deal, SCORE + seat, score + bags)
            store(deal, EVENTS + seat, ATTEMPTED | (made & MADE) | (is_penalised & PENALISED))
            store(deal, DISTRIBUTION_VALUE + seat, side_tricks)
            store(deal, NEXT_BAGS + seat, next_bags)
