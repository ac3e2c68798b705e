"""Tables that play deal after deal for ever, and keep the score of a match as they go."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.redeals import are_redealt
from cbsim.games.simulator import Simulator
from cbsim.games.tables.batch import TableBatch, action_space
from cbsim.games.tables.features import features_of
from cbsim.games.tables.layout import PROGRESS_ROWS, SEAT
from cbsim.games.tables.observe import columns_of, legal_columns, read_columns, work_out_own_rows
from cbsim.games.tables.phases import Mask
from cbsim.games.tables.turns import Ids, draw_legal_actions, first_illegal
from cbsim.games.tables.views import TableViews
from cbsim.kernel.buffers import Buffer, copy_where
from cbsim.kernel.simd.rng import rng_stream
from cbsim.policy.policy import Policy
from cbsim.rules.cards import SEATS
from cbsim.rules.match import Standing

Integers = NDArray[np.int64]


class Seating(NamedTuple):
    """Who sits where. The first three go in turn order from each table's seat in `first_seats`."""

    policies: Sequence[Policy]
    are_outside: Sequence[bool]
    # Plays on while any table waits for a player of the user's, and returns whether a deal ended.
    ask_players: Callable[[TableViews], bool] | None
    first_seats: Integers


class Standings(NamedTuple):
    totals: Integers  # [table, seat]
    bags: Integers
    rounds: Integers  # [table], from 1
    length: int | None

    def at(self, table: int) -> Standing:
        totals, bags = self.totals[table].tolist(), self.bags[table].tolist()
        return Standing(tuple(totals), int(self.rounds[table]), self.length, tuple(bags))

    def copy(self) -> "Standings":
        return Standings(self.totals.copy(), self.bags.copy(), self.rounds.copy(), self.length)


class Finished(NamedTuple):
    """Some tables of one batch whose deals have just ended."""

    tables: NDArray[np.intp]
    scores: NDArray[np.int16]  # [one of those, seat]
    views: TableViews


class Matches:
    """The deal does not pass round, so that a player keeps its seat. Each kind of deal has a batch."""

    def __init__(self, game: Game, size: int, seating: Seating) -> None:
        self.game, self.size, self._seating = game, size, seating
        self.space, self.has_outside_players = action_space(game), seating.ask_players is not None
        fields = features_of(game, self.space)
        self.features = tuple(fields)
        self._columns = columns_of(list(fields.values())), legal_columns(len(self.space.actions))
        self._simulator = Simulator(game, seating.policies)
        turns = (np.arange(SEATS) - seating.first_seats[:, None]) % SEATS  # [table, seat]
        self._policies = np.array(self._simulator.indices, np.int16)[turns]
        self._outside = np.array(seating.are_outside)[turns] @ (1 << np.arange(SEATS))
        # For each round of a cycle of setups, the first that is like it.
        setups = list(game.rules.match.setups) or [{}]
        self._first_alike = np.array([setups.index(setup) + 1 for setup in setups])
        self._batches: dict[int, TableBatch] = {}  # by that round

    def start(self, *seed: int) -> None:
        """Begin a new match at every table."""
        self._deal_rng, self._play_rng, self._action_rng = (
            rng_stream(*seed, "env", use) for use in ("deals", "play", "actions")
        )
        totals, bags = np.zeros((2, self.size, SEATS), np.int64)
        self._standings = Standings(totals, bags, np.ones(self.size, np.int64), self.game.rules.match.rounds)
        self._batches.clear()
        self._deal_until_asked(np.ones(self.size, bool))

    def play(self, actions: Ids) -> list[Finished]:
        """Take a legal action at every table, and play on until each asks again. Return what ended first."""
        for tables in self._batches.values():
            tables.answer(actions)
        ended, finished = np.zeros(self.size, bool), []
        for tables, over in self._advance():
            views = TableViews(tables.snapshot(), self._standings.copy().at)
            finished.append(Finished(np.flatnonzero(over), self._add_scores(tables, over), views))
            ended |= over
        self._deal_until_asked(ended)
        return finished

    def _deal_until_asked(self, waiting: Mask) -> None:
        """A deal can end before any outside seat has a turn, as when one's partner goes alone."""
        while waiting.any():
            self._deal(waiting)
            waiting = np.zeros(self.size, bool)
            for tables, over in self._advance():
                self._add_scores(tables, over)
                waiting |= over
        self._asking = self._joined_rows()

    def _advance(self) -> Iterator[tuple[TableBatch, Mask]]:
        """Move every table on, and yield each batch in which deals ended, with their tables."""
        ask_players = self._seating.ask_players
        for tables in self._batches.values():
            any_ended = tables.advance()
            if ask_players:
                any_ended |= ask_players(TableViews(tables, self._standings.at))
            if any_ended:
                yield tables, tables.clear_finished()

    def _add_scores(self, tables: TableBatch, over: Mask) -> NDArray[np.int16]:
        rules, batch, (totals, bags, rounds, _) = self.game.rules, tables.batch, self._standings
        which = np.flatnonzero(over)
        scores, events = batch.scores.take(which, axis=0), batch.events.take(which, axis=0)
        after = totals.take(which, axis=0) + scores
        goes_on = ~rules.match.win_shares(rules.trick_rules, after, events, rounds[which]).any(axis=1)
        is_redealt = are_redealt(rules, batch)[which]
        goes_on |= is_redealt
        totals[which] = after * goes_on[:, None]
        bags[which] = batch.next_bags.take(which, axis=0) * goes_on[:, None]
        rounds[which] = np.where(goes_on, rounds[which] + ~is_redealt, 1)
        return scores

    def _deal(self, waiting: Mask) -> None:
        totals, bags, rounds, _ = self._standings
        kinds = self._first_alike[(rounds - 1) % len(self._first_alike)]
        for round in np.flatnonzero(np.bincount(kinds[waiting])).tolist():
            if round not in self._batches:
                simulator = self._simulator.for_deal(self.game.for_round(round))
                self._batches[round] = TableBatch(simulator, self.space, self.size)
            tables = self._batches[round]
            fresh = draw_fresh_deals(tables.game, self.size, self._deal_rng)
            fresh.set_policies_by_deal(self._policies)
            fresh.set_totals(totals)
            fresh.set_bags(bags)
            tables.deal(fresh, waiting & (kinds == round), self._outside, rounds, self._play_rng)
        self._batches = {round: tables for round, tables in self._batches.items() if tables.are_in_use.any()}

    def _joined_rows(self) -> Buffer:
        first, *others = self._batches.values()
        rows = first.rows.copy() if others else first.rows
        for tables in others:
            copy_where(tables.rows, -tables.by_lane(tables.are_in_use, np.int16), PROGRESS_ROWS, rows)
        return rows

    # These are about the seat that each table is asking.

    def observe(self) -> tuple[NDArray[np.int8], NDArray[np.bool_], Integers]:
        """Return the observations, the legal actions and the seats."""
        work_out_own_rows(self._asking)
        observation, legal = (read_columns(self._asking, columns, self.size) for columns in self._columns)
        return observation, legal.view(bool), self._asking[:, SEAT].astype(np.int64).reshape(-1)[: self.size]

    def first_illegal(self, actions: Ids) -> int | None:
        table = first_illegal(self._asking, actions, len(self.space.actions))
        return None if table < 0 else table

    def random_actions(self) -> Integers:
        actions = np.empty(self._asking[:, SEAT].shape, np.int16)
        draw_legal_actions(self._asking, self.space.legal_rows, self._action_rng, actions)
        return actions.astype(np.int64).reshape(-1)[: self.size]

    def views_of(self, table: int) -> TableViews:
        (tables,) = (each for each in self._batches.values() if each.are_in_use[table])
        return TableViews(tables, self._standings.at)
