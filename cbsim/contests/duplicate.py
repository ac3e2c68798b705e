"""Duplicate matches: the same deals are replayed with the players moved on one seat each time.

Every player then holds every hand, so the luck of the cards cancels out. This file draws the deals, and plays
them in the kernel when all the players are policies. `outside_players` plays them when some are not.
"""

import functools
import math
import pickle
import zlib
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import NamedTuple, TypeVar

import numpy as np

from cbsim.contests.outcomes import Outcomes, board_for_replay, outcomes_by_round, outcomes_of_replays
from cbsim.formats.deals.records import Record, distinct_names
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.kernel_states import kernel_log
from cbsim.games.phases import Mask
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch, whole_groups
from cbsim.kernel.simd.rng import Rng, rng_stream
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks
from cbsim.policy.policy import Policy
from cbsim.positions.fresh import deals_where
from cbsim.rules.scoreboard import Scoreboard
from cbsim.strategies.firings import Firing, FiringCounts
from cbsim.tables.match_loop import EndedDeals, MatchLoop, ScoredDeals

PlayerT = TypeVar("PlayerT", bound=Hashable)

DEALS_IN_A_BLOCK = 4 * BLOCK_SIZE  # roughly, and not counting their replays
MATCHES_ZIPPED_TOGETHER = 32  # while their deals wait to be recorded; see `_PlayedDeals`


def against(game: Game, ours: PlayerT, *theirs: PlayerT) -> list[PlayerT]:
    """Return a full table, with our player first.

    If the opponents are all alike and the game has partners, our player is its own partner.
    """
    if len(set(theirs)) > 1:
        return [ours, *theirs]
    seating = game.rules.seating
    return [ours if seat in seating.side_of(0) else theirs[0] for seat in seating.seats]


class Played(NamedTuple):
    """What came of some matches."""

    outcomes: Outcomes
    firings: Sequence[Firing]
    records: Iterable[Record] = ()


@dataclass(frozen=True)
class Duplicate:
    """The deals that a seed gives for duplicate matches. A `Block` here is a number of matches, not deals.

    A *replay* is one playing of a match's deals. In replay n, player 0 starts in seat n.
    """

    game: Game
    seed: int
    names: Sequence[str] = ()  # of the players, for records
    replays: int | None = None  # of each deal; by default, one for each seat
    where: str | None = None  # a condition on the cards, in which `me` is the first seat
    # Then `me` is player 0, and the cards go round the table with it, so the replays are not true duplicates.
    deals_to_first_player: bool = False

    @property
    def each_replay(self) -> range:
        return range(self.replays or self.game.rules.seating.size)

    def matches_for(self, deals: int) -> int:
        """Return how many matches of the usual length it takes to play this many deals."""
        return math.ceil(deals / self.game.rules.match.length)

    def blocks(self, matches: int) -> Iterator[Block]:
        """Split matches into blocks, each a multiple of the number of deals that the kernel plays at once."""
        size = whole_groups(DEALS_IN_A_BLOCK // self.game.rules.match.length + 1)
        return blocks(matches, min(BLOCK_SIZE, size))

    def deals(
        self, block: Block, game: Game, round: int, redeal_key: tuple[int, ...], me: int = 0
    ) -> DealBatch:
        """Return a round's deal for each match of a block.

        `game` has that round's setup, and `redeal_key` is the scoreboard's, which gives a redeal new cards.
        `me` is from `seat_of_me`.
        """
        rng = rng_stream(self.seed, "arena", block.number, round - 1, *redeal_key)
        if not self.where:
            return draw_fresh_deals(game, block.size, rng)
        return deals_where(game, self.where, me).draw(block.size, rng)

    def seat_of_me(self, board: Scoreboard, match: int) -> int:
        """Return the seat that the condition calls `me`, in a match's next deal."""
        return list(board.seated(match)).index(0) if self.where and self.deals_to_first_player else 0

    def check_condition(self) -> None:
        """Refuse a bad condition, or one that no deal of some round fits, before anything is played."""
        for round in range(1, len(self.game.rules.match.setups) + 1) or [1] if self.where else ():
            deals_where(self.game.for_round(round), str(self.where), 0)

    def in_kernel(self, policies: Sequence[Policy], block: Block, recording: bool = False) -> Played:
        """Play a block of matches among policies. With `recording`, also give the record of every deal."""
        counts, played = FiringCounts(policies), _PlayedDeals(self.names)
        simulator = Simulator(self.game, policies, counts)

        # The replays go through the rounds side by side, so this cache lets each round be dealt only once.
        @functools.lru_cache(maxsize=1)
        def start_of(round: int, me: int) -> tuple[Simulator, DealBatch]:
            game = self.game.for_round(round)
            return simulator.for_deal(game), self.deals(block, game, round, (), me)

        replays = []
        for replay in self.each_replay:
            board = board_for_replay(self.game.rules, block.size, replay)
            deals = MatchLoop(board, _KernelTables(self, block, replay, start_of)).play()
            replays.append(outcomes_by_round(played.keeping(deals, replay) if recording else deals))
        by_round = list(zip_longest(*replays))  # runs the generators, a round of each replay in turn
        by_replay = [[each for each in rounds if each is not None] for rounds in zip(*by_round, strict=True)]
        return Played(outcomes_of_replays(by_replay), counts.take(), played.records())


class _KernelTables:
    """The match loop's tables for one replay among policies, which play each deal straight to its end."""

    _rng: Rng
    _dealt: EndedDeals

    def __init__(
        self,
        duplicate: Duplicate,
        block: Block,
        replay: int,
        start_of: Callable[[int, int], tuple[Simulator, DealBatch]],
    ) -> None:
        self._duplicate, self._block, self._replay, self._start_of = duplicate, block, replay, start_of

    def deal(self, board: Scoreboard, waiting: Mask) -> None:
        (matches,) = waiting.nonzero()
        # The matches keep in step, so any that is waiting has the round and the seating of them all.
        round, redeal_key = board.round.item(matches[0]), board.redeal_key(matches[0])
        me = self._duplicate.seat_of_me(board, matches[0])
        simulator, batch = self._start_of(round, me)
        if redeal_key:
            batch = self._duplicate.deals(self._block, simulator.game, round, redeal_key, me)
        else:
            self._rng = rng_stream(
                self._duplicate.seed, "arena play", self._block.number, self._replay, round - 1
            )
        batch.set_policies([simulator.indices[player] for player in board.seated(matches[0])])
        batch.set_totals(board.totals)
        if simulator.counts_firings:  # the deals of matches that are over are played too, but must not count
            batch.weights = np.pad(waiting, (0, len(batch.weights) - len(waiting))).astype(np.int16)
        if board.rules.scoring.has_bags:
            batch.set_bags(board.bags)
        self._simulator, self._dealt = simulator, EndedDeals(simulator.game, batch, matches, matches)

    def advance(self, board: Scoreboard) -> Iterator[EndedDeals]:
        self._simulator.play_out(self._dealt.batch, self._rng)
        yield self._dealt


class _Round(NamedTuple):
    """What the deals of one round of one replay have in common."""

    replay: int
    game: Game
    names: tuple[str, ...]  # by seat


class _PlayedDeals:
    """Holds a block's deals, which are played round by round, until they can be recorded match by match.

    They are compressed a few matches at a time, since a block's records would take over a hundred megabytes.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self._names = distinct_names(names)
        self._zipped: dict[int, list[tuple[_Round, bytes]]] = defaultdict(list)

    def keeping(self, deals: Iterable[ScoredDeals], replay: int) -> Iterator[ScoredDeals]:
        """Pass on the deals of a replay, and keep a copy of each."""
        for scored in deals:
            board, batch, matches = scored.before, scored.deals.batch, scored.deals.matches.tolist()
            by_seat = tuple(self._names[player] for player in board.seated(matches[0]))
            round = _Round(replay, scored.deals.game, by_seat)
            for number, together in groupby(matches, lambda match: match // MATCHES_ZIPPED_TOGETHER):
                kept = [(match, batch.deal(match), board.standing(match)) for match in together]
                self._zipped[number].append((round, zlib.compress(pickle.dumps(kept), 1)))
            yield scored

    def records(self) -> Iterator[Record]:
        """Yield the records by match, then by replay, and then in the order of play."""
        for number in sorted(self._zipped):
            deals = [
                (match, round, deal, standing)
                for round, data in self._zipped.pop(number)
                for match, deal, standing in pickle.loads(zlib.decompress(data))
            ]
            deals.sort(key=lambda each: (each[0], each[1].replay))
            for _, (_, game, names), deal, standing in deals:
                yield Record(game, names, kernel_log(game, deal, standing), scores=deal.scores)
