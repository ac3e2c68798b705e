"""Reading a batch's tables in the terms of the plain rules: a player's `View`, and a deal's log."""

from dataclasses import dataclass, field

from cbsim.games.kernel_states import state_as_dealt
from cbsim.kernel import layout as deal_rows
from cbsim.kernel.batch import KernelDeal
from cbsim.kernel.layout import SEATS
from cbsim.kernel.simd.llvm import LANES
from cbsim.rules.actions import EXCHANGE_DECISIONS, Action, give_cards
from cbsim.rules.cards import Card
from cbsim.rules.deal_log import DealLog
from cbsim.rules.ranking import Ranking
from cbsim.rules.rules import State
from cbsim.rules.scoreboard import Scoreboard
from cbsim.rules.view import View, view_of
from cbsim.tables.batch import TableBatch
from cbsim.tables.layout import LEGAL, PLAYED_BY, POINTS, SEAT, TURN, TURNS_BEFORE_PLAY, WON
from cbsim.tables.storage import Storage


@dataclass
class _Followed:
    """How much of one table's deal has been read from its rows so far."""

    dealt: State
    state: State  # as far as the opening lead. The cards after that only go in `played`, which is faster
    actions: tuple[Action, ...] = ()  # those that led to it
    turns: int = 0  # how many entries of the table's history those actions account for
    at_opening_lead: dict[int, View] = field(default_factory=dict)  # by seat
    turns_in_play: int = 0
    played: tuple[Card, ...] = ()
    played_by: tuple[int, ...] = ()  # counted from 1, as in a view
    hands: list[list[Card]] = field(default_factory=list)  # by seat, once the play has begun


class TableViews:
    """Follows each table of a batch through its current deal. A new deal needs a new `TableViews`."""

    def __init__(self, tables: TableBatch, board: Scoreboard) -> None:
        self.tables, self.board = tables, board
        self._followed: dict[int, _Followed] = {}

    def snapshot(self) -> "TableViews":
        """Return views of the deals that have just ended, whatever their tables do next."""
        return TableViews(self.tables.snapshot(), self.board)

    def deal(self, table: int) -> KernelDeal:
        storage, group, lane = self.tables.lane_of(table)
        return storage.batch.deal(group * LANES + lane)

    def log(self, table: int) -> DealLog:
        """Return a table's deal so far. A pass of several cards is left out until all of them are chosen."""
        followed = self._follow(table)
        return DealLog(followed.dealt, followed.actions).after_cards(followed.played)

    def view(self, table: int) -> View:
        """Return the view of the seat that a table is asking.

        In the play it is read from the rows, which is several times as fast as applying the plain rules.
        """
        followed = self._follow(table)
        state, played = followed.state, followed.played
        if not (play := state.play):
            return view_of(state)
        storage, group, lane = self.tables.lane_of(table)
        rows = storage.rows[group, : POINTS + SEATS, lane].tolist()
        seat, ids, point_value = rows[SEAT], self.tables.space.id_named, state.rules.scoring.point_value
        if seat not in followed.at_opening_lead:
            followed.at_opening_lead[seat] = view_of(state, seat)
        opening = followed.at_opening_lead[seat]
        hand = tuple(followed.hands[seat])
        legal = [
            card for card in dict.fromkeys(hand) if (rows[LEGAL + ids[card] // 16] >> ids[card] % 16) & 1
        ]
        view = object.__new__(View)  # a frozen class's own __init__ would take a third of the time
        vars(view).update(
            vars(opening),
            rules=dict(opening.rules),
            options=tuple(legal),
            hand=hand,
            played=played,
            played_by=followed.played_by,
            trick=played[len(played) - len(played) % play.trick_size :],
            won=tuple(rows[WON : WON + SEATS]),
            points=tuple([point_value * points for points in rows[POINTS:]]),
        )
        return view

    def _follow(self, table: int) -> _Followed:
        """Catch up with whatever a table has done since it was last read."""
        if table not in self._followed:
            dealt = state_as_dealt(self.tables.game, self.deal(table), self.board.standing(table))
            self._followed[table] = _Followed(dealt, dealt)
        followed = self._followed[table]
        if not followed.hands:
            self._follow_before_play(followed, *self.tables.lane_of(table))
        if play := followed.state.play:
            self._follow_play(followed, play.ranking, *self.tables.lane_of(table))
        return followed

    def _follow_play(
        self, followed: _Followed, ranking: Ranking, storage: Storage, group: int, lane: int
    ) -> None:
        followed.hands = followed.hands or [list(followed.state.held(seat)) for seat in range(SEATS)]
        rows, first = storage.rows, followed.turns_in_play
        followed.turns_in_play = end = rows.item(group, TURN, lane)
        for turn in range(first, end):
            if code := storage.deals.item(group, deal_rows.PLAYED + turn, lane):
                card, seat = ranking.card[code], rows.item(group, PLAYED_BY + turn, lane)
                followed.played += (card,)
                followed.played_by += (seat + 1,)
                followed.hands[seat].remove(card)

    def _follow_before_play(self, followed: _Followed, storage: Storage, group: int, lane: int) -> None:
        tables = self.tables
        ids = storage.history[
            group, lane, followed.turns : storage.rows[group, TURNS_BEFORE_PLAY, lane]
        ].tolist()
        while ids:
            state, action, turns = followed.state, tables.space.actions[ids[0]], 1
            if state.decision in EXCHANGE_DECISIONS:
                turns = len(tables.game.kernel.steps_of(state))
                if len(ids) < turns:
                    break
                action = give_cards(
                    state.rules.pack.in_order(tables.space.cards[each] for each in ids[:turns])
                )
            followed.state, followed.actions = state.apply(action), (*followed.actions, action)
            followed.turns, ids = followed.turns + turns, ids[turns:]
