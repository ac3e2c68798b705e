"""How `basic` counts the tricks in a hand of thirteen, with trumps."""

from cbsim.engine.deals import ACE, JACK, KING, QUEEN
from cbsim.engine.jit import inline
from cbsim.engine.lanes import Lanes, Rows, count, each, least, load, most
from cbsim.engine.network import ONE
from cbsim.engine.rules import TRUMP

# A player's round figures, in tenths of a trick.
SIDE_ACE, SIDE_KING, SIDE_QUEEN = 9, 6, 2
TRUMP_ACE, TRUMP_KING, TRUMP_QUEEN, TRUMP_JACK, LONG_TRUMP, RUFF = 10, 9, 6, 3, 9, 6
# A missed call costs far more than an overtrick earns, so call a little under the count.
CAUTION = 3


@inline
def _honour(held: Lanes, card: int, shortest: int, longest: int) -> Lanes:
    return ((held & card) != 0) & (count(held) >= shortest) & (count(held) <= longest)


@inline
def counted_worth(rows: Rows, hand: int) -> Lanes:
    """Guarded honours, long trumps, and the ruffs that short suits offer."""
    trumps = load(rows, hand + TRUMP)
    tenths = (_honour(trumps, ACE, 1, 13) & TRUMP_ACE) + (_honour(trumps, KING, 2, 13) & TRUMP_KING)
    tenths += (_honour(trumps, QUEEN, 3, 13) & TRUMP_QUEEN) + (_honour(trumps, JACK, 4, 13) & TRUMP_JACK)
    tenths += most(count(trumps) - 3, 0) * LONG_TRUMP
    ruffs = each(0)
    for suit in range(1, 4):
        held = load(rows, hand + suit)
        tenths += (_honour(held, ACE, 1, 7) & SIDE_ACE) + (_honour(held, KING, 2, 5) & SIDE_KING)
        tenths += _honour(held, QUEEN, 3, 4) & SIDE_QUEEN
        ruffs += most(3 - count(held), 0)
    small_trumps = least(count(trumps), 3) - count(trumps & (ACE | KING))
    return (tenths + least(ruffs, small_trumps) * RUFF - CAUTION) * (ONE // 10)
