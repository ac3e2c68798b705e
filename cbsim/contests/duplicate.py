"""Duplicate matches: the same deals four times, with the players moved on one seat each time."""

import math
import pickle
import zlib
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, TypeVar

import numpy as np

from cbsim.formats.records import Record, distinct_names
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.kernel_states import cards_played, replay_until_play, state_as_dealt
from cbsim.games.redeals import are_redealt, redeal_counts
from cbsim.games.scoresheet import Outcomes, Scoresheet, outcomes_of_replays
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch, whole_groups
from cbsim.kernel.simd.rng import rng_stream
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks
from cbsim.policy.policy import Policy
from cbsim.rules.cards import SEATS

PlayerT = TypeVar("PlayerT", bound=Hashable)

DEALS_IN_A_BLOCK = 4 * BLOCK_SIZE  # roughly; each is then played four times
MATCHES_IN_A_PARCEL = 32  # whose deals are compressed together while they wait to be recorded


def against(game: Game, ours: PlayerT, *theirs: PlayerT) -> list[PlayerT]:
    """Return four players: ours among three of theirs. Against one kind, partners play as a side."""
    if len(set(theirs)) > 1:
        return [ours, *theirs]
    return [ours, theirs[0], ours if game.rules.trick_rules.partners else theirs[0], theirs[0]]


@dataclass(frozen=True)
class Duplicate:
    """The deals of duplicate matches, and playing them in the kernel.

    A `Block` here is a number of matches. Outcomes are [replay, match, round, player].
    """

    game: Game
    seed: int
    names: Sequence[str] = ()  # of the players, for records
    replays: int = SEATS  # two are enough where each player has two seats that face each other

    def matches_for(self, deals: int) -> int:
        return math.ceil(deals / self.game.rules.match.length)

    def blocks(self, matches: int) -> Iterator[Block]:
        size = whole_groups(DEALS_IN_A_BLOCK // self.game.rules.match.length + 1)
        return blocks(matches, min(BLOCK_SIZE, size))

    def deals(self, block: Block, rounds_played: int, redeals: int = 0) -> DealBatch:
        """Return one deal for each match."""
        again = [redeals] if redeals else []  # a first deal's stream has no such number
        rng = rng_stream(self.seed, "arena", block.number, rounds_played, *again)
        return draw_fresh_deals(self.game.for_round(rounds_played + 1), block.size, rng)

    def in_kernel(
        self, policies: Sequence[Policy], block: Block, recording: bool = False
    ) -> tuple[Outcomes, Iterator[Record]]:
        """Play a block of matches at kernel speed. With `recording`, it also gives each deal's record."""
        simulator = Simulator(self.game, policies)
        sheets = [Scoresheet(self.game.rules, block.size, replay) for replay in range(self.replays)]
        played = _PlayedDeals()
        for rounds_played in range(self.game.rules.match.longest):
            if not any(sheet.live.any() for sheet in sheets):
                break
            game, first_deals = self.game.for_round(rounds_played + 1), self.deals(block, rounds_played)
            simulator = simulator.for_deal(game)
            for replay, sheet in enumerate(sheets):
                rng = rng_stream(self.seed, "arena play", block.number, replay, rounds_played)
                this_round = Round(sheet, game)
                for redeals in redeal_counts(game.rules):
                    batch = self.deals(block, rounds_played, redeals) if redeals else first_deals
                    batch.set_policies([simulator.indices[player] for player in sheet.seated])
                    sheet.write_standings(batch)
                    simulator.play_out(batch, rng)
                    if recording:
                        seating = _Seating(replay, game, self.names_by_seat(sheet))
                        played.add(seating, sheet, batch, np.flatnonzero(this_round.waiting).tolist())
                    if this_round.add(batch):
                        break
        return outcomes_of_replays(sheets), played.records()

    def names_by_seat(self, sheet: Scoresheet) -> tuple[str, ...]:
        names = distinct_names(self.names)
        return tuple(names[player] for player in sheet.seated)


class _Seating(NamedTuple):
    """What the deals of one round of one replay have in common."""

    replay: int
    game: Game
    names: tuple[str, ...]


class _PlayedDeals:
    """A block's deals, which are played round by round but are recorded match by match.

    They wait in compressed parcels, since a block's records would take over a hundred megabytes.
    """

    def __init__(self) -> None:
        self._parcels: dict[int, list[tuple[_Seating, bytes]]] = defaultdict(list)

    def add(self, seating: _Seating, sheet: Scoresheet, batch: DealBatch, matches: list[int]) -> None:
        for number, together in groupby(matches, lambda match: match // MATCHES_IN_A_PARCEL):
            deals = [(match, batch.deal(match), sheet.standing(match)) for match in together]
            self._parcels[number].append((seating, zlib.compress(pickle.dumps(deals), 1)))

    def records(self) -> Iterator[Record]:
        """Yield the records by match, then by replay, and then in the order of play."""
        for number in sorted(self._parcels):
            deals = [
                (match, seating, deal, standing)
                for seating, parcel in self._parcels.pop(number)
                for match, deal, standing in pickle.loads(zlib.decompress(parcel))
            ]
            deals.sort(key=lambda each: (each[0], each[1].replay))
            for _, (_, game, names), deal, standing in deals:
                _, state = replay_until_play(game, deal, state_as_dealt(game, deal, standing))
                yield Record(game, names, state, cards_played(deal, state), deal.scores)


class Round:
    """One round of a sheet's matches, in which some deals may have to be dealt again."""

    def __init__(self, sheet: Scoresheet, game: Game) -> None:
        self._sheet, self._rules = sheet, game.rules
        self.waiting = sheet.live  # the matches that have yet to play a deal that counts
        self._counted: DealBatch | None = None

    def add(self, batch: DealBatch) -> bool:
        """Take a finished deal for each waiting match. If all count, add the round and return True."""
        if self._rules.scoring.redeal_event:
            batch = self._counted = (self._counted or batch).with_deals_of(batch, self.waiting)
            self.waiting = self.waiting & are_redealt(self._rules, batch)
            if self.waiting.any():
                return False
        self._sheet.add_batch(batch)
        return True
