"""`TableBatch`: tables that have the same kind of deal, each paused at its own turn.

The deals lie in the kernel's lanes, as `storage.py` describes. Before the play the batch runs the game's
phases, and in the play one compiled stage.
"""

import copy
from typing import Any

import numpy as np

from cbsim.games.game import Game
from cbsim.games.simulator import Simulator
from cbsim.kernel import layout as deal_rows
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.buffers import copy_lanes, groups_for, read_row
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import Rng
from cbsim.rules.cards import SUITS
from cbsim.rules.rules import Rules, new_state
from cbsim.tables.actions import TableActions
from cbsim.tables.before_play import BeforePlay
from cbsim.tables.layout import DECISION, EMPTY, NOTHING, OVER, PHASE, SEAT
from cbsim.tables.play import play_until_asked
from cbsim.tables.storage import Storage
from cbsim.tables.turns import Ids, Opening, open_tables, write_answers


def action_space(game: Game) -> TableActions:
    """Return the actions that any deal of a match can have."""
    return TableActions(game.rules, [call for deal in kinds_of_deal(game) for call in deal.phases.calls()])


def kinds_of_deal(game: Game) -> list[Game]:
    """Return the game once for each different setup that its rounds have."""
    distinct = {str(setup): setup for setup in game.rules.match.setups}
    return [game.for_deal(setup) for setup in distinct.values()] or [game]


def points_in_a_stake(rules: Rules) -> int:
    """Return the unit, in points, in which an observation gives match totals so that they fit in a byte."""
    return max(round(rules.scoring.stake), 1)


def _opening_of(game: Game) -> Opening:
    rules, pack = game.rules, game.rules.pack
    turns_a_card = rules.turned_from is not None
    trumps = [new_state(rules, None, "A" + suit if turns_a_card else None).trump for suit in SUITS]
    return Opening(
        turns_a_card,
        np.array([1 << SUITS.index(trump) if trump else 0 for trump in trumps], np.int16),
        1 << rules.trick_rules.pass_distance,
        points_in_a_stake(rules) * rules.scoring.unit,
        pack.second_copies,
    )


class TableBatch:
    """Those of `size` tables whose deals share a setup, such as Oh Hell's hand size.

    Call `deal`, and then advance and answer in turn. Policies move for all but the outside seats.
    """

    def __init__(self, simulator: Simulator, space: TableActions, size: int) -> None:
        self.game, self.space, self.size = simulator.game, space, size
        self._simulator, self._opening = simulator, _opening_of(self.game)
        self._before_play = BeforePlay(simulator, space)
        self._storage = Storage.uninitialised(0, self._before_play.most_turns)
        self._first_group = self._next_lane = 0  # no deal is under way before the one, or from the other on
        self.in_use = self._storage  # the groups between those. Some of their lanes are empty
        self._lanes = np.zeros(size, np.int64)  # by table: the lane of its latest deal
        self._has_table = np.zeros(size, bool)
        self._may_play = self._may_move_before_play = False
        self._rng: Rng

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._use_from(self._first_group)  # a deep copy of `in_use` would share no memory with the storage

    def _use_from(self, group: int) -> None:
        self._first_group, self.in_use = group, self._storage.groups(group, groups_for(self._next_lane))

    @property
    def deals_under_way(self) -> int:
        return int(np.count_nonzero(self._has_table))

    def has(self, table: int) -> bool:
        return bool(self._has_table[table])

    def lane_of(self, table: int) -> tuple[Storage, int, int]:
        """Return where a table's latest deal is: the arrays, the group and the lane."""
        return self._storage, *divmod(self._lanes.item(table), LANES)

    def snapshot(self) -> "TableBatch":
        """Return a copy that can read the deals that have just ended, whatever these tables do next."""
        other = copy.copy(self)
        other._lanes = self._lanes.copy()  # which is enough, since no lane is used twice
        return other

    def deal(self, fresh: DealBatch, tables: Ids, outside: Ids, rounds: Ids, rng: Rng) -> None:
        """Start some tables on the deals in `fresh`, which already has their policies, totals and bags.

        `outside` has a bit for each seat that is to be asked. Policies draw from `rng` from now on.
        """
        first = self._take_lanes(len(tables))
        self._lanes[tables], self._has_table[tables] = np.arange(first, self._next_lane), True
        new = self._storage.groups(first // LANES, groups_for(self._next_lane))
        copy_lanes(fresh.rows, np.arange(len(tables)), deal_rows.HAND, new.deals, first % LANES)
        are_new = np.zeros(new.tables.shape, bool)
        open_tables(new, first % LANES, tables, outside, rounds, self._opening, are_new)
        self._before_play.prepare(new, are_new, rng)
        self._may_move_before_play, self._rng = True, rng

    def _take_lanes(self, number: int) -> int:
        """Return the first of so many consecutive lanes that have never been used."""
        if groups_for(self._next_lane + number) > len(self._storage.deals):
            old = self.in_use
            (kept,) = (old.rows[:, PHASE] != EMPTY).any(axis=1).nonzero()
            self._storage = old.moved(kept, 2 * (len(kept) + groups_for(number)))
            self._first_group, self._next_lane = 0, len(kept) * LANES
            (lanes,) = (read_row(self._storage.rows[: len(kept)], PHASE) != EMPTY).nonzero()
            self._lanes[self._storage.tables.take(lanes)] = lanes
        first, self._next_lane = self._next_lane, self._next_lane + number
        self._storage.groups(groups_for(first), groups_for(self._next_lane)).clear()
        self._use_from(self._first_group)
        return first

    # A table that is given an action, which must be legal, goes on. One that is given NOTHING stays paused.

    def answer_in_play(self, actions: Ids) -> None:
        self._may_play |= write_answers(self.in_use, actions, True)

    def answer_before_play(self, actions: Ids) -> None:
        self._may_move_before_play |= write_answers(self.in_use, actions, False)

    def advance(self) -> bool:
        """Move on until each table asks an outside seat, or is over. Return whether any has just ended."""
        if self._may_move_before_play:
            self._may_play |= self._before_play.take_turns(self.in_use, self._rng)
        may_play, self._may_play, self._may_move_before_play = self._may_play, False, False
        rules, lineup, cards = self.game.rules, self._simulator.lineup, self.space.card_codes
        bonus = rules.scoring.bonus_points // rules.scoring.point_value
        return may_play and play_until_asked(self.in_use, rules.trick_rules, lineup, cards, bonus, self._rng)

    def asked_seats(self) -> dict[int, int]:
        """Return the seat that each paused table is waiting for."""
        rows, table_at = self.in_use.rows, self.in_use.tables.item
        lanes = sorted((rows[:, DECISION] != NOTHING).ravel().nonzero()[0].tolist(), key=table_at)
        return {table_at(lane): rows.item(lane // LANES, SEAT, lane % LANES) for lane in lanes}

    def finish_deals(self) -> tuple[DealBatch, Ids, Ids]:
        """Score the deals that are over, and free their tables.

        Return a batch that has those deals, their tables in order, and the index of each deal in the batch.
        """
        in_use = self.in_use
        phases = read_row(in_use.rows, PHASE)
        (lanes,) = (phases == OVER).nonzero()
        ended = in_use.groups(0, groups_for(lanes[-1] + 1))
        self.game.kernel.score(ended.deals)
        lanes = lanes[ended.tables.take(lanes).argsort()]
        tables = ended.tables.take(lanes)
        ended.rows[lanes // LANES, PHASE, lanes % LANES] = phases[lanes] = EMPTY
        self._has_table[tables] = False
        if self.deals_under_way:
            self._use_from(self._first_group + int((phases != EMPTY).argmax()) // LANES)
        else:
            self._use_from(self._next_lane // LANES)
        return ended.batch, tables, lanes
