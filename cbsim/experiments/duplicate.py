"""Duplicate matches: the same deals four times, with the players moved on one seat each time."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from cbsim.core.cards import SEATS
from cbsim.engine.batch import DealBatch, KernelDeal, whole_groups
from cbsim.experiments.scoresheet import Outcomes, Scoresheet, outcomes_of_replays
from cbsim.formats.records import Record, distinct_names
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.kernel_states import cards_played, replay_until_play, state_as_dealt
from cbsim.games.redeals import are_redealt, redeal_counts
from cbsim.games.simulator import Simulator
from cbsim.parallel import BLOCK_SIZE, Block, blocks
from cbsim.policies.policy import Policy
from cbsim.simd.rng import rng_stream

PlayerT = TypeVar("PlayerT", bound=Hashable)

DEALS_IN_A_BLOCK = 4 * BLOCK_SIZE  # roughly; each is then played four times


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
    ) -> tuple[Outcomes, list[Record]]:
        """Play a block of matches at kernel speed."""
        simulator = Simulator(self.game, policies)
        sheets = [Scoresheet(self.game.rules, block.size, replay) for replay in range(self.replays)]
        records: dict[tuple[int, int], list[Record]] = defaultdict(list)  # by match and replay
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
                    for match in np.flatnonzero(this_round.waiting).tolist() if recording else ():
                        records[match, replay].append(self._record(game, sheet, match, batch.deal(match)))
                    if this_round.add(batch):
                        break
        return outcomes_of_replays(sheets), [record for key in sorted(records) for record in records[key]]

    def _record(self, game: Game, sheet: Scoresheet, match: int, deal: KernelDeal) -> Record:
        _, state = replay_until_play(game, deal, state_as_dealt(game, deal, sheet.standing(match)))
        return Record(game, self.names_by_seat(sheet), state, cards_played(deal, state), deal.scores)

    def names_by_seat(self, sheet: Scoresheet) -> tuple[str, ...]:
        names = distinct_names(self.names)
        return tuple(names[player] for player in sheet.seated)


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
