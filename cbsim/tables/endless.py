"""The tables behind `Env`: they play match after match, and always wait for the learner's next action."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.phases import Mask
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.buffers import Buffer, copy_where
from cbsim.kernel.simd.rng import Rng, rng_stream
from cbsim.policy.policy import Policy
from cbsim.rules.scoreboard import Integers, Scoreboard
from cbsim.tables.features import features_of
from cbsim.tables.layout import PROGRESS_ROWS, SEAT
from cbsim.tables.match_loop import MatchLoop
from cbsim.tables.observe import columns_of, legal_columns, read_columns, work_out_own_rows
from cbsim.tables.pausing import AskPlayers, PausingTables
from cbsim.tables.turns import Ids, draw_legal_actions, first_illegal
from cbsim.tables.views import TableViews


class Finished(NamedTuple):
    """Some tables whose deals ended in the last step. This stays valid after they are dealt again."""

    tables: NDArray[np.intp]
    scores: NDArray[np.int16]  # [one of those tables, seat]
    views: TableViews


class _TablesWithOwnDeals(PausingTables):
    """No two of these tables get the same cards."""

    deal_rng: Rng

    def fresh_deals(self, game: Game, board: Scoreboard, waiting: Mask) -> DealBatch:
        return draw_fresh_deals(game, self.size, self.deal_rng)


class EndlessMatches:
    """Tables that start a new match whenever one ends.

    The same player always deals, so that the learner keeps one seat at each table.
    """

    def __init__(
        self, game: Game, dealers: Integers, policies: Sequence[Policy | None], ask: AskPlayers | None
    ) -> None:
        """`dealers` has the player who deals at each table, which fixes where the others sit."""
        self._tables = _TablesWithOwnDeals(game, len(dealers), policies, ask)
        self._dealers, self.size, self.space = dealers, len(dealers), self._tables.space
        self.asks_players = ask is not None
        fields = features_of(game, self.space)
        self.features = tuple(fields)
        self._columns = columns_of(list(fields.values())), legal_columns(len(self.space.actions))

    def start(self, *seed: int) -> None:
        """Begin a new match at every table."""
        tables = self._tables
        tables.deal_rng, tables.rng, self._action_rng = (
            rng_stream(*seed, "env", use) for use in ("deals", "play", "actions")
        )
        tables.batches.clear()
        board = Scoreboard.start(tables.game.rules, self.size, self._dealers, deal_passes=False)
        self._loop = MatchLoop(board, tables, endless=True)
        self._deal_until_all_pause()

    def play(self, actions: Ids) -> list[Finished]:
        """Take a legal action at every table, and play on until each pauses. Return the deals that ended."""
        for batch in self._tables.batches.values():
            batch.answer(actions)
        finished = [
            Finished(scored.deals.matches, scored.scores, scored.deals.views.snapshot())
            for scored in self._loop.advance()
            if scored.deals.views
        ]
        self._deal_until_all_pause()
        return finished

    def _deal_until_all_pause(self) -> None:
        # A new deal can end before the learner's first turn, as when its partner goes alone. Such a deal
        # counts in the match, but is not reported.
        for _ in self._loop.play():
            pass
        self._asking = self._joined_rows()

    def _joined_rows(self) -> Buffer:
        """Return one buffer with every table's rows, taken from whichever batch has its deal."""
        first, *others = self._tables.batches.values()
        rows = first.rows.copy() if others else first.rows
        for tables in others:
            copy_where(tables.rows, -tables.by_lane(tables.are_in_use, np.int16), PROGRESS_ROWS, rows)
        return rows

    # The methods below are about the seat that each table is waiting for.

    def observe(self) -> tuple[NDArray[np.int8], NDArray[np.bool_], Integers]:
        """Return the observations, the legal actions and the seats."""
        work_out_own_rows(self._asking)
        observation, legal = (read_columns(self._asking, columns, self.size) for columns in self._columns)
        return observation, legal.view(bool), self._asking[:, SEAT].astype(np.int64).reshape(-1)[: self.size]

    def first_illegal(self, actions: Ids) -> int | None:
        """Return the first table at which its action is not legal, if there is one."""
        table = first_illegal(self._asking, actions, len(self.space.actions))
        return None if table < 0 else table

    def random_actions(self) -> Integers:
        actions = np.empty(self._asking[:, SEAT].shape, np.int16)
        draw_legal_actions(self._asking, self.space.legal_rows, self._action_rng, actions)
        return actions.astype(np.int64).reshape(-1)[: self.size]

    def views_of(self, table: int) -> TableViews:
        (tables,) = (each for each in self._tables.batches.values() if each.are_in_use[table])
        return TableViews(tables, self._loop.board)
