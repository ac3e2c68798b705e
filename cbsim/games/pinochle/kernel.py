"""Pinochle's compiled code: passing cards, starting the play, and scoring. `rules.py` is its plain twin.

The choices before the play, called steps, are each seat's favourite trump, each seat's limit for the auction,
the cards passed to the declarer, and the cards that it returns. `auction_kernel.py` has the first two, and
`meld_kernel.py` counts meld.
"""

from collections.abc import Sequence
from enum import IntEnum, auto

from cbsim.games.kernel import Kernel, TrainedOn
from cbsim.games.pinochle import meld as plain_meld
from cbsim.games.pinochle.auction import HIGHEST_BID
from cbsim.games.pinochle.auction_kernel import (
    CONTRACT,
    DECLARER,
    EXACT_LIMIT,
    FIRST_LIMIT_STEP,
    HIGH_BID,
    HIGH_BIDDER,
    LIMIT_KIND,
    LIMIT_STRIDE,
    MELD,
    MELD_SHOWN,
    SEATS_OUT,
    TRUMP_IS_NAMED,
    TRUMP_KIND,
    AuctionRules,
    PinochleSuitInput,
    auction_rows,
    bar_suits_without_marriage,
    finish_auction,
    least_over_meld,
    limit_needed,
    observe_trump_or_limit,
    put_suit_inputs,
)
from cbsim.games.pinochle.meld_kernel import DIAMONDS, ONE_ACE, SPADES, count_meld, has_marriage
from cbsim.games.pinochle.rules import ALL_POINTS, PACK, SET_THEM, WAS_SET, PinochleRules
from cbsim.kernel.batch import RowValues
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import add_card, copy_dealt_hand, in_slot, pick, remove_card, set_trump, side_total
from cbsim.kernel.layout import (
    ACROSS,
    BID,
    DEALER,
    DEALT,
    DISTRIBUTION_VALUE,
    EVENTS,
    GOAL,
    HAND,
    LEADER,
    MOVE,
    POINTS,
    SCORE,
    SEATS,
    TRICKS,
    WEIGHT,
    WINNERS,
)
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    bit_number,
    load,
    mask_if,
    minimum,
    scratch,
    splat,
    store,
    where,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.policy.dense.chooser import POINTS_1
from cbsim.policy.dense.hand_inputs import step_features
from cbsim.policy.features import YES, put
from cbsim.policy.lookup.feature_sets import COUNTERS_2
from cbsim.policy.lookup.lean_sets import COUNTERS_LEAN
from cbsim.policy.network import ONE, OUTPUTS
from cbsim.policy.observation import (
    EVERY_MOVE,
    GIVABLE,
    GIVE_CANDIDATE,
    GIVE_CANDIDATES,
    OWN_HAND,
    SEAT_CONTEXT,
    VALUE,
    StepKind,
    begin_observation,
    write_give_candidates,
)
from cbsim.rules.actions import CONCEDE, PASS, Action, Decision, bid_of, name_trump
from cbsim.rules.cards import SUITS, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.rules import State
from cbsim.rules.scoring import ATTEMPTED, MADE

FIRST_PASS_STEP = 2 * SEATS
SECOND_COPIES = PACK.second_copies
WHOLE_PINOCHLE_SUIT = SECOND_COPIES | (SECOND_COPIES << 1)
DECLARERS_BID = 5  # Pinochle has no bids of tricks, so this only tells the card networks who the declarer is


class ExchangeInput(IntEnum):
    MELD = 0
    CARDS_TO_GIVE = auto()
    TRUMP_IS_A_PINOCHLE_SUIT = auto()
    CONTRACT = auto()


_EXCHANGE_FEATURES = (
    step_features("pinochle-exchange-1", ExchangeInput, PinochleSuitInput, gives_card=True),
)
PASS_KIND, RETURN_KIND = StepKind("pass", _EXCHANGE_FEATURES), StepKind("return", _EXCHANGE_FEATURES)


class PinochleKernel(Kernel[PinochleRules]):
    card_features = (POINTS_1, COUNTERS_LEAN, COUNTERS_2)
    step_kinds = (TRUMP_KIND, LIMIT_KIND, PASS_KIND, RETURN_KIND)
    default_playouts = 1_000_000

    def __init__(self, rules: PinochleRules) -> None:
        super().__init__(rules)
        auction = (TRUMP_KIND,) * SEATS + (LIMIT_KIND,) * SEATS
        self.steps = auction + (PASS_KIND,) * rules.pass_size + (RETURN_KIND,) * rules.pass_size
        self._first_return_step = FIRST_PASS_STEP + rules.pass_size
        self.auction_rules = AuctionRules(
            rules.minimum_bid // rules.scale,
            least_over_meld(rules),
            rules.double_bonus,
            rules.needs_marriage,
        )
        if not rules.pass_size:
            self.trained_on = TrainedOn("no-pass")

    def steps_of(self, state: State) -> tuple[int, ...]:
        if state.phase is Decision.BID:
            return state.mover, FIRST_LIMIT_STEP + state.mover
        if state.phase is Decision.TRUMP:
            return (state.mover,)
        first = FIRST_PASS_STEP if state.phase is Decision.PASS else self._first_return_step
        return tuple(range(first, first + self.rules.pass_size))

    def encode(self, state: State, action: Action) -> RowValues:
        if state.phase is Decision.BID:
            return auction_rows(self.rules.auction((*state.calls, action)))
        if action == CONCEDE:
            return {}  # scoring makes any declarer with no marriage concede, so there is nothing to write
        if state.phase is Decision.TRUMP:
            return {MOVE + state.mover: SUITS.index(action.suit), SEATS_OUT: TRUMP_IS_NAMED}
        return super().encode(state, action)

    def decode(self, state: State, moves: Sequence[int]) -> Action:
        favourite_trump = SUITS[moves[state.mover]]
        rules, hand = self.rules, state.dealt[state.mover]
        may_declare = not rules.needs_marriage or plain_meld.has_marriage(hand, favourite_trump)
        if state.phase is Decision.TRUMP:
            return name_trump(favourite_trump) if may_declare else CONCEDE
        if state.phase is not Decision.BID:
            return super().decode(state, moves)
        auction = rules.auction(state.calls)
        move, meld = (
            moves[FIRST_LIMIT_STEP + state.mover],
            rules.meld_points(hand, favourite_trump) // rules.scale,
        )
        limit = (
            move - EXACT_LIMIT if move >= EXACT_LIMIT else meld + least_over_meld(rules) + LIMIT_STRIDE * move
        )
        limit = rules.scale * min(limit, HIGHEST_BID)
        return bid_of(auction.next_bid) if may_declare and limit >= limit_needed(auction) else PASS

    def reject(self, deals: Buffer) -> None:
        if deals[0, MELD_SHOWN : MELD_SHOWN + SEATS, 0].any():
            _reject_other_meld(deals, self.rules.double_bonus)

    def reject_before_exchanges(self, deals: Buffer) -> None:
        if self.rules.needs_marriage and deals[0, SEATS_OUT, 0] == TRUMP_IS_NAMED:
            _reject_without_marriage(deals)

    def observe(
        self, deals: Buffer, observations: Buffer, step: int, trump_tried: int, needs_inputs: bool
    ) -> None:
        rules = self.rules
        if step < FIRST_PASS_STEP:
            observe_trump_or_limit(deals, observations, step, trump_tried, rules.double_bonus, needs_inputs)
            if rules.needs_marriage and step < FIRST_LIMIT_STEP:
                bar_suits_without_marriage(deals, observations, step)
            return
        if step in (FIRST_PASS_STEP, self._first_return_step):  # a playout may start at either
            finish_auction(deals, self.auction_rules)
        _observe_exchange(deals, observations, step, rules.pass_size, rules.double_bonus)

    def start_play(self, deals: Buffer) -> None:
        finish_auction(deals, self.auction_rules)
        _start_play(deals, self.rules.pass_size, self.rules.double_bonus)

    def score(self, deals: Buffer) -> None:
        if self.rules.needs_marriage:
            _concede_without_marriage(deals)
        _score(deals, self.rules.saves_with_counter, self.rules.scale)


@inline
def _apply_exchanges(deal: Rows, rows: Rows, hand: int, seat: Lanes, end_step: int, pass_size: int) -> None:
    """Add to a seat's hand the cards that it got before a step, and take out those that it gave."""
    declarer = load(deal, DECLARER)
    for step in range(FIRST_PASS_STEP, end_step):
        taker = declarer if step < FIRST_PASS_STEP + pass_size else declarer ^ ACROSS
        for slot in range(4):
            card = in_slot(load(deal, MOVE + step), slot)
            held = remove_card(load(rows, hand + slot), card & (seat == (taker ^ ACROSS)), SECOND_COPIES)
            store(rows, hand + slot, add_card(held, card & (seat == taker), SECOND_COPIES))


@inline
def _basic_value(slot: int, card: Lanes, returning: bool) -> Lanes:
    """Return how much `basic` wants to give a card.

    It passes the declarer trumps, then aces, then its lowest cards. The declarer returns low side cards.
    """
    rank, is_ace = bit_number(card), card == ONE_ACE
    if returning:
        value = -rank - 30 * (slot == TRUMP) - (is_ace & 10)
    else:
        value = 30 + rank if slot == TRUMP else where(is_ace, 20, -rank)
    return value * (ONE // 4)


@inline
def _write_givable(observation: Rows, in_meld: Rows, returning: bool) -> None:
    """Write one copy of each card that may be given. The declarer keeps its meld whole if it can."""
    outside_meld = splat(0)
    for slot in range(4):
        outside_meld |= load(observation, OWN_HAND + slot) & ~load(in_meld, slot)
    keeps_meld = (outside_meld != 0) & mask_if(returning)
    for slot in range(4):
        cards = load(observation, OWN_HAND + slot) & ~(load(in_meld, slot) & keeps_meld)
        store(observation, GIVABLE + slot, (cards | (cards << 1)) & (SECOND_COPIES << 1))


@stage
def _observe_exchange(
    deals: Buffer, observations: Buffer, step: int, pass_size: int, double_bonus: bool
) -> None:
    returning = step >= FIRST_PASS_STEP + pass_size
    cards_to_give = pass_size - (step - FIRST_PASS_STEP) % pass_size
    in_meld = scratch(4)
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        declarer = load(deal, DECLARER)
        mover = declarer if returning else declarer ^ ACROSS
        trump = pick(deal, MOVE, declarer)
        begin_observation(observation, mover, EVERY_MOVE)
        for slot in range(4):
            held = splat(0)
            for seat in range(SEATS):
                held |= pick(deal, DEALT + 4 * seat, trump ^ slot) & (mover == seat)
            store(observation, OWN_HAND + slot, held)
        _apply_exchanges(deal, observation, OWN_HAND, mover, step, pass_size)
        meld = count_meld(observation, OWN_HAND, trump, double_bonus, in_meld)
        _write_givable(observation, in_meld, returning)
        write_give_candidates(observation)
        for index in range(GIVE_CANDIDATES):
            card = load(observation, GIVE_CANDIDATE + index) & WHOLE_SUIT
            store(observation, VALUE + index, _basic_value(index // OUTPUTS, card, returning))
        is_pinochle_suit = (trump == SPADES) | (trump == DIAMONDS)
        put_suit_inputs(observation, trump)
        put(observation, SEAT_CONTEXT, ExchangeInput.MELD, minimum(meld, 48))
        put(observation, SEAT_CONTEXT, ExchangeInput.CARDS_TO_GIVE, 8 * cards_to_give)
        put(observation, SEAT_CONTEXT, ExchangeInput.TRUMP_IS_A_PINOCHLE_SUIT, is_pinochle_suit & YES)
        put(observation, SEAT_CONTEXT, ExchangeInput.CONTRACT, minimum(load(deal, CONTRACT) >> 1, 48))


@traced
def _known_declarer(deal: Rows) -> Lanes:
    """Return the winner of an auction that is over in the position."""
    return where(load(deal, HIGH_BID) == 0, DEALER, load(deal, HIGH_BIDDER))


@traced
def _has_marriage_in_trump(deal: Rows, declarer: Lanes) -> Lanes:
    found = splat(0)
    for seat in range(SEATS):
        found |= has_marriage(pick(deal, DEALT + 4 * seat, load(deal, MOVE + seat))) & (declarer == seat)
    return found


@stage
def _reject_without_marriage(deals: Buffer) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        store(deal, WEIGHT, load(deal, WEIGHT) & _has_marriage_in_trump(deal, _known_declarer(deal)))


@stage
def _reject_other_meld(deals: Buffer, double_bonus: bool) -> None:
    """Reject the deals in which a seat would have shown more meld than it did."""
    hand, used = scratch(4), scratch(4)
    for group in range(len(deals)):
        deal = deals[group]
        trump = pick(deal, MOVE, _known_declarer(deal))
        for seat in range(SEATS):
            shown = load(deal, MELD_SHOWN + seat)
            copy_dealt_hand(deal, seat, trump, hand, 0)
            fits = (shown == 0) | (shown == count_meld(hand, 0, trump, double_bonus, used) + 1)
            store(deal, WEIGHT, load(deal, WEIGHT) & fits)


@traced
def _is_declaring(declarer: Lanes, seat: int) -> Lanes:
    return ((declarer ^ seat) & 1) == 0


@stage
def _start_play(deals: Buffer, pass_size: int, double_bonus: bool) -> None:
    used = scratch(4)
    for group in range(len(deals)):
        deal = deals[group]
        declarer = load(deal, DECLARER)
        trump = pick(deal, MOVE, declarer)
        set_trump(deal, trump, WHOLE_PINOCHLE_SUIT)
        store(deal, LEADER, declarer)
        points_needed = load(deal, CONTRACT)
        for seat in range(SEATS):
            hand = HAND + 4 * seat
            _apply_exchanges(deal, deal, hand, splat(seat), FIRST_PASS_STEP + 2 * pass_size, pass_size)
            shown = load(deal, MELD_SHOWN + seat)
            meld = where(shown != 0, shown - 1, count_meld(deal, hand, trump, double_bonus, used))
            store(deal, MELD + seat, meld)
            points_needed -= meld & _is_declaring(declarer, seat)
        points_to_set = ALL_POINTS + 1 - points_needed
        for seat in range(SEATS):
            store(deal, BID + seat, (declarer == seat) & DECLARERS_BID)
            store(deal, GOAL + seat, where(_is_declaring(declarer, seat), points_needed, points_to_set))


@stage
def _concede_without_marriage(deals: Buffer) -> None:
    """Wipe out the tricks and points of deals that the declarer concedes, having no marriage in trump."""
    for group in range(len(deals)):
        deal = deals[group]
        stands = _has_marriage_in_trump(deal, load(deal, DECLARER))
        stands |= load(deal, SEATS_OUT) == TRUMP_IS_NAMED
        for first in TRICKS, POINTS, WINNERS:
            for row in range(first, first + 4):
                store(deal, row, load(deal, row) & stands)


@stage
def _score(deals: Buffer, saves_with_counter: bool, scale: int) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        declarer, contract = load(deal, DECLARER), scale * load(deal, CONTRACT)
        for seat in range(SEATS):
            is_saved = side_total(deal, POINTS if saves_with_counter else TRICKS, seat) != 0
            meld = side_total(deal, MELD, seat) & is_saved
            store(deal, DISTRIBUTION_VALUE + seat, scale * (side_total(deal, POINTS, seat) + meld))
        made = pick(deal, DISTRIBUTION_VALUE, declarer) >= contract
        for seat in range(SEATS):
            declaring, taken = _is_declaring(declarer, seat), load(deal, DISTRIBUTION_VALUE + seat)
            events = where(declaring, ATTEMPTED | where(made, MADE, WAS_SET), ~made & SET_THEM)
            store(deal, SCORE + seat, where(declaring & ~made, -contract, taken))
            store(deal, EVENTS + seat, events)
