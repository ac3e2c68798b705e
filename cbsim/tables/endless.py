"""The tables behind `Env`: they play match after match, and always wait for the learner's next action."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import Rng, rng_stream
from cbsim.policy.policy import Policy
from cbsim.rules.scoreboard import Integers, Scoreboard
from cbsim.tables.features import features_of
from cbsim.tables.match_loop import MatchLoop, ScoredDeals
from cbsim.tables.observe import columns_of, legal_columns, write_observations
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

    def fresh_deals(self, game: Game, board: Scoreboard, tables: Ids) -> DealBatch:
        return draw_fresh_deals(game, len(tables), self.deal_rng)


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
        for _ in self._loop.play():
            pass

    def play(self, actions: Ids) -> list[Finished]:
        """Take a legal action at every table, and play on until each pauses. Return the deals that ended.

        A new deal can end before the learner's first turn, as when its partner goes alone. Such a deal counts
        in the match, but is not returned.
        """
        batches, finished = list(self._tables.batches.values()), []
        has_finished = np.zeros(self.size, bool)

        def note(deals: Iterable[ScoredDeals]) -> None:
            for scored in deals:
                is_first = ~has_finished[scored.deals.matches]
                if scored.deals.views and len(tables := scored.deals.matches[is_first]):
                    has_finished[tables] = True
                    finished.append(Finished(tables, scored.scores[is_first], scored.deals.views.snapshot()))

        # The cards go first, so that one run of the phases serves both the other answers and the new deals.
        for batch in batches:
            batch.answer_in_play(actions)
        note(self._loop.advance())
        for batch in batches:
            batch.answer_before_play(actions)
        note(self._loop.play())
        return finished

    # The methods below are about the seat that each table is waiting for.

    def observe(self) -> tuple[NDArray[np.int8], NDArray[np.bool_], Integers]:
        """Return the observations, the legal actions and the seats."""
        observation, legal = (np.empty((self.size + 1, len(each.fields)), np.int8) for each in self._columns)
        seats, starts = np.empty(self.size + 1, np.int64), np.empty(LANES, np.int64)
        for batch in self._tables.batches.values():
            write_observations(batch.in_use, self._columns, (observation, legal), seats, starts)
        return observation[:-1], legal[:-1].view(bool), seats[:-1]

    def first_illegal(self, actions: Ids) -> int | None:
        """Return the first table at which its action is not legal, if there is one."""
        batches, known = self._tables.batches.values(), len(self.space.actions)
        table = min(first_illegal(batch.in_use, actions, known) for batch in batches)
        return table if table < self.size else None

    def random_actions(self) -> Integers:
        actions = np.empty(self.size, np.int64)
        for batch in self._tables.batches.values():
            draw_legal_actions(batch.in_use, self.space.legal_rows, self._action_rng, actions)
        return actions

    def views_of(self, table: int) -> TableViews:
        (tables,) = (each for each in self._tables.batches.values() if each.has(table))
        return TableViews(tables, self._loop.board)
