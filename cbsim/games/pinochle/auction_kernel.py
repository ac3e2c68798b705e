"""Pinochle's auction, in compiled code.

An auction can be any length, but the kernel needs a fixed list of choices. So each seat chooses just twice:
its favourite trump, and then its limit. `finish_auction` plays the bids out from those, with each seat
bidding one more than the high bid for as long as that is within its limit. Rows count in single points, so a
table's bid of 250 under `scale=10` is held as 25.
"""

from enum import IntEnum, auto
from typing import NamedTuple

from cbsim.games.pinochle.auction import HIGHEST_BID, Auction
from cbsim.games.pinochle.meld_kernel import BOTH_ACES, DIAMONDS, ONE_RUN, SPADES, count_meld, has_marriage
from cbsim.games.pinochle.rules import PinochleRules
from cbsim.kernel.batch import RowValues
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import copy_dealt_hand
from cbsim.kernel.layout import ACROSS, DEALER, DEALT, GAME_ROWS, MOVE, SEATS
from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    any_lane,
    load,
    mask_if,
    maximum,
    minimum,
    or_else,
    popcount,
    scratch,
    splat,
    store,
    where,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.policy.dense.hand_inputs import step_features
from cbsim.policy.dense.network import inputs_through
from cbsim.policy.features import YES, put
from cbsim.policy.network import ONE
from cbsim.policy.observation import (
    LEGAL_MOVES,
    OWN_HAND,
    SEAT_CONTEXT,
    SUIT_CONTEXT,
    VALUE,
    VALUES_PER_TRUMP,
    MoveScore,
    StepKind,
    begin_observation,
    nearest_number,
)
from cbsim.rules.ranking import TRUMP

FIRST_LIMIT_STEP = SEATS  # the steps before it are the favourite trumps
# A seat's limit is the most that it will bid: its own meld + LEAST_OVER_MELD + LIMIT_STRIDE * its move.
LEAST_OVER_MELD, LIMIT_STRIDE, LIMIT_MOVES = 10, 2, 15
LEAST_OVER_MELD_WITHOUT_PASS = 2  # where the rules let no cards be passed
EXACT_LIMIT = 0x40  # a strategy's move is this plus its limit, which need not be in strides
PARTNER_MARGIN = 6  # a seat outbids its partner only if its limit is this far above the bid

# Pinochle's own rows. These say what the position knows:
HIGH_BID = GAME_ROWS
HIGH_BIDDER = GAME_ROWS + 1
SEATS_OUT = GAME_ROWS + 2  # a bit for each seat that has passed, or TRUMP_IS_NAMED
NEXT_BIDDER = GAME_ROWS + 3
MELD_SHOWN = GAME_ROWS + 4  # + seat: one more than the meld that it showed, or 0 if that is not known
TRUMP_IS_NAMED = 0b1111  # the value of SEATS_OUT once the declarer has named trump, and so has not conceded
# And these are worked out:
DECLARER = GAME_ROWS + 8
CONTRACT = GAME_ROWS + 9
BID_LIMIT = GAME_ROWS + 10  # + seat
MELD = GAME_ROWS + 14  # + seat


class AuctionRules(NamedTuple):
    minimum_bid: int
    least_over_meld: int  # how far the lowest limit is above the seat's meld
    double_bonus: bool
    needs_marriage: bool


class PinochleSuitInput(IntEnum):
    """The suits of the two cards of a pinochle."""

    IS_SPADES = 0
    IS_DIAMONDS = auto()


class AuctionInput(IntEnum):
    MELD = 0
    RUN_CARDS_OVER_TWO = auto()
    # Only the network that chooses the limit has these two.
    ACES = auto()
    SEAT = auto()


# Each trump tried has one value. The limit's value is its move, counted from the middle one.
TRUMP_KIND = StepKind(
    "trump",
    (step_features("pinochle-trump-1", inputs_through(AuctionInput.RUN_CARDS_OVER_TWO), PinochleSuitInput),),
    tuple(MoveScore(VALUES_PER_TRUMP * trump) for trump in range(4)),
    trumps_tried=4,
)
LIMIT_KIND = StepKind(
    "limit",
    (step_features("pinochle-limit-1", AuctionInput, PinochleSuitInput),),
    nearest_number(range(-(LIMIT_MOVES // 2), LIMIT_MOVES // 2 + 1)),
)


def least_over_meld(rules: PinochleRules) -> int:
    return LEAST_OVER_MELD if rules.pass_size else LEAST_OVER_MELD_WITHOUT_PASS


def auction_rows(auction: Auction) -> RowValues:
    """Return the rows that say where an auction stands."""
    return {
        HIGH_BID: auction.high_bid // auction.scale,
        HIGH_BIDDER: auction.holder,
        SEATS_OUT: sum(1 << seat for seat in auction.passed),
        NEXT_BIDDER: auction.turn,
    }


def limit_needed(auction: Auction) -> int:
    """Return the limit with which a policy would bid now."""
    partner_holds_it = auction.high_bid > 0 and auction.holder == (auction.turn ^ ACROSS)
    return auction.next_bid + (auction.scale * PARTNER_MARGIN if partner_holds_it else 0)


@traced
def put_suit_inputs(observation: Rows, trump: Lanes) -> None:
    for slot in range(4):
        row, suit = SUIT_CONTEXT + slot, trump ^ slot
        put(observation, row, PinochleSuitInput.IS_SPADES, (suit == SPADES) & YES)
        put(observation, row, PinochleSuitInput.IS_DIAMONDS, (suit == DIAMONDS) & YES)


@stage
def observe_trump_or_limit(
    deals: Buffer, observations: Buffer, step: int, trump_tried: int, double_bonus: bool, needs_inputs: bool
) -> None:
    seat, choosing_trump = step % SEATS, step < FIRST_LIMIT_STEP
    used = scratch(4)
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        begin_observation(observation, seat, 0b1111 if choosing_trump else (1 << LIMIT_MOVES) - 1)
        if not needs_inputs:
            continue
        trump = splat(trump_tried) if choosing_trump else load(deal, MOVE + seat)
        copy_dealt_hand(deal, seat, trump, observation, OWN_HAND)
        meld = count_meld(observation, OWN_HAND, trump, double_bonus, used)
        trumps = popcount(load(observation, OWN_HAND + TRUMP))
        run_cards = popcount(load(observation, OWN_HAND + TRUMP) & ONE_RUN)
        put_suit_inputs(observation, trump)
        put(observation, SEAT_CONTEXT, AuctionInput.MELD, minimum(meld, 48))
        put(observation, SEAT_CONTEXT, AuctionInput.RUN_CARDS_OVER_TWO, 6 * maximum(run_cards - 2, 0))
        if choosing_trump:  # `basic` likes length, meld and the makings of a run
            liking = minimum(3 * trumps + 2 * run_cards + meld, 60)
            store(observation, VALUE + VALUES_PER_TRUMP * trump_tried, liking * (ONE // 4))
            continue
        aces = splat(0)
        for slot in range(4):
            aces += popcount(load(observation, OWN_HAND + slot) & BOTH_ACES)
        put(observation, SEAT_CONTEXT, AuctionInput.ACES, 4 * aces)
        put(observation, SEAT_CONTEXT, AuctionInput.SEAT, 6 * seat)
        # `basic` goes 2 points higher for each trump or ace, and 4 higher if it is one card short of a run.
        over_middle_limit = 2 * trumps + 2 * aces + ((run_cards == 4) & 4) - 16
        store(observation, VALUE, over_middle_limit * (ONE // LIMIT_STRIDE))


@stage
def bar_suits_without_marriage(deals: Buffer, observations: Buffer, seat: int) -> None:
    """Hold a seat's favourite trump to the suits in which it has a marriage, if it has any."""
    for group in range(len(deals)):
        married = splat(0)
        for suit in range(4):
            married |= has_marriage(load(deals[group], DEALT + 4 * seat + suit)) & (1 << suit)
        store(observations[group], LEGAL_MOVES, or_else(married, 0b1111))


@stage
def finish_auction(deals: Buffer, rules: AuctionRules) -> None:
    """Write each seat's limit, and finish the auction to find the declarer and the contract."""
    hand, used, minimum_bid = scratch(4), scratch(4), rules.minimum_bid
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            trump = load(deal, MOVE + seat)
            copy_dealt_hand(deal, seat, trump, hand, 0)
            move = load(deal, MOVE + FIRST_LIMIT_STEP + seat)
            over_meld = rules.least_over_meld + LIMIT_STRIDE * move
            limit = count_meld(hand, 0, trump, rules.double_bonus, used) + over_meld
            limit = where(move >= EXACT_LIMIT, move - EXACT_LIMIT, limit)
            limit &= has_marriage(load(hand, TRUMP)) | mask_if(not rules.needs_marriage)
            store(deal, BID_LIMIT + seat, minimum(limit, HIGHEST_BID))
        high_bid, holder, seats_out = load(deal, HIGH_BID), load(deal, HIGH_BIDDER), load(deal, SEATS_OUT)
        seat = int(deal[NEXT_BIDDER, 0])  # the same in every lane
        while any_lane(popcount(seats_out) < SEATS - 1):
            speaks = (popcount(seats_out) < SEATS - 1) & ((seats_out & (1 << seat)) == 0)
            next_bid = where(high_bid == 0, minimum_bid, high_bid + 1)
            partner_holds_it = (high_bid != 0) & (holder == (seat ^ ACROSS))
            bids = speaks & (load(deal, BID_LIMIT + seat) >= next_bid + (partner_holds_it & PARTNER_MARGIN))
            high_bid = where(bids, next_bid, high_bid)
            holder = where(bids, seat, holder)
            seats_out |= speaks & ~bids & (1 << seat)
            seat = (seat + 1) % SEATS
        store(deal, DECLARER, where(high_bid == 0, DEALER, holder))
        store(deal, CONTRACT, where(high_bid == 0, minimum_bid, high_bid))
