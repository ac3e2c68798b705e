"""The cards among which `strong` chooses: up to four in each suit, one for each of the network's outputs.

A **sequence** is a run of cards that are as good as each other, because no rival card lies between them.
"""

from cbsim.core.cards import SUIT_SHIFT
from cbsim.core.trick_rules import TrickRules
from cbsim.engine.table import LEGAL, big_counter_in, counters_in
from cbsim.policies.deductions import threats, unseen, winning_cards
from cbsim.policies.network import NETWORK_ROWS, OUTPUTS, SUIT_OUTPUT
from cbsim.simd.jit import inline
from cbsim.simd.lanes import Lanes, Rows, highest, load, lowest, or_else, splat, store, up_to, where

CANDIDATE = NETWORK_ROWS  # a work row, + OUTPUTS * slot + output: a card, or 0


@inline
def _top_sequence(cards: Lanes, rivals: Lanes) -> Lanes:
    rivals_below_top = rivals & (up_to(cards) >> 1)
    return cards & ~up_to(rivals_below_top)


@inline
def write_candidates_to_win(table: Rows, rules: TrickRules, work: Rows, place: int, slot: int) -> Lanes:
    """Write a slot's candidates for a game in which tricks are always welcome, and return how many there are.

    0 is the lowest card. 1 and 2 are the top two sequences of winners. 3 is the cheapest winner, or the third
    sequence if the lowest card wins. A card that loses the trick anyway, or that wins it no more surely than
    a lower one, is never a candidate, so the network cannot waste it. A lead is the top of its sequence, as
    is customary.
    """
    row = CANDIDATE + OUTPUTS * slot
    winners, rivals = winning_cards(table, rules, place, slot), threats(table, place, slot)
    low = lowest(load(table, LEGAL + slot))
    number = splat(0)
    for output in range(1, OUTPUTS):
        sequence = _top_sequence(winners, rivals)
        if output == OUTPUTS - 1:
            sequence = where((winners & low) == 0, lowest(winners), sequence)
        store(work, row + output, lowest(sequence) if place else highest(sequence))
        winners ^= sequence
        low &= ~sequence
        number -= sequence != 0
    store(work, row, low)
    return number - (low != 0)


@inline
def write_candidates_to_win_or_lose(
    table: Rows, rules: TrickRules, work: Rows, place: int, slot: int
) -> Lanes:
    """Write a slot's candidates in a game where a high card can be a burden, and return their number.

    0 is the lowest card, and 1 the highest. If only some cards would win, 2 is the highest loser and 3 the
    cheapest winner. Otherwise 2 is the top of the second sequence, and 3 is the big counter, or else the
    cheapest counter, or else the second lowest card.
    """
    row = CANDIDATE + OUTPUTS * slot
    legal, winners = load(table, LEGAL + slot), winning_cards(table, rules, place, slot)
    low, high = lowest(legal), highest(legal)
    between = legal & ~low & ~high
    only_some_win = (winners != 0) & (winners != legal)
    counters = or_else(between & big_counter_in(rules, slot), between & counters_in(rules, slot))
    lower = lowest(where(only_some_win, winners, or_else(counters, between))) & between
    top_cards = where(only_some_win, winners, _top_sequence(legal, unseen(table, slot)))
    upper = highest(legal & ~top_cards) & between & ~lower
    store(work, row, low & ~high)
    store(work, row + 1, high)
    store(work, row + 2, upper)
    store(work, row + 3, lower)
    return -((low != high) + (high != 0) + (upper != 0) + (lower != 0))


@inline
def best_candidate(work: Rows) -> Lanes:
    """Return the code of the candidate with the highest output.

    A lane with one candidate takes it whatever its output, so slots that the network skipped do no harm.
    """
    code, best = splat(0), splat(-0x8000)
    for index in range(4 * OUTPUTS):
        card, output = load(work, CANDIDATE + index), load(work, SUIT_OUTPUT + index)
        worse = (card == 0) | (output < best)
        code = where(worse, code, card | ((index // OUTPUTS) << SUIT_SHIFT))
        best = where(worse, best, output)
    return code
