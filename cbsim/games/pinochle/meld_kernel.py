"""Counting Pinochle's meld in compiled code. `meld.py` is its plain twin."""

from cbsim.games.pinochle.meld import (
    AROUND_POINTS,
    MARRIAGE_POINTS,
    NINE_POINTS,
    PINOCHLE_POINTS,
    ROYAL_MARRIAGE_POINTS,
    RUN_POINTS,
)
from cbsim.games.pinochle.rules import PACK
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import pick
from cbsim.kernel.layout import HAND, SEATS, TRUMP_SUIT
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import Lanes, Rows, load, popcount, scratch, splat, store, where
from cbsim.kernel.simd.tracing import traced
from cbsim.rules.cards import SUITS
from cbsim.rules.ranking import TRUMP

# Each is the bit of a first copy. The second copy's is just below.
ONE_ACE, ONE_TEN, ONE_KING, ONE_QUEEN, ONE_JACK = (PACK.bit[rank + "S"] for rank in "ATKQJ")
BOTH_ACES, BOTH_QUEENS, BOTH_JACKS, BOTH_NINES = (PACK.every_copy([rank + "S"]) for rank in "AQJ9")
ONE_RUN = ONE_ACE | ONE_TEN | ONE_KING | ONE_QUEEN | ONE_JACK
SPADES, DIAMONDS = SUITS.index("S"), SUITS.index("D")

_AROUND_RANKS = ONE_ACE, ONE_KING, ONE_QUEEN, ONE_JACK


@inline
def _count_sets(cards: Lanes, wanted: int) -> tuple[Lanes, Lanes]:
    """Return how many times a suit has all the wanted ranks, and the cards that this uses."""
    seconds = wanted >> 1
    once, twice = (cards & wanted) == wanted, (cards & seconds) == seconds
    return -(once + twice), (once & wanted) | (twice & seconds)


@inline
def _points_for(times: Lanes, points: tuple[int, int], double_bonus: bool) -> Lanes:
    single, double = points
    return where(times == 2, double if double_bonus else 2 * single, single * times)


@traced
def has_marriage(cards: Lanes) -> Lanes:
    return (cards & (ONE_KING | ONE_QUEEN)) == (ONE_KING | ONE_QUEEN)


@inline
def count_meld(rows: Rows, hand: int, trump: Lanes, double_bonus: bool, used: Rows) -> Lanes:
    """Return the meld of a hand whose first row is trumps, and leave the cards that it uses in `used`."""
    trumps = load(rows, hand + TRUMP)
    runs, in_runs = _count_sets(trumps, ONE_RUN)
    nines = trumps & BOTH_NINES
    # A run's marriage does not count again, so take off now what the loop below adds for it.
    points = _points_for(runs, RUN_POINTS, double_bonus) - ROYAL_MARRIAGE_POINTS * runs
    points += NINE_POINTS * popcount(nines)

    in_every_suit = splat(-1)
    for slot in range(4):
        held = load(rows, hand + slot)
        marriages, married = _count_sets(held, ONE_KING | ONE_QUEEN)
        points += marriages * (ROYAL_MARRIAGE_POINTS if slot == TRUMP else MARRIAGE_POINTS)
        store(used, slot, (married | in_runs | nines) if slot == TRUMP else married)
        in_every_suit &= held

    in_arounds = splat(0)
    for index in range(len(_AROUND_RANKS)):
        times, cards = _count_sets(in_every_suit, _AROUND_RANKS[index])
        points += _points_for(times, AROUND_POINTS[index], double_bonus)
        in_arounds |= cards

    queens = pick(rows, hand, trump ^ SPADES) & BOTH_QUEENS
    jacks = pick(rows, hand, trump ^ DIAMONDS) & BOTH_JACKS
    pinochles, in_pinochles = _count_sets(queens | jacks, ONE_QUEEN | ONE_JACK)
    for slot in range(4):
        suit = trump ^ slot
        of_this_suit = ((suit == SPADES) & BOTH_QUEENS) | ((suit == DIAMONDS) & BOTH_JACKS)
        store(used, slot, load(used, slot) | in_arounds | (in_pinochles & of_this_suit))
    return points + _points_for(pinochles, PINOCHLE_POINTS, double_bonus)


@stage
def write_meld_cards(deals: Buffer, cards: Buffer) -> None:
    """Write the cards that each seat lays out, once the play is started: four rows a seat, trumps first."""
    used = scratch(4)
    for group in range(len(deals)):
        for seat in range(SEATS):
            count_meld(deals[group], HAND + 4 * seat, load(deals[group], TRUMP_SUIT), True, used)
            for slot in range(4):
                store(cards[group], 4 * seat + slot, load(used, slot))
