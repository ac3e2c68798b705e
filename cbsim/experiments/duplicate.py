"""Duplicate matches: the same deals four times, with the players moved on one seat each time."""

import functools
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from cbsim.core.actions import Action
from cbsim.core.cards import SEATS
from cbsim.core.state import State
from cbsim.engine.batch import DealBatch, KernelDeal, whole_groups
from cbsim.experiments.scoresheet import Outcomes, Scoresheet, outcomes_of_replays
from cbsim.formats.records import Record, distinct_names, record_of
from cbsim.games.dealer import cards_played, draw_fresh_deals, replay_until_play, state_as_dealt
from cbsim.games.game import Game
from cbsim.games.redeals import are_redealt, redeal_counts
from cbsim.games.simulator import Simulator
from cbsim.parallel import BLOCK_SIZE, Block, blocks
from cbsim.policies.policy import Policy
from cbsim.simd.rng import rng_stream

Chooser = Callable[[State], Action]  # whoever fills a seat

DEALS_IN_A_BLOCK = 4 * BLOCK_SIZE  # roughly; each is then played four times


def against(game: Game, ours: Policy, *theirs: Policy) -> list[Policy]:
    """Return four players: ours among three of theirs. Against one policy, partners play as a side."""
    if len(set(theirs)) > 1:
        return [ours, *theirs]
    return [ours, theirs[0], ours if game.rules.trick_rules.partners else theirs[0], theirs[0]]


@dataclass(frozen=True)
class Duplicate:
    """A `Block` here is a number of matches. Outcomes are [replay, match, round, player]."""

    game: Game
    seed: int
    names: Sequence[str] = ()  # of the players, for records

    def matches_for(self, deals: int) -> int:
        return math.ceil(deals / self.game.rules.match.length)

    def blocks(self, matches: int) -> Iterator[Block]:
        size = whole_groups(DEALS_IN_A_BLOCK // self.game.rules.match.length + 1)
        return blocks(matches, min(BLOCK_SIZE, size))

    def _deals(self, block: Block, rounds_played: int, redeals: int = 0) -> DealBatch:
        """Return one deal for each match."""
        rng = rng_stream(self.seed, "arena", block.number, rounds_played, *[redeals] * bool(redeals))
        return draw_fresh_deals(self.game.for_round(rounds_played + 1), block.size, rng)

    def in_kernel(
        self, policies: Sequence[Policy], block: Block, recording: bool = False
    ) -> tuple[Outcomes, list[Record]]:
        """Play a block of matches at kernel speed."""
        simulator = Simulator(self.game, policies)
        sheets = [Scoresheet(self.game.rules, block.size, replay) for replay in range(SEATS)]
        records: dict[tuple[int, int], list[Record]] = defaultdict(list)  # by match and replay
        for rounds_played in range(self.game.rules.match.longest):
            if not any(sheet.live.any() for sheet in sheets):
                break
            game, first_deals = self.game.for_round(rounds_played + 1), self._deals(block, rounds_played)
            simulator = simulator.for_deal(game)
            for replay, sheet in enumerate(sheets):
                rng = rng_stream(self.seed, "arena play", block.number, replay, rounds_played)
                counted, waiting = first_deals, sheet.live
                for redeals in redeal_counts(game.rules):
                    batch = self._deals(block, rounds_played, redeals) if redeals else first_deals
                    batch.set_policies([simulator.indices[player] for player in sheet.seated])
                    sheet.write_standings(batch)
                    simulator.play_out(batch, rng)
                    for match in np.flatnonzero(waiting).tolist() if recording else ():
                        records[match, replay].append(self._record(game, sheet, match, batch.deal(match)))
                    counted = counted.with_deals_of(batch, waiting) if redeals else batch
                    waiting = waiting & are_redealt(game.rules, batch)
                    if not waiting.any():
                        break
                sheet.add_batch(counted)
        return outcomes_of_replays(sheets), [record for key in sorted(records) for record in records[key]]

    def _record(self, game: Game, sheet: Scoresheet, match: int, deal: KernelDeal) -> Record:
        _, state = replay_until_play(game, deal, state_as_dealt(game, deal, sheet.standing(match)))
        return Record(game, self._names_by_seat(sheet), state, cards_played(deal, state), deal.scores)

    def by_plain_rules(
        self, players: Sequence[Chooser], block: Block, keep: Callable[[Record], None]
    ) -> Iterator[Outcomes]:
        """Play the same block a match at a time, and `keep` each deal's record as it ends."""
        deals_of_round = functools.cache(partial(self._deals, block))
        for match in range(block.size):
            sheets = [Scoresheet(self.game.rules, replay=replay) for replay in range(SEATS)]
            for sheet in sheets:
                while sheet.live.any():
                    game = self.game.for_round(len(sheet.rounds) + 1)
                    by_seat = [players[player] for player in sheet.seated]
                    for redeals in redeal_counts(game.rules):
                        deal = deals_of_round(len(sheet.rounds), redeals).deal(match)
                        state = state_as_dealt(game, deal, sheet.standing())
                        while state.decision:
                            state = state.apply(by_seat[state.to_move](state))
                        keep(record_of(game, self._names_by_seat(sheet), state))
                        if not state.is_redealt:
                            break
                    sheet.add_state(state)
            yield outcomes_of_replays(sheets)

    def _names_by_seat(self, sheet: Scoresheet) -> tuple[str, ...]:
        names = distinct_names(self.names)
        return tuple(names[player] for player in sheet.seated)
