"""Running a game's phases, which are its turns before the play, at a batch's tables.

Arrays here are [group, lane]. Each turn is taken on just the groups that have a table at that turn.
"""

import numpy as np
from numpy.typing import NDArray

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
from cbsim.tables.actions import TableActions
from cbsim.tables.cards import convert_codes, convert_ids, write_giving, write_hands
from cbsim.tables.layout import ANSWER, DECISIONS, HAND, IN_PLAY, MELD, NOTHING, OUTSIDE, PHASE
from cbsim.tables.storage import Storage
from cbsim.tables.turns import ask_outside_seats, find_next_turn, note_turns, write_legal_calls, write_where


class BeforePlay:
    """Takes the turns before the play, in deals of one setup."""

    def __init__(self, simulator: Simulator, space: TableActions) -> None:
        self._simulator, self._space, self._game = simulator, space, simulator.game
        self._phases = self._game.phases.in_order(space)
        self._has_exchanges = any(phase.decision in EXCHANGE_DECISIONS for phase in self._phases)
        # A phase that repeats is an auction, which has at most every bid and a pass from each seat.
        self.most_turns = sum(len(space.calls) + SEATS if phase.repeats else 1 for phase in self._phases)

    def prepare(self, storage: Storage, lanes: Mask, rng: Rng) -> None:
        """Let the policies make any plans, in lanes that have just been dealt."""
        self._game.phases.prepare(_Tables(storage, self._simulator, self._space, rng), lanes)

    def take_turns(self, storage: Storage, rng: Rng) -> bool:
        """Run the phases until every table is paused or in the play, always taking the earliest first.

        Return whether any table has started the play.
        """
        marked = np.empty((2, len(storage.rows), LANES), bool)
        while True:
            number, has_answers, first, end = find_next_turn(storage.rows, marked[0])
            if number == NOTHING:
                return False
            tables = _Tables(storage.groups(first, end), self._simulator, self._space, rng)
            rows, lanes, asked = tables.storage.rows, marked[0, first:end], marked[1, first:end]
            if number == len(self._phases):
                self._start_play(tables, lanes)
                return True
            phase = self._phases[number]
            if has_answers:
                self._take(phase, tables, lanes, rows[:, ANSWER])
                continue
            movers, arises = phase.movers(tables)
            decision, movers = DECISIONS.index(phase.decision), movers.astype(np.int16)
            any_asked, any_left = ask_outside_seats(rows, movers, arises, decision, lanes, asked)
            if any_asked:
                phase.allow(tables, asked)
            if any_left:
                self._take(phase, tables, lanes, phase.policy_actions(tables, lanes))

    def _take(self, phase: Phase, tables: "_Tables", lanes: Mask, actions: Values) -> None:
        actions, space = actions.astype(np.int16), self._space
        phase.take(tables, lanes, actions)
        note_turns(tables.storage, lanes, actions, space.effects, space.card_codes.units, phase.repeats)

    def _start_play(self, tables: "_Tables", lanes: Mask) -> None:
        """Start the play in these lanes. The kernel starts it in all, which does the others no harm."""
        game, deals, rows, cards = self._game, tables.deals, tables.storage.rows, self._space.card_codes
        game.kernel.start_play(deals)
        self._simulator.decide_shooters(tables.storage.batch, in_play=True)
        np.copyto(rows[:, PHASE], IN_PLAY, where=lanes)
        # The kernel plays out even a deal that is thrown in, and nobody must be asked about those cards.
        np.copyto(rows[:, OUTSIDE], 0, where=lanes & np.logical_not(game.phases.are_played(deals)))
        if self._has_exchanges:
            write_hands(deals, deal_rows.HAND, cards, deals, lanes, rows, HAND)
        if (meld := game.phases.meld(deals)) is not None:
            write_hands(meld, 0, cards, deals, lanes, rows, MELD)


class _Tables:
    """Some groups of tables, as a phase sees them. `games.phases.Tables` describes each method."""

    observations: Buffer

    def __init__(self, storage: Storage, simulator: Simulator, space: TableActions, rng: Rng) -> None:
        self.storage, self.deals, self.space = storage, storage.deals, space
        self._simulator, self._rng = simulator, rng

    def observe(self, step: int) -> Buffer:
        kernel, self.observations = self._simulator.game.kernel, new_buffer(len(self.deals), OBSERVATION_ROWS)
        kernel.observe(self.deals, self.observations, step, 0, kernel.steps[step].gives_card)
        return self.observations

    def policy_moves(self, lanes: Mask, steps: range) -> NDArray[np.int16]:
        (chosen,) = lanes.ravel().nonzero()
        packed = DealBatch.empty(len(chosen))
        copy_lanes(self.deals, chosen, deal_rows.HAND, packed.rows, 0)
        self._simulator.take_steps(packed, self._rng, steps)
        moves = np.zeros((len(steps), lanes.size), np.int16)
        for number, step in enumerate(steps):
            moves[number, chosen] = read_row(packed.rows, deal_rows.MOVE + step)[: len(chosen)]
        return moves.reshape(-1, *lanes.shape)

    def write(self, row: int, lanes: Mask, values: Values) -> None:
        write_where(self.deals, row, lanes, np.ascontiguousarray(values, np.int16))

    def ids_of_cards(self, codes: Values) -> Values:
        ids = codes.copy()
        convert_codes(ids, self.storage.rows, self.space.card_codes)
        return ids

    def codes_of_cards(self, ids: Values) -> Values:
        codes = ids.copy()
        convert_ids(codes, self.storage.rows, self.space.card_codes)
        return codes

    def allow_calls(self, lanes: Mask, calls: Mask) -> None:
        legal = np.zeros((np.count_nonzero(lanes), 16 * self.space.legal_rows), bool)
        legal[:, len(self.space.cards) : len(self.space.actions)] = calls
        words = np.packbits(legal.reshape(-1), bitorder="little").view("<i2").reshape(len(legal), -1)
        write_legal_calls(words, lanes, self.storage.rows)

    def allow_giving(self, lanes: Mask, first_row: int) -> None:
        write_giving(self.observations, first_row, OWN_HAND, self.space.card_codes, lanes, self.storage.rows)
