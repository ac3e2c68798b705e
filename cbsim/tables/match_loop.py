"""The one loop that plays matches among players: deal, play, score, and deal again until they are over.

The loop decides which matches need a deal, and gives finished deals to the `Scoreboard`. How the cards are
drawn and who plays them is up to its `MatchTables`. A person's match is not run by this loop, since it has to
wait and can be undone. It steps a `Scoreboard` itself.
"""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from cbsim.games.game import Game
from cbsim.games.phases import Mask
from cbsim.games.redeals import redeal_counts
from cbsim.kernel.batch import DealBatch
from cbsim.rules.scoreboard import Scoreboard
from cbsim.tables.views import TableViews


class EndedDeals(NamedTuple):
    """Deals that have just ended at some tables. Their batch is valid only until the tables next move."""

    game: Game  # with these deals' setup
    batch: DealBatch  # has these deals, and perhaps others
    matches: NDArray[np.intp]  # those whose deals have ended, in order
    indices: NDArray[np.intp]  # where each of those deals is in the batch
    views: TableViews | None = None  # at tables that pause


class MatchTables(Protocol):
    """Where a loop's matches are played. There is one table for each match on the board."""

    def deal(self, board: Scoreboard, waiting: Mask) -> None:
        """Give each waiting match the next deal that the board says it should have."""

    def advance(self, board: Scoreboard) -> Iterator[EndedDeals]:
        """Play as far as possible, and yield the deals that end."""


class ScoredDeals(NamedTuple):
    """Ended deals, with their effect on the score. The arrays are [one of `deals.matches`, seat]."""

    deals: EndedDeals
    before: Scoreboard
    after: Scoreboard
    scores: NDArray[np.int16]
    events: NDArray[np.int16]


class MatchLoop:
    """Plays the matches of a `Scoreboard`.

    Normally they keep in step, so that no match starts a round while another is still redealing the one
    before. If they are `endless`, each goes at its own pace, and one that ends is replaced by a new match.
    """

    def __init__(self, board: Scoreboard, tables: MatchTables, endless: bool = False) -> None:
        self.board, self._tables, self._endless = board, tables, endless
        self._between_deals = np.ones(len(board.live), bool)

    def play(self) -> Iterator[ScoredDeals]:
        """Deal and play until every match is over or, if they are endless, until every table is paused."""
        if self._endless:
            yield from self._deal(self._between_deals)
            while np.count_nonzero(self._between_deals):
                yield from self._deal(self._between_deals)
            return
        while not self.board.is_over:
            for redeals in redeal_counts(self.board.rules):
                yield from self._deal(self.board.redeals > 0 if redeals else self.board.live)
                if not np.count_nonzero(self.board.redeals):
                    break

    def _deal(self, waiting: Mask) -> Iterator[ScoredDeals]:
        self._between_deals = self._between_deals & ~waiting
        self._tables.deal(self.board, waiting)
        return self.advance()

    def advance(self) -> Iterator[ScoredDeals]:
        """Play on in the deals that are under way, and score those that end. This deals no new ones."""
        for deals in self._tables.advance(self.board):
            before, batch, matches = self.board, deals.batch, deals.matches
            scores, events = (
                batch.scores.take(deals.indices, axis=0),
                batch.events.take(deals.indices, axis=0),
            )
            bags = batch.next_bags.take(deals.indices, axis=0) if before.rules.scoring.has_bags else None
            after = before.after_deals(matches, scores, events, bags)
            self.board = after.restarted() if self._endless else after
            self._between_deals[matches] = True
            yield ScoredDeals(deals, before, after, scores, events)
