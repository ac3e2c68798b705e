"""The stage that turns a deal's scores into a chance of finishing first."""

import functools

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS
from cbsim.engine.deals import CERTAIN, ME, SCORE, WIN, Deals
from cbsim.engine.jit import kernel
from cbsim.engine.llvm import LANES

SURE = 1 << 20


@functools.cache
def odds_behind(spread: float) -> NDArray[np.int64]:
    """Odds that fall by a factor of e for each `spread` behind; with no spread, only leaders have any."""
    if not spread:
        return np.array([SURE, 0], np.int64)
    return np.array(np.rint(SURE * np.exp(-np.arange(16 * spread) / spread)), np.int64)


@kernel
def rank(deals: Deals, totals: NDArray[np.int64], odds: NDArray[np.int64]) -> None:
    """Write the asking seat's chance. `totals` are the earlier scores, its own first.

    A seat's chance is in proportion to `odds[how far it is behind the leader]`.
    """
    furthest = len(odds) - 1
    for group in range(len(deals)):
        deal = deals[group]
        for lane in range(LANES):
            me = deal[ME, lane]
            mine = leader = totals[0] + deal[SCORE + (me & 3), lane]
            for turn in range(1, SEATS):
                leader = max(leader, totals[turn] + deal[SCORE + (me + turn & 3), lane])
            everyone = 0
            for turn in range(SEATS):
                everyone += odds[min(leader - totals[turn] - deal[SCORE + (me + turn & 3), lane], furthest)]
            deal[WIN, lane] = int(CERTAIN * odds[min(leader - mine, furthest)] / everyone + 0.5)
