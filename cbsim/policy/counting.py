"""How `basic` counts the tricks in a hand of thirteen, with trumps."""

from cbsim.kernel.simd.lanes import Lanes, Rows, load, maximum, minimum, popcount, splat
from cbsim.kernel.simd.tracing import traced
from cbsim.policy.network import ONE
from cbsim.rules.cards import ACE, JACK, KING, QUEEN
from cbsim.rules.ranking import TRUMP

# A player's round figures, in tenths of a trick.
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
    """Return a hand's tricks in units of `ONE`: guarded honours, long trumps, and ruffs in short suits."""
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
