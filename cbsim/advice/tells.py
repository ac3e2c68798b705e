"""Cards as evidence: favouring the worlds in which the other seats would have played as they did."""

import numpy as np

from cbsim.engine import deals as rows
from cbsim.engine.deals import Deals, row_of, set_row
from cbsim.engine.lanes import Rows
from cbsim.engine.play import play
from cbsim.engine.policy import Lineup
from cbsim.games.tricks import Play

RECENT = 15  # cards of the other seats; each one read costs a turn of the network in every world
# How a card that the policy would not have played counts against a world, beside 1 for one that it would.
# They are mild, so that a stranger's play cannot rule out the truth.
SAME_SUIT, OTHER_SUIT = 0.5, 0.33
USUAL, HEAVIEST = 32, 1000  # weights


def weigh_by_tells(deals: Deals, so_far: Play, me: int, lineup: Lineup, rng: Rows) -> None:
    """Reweight worlds in which the cards played so far are already written."""
    weights = row_of(deals, rows.WEIGHT).astype(np.float64)
    for turn in [turn for turn, seat in enumerate(so_far.seats) if seat != me][-RECENT:]:
        play(deals, so_far.rules, lineup, rng, turn, turn + 1)
        expected, real = row_of(deals, rows.PLAYED + turn), rows.CODE[so_far.cards[turn]]
        same_suit = expected >> rows.SUIT_SHIFT == real >> rows.SUIT_SHIFT
        weights *= np.where(expected == real, 1, np.where(same_suit, SAME_SUIT, OTHER_SUIT))
        deals[:, rows.PLAYED + turn] = real
    scaled = weights * (USUAL / weights[weights > 0].mean())
    set_row(deals, rows.WEIGHT, np.rint(scaled.clip(max=HEAVIEST)).astype(np.int16))
