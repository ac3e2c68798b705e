"""The levels of play, and `mixed`: what to expect of a stranger, before and after watching it.

A style has a calling half and a playing half, and each is one point of a grid. A stranger is one of a few
**kinds**, each with a usual style from which every number strays by a few rungs. So bold and careless calls
hint at careless play. A profile is the same, once the grids have been weighed by a player's recorded deals.
"""

import functools
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.policy.style import Style

LEVELS = {
    "beginner": Style(call_by_rule=1, call_noise=0.25, play_by_rule=0.8, play_noise=0.3, slip=0.03),
    "casual": Style(call_by_rule=0.5, call_noise=0.12, play_by_rule=0.5, play_noise=0.08, slip=0.01),
    "good": Style(call_by_rule=0.25, call_noise=0.05, play_by_rule=0.2, play_noise=0.04),
}

CALLING_FIELDS = 3  # the first so many of a style's
RUNGS: dict[str, tuple[float, ...]] = {
    "bold": tuple(eighths / 8 for eighths in range(-12, 17)),
    "call_by_rule": (0, 0.25, 0.5, 0.75, 1),
    "call_noise": (0, 0.05, 0.12, 0.25, 0.5, 1),
    "play_by_rule": tuple(tenths / 10 for tenths in range(11)),
    "play_noise": (0, 0.02, 0.04, 0.08, 0.15, 0.3),
    "slip": (0, 0.01, 0.03, 0.06, 0.12, 0.25),
    "any_equal": (0, 0.5, 1),
}
# The R2 sequence, which spreads points evenly: 1/g and 1/g**2, for the plastic number g.
_STRIDES = 0.7548776662, 0.5698402910


class Kind(NamedTuple):
    share: float  # of all strangers
    usual: Style


# Chosen against cbsim's own players and FixedBot. benches/calibration.py fixes the balance of strong and weak
# to within a few in a hundred, and benches/tables.py the boldness. That is for a game with
# `bold_strangers`, and in any other each kind's usual boldness is 0.
KINDS = (
    Kind(0.43, Style()),
    Kind(0.08, LEVELS["good"]._replace(bold=0.125, any_equal=0.5)),
    Kind(0.08, LEVELS["good"]._replace(bold=1, any_equal=0.5)),
    Kind(0.12, LEVELS["casual"]._replace(bold=0.25, any_equal=0.5)),
    Kind(0.1, Style(call_by_rule=1, play_by_rule=1)),
    Kind(0.08, LEVELS["beginner"]._replace(bold=0.5, any_equal=0.5)),
    # One with ways of its own, as outside bots turn out to be.
    Kind(0.11, Style(0.125, 0.75, 0.12, play_by_rule=0.5, play_noise=0.15, slip=0.12, any_equal=0.5)),
)
# Each rung further from a kind's usual one is this much less likely.
FALL_OFF = dict.fromkeys(RUNGS, 0.3) | {"bold": 0.6}
STRANGERS = 256  # the styles that stand for `mixed`


_HALVES = Style._fields[:CALLING_FIELDS], Style._fields[CALLING_FIELDS:]


@functools.cache
def grids() -> tuple[list[tuple[float, ...]], ...]:
    """Return every calling half of a style, and every playing half."""
    return tuple(list(product(*(RUNGS[name] for name in half))) for half in _HALVES)


def _chances_on_grid(usual: Style, half: tuple[str, ...]) -> NDArray[np.float64]:
    chances = np.ones(1)
    for name in half:
        rungs = RUNGS[name]
        distances = np.abs(np.arange(len(rungs)) - rungs.index(getattr(usual, name)))
        by_rung = np.cumprod([1.0] + [FALL_OFF[name]] * len(rungs))[distances]
        chances = np.outer(chances, by_rung / by_rung.cumsum()[-1]).ravel()
    return chances


def likely_styles(
    number: int,
    are_bold: bool,
    calling: NDArray[np.float64] | float = 1,
    playing: NDArray[np.float64] | float = 1,
) -> tuple[Style, ...]:
    """Return so many styles that are all as likely, given the likelihood of each point of the two grids."""
    usual_styles = (kind.usual if are_bold else kind.usual._replace(bold=0) for kind in KINDS)
    running = [
        [
            (_chances_on_grid(usual, half) * seen).cumsum()
            for half, seen in zip(_HALVES, (calling, playing), strict=True)
        ]
        for usual in usual_styles
    ]
    kinds = np.cumsum(
        [kind.share * calls[-1] * cards[-1] for kind, (calls, cards) in zip(KINDS, running, strict=True)]
    )
    styles = []
    for point in np.arange(number) + 0.5:
        # A low-discrepancy sequence covers the grids more evenly than random draws would.
        by_half = running[kinds.searchsorted(point / number * kinds[-1])]
        calls, cards = (
            grid[sums.searchsorted(point * stride % 1 * sums[-1])]
            for grid, sums, stride in zip(grids(), by_half, _STRIDES, strict=True)
        )
        styles.append(Style(*calls, *cards))
    return tuple(styles)


@functools.cache
def strangers(are_bold: bool) -> tuple[Style, ...]:
    return likely_styles(STRANGERS, are_bold)
