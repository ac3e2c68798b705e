"""Tables for the match loop at which some seats are played from outside the kernel."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from cbsim.games.game import Game
from cbsim.games.named_policies import read_policy
from cbsim.games.phases import Mask
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.simd.rng import Rng
from cbsim.policy.policy import Policy
from cbsim.rules.scoreboard import Scoreboard
from cbsim.strategies.firings import FiringCounts
from cbsim.tables.batch import TableBatch, action_space
from cbsim.tables.match_loop import EndedDeals
from cbsim.tables.turns import Ids
from cbsim.tables.views import TableViews

# A function that asks some outside players for their actions, and plays on until no table is waiting for one
# of them. It returns whether a deal ended.
AskPlayers = Callable[[TableViews], bool]


class PausingTables(ABC):
    """The kernel moves for each player that has a policy, and pauses at the others' turns.

    `ask` answers for some or all of those. A table that waits for anyone else stays paused. A subclass says
    where the cards come from, and sets `rng`, from which the policies draw, before the first deal.
    """

    rng: Rng

    def __init__(
        self,
        game: Game,
        size: int,
        policies: Sequence[Policy | None],
        ask: AskPlayers | None,
        counts_firings: bool = False,
    ) -> None:
        """`policies` has each player's policy, or None for an outside player."""
        self.game, self.size, self.space, self._ask = game, size, action_space(game), ask
        # The kernel plays out even a deal that is thrown in, so an outside seat needs some policy too.
        in_kernel = [policy or read_policy(game, "random") for policy in policies]
        self.firings = FiringCounts(in_kernel)
        self._simulator = Simulator(game, in_kernel, self.firings if counts_firings else None)
        seating = game.rules.seating
        seated = np.array([seating.starting_with(seating.after(dealer)) for dealer in seating.seats])
        self._policies = np.array(self._simulator.indices, np.int16)[seated]  # [dealer, seat]
        is_outside = np.array([policy is None for policy in policies])
        self._outside = is_outside[seated] @ (1 << np.arange(seating.size))  # [dealer]: a bit for each seat
        # All the deals in a batch must have one setup, such as Oh Hell's hand size. Rounds with the same
        # setup share a batch, which is keyed by the first of them.
        setups = list(game.rules.match.setups) or [{}]
        self._first_round_alike = np.array([setups.index(setup) + 1 for setup in setups])
        self.batches: dict[int, TableBatch] = {}  # those in use, by that round

    @abstractmethod
    def fresh_deals(self, game: Game, board: Scoreboard, tables: Ids) -> DealBatch:
        """Return a new deal with this game's setup for each of these tables."""

    def batch_for(self, round: int) -> TableBatch:
        """Return empty tables with a round's setup."""
        return TableBatch(self._simulator.for_deal(self.game.for_round(round)), self.space, self.size)

    def deal(self, board: Scoreboard, waiting: Mask) -> None:
        (every_table,) = waiting.nonzero()
        if not len(every_table):
            return
        setups = self._first_round_alike[(board.round[every_table] - 1) % len(self._first_round_alike)]
        for round in np.bincount(setups).nonzero()[0].tolist():
            if round not in self.batches:
                self.batches[round] = self.batch_for(round)
            batch, tables = self.batches[round], every_table[setups == round]
            fresh, dealers = self.fresh_deals(batch.game, board, tables), board.dealer[tables]
            fresh.set_policies_by_deal(self._policies.take(dealers, axis=0))
            fresh.set_totals(board.totals.take(tables, axis=0))
            if board.rules.scoring.has_bags:
                fresh.set_bags(board.bags.take(tables, axis=0))
            batch.deal(fresh, tables, self._outside[dealers], board.round[tables], self.rng)
        self.batches = {round: each for round, each in self.batches.items() if each.deals_under_way}

    def advance(self, board: Scoreboard) -> Iterator[EndedDeals]:
        for tables in self.batches.values():
            any_ended, views = tables.advance(), TableViews(tables, board)
            if self._ask:
                any_ended |= self._ask(views)
            if any_ended:
                yield EndedDeals(tables.game, *tables.finish_deals(), views)
