"""Duplicate matches in which some players are not policies, and so must be asked from outside the kernel.

The policies at the table still move inside it. The deals are the same as `Duplicate.in_kernel` plays.
"""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from cbsim.contests.duplicate import Duplicate, Played
from cbsim.contests.outcomes import board_for_replay, outcomes_by_round, outcomes_of_replays
from cbsim.formats.deals.records import Record, distinct_names
from cbsim.games.game import Game
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.simd.rng import rng_stream
from cbsim.players.outside import ask_outside_players, table_record
from cbsim.players.referee import MOST_VIEWS, Entrant
from cbsim.plumbing.parallel import Block
from cbsim.policy.policy import Policy
from cbsim.rules.scoreboard import Scoreboard
from cbsim.tables.batch import TableBatch
from cbsim.tables.match_loop import MatchLoop, ScoredDeals
from cbsim.tables.pausing import PausingTables
from cbsim.tables.turns import Ids

KeepRecord = Callable[[Record], None]

# Matches are played side by side, enough of them to make about this many deals. Stopping the run loses the
# matches that are under way.
DEALS_AT_ONCE = 1024
FEWEST_AT_ONCE = 8  # matches side by side, however long each is
# The default number of deals, which depends on how fast the slowest kind of player at the table is.
DEALS_FOR_POLICIES, DEALS_FOR_ACT_MANY, DEALS_FOR_ACT = 100_000, 2_000, 100


def policies_of(entrants: Sequence[Entrant]) -> list[Policy] | None:
    """Return the entrants' policies if every one of them is a policy, so that the kernel can play alone."""
    policies = [entrant.policy for entrant in entrants if entrant.policy]
    return policies if len(policies) == len(entrants) else None


def matches_at_once(entrants: Sequence[Entrant]) -> int:
    """Return how many matches to play side by side.

    That is one if any player has only `act`, since it may remember a deal from move to move.
    """
    if not all(entrant.policy or entrant.takes_many for entrant in entrants):
        return 1
    return min(max(DEALS_AT_ONCE // entrants[0].game.rules.match.length, FEWEST_AT_ONCE), MOST_VIEWS)


def usual_deals(entrants: Sequence[Entrant]) -> int:
    """Return how many deals a contest among these entrants has, unless the user says otherwise."""
    if policies_of(entrants):
        return DEALS_FOR_POLICIES
    return DEALS_FOR_ACT_MANY if matches_at_once(entrants) > 1 else DEALS_FOR_ACT


def play_with_outside_players(
    duplicate: Duplicate, entrants: Sequence[Entrant], block: Block, keep: KeepRecord | None = None
) -> Iterator[Played]:
    """Play a block's matches on this thread, and yield their outcomes, as many at a time as the players take.

    `keep` is given each deal's record.
    """
    # The whole block is dealt at once, as for policies, and each set of tables takes its own matches from it.
    deals_of = functools.cache(
        lambda round, key, me: duplicate.deals(block, duplicate.game.for_round(round), round, key, me)
    )
    tables_for = functools.cache(lambda size: _OutsideTables(duplicate, size, entrants, deals_of))
    at_once = matches_at_once(entrants)
    for first in range(0, block.size, at_once):
        tables = tables_for(min(at_once, block.size - first))
        tables.first_match, tables.rng = first, rng_stream(duplicate.seed, "outside", block.number, first)
        with _recording(duplicate, keep) as recorded:
            boards = (
                board_for_replay(duplicate.game.rules, tables.size, each) for each in duplicate.each_replay
            )
            replays = [list(outcomes_by_round(recorded(MatchLoop(board, tables).play()))) for board in boards]
        yield Played(outcomes_of_replays(replays), tables.firings.take())


class _OutsideTables(PausingTables):
    """The match loop's tables for some consecutive matches of a block, starting with `first_match`."""

    first_match = 0

    def __init__(
        self,
        duplicate: Duplicate,
        size: int,
        entrants: Sequence[Entrant],
        deals_of: Callable[[int, tuple[int, ...], int], DealBatch],
    ) -> None:
        """`deals_of` gives the whole block's deals for a round, a redeal key and a seat of `me`."""
        ask = functools.partial(ask_outside_players, entrants=entrants)
        super().__init__(
            duplicate.game, size, [entrant.policy for entrant in entrants], ask, counts_firings=True
        )
        self._duplicate, self._deals_of = duplicate, deals_of
        self._every_batch: dict[int, TableBatch] = {}

    def batch_for(self, round: int) -> TableBatch:
        # These batches are small, and making one costs as much as playing a deal, so they are kept.
        if round not in self._every_batch:
            self._every_batch[round] = super().batch_for(round)
        return self._every_batch[round]

    def fresh_deals(self, game: Game, board: Scoreboard, tables: Ids) -> DealBatch:
        match = tables.item(0)  # the matches keep in step, so any will do
        whole_block = self._deals_of(
            board.round.item(match), board.redeal_key(match), self._duplicate.seat_of_me(board, match)
        )
        return whole_block.reordered(self.first_match + tables)


@contextmanager
def _recording(
    duplicate: Duplicate, keep: KeepRecord | None
) -> Iterator[Callable[[Iterable[ScoredDeals]], Iterable[ScoredDeals]]]:
    """Give a function that passes scored deals on, and hands their records to `keep`.

    A file must have each match's records together. So the first table's are handed on as they come, and the
    other tables' records are held back until the `with` statement ends.
    """
    if keep is None:
        yield lambda deals: deals
        return
    held_back: dict[int, list[Record]] = defaultdict(list)

    def recorded(deals: Iterable[ScoredDeals]) -> Iterator[ScoredDeals]:
        for scored in deals:
            assert scored.deals.views
            for table in scored.deals.matches.tolist():
                record = table_record(scored.deals.views, table, distinct_names(duplicate.names))
                (held_back[table].append if table else keep)(record)
            yield scored

    try:
        yield recorded
    finally:
        for table in sorted(held_back):
            for record in held_back[table]:
                keep(record)
