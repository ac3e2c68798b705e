"""The cards among which `strong` chooses: up to four in each suit, one for each of the network's outputs.

A **sequence** is a run of cards that are as good as each other, because no rival card lies between them.
"""

from collections.abc import Iterable

from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import (
    Lanes,
    Operand,
    Rows,
    highest,
    load,
    lowest,
    maximum,
    or_else,
    splat,
    store,
    up_to,
    where,
)
from cbsim.kernel.simd.tracing import traced
from cbsim.policy.network import NETWORK_ROWS, OUTPUTS, SUIT_OUTPUT
from cbsim.rules.cards import SUIT_SHIFT

Candidates = tuple[Lanes, Lanes, Lanes, Lanes]  # each a card, or 0

CANDIDATES = 4 * OUTPUTS  # in all the parts

# A chooser's work rows, after those of its network. It has a **part** for each suit that it scores. Parts 1
# to 3 are those slots, and part 0 is trumps, unless it is put to use for the suit led.
CANDIDATE = NETWORK_ROWS  # + OUTPUTS * part + output
FIRST_SLOT = CANDIDATE + CANDIDATES  # that of part 0
ASKED = FIRST_SLOT + 1
CHOSEN = ASKED + 1
WORK_ROWS = CHOSEN + 1


@traced
def _top_sequence(cards: Lanes, rivals: Lanes) -> Lanes:
    rivals_below_top = rivals & (up_to(cards) >> 1)
    return cards & ~up_to(rivals_below_top)


@inline
def candidates_to_win(legal: Lanes, winners: Lanes, threats: Lanes, leads: bool) -> Candidates:
    """Return a suit's candidates in a game where tricks are always welcome.

    0 is the lowest card. 1 and 2 are the top two sequences of winners. 3 is the cheapest winner, or the third
    sequence if the lowest card wins. A card that loses the trick anyway, or that wins it no more surely than
    a lower one, is never a candidate, so the network cannot waste it. A lead is the top of its sequence, as
    is customary.
    """
    first = _top_sequence(winners, threats)
    after_first = winners ^ first
    second = _top_sequence(after_first, threats)
    after_second = after_first ^ second
    third = _top_sequence(after_second, threats)
    low = lowest(legal) & ~(first | second | third)
    if leads:
        return low, highest(winners), highest(after_first), highest(after_second)
    lowest_loses = (winners & lowest(legal)) == 0
    return low, lowest(first), lowest(second), lowest(where(lowest_loses, after_second, third))


@inline
def candidates_to_win_or_lose(
    legal: Lanes, winners: Lanes, unseen: Lanes, counters: Lanes, big_counter: Lanes, bonus: Operand
) -> Candidates:
    """Return a suit's candidates in a game where a high card can be a burden.

    0 is the lowest card, and 1 the highest. If only some cards would win, 2 is the highest loser and 3 the
    cheapest winner. Otherwise 2 is the top of the second sequence, and 3 is the big counter, or else the
    cheapest counter, or else the second lowest card. A bonus card is 3 instead, unless it is a loser beside
    winners, and is never 2.
    """
    low, high = lowest(legal), highest(legal)
    between = legal & ~low & ~high
    only_some_win = (winners != 0) & (winners != legal)
    with_points = or_else(between & big_counter, between & counters)
    lower = lowest(where(only_some_win, winners, or_else(with_points, between))) & between
    lower = or_else(between & bonus & (winners | ~only_some_win), lower)
    top_cards = where(only_some_win, winners, _top_sequence(legal, unseen))
    upper = highest(legal & ~top_cards & ~bonus) & between & ~lower
    return low & ~high, high, upper, lower


@inline
def write_candidates(work: Rows, part: int, candidates: Candidates) -> Lanes:
    """Write a part's candidates, and return how many there are."""
    number = splat(0)
    for output in range(OUTPUTS):
        store(work, CANDIDATE + OUTPUTS * part + output, candidates[output])
        number -= candidates[output] != 0
    return number


def written_candidates(work: Rows, part: int) -> Candidates:
    """Return the candidates that have been written for a part. Only traced code may call it."""
    row = CANDIDATE + OUTPUTS * part
    return load(work, row), load(work, row + 1), load(work, row + 2), load(work, row + 3)


@traced
def has_candidate(work: Rows, part: int) -> Lanes:
    a, b, c, d = written_candidates(work, part)
    return (a | b | c | d) != 0


def best_among(work: Rows, indices: Iterable[int]) -> Lanes:
    """Return the code of the candidate with the highest output, or of the last of several.

    A lane with one candidate takes it whatever its output, so parts that the network skipped do no harm.
    Only traced code may call it.
    """
    entrants = []
    for index in indices:
        card, output = load(work, CANDIDATE + index), load(work, SUIT_OUTPUT + index)
        slot = splat(index // OUTPUTS) if index >= OUTPUTS else load(work, FIRST_SLOT)
        entrants.append((where(card != 0, maximum(output, -0x7FFF), -0x8000), card | (slot << SUIT_SHIFT)))
    while len(entrants) > 1:  # a knockout, because a running best would wait on each comparison in turn
        pairs = zip(entrants[::2], entrants[1::2], strict=False)
        winners = [(maximum(a, b), where(a > b, first, second)) for (a, first), (b, second) in pairs]
        entrants = winners + entrants[2 * len(winners) :]
    output, code = entrants[0]
    return code & (output != -0x8000)


@traced
def best_candidate(work: Rows) -> Lanes:
    return best_among(work, range(CANDIDATES))


@inline
def candidate_code(work: Rows, index: int) -> Lanes:
    slot = splat(index // OUTPUTS) if index >= OUTPUTS else load(work, FIRST_SLOT)
    return load(work, CANDIDATE + index) | (slot << SUIT_SHIFT)
