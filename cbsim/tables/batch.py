"""`TableBatch`: tables that have the same kind of deal, each paused at its own turn.

The deals lie in the kernel's lanes, one table to a lane. A second buffer, whose rows `layout` names, says how
far each has got. Before the play the batch runs the game's phases, and in the play one compiled stage.
"""

import copy
import functools
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbsim.games.game import Game
from cbsim.games.phases import Mask, Phase, Values
from cbsim.games.simulator import Simulator
from cbsim.kernel import layout as deal_rows
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.buffers import Buffer, copy_lanes, new_buffer, read_row
from cbsim.kernel.layout import SEATS
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import Rng
from cbsim.policy.observation import OBSERVATION_ROWS, OWN_HAND
from cbsim.rules.actions import EXCHANGE_DECISIONS
from cbsim.rules.cards import SUITS
from cbsim.rules.rules import Rules, new_state
from cbsim.tables.actions import CODE_NUMBERS, TableActions, code_numbers
from cbsim.tables.cards import write_hand, write_legal_cards
from cbsim.tables.layout import (
    ANSWER,
    DECISION,
    DECISIONS,
    EMPTY,
    HAND,
    IN_PLAY,
    LARGEST_COUNT,
    LEGAL,
    MELD,
    NOTHING,
    OUTSIDE,
    OVER,
    PHASE,
    PROGRESS_ROWS,
    ROUND,
    SEAT,
    TRUMP,
)
from cbsim.tables.play import SAVE_ROWS, play_until_asked
from cbsim.tables.turns import (
    Ids,
    Opening,
    ask_outside_seats,
    find_next_turn,
    note_turns,
    open_tables,
    write_answers,
)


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


def _as_masks(lanes: Mask) -> Values:
    """Return booleans as compiled code takes them: all bits set, or none."""
    return -lanes.astype(np.int16)


class TableBatch:
    """Tables whose deals share a setup, such as Oh Hell's hand size.

    Call `deal`, and then `advance` and `answer` in turn. Policies move for all but the outside seats.
    """

    def __init__(self, simulator: Simulator, space: TableActions, size: int) -> None:
        self.game, self.space, self.size = simulator.game, space, size
        self._simulator, self._opening = simulator, _opening_of(self.game)
        self._phases: Sequence[Phase] = self.game.phases.in_order(space)
        self._has_exchanges = any(phase.decision in EXCHANGE_DECISIONS for phase in self._phases)
        self.batch = DealBatch.empty(size)
        self.deals: Buffer = self.batch.rows
        self._packed = DealBatch.empty(size).rows  # room to gather the deals in which a policy is to move
        self.observations = new_buffer(len(self.deals), OBSERVATION_ROWS)
        self.rows = new_buffer(len(self.deals), PROGRESS_ROWS)
        self._saves = new_buffer(len(self.deals), SAVE_ROWS)
        self.deals[:] = self.observations[:] = self.rows[:] = self._saves[:] = 0
        self.rows[:, PHASE], self.rows[:, DECISION] = EMPTY, NOTHING
        # A phase that repeats is an auction, which has at most every bid and a pass from each seat.
        most_turns = sum(len(space.calls) + SEATS if phase.repeats else 1 for phase in self._phases)
        self.history = np.empty((len(self.deals), LANES, most_turns), np.int16)  # the actions before the play
        self._some_are_before_play = False
        self._rng: Rng

    def snapshot(self) -> "TableBatch":
        """Return a copy that can be read, whatever these tables do next."""
        other = copy.copy(self)
        other.batch, other.rows, other.history = self.batch.copy(), self.rows.copy(), self.history.copy()
        other.deals = other.batch.rows
        return other

    def by_lane(self, by_table: Any, dtype: Any) -> NDArray[Any]:
        """Lay out the tables' values, or one value for all, as [group, lane]. The padding has zeros."""
        lanes = np.zeros(len(self.deals) * LANES, dtype)
        lanes[: self.size] = by_table
        return lanes.reshape(-1, LANES)

    # The arrays of the next methods have one entry for each table.

    def deal(self, fresh: DealBatch, which: Mask, outside: Any, rounds: Any, rng: Rng) -> None:
        """Start some tables on the deals in `fresh`, which already has their policies, totals and bags.

        `outside` has a bit for each seat that is to be asked. Policies draw from `rng` from now on.
        """
        lanes, self._rng = self.by_lane(which, bool), rng
        self.batch.copy_from(fresh, lanes)
        open_tables(self.deals, _as_masks(lanes), self._opening, self.rows)
        np.copyto(self.rows[:, OUTSIDE], self.by_lane(outside, np.int16), where=lanes)
        np.copyto(self.rows[:, ROUND], self.by_lane(np.minimum(rounds, LARGEST_COUNT), np.int16), where=lanes)
        self.game.phases.prepare(self, lanes)
        self._some_are_before_play = True

    def answer(self, actions: Ids) -> None:
        """Give each paused table its action, which must be legal. One that is given NOTHING stays paused."""
        write_answers(self.rows, actions)

    def advance(self) -> bool:
        """Move on until each table asks an outside seat, or is over. Return whether any has just ended."""
        if self._some_are_before_play:
            self._take_turns_before_play()
            self._some_are_before_play = bool(np.count_nonzero(self.rows[:, PHASE] >= 0))
        rules, lineup, cards = self.game.rules, self._simulator.lineup, self.space.card_codes
        bonus = rules.scoring.bonus_points // rules.scoring.point_value
        any_ended = play_until_asked(
            self.deals, self.rows, self._saves, rules.trick_rules, lineup, cards, bonus, self._rng
        )
        if any_ended:
            self.game.kernel.score(self.deals)
        return any_ended

    def asked_seats(self) -> dict[int, int]:
        """Return the seat that each paused table is waiting for."""
        asked = (self.rows[:, DECISION] != NOTHING).ravel().nonzero()[0].tolist()
        return {table: self.rows.item(table // LANES, SEAT, table % LANES) for table in asked}

    @property
    def are_in_use(self) -> Mask:
        return np.asarray(self.rows[:, PHASE] != EMPTY).reshape(-1)[: self.size]

    def clear_finished(self) -> Mask:
        """Empty the tables whose deals are over, and return them. Their scores stay in `batch` for now."""
        are_over = self.rows[:, PHASE] == OVER
        np.copyto(self.rows[:, PHASE], EMPTY, where=are_over)
        return np.asarray(are_over.reshape(-1)[: self.size])

    # From here on, arrays are [group, lane].

    def _take_turns_before_play(self) -> None:
        """Run the phases until every table is paused or in the play, always taking the earliest first."""
        rows = self.rows
        lanes, asked = np.empty((2, len(rows), LANES), bool)
        while True:
            number, has_answers = find_next_turn(rows, lanes)
            if number == NOTHING:
                return
            if number == len(self._phases):
                self._start_play(lanes)
                return
            phase = self._phases[number]
            if has_answers:
                self._take(phase, lanes, rows[:, SEAT], rows[:, ANSWER])
                continue
            movers, arises = phase.movers(self)
            decision, movers = DECISIONS.index(phase.decision), movers.astype(np.int16)
            any_asked, any_left = ask_outside_seats(rows, movers, arises, decision, lanes, asked)
            if any_asked:
                phase.allow(self, asked)
            if any_left:
                self._take(phase, lanes, movers, phase.policy_actions(self, lanes))

    def _take(self, phase: Phase, lanes: Mask, seats: Values, actions: Values) -> None:
        seats, actions, space = seats.astype(np.int16), actions.astype(np.int16), self.space
        phase.take(self, lanes, actions)
        note_turns(
            self.rows,
            lanes,
            seats,
            actions,
            space.effects,
            space.card_codes.units,
            phase.repeats,
            self.history,
        )

    def _start_play(self, lanes: Mask) -> None:
        """Start the play in these lanes. The kernel starts it in all, which does the others no harm."""
        game, rows = self.game, self.rows
        game.kernel.start_play(self.deals)
        np.copyto(rows[:, PHASE], IN_PLAY, where=lanes)
        # The kernel plays out even a deal that is thrown in, and nobody must be asked about those cards.
        np.copyto(rows[:, OUTSIDE], 0, where=lanes & np.logical_not(game.phases.are_played(self.deals)))
        if self._has_exchanges:
            self._write_hands(lanes, self.deals, deal_rows.HAND, HAND)
        if (meld := game.phases.meld(self.deals)) is not None:
            self._write_hands(lanes, meld, 0, MELD)

    def _write_hands(self, lanes: Mask, source: Buffer, first: int, row: int) -> None:
        trumps = self.deals[:, deal_rows.TRUMP_SUIT].copy()
        masks = _as_masks(lanes)
        for seat in range(SEATS):
            write_hand(source, first + 4 * seat, self.space.card_codes, trumps, ~masks | seat, self.rows, row)

    # The rest is what the phases call. `games.phases.Tables` describes each method.

    def observe(self, step: int) -> Buffer:
        kernel = self.game.kernel
        kernel.observe(self.deals, self.observations, step, 0, kernel.steps[step].gives_card)
        return self.observations

    def policy_moves(self, lanes: Mask, steps: range) -> NDArray[np.int16]:
        (chosen,) = lanes.ravel().nonzero()
        packed = DealBatch(self._packed, self.size).first(len(chosen))
        copy_lanes(self.deals, chosen, deal_rows.HAND, packed.rows, 0)
        self._simulator.take_steps(packed, self._rng, steps)
        moves = np.zeros((len(steps), *lanes.shape), np.int16)
        for number, step in enumerate(steps):
            moves[number][lanes] = read_row(packed.rows, deal_rows.MOVE + step)[: len(chosen)]
        return moves

    def ids_of_cards(self, codes: Values) -> Values:
        return np.asarray(self.space.card_codes.cards[CODE_NUMBERS * self._trumps() + code_numbers(codes)])

    def codes_of_cards(self, ids: Values) -> Values:
        return np.asarray(self.space.card_codes.codes[len(self.space.cards) * self._trumps() + ids])

    def _trumps(self) -> Values:
        """Return the suit that each lane has in slot 0: its trump, or the game's default until it has one."""
        return np.asarray(_suit_by_bit(self.game.spec.suit_in_slot_0)[self.rows[:, TRUMP]])

    def allow_calls(self, lanes: Mask, calls: Mask) -> None:
        legal = np.zeros((*lanes.shape, 16 * self.space.legal_rows), bool)
        legal[..., len(self.space.cards) : len(self.space.actions)] = calls
        words = np.packbits(legal.reshape(-1), bitorder="little").view("<i2").reshape(*lanes.shape, -1)
        np.copyto(
            self.rows[:, LEGAL : LEGAL + words.shape[2]], words.transpose(0, 2, 1), where=lanes[:, None]
        )

    def allow_giving(self, lanes: Mask, first_row: int) -> None:
        cards, trumps, masks = self.space.card_codes, self._trumps(), _as_masks(lanes)
        write_legal_cards(self.observations, first_row, cards, trumps, masks, self.rows)
        # The mover may have picked cards up since the deal, so its hand is written again.
        seats = self.rows[:, SEAT] | ~masks
        write_hand(self.observations, OWN_HAND, cards, trumps, seats, self.rows, HAND)


@functools.cache
def _suit_by_bit(without_trump: str) -> Values:
    """Return a table from the value of the TRUMP row to the number of a suit."""
    return np.array([SUITS.index(without_trump), *(bits.bit_length() - 1 for bits in range(1, 16))], np.int16)
