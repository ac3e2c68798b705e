"""Candidates: the few cards among which a network chooses, and the choice itself.

A network scores one suit at a time and has four outputs. So each suit offers up to four cards, each with a
fixed role, such as "the lowest" or "the cheapest winner". The card with the highest output is played, unless
the player's style adds noise.

A *sequence* is a run of cards that are as good as each other, because no rival card lies between them. A
*counter* is a card worth points, and the *big counter* is Hearts' queen of spades.

The candidates and their scores are kept in four *sections* of a chooser's work rows, one for each suit
scored. Sections 1 to 3 are the side suits. Section 0 is trumps, except that the lookup networks put the suit
led there when the seat can follow it.
"""

from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import (
    Lanes,
    Operand,
    Rows,
    any_lane,
    highest,
    load,
    lowest,
    minimum,
    multiply_high,
    or_else,
    scratch,
    splat,
    store,
    store_where,
    up_to,
    where,
)
from cbsim.kernel.simd.tracing import by_register, traced
from cbsim.policy.network import NETWORK_ROWS, OUTPUTS, SUIT_OUTPUT
from cbsim.policy.style import NO_NOISE, softmax_weight
from cbsim.rules.cards import SUIT_SHIFT

Candidates = tuple[Lanes, Lanes, Lanes, Lanes]  # each a card, or 0

CANDIDATES = 4 * OUTPUTS  # in all four sections

# A card chooser's work rows, after those that its network uses.
CANDIDATE = NETWORK_ROWS  # + OUTPUTS * section + output: a card's bit, or 0
FIRST_SLOT = CANDIDATE + CANDIDATES  # the suit in section 0, numbered with trumps as 0
ASKED = FIRST_SLOT + 1  # a mask of the deals for which a card is wanted
CHOSEN = ASKED + 1  # the code of the card to play
_BEST_OUTPUT = CHOSEN + 1
WORK_ROWS = _BEST_OUTPUT + 1


@traced
def _top_sequence(cards: Lanes, rivals: Lanes) -> Lanes:
    """Return the highest of these cards, and those under it with no rival card in between."""
    rivals_below_top = rivals & (up_to(cards) >> 1)
    return cards & ~up_to(rivals_below_top)


@inline
def candidates_to_win(legal: Lanes, winners: Lanes, threats: Lanes, leads: bool) -> Candidates:
    """Return a suit's four candidates in a game where tricks are always welcome.

    Candidate 0 is the lowest card. Candidates 1 and 2 are the top two sequences of winners. Candidate 3 is
    the cheapest winner, or the third sequence if even the lowest card wins. `threats` are the cards that
    seats still to play may hold.

    A card that loses the trick anyway, or that wins it no more surely than a lower one, is never a candidate,
    so the network cannot waste it. A lead is the top of its sequence, as is customary.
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
    """Return a suit's four candidates in a game where a high card can be a burden.

    Candidate 0 is the lowest card, and candidate 1 the highest. The other two depend on the trick:

    - If only some cards would win it, 2 is the highest loser and 3 is the cheapest winner.
    - Otherwise 2 is the top of the second sequence. 3 is the big counter, or else the cheapest counter, or
      else the second lowest card.

    A `bonus` card, such as Hearts' jack of diamonds, is never candidate 2. It takes the place of candidate 3,
    unless it would lose the trick while other cards would win it.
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
def write_candidates(work: Rows, section: int, candidates: Candidates) -> None:
    for output in range(OUTPUTS):
        store(work, CANDIDATE + OUTPUTS * section + output, candidates[output])


def written_candidates(work: Rows, section: int) -> Candidates:
    """Return the candidates that have been written in a section. Only traced code may call this."""
    row = CANDIDATE + OUTPUTS * section
    return load(work, row), load(work, row + 1), load(work, row + 2), load(work, row + 3)


@traced
def _count_candidates(work: Rows, section: int) -> Lanes:
    return sum(((card == 0) for card in written_candidates(work, section)), splat(OUTPUTS))


@inline
def sections_to_score(work: Rows, offered: int) -> int:
    """Return a bit for each section that has a candidate in some deal that is asked, and has a choice.

    Candidates have been written in the first `offered` sections, and this notes that there are none in the
    rest.
    """
    counts, total, sections = scratch(4), splat(0), 0
    for section in range(offered):
        store(counts, section, _count_candidates(work, section))
        total += load(counts, section)
    has_choice = load(work, ASKED) & (total > 1)
    for section in range(offered):
        sections |= any_lane(has_choice & (load(counts, section) > 0)) << section
    for row in range(CANDIDATE + OUTPUTS * offered, CANDIDATE + CANDIDATES):
        store(work, row, 0)
    return sections


@by_register
def _keep_best(work: Rows, section: int) -> None:
    """Make one of a section's candidates the chosen card, if it scores as well as the best so far."""
    best, card = load(work, _BEST_OUTPUT), splat(0)
    for number, candidate in enumerate(written_candidates(work, section)):
        output = load(work, SUIT_OUTPUT + OUTPUTS * section + number)
        loses = (candidate == 0) | (best > output)
        best, card = where(loses, best, output), where(loses, card, candidate)
    slot = where(splat(section) == 0, load(work, FIRST_SLOT), section)
    store(work, _BEST_OUTPUT, best)
    store_where(card != 0, work, CHOSEN, card | (slot << SUIT_SHIFT))


@inline
def choose_best(work: Rows, sections: int) -> None:
    """Write in CHOSEN the candidate with the highest output in so many sections. A tie goes to the last.

    A deal with one candidate takes it whatever its output, so suits that the network skipped do no harm.
    """
    store(work, _BEST_OUTPUT, -0x8000)
    store(work, CHOSEN, 0)
    for section in range(sections):
        _keep_best(work, section)


@inline
def candidate_code(work: Rows, index: int) -> Lanes:
    slot = splat(index // OUTPUTS) if index >= OUTPUTS else load(work, FIRST_SLOT)
    return load(work, CANDIDATE + index) | (slot << SUIT_SHIFT)


@inline
def weigh_candidates(work: Rows, sharp: Lanes, weights: Rows) -> tuple[int, Lanes]:
    """Write in `weights` the softmax weight of each candidate that `choose_best` has just compared.

    `sharp` is the inverse temperature, from `style.sharpness`. Candidates that no asked deal has are skipped,
    so return a bit for each row of `weights` that was written, and then the sum of the weights.
    """
    # The outputs are halved, so that a difference cannot overflow.
    written, best, total = 0, load(work, _BEST_OUTPUT) >> 1, splat(0)
    for index in range(CANDIDATES):
        exists = (load(work, CANDIDATE + index) != 0) & load(work, ASKED)
        if any_lane(exists):
            written |= 1 << index
            gap = minimum(best - (load(work, SUIT_OUTPUT + index) >> 1), 0x3FFF) << 1
            store(weights, index, softmax_weight(gap, sharp) & exists)
            total += load(weights, index)
    return written, total


@inline
def noisy_choice(work: Rows, sharp: Lanes, bits: Lanes, weights: Rows) -> Lanes:
    """Return the code of a candidate drawn by its softmax weight, or of the best where there is no noise."""
    written, total = weigh_candidates(work, sharp, weights)
    draw, code = multiply_high(bits, total), splat(0)
    for index in range(CANDIDATES):
        if (written >> index) & 1:
            code = where(draw >= 0, candidate_code(work, index), code)
            draw -= load(weights, index)
    return where((sharp == NO_NOISE) | (total == 0), load(work, CHOSEN), code)
