"""Ways of making an input, which is a number from 0 to 15."""

from collections.abc import Callable, Iterable
from functools import reduce
from operator import or_
from typing import TypeVar

from cbsim.kernel.simd.lanes import Lanes, maximum, minimum
from cbsim.kernel.simd.llvm import TABLE_SIZE

About = TypeVar("About")

_SEAT_NAMES = "own", "left", "across", "right"


def facts(masks: Iterable[Lanes]) -> Lanes:
    """Return up to four facts, as bits from the lowest."""
    return reduce(or_, (mask & (1 << bit) for bit, mask in enumerate(masks)))


def two_counts(first: Lanes, second: Lanes) -> Lanes:
    """Return two counts, each as far as three."""
    return minimum(first, 3) + (minimum(second, 3) << 2)


def clipped(number: Lanes, most: int = TABLE_SIZE - 1) -> Lanes:
    return minimum(maximum(number, 0), most)


def thirds(count: Lanes) -> Lanes:
    """Return a count of cards divided by three, such as the rounds that the other seats could follow to."""
    return (count * 11) >> 5


def of_seat(turns: int, function: Callable[[About, int], Lanes]) -> Callable[[About], Lanes]:
    """Return the input that applies a function to the seat so many turns on."""

    def of_that_seat(about: About) -> Lanes:
        return function(about, turns)

    of_that_seat.__name__ = _SEAT_NAMES[turns] + function.__name__
    return of_that_seat
