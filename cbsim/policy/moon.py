"""Going for the moon, in a game such as Hearts where taking every point turns the penalty round.

Whether a seat *shoots* is a hidden fact of the deal, which its style does not explain. A seat that shoots
passes and plays by the *shooter's* networks, which were trained only to take every point. Once another seat
has taken one, it goes back to its own policy.

Strangers and profiles decide for themselves, and are likelier to shoot the higher their hand is. Each decides
at the pass, and again on the hand that the pass leaves, so it may give the idea up or take it up then. Other
policies shoot only where the deal's SHOOTERS row says so, which is how `advice/worlds/moons.py` hands on what
it has read.

In reading the play, a shooter is also allowed to cash its winners from the top, as people do.

A `slot` is a suit, numbered so that hearts are 0, and a `place` is a seat's position in the trick.
"""

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.batch import DealBatch
from cbsim.kernel.buffers import Buffer, new_buffer
from cbsim.kernel.hands import in_slot, pick
from cbsim.kernel.layout import (
    DEALT,
    HAND,
    IN_PLAY,
    POLICY,
    SEATS,
    SHOOTERS,
    SHOOTERS_AT_PASS,
    SHOOTERS_DECIDED,
    SHOOTERS_IN_PLAY,
    STYLE,
)
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    above,
    any_lane,
    bit_at,
    highest,
    load,
    lowest,
    maximum,
    minimum,
    or_else,
    popcount,
    scratch,
    splat,
    store,
    table_entry,
    where,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.kernel.table import HELD, LEGAL, PLACE_POINTS, PLACE_SEAT, UNPLAYED, counters_in
from cbsim.policy.deductions import unseen, winning_cards
from cbsim.policy.lineup import Lineup
from cbsim.policy.network import ONE
from cbsim.policy.policy import STYLES
from cbsim.policy.style import ALWAYS, sharpness, softmax_weight
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.trick_rules import TrickRules

# A hand's *gaps* measure how far it is from winning every trick. For each of the three highest cards held in
# a suit, they count the higher cards that others hold, up to four. Of eight such counts, this was among the
# best at predicting the shooter's success. After the pass, a gap in hearts costs two and a half times as much
# as another.
_CARDS_COUNTED, _WIDEST_GAP = 3, 4
_SIDE_WEIGHT, _HEART_WEIGHT = 2, 5

# A stranger's chance of shooting is _GREATEST_CHANCE for a hand with few gaps. From there it falls by a
# factor of e for each further `_FALL` of them. We have no records of people to fit these to. They are set so
# that a table of strangers makes about as many moons as one of `strong` players: one deal in eight, or with
# no pass one in seventeen.
_GREATEST_CHANCE, _LEAST_CHANCE = 0.8, 0.001
_FEW_AT_PASS, _FALL_AT_PASS = 13, 3
_FEW_IN_PLAY, _FALL_IN_PLAY = 12, 12  # in weighted gaps
# A seat that passed for the moon is so many times as likely to play for it, and any other so many times less.
_COMMITMENT_BITS = 2
COMMITMENT = 1 << _COMMITMENT_BITS
# `chance_of_cashing` falls in the same way. These are round figures: one heart that might lose is no reason
# to stop cashing, and a second small one is.
_FEW_TO_CASH, _FALL_TO_CASH = 5, 10

PASS_SHARPNESS = sharpness(0.3)  # people's passes for the moon vary, though most are of low cards

_GAP_UNIT = ONE // 16  # `softmax_weight` takes up to 8 * ONE
_SHARP_AT_PASS, _SHARP_IN_PLAY, _SHARP_TO_CASH = (
    sharpness(fall / 16) for fall in (_FALL_AT_PASS, _FALL_IN_PLAY, _FALL_TO_CASH)
)
# Odd factors that turn a seat's style bits into a random number for each decision, unrelated to its style.
_MIX_AT_PASS, _MIX_IN_PLAY = 0x4F1B, 0x2C6D


@traced
def _gaps(held: Lanes, in_play: Lanes) -> Lanes:
    """Return the gaps of one suit."""
    gaps, others = splat(0), in_play & ~held
    for _ in range(_CARDS_COUNTED):
        card = highest(held)
        gaps += minimum(popcount(others & above(card)), _WIDEST_GAP) & (card != 0)
        held ^= card
    return gaps


@inline
def _weighted_gaps(hands: Rows, hand: int, rows: Rows, in_play: int) -> Lanes:
    """Return the gaps of a hand after the pass. `hand` and `in_play` are each the first of four rows."""
    gaps = splat(0)
    for slot in range(4):
        weight = _HEART_WEIGHT if slot == TRUMP else _SIDE_WEIGHT
        gaps += weight * _gaps(load(hands, hand + slot), load(rows, in_play + slot))
    return gaps


@traced
def _chance(excess: Lanes, sharp: Lanes) -> Lanes:
    """Return the chance of shooting, out of ALWAYS, with so many gaps more than a few."""
    weight = softmax_weight(minimum(maximum(excess, 0), 127) * _GAP_UNIT, sharp)  # out of a 16th of ALWAYS
    return maximum(weight * round(16 * _GREATEST_CHANCE), round(_LEAST_CHANCE * ALWAYS))


@inline
def _chance_at_pass(deal: Rows, seat: Lanes) -> Lanes:
    """Return the chance, out of ALWAYS, that a stranger passes for the moon with this seat's hand."""
    gaps = splat(0)
    for suit in range(4):
        gaps += _gaps(pick(deal, DEALT + suit, seat, 4), splat(WHOLE_SUIT))
    return _chance(gaps - _FEW_AT_PASS, splat(_SHARP_AT_PASS))


@inline
def _chance_in_play(deal: Rows, seat: int, rows: Rows, in_play: int) -> Lanes:
    """Return the chance, out of ALWAYS, that a stranger plays for the moon with this seat's hand.

    That is in a deal with no pass. The four rows from `in_play` on have the cards of all the hands.
    """
    gaps = _weighted_gaps(deal, HAND + 4 * seat, rows, in_play)
    return _chance(gaps - _FEW_IN_PLAY, splat(_SHARP_IN_PLAY))


@inline
def _decides(deal: Rows, lineup: Lineup, seat: Lanes) -> Lanes:
    """Return a mask of the deals in which it is for the seat itself to decide."""
    if not lineup.has_styles:
        return splat(0)
    is_stranger = table_entry(lineup.settings, pick(deal, POLICY, seat), STYLES) > 1
    return is_stranger & ((load(deal, SHOOTERS) & SHOOTERS_DECIDED) == 0)


@traced
def _draw(deal: Rows, seat: Lanes, mix: int) -> Lanes:
    """Return a seat's random number for one decision, up to ALWAYS."""
    return (pick(deal, STYLE, seat) * mix) & ALWAYS


@stage
def decide_shooters(deals: Buffer, rules: TrickRules, lineup: Lineup, in_play: bool, is_ending: bool) -> None:
    """Write which seats pass for the moon and, once the play is started, which play for it.

    In an ending, no seat decides for itself.
    """
    for group in range(len(deals)):
        deal = deals[group]
        at_pass = at_lead = load(deal, SHOOTERS) & (SHOOTERS_DECIDED - 1)
        for seat in range(0 if is_ending else SEATS):
            decides = _decides(deal, lineup, splat(seat))
            if not any_lane(decides):
                continue
            passes = _draw(deal, splat(seat), _MIX_AT_PASS) < _chance_at_pass(deal, splat(seat))
            at_pass |= decides & passes & (1 << seat)
            if in_play:
                draw, chance = (
                    _draw(deal, splat(seat), _MIX_IN_PLAY),
                    _chance_in_play(deal, seat, deal, IN_PLAY),
                )
                if rules.pass_distance:
                    is_committed = (at_pass & (1 << seat)) != 0
                    draw = where(is_committed, draw >> _COMMITMENT_BITS, draw)
                    chance = where(is_committed, chance, chance >> _COMMITMENT_BITS)
                at_lead |= decides & (draw < chance) & (1 << seat)
        store(deal, SHOOTERS_AT_PASS, at_pass)
        store(deal, SHOOTERS_IN_PLAY, at_lead)


@traced
def passes_for_moon(deal: Rows, lineup: Lineup, seat: Lanes) -> Lanes:
    """Return a mask of the deals in which a seat chooses its pass as a shooter, by `decide_shooters`."""
    return ((load(deal, SHOOTERS_AT_PASS) & bit_at(seat)) != 0) & (splat(lineup.shooter) != 0)


@inline
def is_shooting(table: Rows, shooters: Lanes, place: int) -> Lanes:
    """Return a mask: the seat in this place is one of the shooters, and no other has taken a point."""
    others_points = splat(0)
    for turns in range(1, SEATS):
        others_points |= load(table, PLACE_POINTS + (place + turns) % SEATS)
    return ((shooters & bit_at(load(table, PLACE_SEAT + place))) != 0) & (others_points == 0)


@inline
def chance_of_cashing(table: Rows, least: int) -> Lanes:
    """Return how likely a person who is shooting is to play as `weigh_as_cashing` says, out of ALWAYS.

    With nothing left to lose, people just cash their winners from the top. With gaps, they have to find a way
    as the shooter's networks do, and the chance falls toward `least`.
    """
    gaps = _weighted_gaps(table, HELD, table, UNPLAYED)
    return maximum(_chance(gaps - _FEW_TO_CASH, splat(_SHARP_TO_CASH)), least)


@inline
def weigh_as_cashing(
    table: Rows, rules: TrickRules, place: int, code: Lanes, equals: Lanes
) -> tuple[Lanes, Lanes]:
    """Return a card's weight for a seat that plays to win every trick, and the sum for all its legal cards.

    It leads the top of a suit, and wins a trick with its highest card. If it cannot win, it plays its lowest
    card with no points in it. Half of each such card's weight is shared among the `equals` of the one played.
    """
    weight, total = splat(0), splat(0)
    for slot in range(4):
        legal, winners = load(table, LEGAL + slot), winning_cards(table, rules, place, slot)
        card = or_else(highest(winners), lowest(legal & ~counters_in(rules, slot)))
        # A card that nobody can beat is twice as likely to be led, and half as likely to be thrown away.
        is_master = card > unseen(table, slot)
        of_suit = where(is_master == (winners != 0), 2, 1) & (card != 0)
        is_equal = ((code >> SUIT_SHIFT) == slot) & ((card & equals) != 0)
        weight += (of_suit * (1 + (popcount(equals) & (in_slot(code, slot) == card)))) & is_equal
        total += of_suit * 2 * popcount(equals)
    return weight, total


@stage
def _write_chances(deals: Buffer, in_play: bool, chances: Buffer) -> None:
    cards = scratch(4)
    for group in range(len(deals)):
        deal = deals[group]
        for slot in range(4 if in_play else 0):
            store(cards, slot, 0)
            for seat in range(SEATS):
                store(cards, slot, load(cards, slot) | load(deal, HAND + 4 * seat + slot))
        for seat in range(SEATS):
            chance = _chance_in_play(deal, seat, cards, 0) if in_play else _chance_at_pass(deal, splat(seat))
            store(chances[seat], group, chance)


def moon_chances(batch: DealBatch, in_play: bool) -> NDArray[np.float64]:
    """Return [seat, lane]: how likely a stranger is to shoot with that seat's hand.

    That is at the pass, or if `in_play` is set, in a deal with no pass whose play has been started.
    """
    chances = new_buffer(SEATS, len(batch.rows))
    _write_chances(batch.rows, in_play, chances)
    return np.asarray(chances.reshape(SEATS, -1) * (1 / (ALWAYS + 1)), np.float64)
