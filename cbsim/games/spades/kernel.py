"""Spades' compiled stages."""

from enum import IntEnum, auto

from cbsim.core.cards import ACROSS, JACK, SEATS, SUITS, WHOLE_SUIT
from cbsim.core.ranking import TRUMP
from cbsim.core.scoring import ATTEMPTED, MADE
from cbsim.engine.buffers import Buffer
from cbsim.engine.hands import copy_dealt_hand, set_trump
from cbsim.engine.layout import (
    BAGS,
    BID,
    DISTRIBUTION_VALUE,
    EVENTS,
    GOAL,
    MOVE,
    NEXT_BAGS,
    NIL_BID,
    SCORE,
    TRICKS,
)
from cbsim.games.bidding.kernel import BID_HOLDING, BID_LOOKUPS, BiddingKernel, BidInput, observe_bid
from cbsim.games.spades.rules import (
    BAG_LIMIT,
    BAG_PENALTY,
    HAND_SIZE,
    NIL_SCORE,
    PENALISED,
    TRICK_SCORE,
    SpadesRules,
)
from cbsim.policies.counting import counted_tricks
from cbsim.policies.dense.chooser import DUCKING_1
from cbsim.policies.dense.hand_inputs import step_features
from cbsim.policies.features import YES, put
from cbsim.policies.lookup.feature_sets import BAGS_AND_NILS_2
from cbsim.policies.lookup.hand_values import as_facts, hand_value_features, in_units
from cbsim.policies.network import ONE
from cbsim.policies.observation import (
    OWN_HAND,
    SEAT_CONTEXT,
    VALUE,
    MoveScore,
    StepKind,
    begin_observation,
    nearest_number,
)
from cbsim.simd.jit import inline, stage
from cbsim.simd.lanes import Lanes, Rows, load, maximum, popcount, splat, store, where
from cbsim.simd.tracing import traced

SPADES = SUITS.index("S")
TWO_TO_SEVEN = (1 << 6) - 1


class NilInput(IntEnum):
    NIL_DANGERS = len(BidInput)
    PARTNER_BID_NIL = auto()


class LaterInput(IntEnum):
    """Those that the first feature set lacks."""

    OWN_BAGS = len(BidInput) + len(NilInput)
    OPPONENTS_BAGS = auto()
    RIGHT_BID_NIL = auto()
    LEFT_BID_NIL = auto()


_SPADES_LOOKUPS = (
    in_units({NilInput.NIL_DANGERS: 4}),
    as_facts(NilInput.PARTNER_BID_NIL, LaterInput.RIGHT_BID_NIL, LaterInput.LEFT_BID_NIL),
    in_units({LaterInput.OWN_BAGS: 1}),
    in_units({LaterInput.OPPONENTS_BAGS: 1}),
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


class SpadesKernel(BiddingKernel[SpadesRules]):
    card_features = (DUCKING_1, BAGS_AND_NILS_2)
    step_kinds = (BID_KIND,)

    def __init__(self, rules: SpadesRules) -> None:
        super().__init__(rules)
        self.trained_on = "nil" if rules.allows_nil else "standard"

    def observe(
        self, deals: Buffer, observations: Buffer, step: int, trump_tried: int, needs_inputs: bool
    ) -> None:
        _observe(deals, observations, step, self._legal_moves, needs_inputs)

    def start_play(self, deals: Buffer) -> None:
        _start_play(deals)

    def score(self, deals: Buffer) -> None:
        _score(deals)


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
    """Return a mask. A negative seat is one that has yet to bid."""
    return load(deal, MOVE + earlier_seat) == NIL_BID if earlier_seat >= 0 else splat(0)


@stage
def _observe(deals: Buffer, observations: Buffer, seat: int, legal_moves: int, needs_inputs: bool) -> None:
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        begin_observation(observation, seat, legal_moves)
        if needs_inputs:
            copy_dealt_hand(deal, seat, splat(SPADES), observation, OWN_HAND)
            observe_bid(observation, deal, seat, counted_tricks(observation, OWN_HAND))
            dangers = _nil_dangers(observation)
            partner_bid_nil = _bid_nil(deal, seat - ACROSS)
            store(observation, VALUE + 1, where((dangers == 0) & ~partner_bid_nil, 2 * ONE, -2 * ONE))
            put(observation, SEAT_CONTEXT, NilInput.NIL_DANGERS, 4 * dangers)
            put(observation, SEAT_CONTEXT, NilInput.PARTNER_BID_NIL, partner_bid_nil & YES)
            put(observation, SEAT_CONTEXT, LaterInput.OWN_BAGS, load(deal, BAGS + seat))
            put(observation, SEAT_CONTEXT, LaterInput.OPPONENTS_BAGS, load(deal, BAGS + (seat ^ 1)))
            put(observation, SEAT_CONTEXT, LaterInput.RIGHT_BID_NIL, _bid_nil(deal, seat - 1) & YES)
            put(observation, SEAT_CONTEXT, LaterInput.LEFT_BID_NIL, _bid_nil(deal, seat - 3) & YES)


@stage
def _start_play(deals: Buffer) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        set_trump(deal, splat(SPADES), WHOLE_SUIT)
        for seat in range(SEATS):
            own, partners = load(deal, MOVE + seat), load(deal, MOVE + (seat ^ ACROSS))
            store(deal, BID + seat, own)
            store(deal, GOAL + seat, (own & (own != NIL_BID)) + (partners & (partners != NIL_BID)))


@stage
def _score(deals: Buffer) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            side_tricks = nil_tricks = score = splat(0)
            for member in range(seat % 2, SEATS, 2):
                is_nil, tricks = load(deal, BID + member) == NIL_BID, load(deal, TRICKS + member)
                side_tricks += tricks
                nil_tricks += tricks & is_nil
                score += where(tricks == 0, NIL_SCORE, -NIL_SCORE) & is_nil
            bid = load(deal, GOAL + seat)
            overtricks = side_tricks - nil_tricks - bid
            bags = maximum(overtricks, 0) + nil_tricks
            all_bags = load(deal, BAGS + seat) + bags
            penalties = -((all_bags >= BAG_LIMIT) + (all_bags >= 2 * BAG_LIMIT))
            score += where(overtricks >= 0, TRICK_SCORE * bid, -TRICK_SCORE * bid)
            made = where(load(deal, BID + seat) == NIL_BID, load(deal, TRICKS + seat) == 0, overtricks >= 0)
            store(deal, SCORE + seat, score + bags - BAG_PENALTY * penalties)
            store(deal, EVENTS + seat, ATTEMPTED | (made & MADE) | ((penalties != 0) & PENALISED))
            store(deal, DISTRIBUTION_VALUE + seat, side_tricks)
            store(deal, NEXT_BAGS + seat, all_bags - BAG_LIMIT * penalties)
