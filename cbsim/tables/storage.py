"""`Storage`: the arrays in which a batch keeps its deals, one to a lane.

A table has no lane of its own. Each new deal takes the next free one, so deals that began together lie
together. Those that are still before the play then fill a few groups, and the others need not be touched.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.batch import DealBatch
from cbsim.kernel.buffers import Buffer, new_buffer
from cbsim.kernel.layout import DEAL_ROWS
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.table import HANDS_ROWS
from cbsim.policy.choosing import CHOOSING_ROWS
from cbsim.tables.layout import DECISION, EMPTY, NOTHING, PHASE, PROGRESS_ROWS


class Storage(NamedTuple):
    """Every array starts with the group."""

    deals: Buffer  # the kernel's rows
    rows: Buffer  # how far each deal has got, and what its seats have seen: see `layout.py`
    hands: Buffer  # these two are the state of the card play, as in `kernel/table.py`
    play: Buffer
    history: NDArray[np.int16]  # [group, lane, turn]: the actions before the play
    tables: NDArray[np.int64]  # [group, lane]: the table at which each deal is played

    @classmethod
    def uninitialised(cls, groups: int, most_turns: int) -> "Storage":
        deals, rows, hands, play = (
            new_buffer(groups, each) for each in (DEAL_ROWS, PROGRESS_ROWS, HANDS_ROWS, CHOOSING_ROWS)
        )
        history = np.empty((groups, LANES, most_turns), np.int16)
        return cls(deals, rows, hands, play, history, np.empty((groups, LANES), np.int64))

    @property
    def batch(self) -> DealBatch:
        return DealBatch(self.deals, len(self.deals) * LANES)

    def groups(self, first: int, end: int) -> "Storage":
        """Return some consecutive groups, which share this memory."""
        deals, rows, hands, play, history, tables = self
        part = slice(first, end)
        return Storage(deals[part], rows[part], hands[part], play[part], history[part], tables[part])

    def clear(self) -> None:
        """Make every lane empty."""
        for each in self:
            each.fill(0)
        self.rows[:, PHASE], self.rows[:, DECISION] = EMPTY, NOTHING

    def moved(self, groups: NDArray[np.intp], size: int) -> "Storage":
        """Return new arrays of `size` groups, which begin with copies of these groups."""
        other = Storage.uninitialised(size, self.history.shape[2])
        arrays: Iterable[tuple[Any, Any]] = zip(self, other, strict=True)
        for old, new in arrays:
            old.take(groups, axis=0, out=new[: len(groups)], mode="clip")  # the default mode copies twice
        return other
