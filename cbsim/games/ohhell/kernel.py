"""Oh Hell's compiled code: what a bidder sees, setting trumps, and scoring. `rules.py` is its plain twin."""

from enum import IntEnum, auto

from cbsim.games.bidding.kernel import (
    BID_HOLDING,
    BID_LOOKUPS,
    BiddingKernel,
    BidInput,
    bids_become_goals,
    observe_bid,
)
from cbsim.games.kernel import TrainedOn
from cbsim.games.ohhell.rules import EXACT_BONUS, LARGEST_HAND, OhHellRules
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import copy_dealt_hand, set_trump, turned_card
from cbsim.kernel.layout import BID, DEALER, EVENTS, IN_PLAY, MOVE, SCORE, SEATS, TRICKS
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    load,
    mask_if,
    maximum,
    minimum,
    popcount,
    splat,
    store,
    where,
)
from cbsim.policy.dense.chooser import DUCKING_1
from cbsim.policy.dense.hand_inputs import step_features
from cbsim.policy.features import YES, put
from cbsim.policy.lookup.feature_sets import EXACT_2
from cbsim.policy.lookup.hand_values import hand_value_features, in_units
from cbsim.policy.lookup.lean_sets import EXACT_LEAN
from cbsim.policy.network import ONE
from cbsim.policy.observation import OWN_HAND, SEAT_CONTEXT, StepKind, begin_observation, nearest_number
from cbsim.rules.cards import ACE, JACK, KING, QUEEN, SUIT_SHIFT, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.scoring import ATTEMPTED, MADE


class HandSizeInput(IntEnum):
    HAND_SIZE = len(BidInput)
    INVERSE_HAND_SIZE = auto()
    TRICKS_UNBID = auto()
    TRICKS_OVERBID = auto()
    CARDS_SHORT_OF_SIX = auto()
    ALL_TRICKS_ARE_BID = auto()


_SIZE_LOOKUPS = (
    in_units({HandSizeInput.HAND_SIZE: 2}),
    in_units({HandSizeInput.TRICKS_UNBID: 2}),
    in_units({HandSizeInput.TRICKS_OVERBID: 6}),
)
BID_KIND = StepKind(
    "bid",
    (
        step_features("ohhell-bid-1", [*BidInput, *HandSizeInput]),
        hand_value_features("ohhell-bid-2", (*BID_LOOKUPS, *_SIZE_LOOKUPS), BID_HOLDING, width=48),
    ),
    nearest_number(range(LARGEST_HAND + 1)),
    best_may_be_barred=True,
)


class OhHellKernel(BiddingKernel[OhHellRules]):
    card_features = (DUCKING_1, EXACT_LEAN, EXACT_2)
    step_kinds = (BID_KIND,)

    def __init__(self, rules: OhHellRules) -> None:
        super().__init__(rules)
        if rules.turned_from is None:
            self.trained_on = TrainedOn("no-trumps")

    def observe(
        self, deals: Buffer, observations: Buffer, step: int, trump_tried: int, needs_inputs: bool
    ) -> None:
        size = self.rules.trick_rules.hand_size
        _observe(deals, observations, step, self._legal_moves, size, self.rules.hook, needs_inputs)

    def start_play(self, deals: Buffer) -> None:
        _start_play(deals)

    def score(self, deals: Buffer) -> None:
        _score(deals, self.rules.zero_bonus, self.rules.for_trick, self.rules.for_error)


@inline
def _count_tricks(observation: Rows, size: int) -> Lanes:
    """Return `basic`'s count of a hand's tricks in units of `ONE`, from its trumps and honours."""
    trumps = load(observation, OWN_HAND + TRUMP)
    twentieths = 11 * popcount(trumps) + 4 * popcount(trumps & -JACK) + 4 * popcount(trumps & -KING)
    for slot in range(1, 4):  # side cards count for more in long hands, where they are less often ruffed
        held = load(observation, OWN_HAND + slot)
        twentieths += ((held & ACE) != 0) & (6 + size)
        twentieths += ((held & KING) != 0) & size
    return twentieths * (ONE // 20)


@inline
def _count_tricks_without_trumps(observation: Rows) -> Lanes:
    """Return `basic`'s count in units of `ONE`: guarded honours and long cards, in twentieths of a trick."""
    twentieths = splat(0)
    for slot in range(4):
        held = load(observation, OWN_HAND + slot)
        twentieths += ((held & ACE) != 0) & 22
        twentieths += ((held & KING) != 0) & (popcount(held) > 1) & 18
        twentieths += ((held & QUEEN) != 0) & (popcount(held) > 2) & 13
        twentieths += ((held & JACK) != 0) & (popcount(held) > 3) & 8
        twentieths += 8 * maximum(popcount(held) - 4, 0)
    return twentieths * (ONE // 20)


@stage
def _observe(
    deals: Buffer, observations: Buffer, seat: int, every_bid: int, size: int, hook: bool, needs_inputs: bool
) -> None:
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        unbid = splat(size)
        for earlier in range(seat):
            unbid -= load(deal, MOVE + earlier)
        hooked_bid = (1 << maximum(unbid, 0)) & (unbid >= 0) & mask_if(hook and seat == DEALER)
        begin_observation(observation, seat, every_bid & ~hooked_bid)
        if not needs_inputs:
            continue
        turned = turned_card(deal)
        copy_dealt_hand(deal, seat, turned >> SUIT_SHIFT, observation, OWN_HAND)
        if size == LARGEST_HAND:
            tricks = _count_tricks_without_trumps(observation)
        else:  # the turned card is out of play, so each trump under it moves up one rank
            trumps = load(observation, OWN_HAND + TRUMP)
            under_turned = trumps & ((turned & WHOLE_SUIT) - 1)
            store(observation, OWN_HAND + TRUMP, trumps + under_turned)
            tricks = _count_tricks(observation, size)
        observe_bid(observation, deal, seat, tricks)
        put(observation, SEAT_CONTEXT, HandSizeInput.HAND_SIZE, 2 * size)
        put(observation, SEAT_CONTEXT, HandSizeInput.INVERSE_HAND_SIZE, 24 // size)
        put(observation, SEAT_CONTEXT, HandSizeInput.TRICKS_UNBID, 2 * maximum(unbid, 0))
        put(observation, SEAT_CONTEXT, HandSizeInput.TRICKS_OVERBID, 6 * minimum(maximum(-unbid, 0), 4))
        put(observation, SEAT_CONTEXT, HandSizeInput.CARDS_SHORT_OF_SIX, 4 * max(6 - size, 0))
        put(observation, SEAT_CONTEXT, HandSizeInput.ALL_TRICKS_ARE_BID, (unbid <= 0) & YES)


@stage
def _start_play(deals: Buffer) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        set_trump(deal, turned_card(deal) >> SUIT_SHIFT, WHOLE_SUIT)
        store(deal, IN_PLAY + TRUMP, WHOLE_SUIT & ~turned_card(deal))
        bids_become_goals(deal)


@stage
def _score(deals: Buffer, zero_bonus: int, for_trick: int, for_error: int) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            tricks = load(deal, TRICKS + seat)
            error = maximum(tricks, load(deal, BID + seat)) - minimum(tricks, load(deal, BID + seat))
            exact = error == 0
            bonus = where(tricks == 0, zero_bonus, EXACT_BONUS)
            store(deal, SCORE + seat, where(exact, tricks + bonus, for_trick * tricks - for_error * error))
            store(deal, EVENTS + seat, ATTEMPTED | (exact & MADE))
