"""Starting the card play from an *ending*: a position given only by the tricks won and the cards left.

Any other position is reached by replaying its cards from the opening lead. An ending has none to replay, so
the rows of `table.py` are set directly.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.layout import SEATS
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Rows, load, mask_if, store
from cbsim.kernel.table import BROKEN, CAN_HOLD, PLACE_POINTS, PLACE_TRICKS, UNPLAYED
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT, Card, without
from cbsim.rules.ranking import Ranking


class Ending(NamedTuple):
    """The table just before a lead, for compiled code. Build one with `ending_of`.

    Seats are listed by their place in the trick, with the leader first, and suits by slot, with trumps first.
    """

    is_given: bool  # False only for `WHOLE_DEAL`, which means no ending: start at the opening lead
    first_turn: int  # how many cards were played before it
    broken: bool  # trumps may be led
    tricks: NDArray[np.int16]  # [place]
    points: NDArray[np.int16]  # [place]
    unplayed: NDArray[np.int16]  # [slot]
    voids: NDArray[np.int16]  # [place, slot]: the whole suit if the seat has shown out of it, and otherwise 0


_NONE = np.zeros(4, np.int16)
WHOLE_DEAL = Ending(False, 0, False, _NONE, _NONE, _NONE, np.zeros((SEATS, 4), np.int16))


def ending_of(start: CardPlay, voids: Sequence[str]) -> Ending:
    """Return the ending that begins with this play. `voids` has the suits that each seat has shown out of."""
    ranking, pack = start.ranking, start.ranking.pack
    seats = [(start.to_play + place) % SEATS for place in range(SEATS)]
    lacking = [
        [card for suit in voids[seat] for card in ranking.of_suit[suit]] * pack.copies for seat in seats
    ]
    return Ending(
        is_given=True,
        first_turn=SEATS * start.earlier_tricks,
        broken=start.broken,
        tricks=np.array([start.won[seat] for seat in seats], np.int16),
        points=np.array([start.points[seat] for seat in seats], np.int16),
        unplayed=np.array(by_slot(ranking, without(pack.cards_in(pack.whole), start.gone)), np.int16),
        voids=np.array([by_slot(ranking, cards) for cards in lacking], np.int16),
    )


def by_slot(ranking: Ranking, cards: Iterable[Card]) -> list[int]:
    """Return these cards as bits, in one number for each suit, with trumps first."""
    slots = [0] * 4
    for card in cards:
        slot, bit = ranking.code[card] >> SUIT_SHIFT, ranking.code[card] & WHOLE_SUIT
        slots[slot] |= bit >> 1 if slots[slot] & bit else bit  # a second copy has the bit below
    return slots


@inline
def take_up_ending(hands: Rows, table: Rows, ending: Ending) -> None:
    """Set up the ending on a table that has just been reset, with the ending's leader to play."""
    for place in range(SEATS):
        store(table, PLACE_TRICKS + place, int(ending.tricks[place]))
        store(table, PLACE_POINTS + place, int(ending.points[place]))
        for slot in range(4):
            row = 4 * slot + place
            # Starting the play may have handed out a card that has since gone, such as the turned one.
            store(hands, row, load(hands, row) & int(ending.unplayed[slot]))
            store(table, CAN_HOLD + row, load(table, CAN_HOLD + row) & ~int(ending.voids[place, slot]))
    for slot in range(4):
        store(table, UNPLAYED + slot, int(ending.unplayed[slot]))
    store(table, BROKEN, mask_if(ending.broken))
