"""The `basic` policy's rules of thumb: which card to play, and how many tricks a hand is worth.

To choose a card, each suit proposes one with a priority, and the highest priority is played. Its rules for
other choices, such as what to pass, are in each game's kernel.

A `slot` is a suit, numbered so that trumps are 0, and a `place` is a seat's position in the trick, from 0 for
the leader. A *master* is a card that no unseen card of its suit beats. A *counter* is a card worth points.
"""

from cbsim.kernel.hands import in_slot
from cbsim.kernel.layout import ACROSS, SEATS
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import (
    Lanes,
    Rows,
    above,
    any_lane,
    bit_number,
    highest,
    load,
    lowest,
    mask_if,
    maximum,
    minimum,
    or_else,
    popcount,
    splat,
    store,
    up_to,
    where,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.kernel.table import (
    BEST_LED,
    BEST_RUFF,
    BONUS_IN_TRICK,
    CAN_HOLD,
    HELD,
    LED,
    LEGAL,
    PLACE_BID,
    PLACE_TRICKS,
    UNPLAYED,
    WINNING_PLACE,
    big_counter_in,
    counters_in,
)
from cbsim.policy.candidates import CHOSEN
from cbsim.policy.choosers import Shapes
from cbsim.policy.deductions import (
    later_seat_may_ruff,
    partner_is_winning,
    threats,
    unseen,
    wants_no_tricks,
    winning_cards,
    without_top,
)
from cbsim.policy.network import ONE, Words
from cbsim.rules.cards import ACE, JACK, KING, QUEEN, SUIT_SHIFT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.trick_rules import NO_TRUMPS, TrickRules

# Priorities. Only their order matters, and the gaps leave room for suit lengths to settle ties.
CASH_WINNER, DRAW_TRUMPS, FORCE_OUT, LONG_TRUMP, PLAY_LOW, LAST_RESORT = 200, 160, 140, 120, 100, 40
# What is taken off a priority.
BARES_GUARD, FEEDS_RUFF, THROWS_WINNER = 20, 40, 45

Proposal = tuple[Lanes, Lanes]  # a card, and its priority


@inline
def _is_trumps(rules: TrickRules, slot: int) -> bool:
    return slot == TRUMP and rules.ruff != NO_TRUMPS


@inline
def _ruff_feared(table: Rows, rules: TrickRules, place: int, slot: int) -> Lanes:
    """Return a mask: a later seat is known to be out of a side suit, and may have a trump."""
    if slot == TRUMP or rules.ruff == NO_TRUMPS:
        return splat(0)
    too_few_to_go_round = popcount(unseen(table, slot)) < SEATS - 1 - place
    return (too_few_to_go_round & (unseen(table, TRUMP) != 0)) | later_seat_may_ruff(table, place, slot)


@traced
def _needs_guards(held: Lanes, others: Lanes) -> Lanes:
    """Return a mask: the top card, as in Kx or Qxx, has just enough small ones to outlast those above it."""
    higher = popcount(others & ~up_to(held))
    return (higher > 0) & (higher < 3) & (popcount(held) == higher + 1)


@inline
def _lead(table: Rows, rules: TrickRules, slot: int) -> Proposal:
    """Propose a lead: cash a master, draw trumps from length, force out a higher card, or else lead low."""
    held, legal, others = load(table, HELD + slot), load(table, LEGAL + slot), unseen(table, slot)
    masters = legal & ~up_to(others)
    if _is_trumps(rules, slot):
        long = 2 * popcount(held) > popcount(others)
        priority = where(masters != 0, where(long, DRAW_TRUMPS, PLAY_LOW - BARES_GUARD), LAST_RESORT)
        priority = maximum(priority, long & (popcount(held) > 3) & LONG_TRUMP)
        return or_else(highest(masters), lowest(legal)), priority
    feared = _ruff_feared(table, rules, 0, slot)
    cash = (masters != 0) & ~feared
    # With two cards just under the master, one drives it out and the other wins.
    force = (popcount(legal & ~up_to(without_top(others))) > 1) & ~feared
    # A short suit is soon void, which small trumps can use. With none, lead from length.
    has_trumps = (load(table, HELD + TRUMP) != 0) & mask_if(rules.ruff != NO_TRUMPS)
    by_length = where(has_trumps, -popcount(held), popcount(held))
    low_lead = PLAY_LOW + by_length - (_needs_guards(held, others) & BARES_GUARD) - (feared & FEEDS_RUFF)
    priority = where(cash, CASH_WINNER - popcount(others), where(force, FORCE_OUT, low_lead))
    return where(cash | force, highest(legal), lowest(legal)), priority


@inline
def _partner_has_trick(table: Rows, rules: TrickRules, place: int) -> Lanes:
    """Return a mask: partner wants the trick, and has ruffed it or played what no later seat can top."""
    if not rules.partners or place < ACROSS:
        return splat(0)
    higher = splat(0)
    for slot in range(4):
        higher |= threats(table, place, slot) & above(load(table, BEST_LED)) & (load(table, LED) == slot)
    safe = (higher == 0) | (load(table, BEST_RUFF) != 0)
    return partner_is_winning(table, rules, place) & safe & ~wants_no_tricks(table, rules, place - ACROSS)


@inline
def _follow(table: Rows, rules: TrickRules, place: int, slot: int, partner_has_trick: Lanes) -> Proposal:
    """Propose a card for a trick under way: win cheaply, give partner's trick a counter, or else play low."""
    held, legal, others = load(table, HELD + slot), load(table, LEGAL + slot), unseen(table, slot)
    winners = winning_cards(table, rules, place, slot) & ~partner_has_trick
    master_ranks = ~up_to(others)
    counters_for_partner = legal & counters_in(rules, slot) & ~master_ranks & partner_has_trick
    card = lowest(or_else(winners | counters_for_partner, legal))
    if place < SEATS - 1:
        # Rise with a master when following suit, unless it would be ruffed. Ruff low.
        rise = (load(table, LED) == slot) & ~_ruff_feared(table, rules, place, slot)
        card = or_else(lowest(winners & master_ranks & rise), card)
    if _is_trumps(rules, slot):
        return card, where(winners != 0, CASH_WINNER, LAST_RESORT)
    # A side suit's priority matters only when discarding.
    priority = PLAY_LOW - popcount(others & ~above(card)) - (_needs_guards(held, others) & BARES_GUARD)
    throws_winner = ((card & master_ranks) != 0) & (others != 0)
    return card, priority - (throws_winner & THROWS_WINNER)


@inline
def _duck(table: Rows, rules: TrickRules, place: int, slot: int) -> Proposal:
    """Lead the safest card, or shed the most dangerous one that loses, for a seat that wants no tricks."""
    legal, others = load(table, LEGAL + slot), unseen(table, slot)
    big_counter = big_counter_in(rules, slot)
    still_in_play = ((others | legal) & big_counter) != 0
    dangerous = legal & -big_counter & still_in_play  # the big counter, and the cards that would capture it
    if place == 0:
        card = lowest(legal)
        lower, higher = popcount(others & (card - 1)), popcount(others & above(card))
        return card, PLAY_LOW - 4 * lower + 8 * minimum(higher, 3) - ((dangerous != 0) & BARES_GUARD)
    losers = legal & ~winning_cards(table, rules, place, slot)
    harmless = or_else(legal & ~big_counter, legal)
    if_all_win = highest(harmless) if place == SEATS - 1 else lowest(harmless)
    card = or_else(or_else(losers & big_counter, highest(losers)), if_all_win)
    priority = where((card & dangerous) != 0, CASH_WINNER, PLAY_LOW + bit_number(card))
    return card, where(losers != 0, priority, LAST_RESORT)


@inline
def _mind_bonus_card(table: Rows, rules: TrickRules, place: int, slot: int, usual: Proposal) -> Proposal:
    """Adjust a proposal for a card that is worth taking, as Hearts' jack of diamonds can be.

    Win a trick that has it in. Play it when it is sure to win, and otherwise keep it.
    """
    card, priority = usual
    legal, winners = load(table, LEGAL + slot), winning_cards(table, rules, place, slot)
    bonus = in_slot(splat(rules.bonus_card), slot)
    wins_it = highest(winners) & load(table, BONUS_IN_TRICK)
    cashes_it = winners & bonus & ((threats(table, place, slot) & above(bonus)) == 0)
    instead = or_else(highest(legal & (bonus - 1)), lowest(legal & ~bonus))
    best = or_else(wins_it, cashes_it)
    priority = where(card == bonus, LAST_RESORT, priority)
    card = where(card == bonus, or_else(instead, card), card)
    return or_else(best, card), where(best != 0, CASH_WINNER, priority)


def rows_for_basic(place: int) -> set[int]:
    """Return the rows of the table that `choose_basic_card` reads, for a seat in this place."""
    by_slot = {first + slot for first in (UNPLAYED, HELD, LEGAL) for slot in range(4)}
    of_later_seats = {CAN_HOLD + 4 * slot + later for slot in range(4) for later in range(place + 1, SEATS)}
    of_side = {
        first + each
        for first in (PLACE_BID, PLACE_TRICKS)
        for each in range(place % ACROSS, place + 1, ACROSS)
    }
    return by_slot | of_later_seats | of_side | {BEST_LED, LED, BEST_RUFF, WINNING_PLACE, BONUS_IN_TRICK}


def choose_basic_card(
    table: Rows, rules: TrickRules, words: Words, shapes: Shapes, work: Rows, place: int
) -> None:
    """Leave `basic`'s card in `work[CHOSEN]`. This is a card chooser, as `choosers.py` describes."""
    code = best = splat(0)
    partner_has_trick = _partner_has_trick(table, rules, place)
    ducking = wants_no_tricks(table, rules, place) if rules.ducking else splat(0)
    for slot in range(4):
        card, priority = (
            _follow(table, rules, place, slot, partner_has_trick) if place else _lead(table, rules, slot)
        )
        if any_lane(ducking):
            duck_card, duck_priority = _duck(table, rules, place, slot)
            card = where(ducking, duck_card, card)
            priority = where(ducking, duck_priority, priority)
        if rules.bonus_card and (rules.bonus_card >> SUIT_SHIFT) == slot:
            card, priority = _mind_bonus_card(table, rules, place, slot, (card, priority))
        better = (priority > best) & (load(table, LEGAL + slot) != 0)
        code = where(better, card | (slot << SUIT_SHIFT), code)
        best = where(better, priority, best)
    store(work, CHOSEN, code)


# What counts toward a bid, in tenths of a trick. These are a card player's round figures, and are not fitted.
FOR_SIDE_ACE, FOR_SIDE_KING, FOR_SIDE_QUEEN = 9, 6, 2
FOR_TRUMP_ACE, FOR_TRUMP_KING, FOR_TRUMP_QUEEN, FOR_TRUMP_JACK = 10, 9, 6, 3
FOR_LONG_TRUMP, FOR_RUFF = 9, 6
# A missed bid costs far more than an overtrick earns, so bid a little under the count.
CAUTION = 3


def _has_honour(held: Lanes, card: int, shortest: int, longest: int) -> Lanes:
    """Return a mask: a suit has this card, is long enough to guard it, and is too short to be ruffed."""
    return ((held & card) != 0) & (popcount(held) >= shortest) & (popcount(held) <= longest)


@traced
def counted_tricks(rows: Rows, hand: int) -> Lanes:
    """Count the tricks in a hand of thirteen: guarded honours, long trumps, and ruffs in short suits.

    The hand has trumps in its first row. The result is in fixed point, with `ONE` for one trick.
    """
    trumps = load(rows, hand + TRUMP)
    tenths = _has_honour(trumps, ACE, 1, 13) & FOR_TRUMP_ACE
    tenths += _has_honour(trumps, KING, 2, 13) & FOR_TRUMP_KING
    tenths += _has_honour(trumps, QUEEN, 3, 13) & FOR_TRUMP_QUEEN
    tenths += _has_honour(trumps, JACK, 4, 13) & FOR_TRUMP_JACK
    tenths += maximum(popcount(trumps) - 3, 0) * FOR_LONG_TRUMP
    ruffs = splat(0)
    for slot in range(1, 4):
        held = load(rows, hand + slot)
        tenths += _has_honour(held, ACE, 1, 7) & FOR_SIDE_ACE
        tenths += _has_honour(held, KING, 2, 5) & FOR_SIDE_KING
        tenths += _has_honour(held, QUEEN, 3, 4) & FOR_SIDE_QUEEN
        ruffs += maximum(3 - popcount(held), 0)
    small_trumps = minimum(popcount(trumps), 3) - popcount(trumps & (ACE | KING))
    tenths += minimum(ruffs, small_trumps) * FOR_RUFF
    return (tenths - CAUTION) * (ONE // 10)
