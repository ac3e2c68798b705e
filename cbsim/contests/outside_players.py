"""Duplicate matches in which some players are outside the kernel. The policies still move inside it."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from cbsim.contests.duplicate import Duplicate, Round
from cbsim.formats.records import Record, record_at
from cbsim.games.named_policies import read_policy
from cbsim.games.redeals import redeal_counts
from cbsim.games.scoresheet import Outcomes, Scoresheet, outcomes_of_replays
from cbsim.games.simulator import Simulator
from cbsim.games.tables.batch import TableBatch, action_space
from cbsim.games.tables.views import TableViews
from cbsim.kernel.simd.rng import Rng, rng_stream
from cbsim.players.clock import borrowed_alarm
from cbsim.players.outside import ask_outside_players
from cbsim.players.referee import MOST_VIEWS, Entrant
from cbsim.plumbing.parallel import Block
from cbsim.policy.policy import Policy
from cbsim.rules.cards import SEATS

KeepRecord = Callable[[Record], None]

# Matches go side by side until they hold about so many deals, which is what a stop can lose.
DEALS_AT_ONCE, FEWEST_AT_ONCE = 1024, 8
# By default, for a table of policies, for one whose other players take many views, and for any other.
KERNEL_DEALS, DEALS_FOR_MANY, DEALS_ONE_BY_ONE = 100_000, 2_000, 100


def are_policies(entrants: Sequence[Entrant]) -> bool:
    return all(entrant.policy for entrant in entrants)


def policies_of(entrants: Sequence[Entrant]) -> list[Policy]:
    """Return each one's policy. An outside player's seat needs one too, for deals that are thrown in."""
    return [entrant.policy or read_policy(entrant.game, "random") for entrant in entrants]


def tables_at_once(entrants: Sequence[Entrant]) -> int:
    """Return how many matches go side by side. A player with only `act` sees each through from its start."""
    if not all(entrant.policy or entrant.takes_many for entrant in entrants):
        return 1
    return min(max(DEALS_AT_ONCE // entrants[0].game.rules.match.length, FEWEST_AT_ONCE), MOST_VIEWS)


def usual_deals(entrants: Sequence[Entrant]) -> int:
    if are_policies(entrants):
        return KERNEL_DEALS
    return DEALS_FOR_MANY if tables_at_once(entrants) > 1 else DEALS_ONE_BY_ONE


class OutsideMatches:
    """Plays a block's matches, on one thread. `keep` is given each deal's record."""

    def __init__(
        self, duplicate: Duplicate, entrants: Sequence[Entrant], block: Block, keep: KeepRecord | None = None
    ) -> None:
        self._duplicate, self._entrants, self._block, self._keep = duplicate, entrants, block, keep
        game = duplicate.game
        self._simulator = Simulator(game, policies_of(entrants))
        self._space = action_space(game)
        self._deals = functools.cache(functools.partial(duplicate.deals, block))
        self._tables: dict[tuple[str, int], TableBatch] = {}  # by setup and size

    def in_turn(self) -> Iterator[Outcomes]:
        """Yield the outcomes of the block's matches, as many at a time as the players can take."""
        matches, at_once = range(self._block.size), tables_at_once(self._entrants)
        for first in range(0, len(matches), at_once):
            yield self._play(matches[first : first + at_once])

    def _play(self, matches: range) -> Outcomes:
        """Play some of the block's matches side by side."""
        duplicate = self._duplicate
        sheets = [
            Scoresheet(duplicate.game.rules, len(matches), replay) for replay in range(duplicate.replays)
        ]
        rng = rng_stream(duplicate.seed, "outside", self._block.number, matches[0])
        with self._records_by_match() as keep:
            for sheet in sheets:
                while sheet.live.any():
                    self._play_round(sheet, matches, rng, keep)
        return outcomes_of_replays(sheets)

    @contextmanager
    def _records_by_match(self) -> Iterator[Callable[[int, Record], None] | None]:
        """Give a function that keeps a table's record. Those of all but the first wait, to stay together."""
        if not (keep := self._keep):
            yield None
            return
        held_back: dict[int, list[Record]] = defaultdict(list)
        try:
            yield lambda table, record: held_back[table].append(record) if table else keep(record)
        finally:
            for table in sorted(held_back):
                for record in held_back[table]:
                    keep(record)

    def _play_round(
        self, sheet: Scoresheet, matches: range, rng: Rng, keep: Callable[[int, Record], None] | None
    ) -> None:
        rounds_played, seated = len(sheet.rounds), sheet.seated
        tables = self._tables_for(rounds_played + 1, len(matches))
        by_seat = [None if self._entrants[player].policy else self._entrants[player] for player in seated]
        outside = sum(1 << seat for seat in range(SEATS) if by_seat[seat])
        this_round = Round(sheet, tables.game)
        for redeals in redeal_counts(tables.game.rules):
            fresh = self._deals(rounds_played, redeals).reordered(np.array(matches))
            fresh.set_policies([self._simulator.indices[player] for player in seated])
            sheet.write_standings(fresh)
            tables.deal(fresh, this_round.waiting, outside, rounds_played + 1, rng)
            tables.advance()
            views = TableViews(tables, sheet.standing)
            with borrowed_alarm():
                ask_outside_players(views, by_seat, [0] * len(matches))
            if keep:
                for table in np.flatnonzero(this_round.waiting).tolist():
                    keep(table, record_at(views, table, self._duplicate.names_by_seat(sheet)))
            if this_round.add(tables.batch):
                return

    def _tables_for(self, round: int, size: int) -> TableBatch:
        game = self._duplicate.game
        key = str(game.rules.match.setup_of(round)), size
        if key not in self._tables:
            self._tables[key] = TableBatch(self._simulator.for_deal(game.for_round(round)), self._space, size)
        return self._tables[key]
