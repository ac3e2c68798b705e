"""The stage that turns a deal's scores into a chance of finishing first."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS
from cbsim.engine.deals import CERTAIN, EVENTS, MADE, ME, NEXT_BAGS, SCORE, WIN, Deals
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Rows
from cbsim.engine.llvm import LANES

STEPS = 64  # to a spread, which is the deficit that divides a seat's odds by e
# Rounded, so that every machine has the same table. The last entry is zero.
ODDS = np.array(np.rint(2**20 * np.exp(-np.arange(16 * STEPS) / STEPS)), np.int64)


class Finish(NamedTuple):
    """How a match ends, and what a lead is worth until then. Amounts are in the game's units."""

    totals: NDArray[np.int64]  # before this deal, from the asking seat's on
    target: int  # or 0, for a match of fixed length
    spreads: NDArray[np.float64]  # by how far the highest total is from the target; 0 once it is over
    sign: int
    partners: bool
    declarer_first: bool  # if both sides reach the target, the one that made its call wins
    bag: float  # what carrying one costs
    deal: float  # what dealing next is worth to a side


@inline
def _lead(deal: Rows, finish: Finish, lane: int, turn: int, spread: float) -> float:
    seat = deal[ME, lane] + turn & 3
    lead = float(finish.sign * (finish.totals[turn] + deal[SCORE + seat, lane]))
    prospects = finish.deal * (seat % 2 == 0) - finish.bag * deal[NEXT_BAGS + seat, lane]
    return lead + prospects if spread else lead


@inline
def _odds(steps: float) -> int:
    return int(ODDS[int(min(steps + 0.5, len(ODDS) - 1))])


@kernel
def rank(deals: Deals, finish: Finish) -> None:
    """Write the asking seat's chance. A seat's odds fall exponentially with its distance behind."""
    for group in range(len(deals)):
        deal = deals[group]
        for lane in range(LANES):
            me, top, bottom = deal[ME, lane], -(1 << 40), 1 << 40
            for turn in range(SEATS):
                total = finish.totals[turn] + deal[SCORE + (me + turn & 3), lane]
                top, bottom = max(top, total), min(bottom, total)
            spread = finish.spreads[min(max(finish.target - top, 0), len(finish.spreads) - 1)]
            if finish.declarer_first and bottom >= finish.target > 0:
                deal[WIN, lane] = CERTAIN * (deal[EVENTS + me, lane] & MADE)
                continue
            a, b = _lead(deal, finish, lane, 0, spread), _lead(deal, finish, lane, 1, spread)
            c, d = _lead(deal, finish, lane, 2, spread), _lead(deal, finish, lane, 3, spread)
            first, rate = max(a, b, c, d), STEPS / spread if spread else float(len(ODDS))
            mine = _odds(rate * (first - a))
            everyone = mine + _odds(rate * (first - b))
            if not finish.partners:
                everyone += _odds(rate * (first - c)) + _odds(rate * (first - d))
            deal[WIN, lane] = int(CERTAIN * mine / everyone + 0.5)
