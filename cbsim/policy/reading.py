"""Reading the play: how likely a seat was to make the choices that were seen, given its cards in each deal.

The sampler uses these likelihoods to weigh guesses at the hidden hands, and `cbsim profile` uses them to fit
a style. They mirror the way that `play.py` and `steps.py` choose, and allow too for the customs that people
keep, which `customs.py` describes.

Each stage multiplies `chances[seat, BY_STYLE, deal]` by a choice's chance under the seat's style, and
`chances[seat, AT_RANDOM, deal]` by its chance from a seat that makes any legal move. Floats are only added,
multiplied and divided, which every CPU does alike.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.batch import DealBatch
from cbsim.kernel.buffers import Buffer, clear_rows
from cbsim.kernel.hands import hand_length, in_slot, pick
from cbsim.kernel.layout import ACROSS, ME, PLAYED, POLICY, SEATS
from cbsim.kernel.legal_moves import load_legal_moves, make_move
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import (
    Rows,
    any_lane,
    load,
    maximum,
    minimum,
    multiply_high,
    popcount,
    scratch,
    splat,
    store,
    table_entry,
    where,
)
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import Rng
from cbsim.kernel.simd.tracing import Lanes, traced
from cbsim.kernel.table import (
    HANDS_ROWS,
    LEGAL,
    PLACE_POLICY,
    PLACE_SEAT,
    TABLE_ROWS,
    reset,
)
from cbsim.policy.candidates import ASKED, CANDIDATES, CHOSEN, WORK_ROWS, candidate_code, weigh_candidates
from cbsim.policy.choosers import call_chooser
from cbsim.policy.customs import (
    customary_cards,
    equal_cards,
    opens_with_king,
    weigh_as_any_card,
    weigh_by_the_book,
)
from cbsim.policy.deductions import wants_no_tricks
from cbsim.policy.lineup import Lineup, obey_card_rules, style_setting
from cbsim.policy.moon import chance_of_cashing, weigh_as_cashing
from cbsim.policy.observation import GIVABLE, LEGAL_MOVES, MOVER
from cbsim.policy.passes import read_any_next_card
from cbsim.policy.policy import BASIC, CHOOSER, LEARNED, RANDOM
from cbsim.policy.steps import MOST_MOVES, Scorer, leads_to_move, score_moves, weigh_moves
from cbsim.policy.style import ALWAYS, ANY_EQUAL, PLAY_BY_RULE, PLAY_SHARPNESS, PREDICTABLE, SLIP, sharpness
from cbsim.rules.cards import HONOURS, KING, SUIT_SHIFT
from cbsim.rules.trick_rules import TrickRules

SeatChances = NDArray[np.float64]
BY_STYLE, AT_RANDOM = range(2)


class NoiseFloor(NamedTuple):
    """Lower bounds on a player's error rate and noise, so that one odd choice cannot rule a deal out.

    They are in fixed point, for compiled code.
    """

    # The least chance, out of ALWAYS, of picking a card that the policy gives no reason for.
    slip: int  # in the play
    exchange_slip: int  # in a pass or a discard
    # The greatest sharpness (inverse temperature) of the softmax over moves, for each kind of choice.
    card: int
    exchange: int
    call: int
    # The chance, out of ALWAYS, of playing the customary one of equivalent cards in place of a policy's pick.
    custom: int
    # The asking seat's partner has reason to keep the customs, so the chances that its style gives of
    # ignoring them are multiplied by this, out of ALWAYS.
    partners_lapses: int = ALWAYS


def noise_floor(
    slip: float, exchange_slip: float, card: float, exchange: float, call: float, custom: float = 0
) -> NoiseFloor:
    """Return a `NoiseFloor`, from its chances as fractions, and a temperature for each sharpness."""
    sharpnesses = sharpness(card), sharpness(exchange), sharpness(call)
    return NoiseFloor(
        round(slip * ALWAYS), round(exchange_slip * ALWAYS), *sharpnesses, round(custom * ALWAYS)
    )


_ODD_CALL = round(0.004 * ALWAYS)  # no style calls at random, but one odd call must not rule out every deal
# A style that is `predictable` has these in place of its table's floors for cards, as a named level does.
_PREDICTABLE_SLIP, _PREDICTABLE_SHARPNESS = round(0.01 * ALWAYS), sharpness(0.03)

# The rows of `found`, which pass from the vector code to the arithmetic in floating point. "Equal" cards are
# those equivalent to the one played, itself included.
(
    _LEGAL,  # how many moves are legal
    _TOTAL,  # the softmax weight of them all
    _WEIGHT,  # and of the one made
    _STEP_SLIP,  # before the play, the chance of a slip. The other rows are for cards
    _EQUAL,  # how many cards are equal
    _EQUAL_WEIGHT,  # their softmax weight
    _SHARE_BY_RULE,  # the chance that the seat plays as `basic` does
    _BASIC,  # 1 if `basic` would play this card
    _BASIC_EQUAL,  # 1 if it would play an equal one
    _SHARE_ANY_EQUAL,  # the chance that the seat picks at random among the equal cards
    _SHARE_CUSTOM,  # or else, that it swaps the policy's pick for a customary one
    _CUSTOMARY,  # how many of them are customary
    _IS_CUSTOMARY,  # 1 if this card is
    _ANY_TOTAL,  # for a seat that goes by no book, the weight of all the legal cards
    _ANY_WEIGHT,  # and of this one
    _BOOK_TOTAL,  # the book's weight for all the legal cards
    _BOOK_WEIGHT,  # and for this one
    _FOUND_ROWS,
) = range(18)
# The rows of `styles`, + seat. _UNPLANNED is what the noise floor adds to the style's own chance of a slip.
# _CARELESS is the chance of ignoring the customs, which is the style's _ANY_EQUAL except for a partner.
# _AGREED is the chance of swapping a policy's pick for an agreed lead: the floor's `custom`, or a partner's.
_BY_RULE, _SLIP, _UNPLANNED, _ANY_EQUAL, _CARELESS, _AGREED, _SHARPNESS, _STYLE_ROWS = range(
    0, 8 * SEATS, SEATS
)


def new_chances(batch: DealBatch) -> SeatChances:
    """Return likelihoods of 1, for the stages to multiply into."""
    return np.ones((SEATS, 2, len(batch.rows) * LANES))


@traced
def _is_among(code: Lanes, cards: Lanes, slot: Lanes) -> Lanes:
    return (in_slot(code, slot) & cards) != 0


@inline
def _weigh_by_network(
    work: Rows, sharp: Lanes, code: Lanes, equals: Lanes, weights: Rows, found: Rows
) -> None:
    """Write in `found` the network's softmax weights for all cards, this card and those equivalent to it."""
    written, total = weigh_candidates(work, sharp, weights)
    weight = equal_weight = splat(0)
    for index in range(CANDIDATES):
        if (written >> index) & 1:
            candidate = candidate_code(work, index)
            weight += load(weights, index) & (candidate == code)
            equal_weight += load(weights, index) & _is_among(candidate, equals, code >> SUIT_SHIFT)
    store(found, _TOTAL, maximum(total, 1))
    store(found, _WEIGHT, weight)
    store(found, _EQUAL_WEIGHT, equal_weight)


@inline
def _weigh_by_custom(
    table: Rows,
    rules: TrickRules,
    floor: NoiseFloor,
    place: int,
    code: Lanes,
    equals: Lanes,
    styles: Rows,
    found: Rows,
) -> None:
    """Write in `found` what the customs say of this card."""
    seat = table[PLACE_SEAT + place, 0]
    # Even a partner is not relied on among small cards, which people also use for signals of their own.
    are_small = (equals & HONOURS) == 0
    any_equal = where(are_small, load(styles, _ANY_EQUAL + seat), load(styles, _CARELESS + seat))
    store(found, _SHARE_ANY_EQUAL, any_equal)
    # The policies keep the other customs for honours by themselves, but they lead the ace from ace-king.
    is_agreed = opens_with_king(table, rules, place, code >> SUIT_SHIFT) & ((equals & KING) != 0)
    store(found, _SHARE_CUSTOM, where(is_agreed, load(styles, _AGREED + seat), floor.custom))
    ducks = wants_no_tricks(table, rules, place) if rules.ducking else splat(0)
    customary = customary_cards(table, rules, place, code >> SUIT_SHIFT, equals, ducks)
    weight, total = weigh_by_the_book(table, rules, place, code, ducks)
    store(found, _CUSTOMARY, maximum(popcount(customary), 1))
    store(found, _IS_CUSTOMARY, ((customary & code) != 0) & 1)
    any_weight, any_total = weigh_as_any_card(table, rules, place, code, load(found, _LEGAL))
    store(found, _ANY_TOTAL, any_total)
    store(found, _ANY_WEIGHT, any_weight)
    store(found, _BOOK_TOTAL, maximum(total, 1))
    store(found, _BOOK_WEIGHT, weight)


@inline
def _weigh_as_shooter(
    table: Rows,
    rules: TrickRules,
    floor: NoiseFloor,
    place: int,
    code: Lanes,
    equals: Lanes,
    styles: Rows,
    found: Rows,
) -> None:
    """Change the book for a seat that is going for the moon, and how often the seat plays by it."""
    seat = table[PLACE_SEAT + place, 0]
    weight, total = weigh_as_cashing(table, rules, place, code, equals)
    store(found, _BOOK_TOTAL, maximum(total, 1))
    store(found, _BOOK_WEIGHT, weight)
    store(styles, _UNPLANNED + seat, chance_of_cashing(table, floor.slip))
    store(styles, _CARELESS + seat, 0)


@inline
def _multiply_in_card(found: Rows, styles: Rows, seat: int, chances: SeatChances, first: int) -> None:
    """Multiply one card's chance into a seat's likelihoods, for the 32 deals from `first` on.

    The seat meant to play the policy's choice or a card equal to it; or played a card that the policy gives
    no reason for, which goes by the book unless the seat is careless; or slipped, and played any legal card.
    """
    by_style, at_random = chances[seat, BY_STYLE], chances[seat, AT_RANDOM]
    for lane in range(LANES):
        by_rule = found[_SHARE_BY_RULE, lane] * (1 / ALWAYS)
        slip = styles[_SLIP + seat, lane] * (1 / ALWAYS)
        unplanned = styles[_UNPLANNED + seat, lane] * (1 / ALWAYS)
        careless = styles[_CARELESS + seat, lane] * (1 / ALWAYS)
        any_equal = found[_SHARE_ANY_EQUAL, lane] * (1 / ALWAYS)
        custom = found[_SHARE_CUSTOM, lane] * (1 / ALWAYS)
        by_network, any_legal = (1 - by_rule) / found[_TOTAL, lane], 1 / found[_LEGAL, lane]
        picked = by_network * found[_WEIGHT, lane] + by_rule * found[_BASIC, lane]
        equal = by_network * found[_EQUAL_WEIGHT, lane] + by_rule * found[_BASIC_EQUAL, lane]
        customary = equal * found[_IS_CUSTOMARY, lane] / found[_CUSTOMARY, lane]
        usual = (1 - custom) * picked + custom * customary
        meant = (1 - any_equal) * usual + any_equal * equal / found[_EQUAL, lane]
        by_the_book = found[_BOOK_WEIGHT, lane] / found[_BOOK_TOTAL, lane]
        any_card = found[_ANY_WEIGHT, lane] / found[_ANY_TOTAL, lane]
        odd = (1 - careless) * by_the_book + careless * any_card
        chance = (1 - slip - unplanned) * meant + unplanned * odd + slip * any_legal
        by_style[np.uint64(first + lane)] *= chance
        at_random[np.uint64(first + lane)] *= any_card


@inline
def _multiply_in_step(found: Rows, seat: int, chances: SeatChances, first: int) -> None:
    """Multiply one step's chance into a seat's likelihoods, for the 32 deals from `first` on."""
    by_style, at_random = chances[seat, BY_STYLE], chances[seat, AT_RANDOM]
    for lane in range(LANES):
        slip, any_legal = found[_STEP_SLIP, lane] * (1 / ALWAYS), 1 / found[_LEGAL, lane]
        meant = found[_WEIGHT, lane] / found[_TOTAL, lane]
        by_style[np.uint64(first + lane)] *= (1 - slip) * meant + slip * any_legal
        at_random[np.uint64(first + lane)] *= any_legal


@inline
def _floored_slip(deal: Rows, lineup: Lineup, least: int, seat: Lanes) -> Lanes:
    """Return a seat's chance of picking at random: its style's, but at least `least`; 1 for `random`."""
    is_random = table_entry(lineup.settings, pick(deal, POLICY, seat), CHOOSER) == RANDOM
    return where(is_random, ALWAYS, maximum(style_setting(deal, lineup, seat, SLIP), least))


@inline
def _load_styles(deal: Rows, lineup: Lineup, floor: NoiseFloor, styles: Rows) -> None:
    for number in range(SEATS):
        seat = splat(number)
        has_network = table_entry(lineup.settings, load(deal, POLICY + number), CHOOSER) >= LEARNED
        by_rule = where(has_network, style_setting(deal, lineup, seat, PLAY_BY_RULE), ALWAYS)
        predictable = style_setting(deal, lineup, seat, PREDICTABLE) != 0
        sharpest = where(predictable, _PREDICTABLE_SHARPNESS, floor.card)
        sharp = minimum(style_setting(deal, lineup, seat, PLAY_SHARPNESS), sharpest)
        slip, any_equal = _floored_slip(deal, lineup, 0, seat), style_setting(deal, lineup, seat, ANY_EQUAL)
        odd, careless = maximum(slip, where(predictable, _PREDICTABLE_SLIP, floor.slip)), any_equal
        agreed = splat(floor.custom)
        if floor.partners_lapses < ALWAYS:
            is_partner = load(deal, ME) == number ^ ACROSS
            slip = where(is_partner, multiply_high(slip << 1, floor.partners_lapses), slip)
            careless = where(is_partner, multiply_high(careless << 1, floor.partners_lapses), careless)
            forgets = (ALWAYS - floor.custom) * floor.partners_lapses // ALWAYS
            agreed = where(is_partner, ALWAYS - forgets, agreed)
        store(styles, _BY_RULE + number, by_rule)
        store(styles, _SLIP + number, slip)
        store(styles, _UNPLANNED + number, odd - slip)
        store(styles, _ANY_EQUAL + number, any_equal)
        store(styles, _CARELESS + number, careless)
        store(styles, _AGREED + number, agreed)
        store(styles, _SHARPNESS + number, sharp)


@stage
def read_played_cards(
    deals: Buffer,
    rules: TrickRules,
    lineup: Lineup,
    floor: NoiseFloor,
    written: int,
    seats: int,
    chances: SeatChances,
) -> None:
    """Multiply in the chance of each card played in the first `written` turns.

    `seats` has a bit for each seat whose cards count. The same seat, with the same policy, must have each
    turn in every deal.
    """
    hands, table, work = scratch(HANDS_ROWS), scratch(TABLE_ROWS), scratch(WORK_ROWS)
    styles, weights, found = scratch(_STYLE_ROWS), scratch(CANDIDATES), scratch(_FOUND_ROWS)
    clear_rows(work)
    for group in range(len(deals)):
        deal = deals[group]
        reset(deal, hands, table, rules)
        _load_styles(deal, lineup, floor, styles)
        for turn in range(min(written, SEATS * (rules.hand_size - 1))):
            place = turn % SEATS
            seat, code = table[PLACE_SEAT + place, 0], load(deal, PLAYED + turn)
            legal = splat(0)
            if (seats >> seat) & 1:
                load_legal_moves(hands, table, rules, turn)
                legal = hand_length(table, LEGAL)
            if any_lane(legal > 1):
                for row in range(_FOUND_ROWS):
                    store(found, row, 1)
                equals = equal_cards(table, rules, place, code)
                store(found, _LEGAL, legal)
                store(found, _EQUAL, popcount(equals))
                _weigh_by_custom(table, rules, floor, place, code, equals, styles, found)
                obey_card_rules(deal, table, lineup, place, splat(0))
                store(work, ASKED, -1)
                chooser = lineup.settings[table[PLACE_POLICY + place, 0], CHOOSER]
                if chooser >= LEARNED:
                    shapes = lineup.card_shapes[chooser]
                    call_chooser(lineup.choosers[chooser], table, rules, lineup.words, shapes, work, place)
                    _weigh_by_network(work, load(styles, _SHARPNESS + seat), code, equals, weights, found)
                    if chooser == lineup.shooter:
                        _weigh_as_shooter(table, rules, floor, place, code, equals, styles, found)
                by_rule = load(styles, _BY_RULE + seat)
                if rules.overtrick_limit and (lineup.cannot_duck >> chooser) & 1:  # as in `choose_cards`
                    by_rule = where(wants_no_tricks(table, rules, place), ALWAYS, by_rule)
                store(found, _SHARE_BY_RULE, by_rule)
                if chooser != RANDOM and any_lane(by_rule != 0):
                    shapes = lineup.card_shapes[BASIC]
                    call_chooser(lineup.choosers[BASIC], table, rules, lineup.words, shapes, work, place)
                    store(found, _BASIC, (load(work, CHOSEN) == code) & 1)
                    store(found, _BASIC_EQUAL, _is_among(load(work, CHOSEN), equals, code >> SUIT_SHIFT) & 1)
                _multiply_in_card(found, styles, seat, chances, LANES * group)
            make_move(deal, hands, table, rules, turn, True)


@stage
def read_step(
    deals: Buffer,
    observations: Buffer,
    lineup: Lineup,
    floor: NoiseFloor,
    scorer: Scorer,
    step: int,
    end: int,
    rng: Rng,
    chances: SeatChances,
) -> None:
    """Multiply in the chance of the move that each deal holds for one step, such as a bid or a passed card.

    The same seat must be the mover in every deal. The steps from this one up to `end` hold the cards of a
    pass that have yet to be read. If there are several, any of them may have been chosen next.
    """
    scores, found = scratch(MOST_MOVES), scratch(_FOUND_ROWS)
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        mover, seat = load(observation, MOVER), observation[MOVER, 0]
        best, sharp = score_moves(deal, observation, lineup, scorer, scores)
        sharp = minimum(sharp, floor.exchange if scorer.gives_card else floor.call)
        total, weight = weigh_moves(scores, len(scorer.terms), best, sharp), splat(0)
        if end > step + 1:
            slip = _floored_slip(deal, lineup, floor.exchange_slip, mover)
            by_style = chances[seat, BY_STYLE, LANES * group :]
            read_any_next_card(deal, observation, scorer, scores, total, slip, step, end, rng, by_style)
            continue
        for index in range(len(scorer.terms)):
            weight += load(scores, index) & leads_to_move(deal, observation, scorer, step, index)
        store(found, _TOTAL, maximum(total, 1))
        store(found, _WEIGHT, weight)
        if scorer.gives_card:
            store(found, _LEGAL, hand_length(observation, GIVABLE))
            store(found, _STEP_SLIP, _floored_slip(deal, lineup, floor.exchange_slip, mover))
        else:
            store(found, _LEGAL, popcount(load(observation, LEGAL_MOVES)))
            store(found, _STEP_SLIP, _ODD_CALL)
        _multiply_in_step(found, seat, chances, LANES * group)
