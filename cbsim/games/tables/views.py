"""Tables as the plain rules have them: states, and the views that players are shown."""

import functools
from collections.abc import Callable
from dataclasses import dataclass, field

from cbsim.games.kernel_states import state_as_dealt
from cbsim.games.tables.batch import TableBatch
from cbsim.games.tables.layout import LEGAL, PLAYED_BY, POINTS, SEAT, TURN, TURNS_BEFORE_PLAY, WON
from cbsim.kernel import layout as deal_rows
from cbsim.kernel.simd.llvm import LANES
from cbsim.rules.actions import EXCHANGE_DECISIONS, give_cards, play_card
from cbsim.rules.cards import SEATS, Card
from cbsim.rules.match import Standing
from cbsim.rules.ranking import Ranking
from cbsim.rules.state import State
from cbsim.rules.view import View, view_of


@dataclass
class _Followed:
    state: State  # as far as the opening lead
    turns: int = 0  # of the table's history that it has taken
    at_opening_lead: dict[int, View] = field(default_factory=dict)  # by seat
    turns_in_play: int = 0
    played: tuple[Card, ...] = ()
    played_by: tuple[int, ...] = ()  # counted from 1, as in a view
    hands: list[list[Card]] = field(default_factory=list)  # by seat, once the play has begun


class TableViews:
    """Follows each table through the one deal that it has now."""

    def __init__(self, tables: TableBatch, standing_of: Callable[[int], Standing]) -> None:
        self.tables, self._standing_of = tables, standing_of
        self._followed: dict[int, _Followed] = {}

    def before_play(self, table: int) -> State:
        """Return a table's state, as far as the opening lead. A pass that is half made is not yet begun."""
        return self._follow(table).state

    def cards_played(self, table: int) -> tuple[Card, ...]:
        return self._follow(table).played

    def state(self, table: int) -> State:
        return functools.reduce(
            State.apply, map(play_card, self.cards_played(table)), self.before_play(table)
        )

    def view(self, table: int) -> View:
        """Return the view of the seat that a table is asking.

        In the play it is read from the rows, which is several times as fast as applying the plain rules.
        """
        followed = self._follow(table)
        state, play, played = followed.state, followed.state.play, followed.played
        if not play:
            return view_of(state)
        rows = self.tables.rows[table // LANES, : POINTS + SEATS, table % LANES].tolist()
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
        if table not in self._followed:
            dealt = state_as_dealt(self.tables.game, self.tables.batch.deal(table), self._standing_of(table))
            self._followed[table] = _Followed(dealt)
        followed = self._followed[table]
        if not followed.state.play:
            self._follow_before_play(followed, *divmod(table, LANES))
        if followed.state.play:
            self._follow_play(followed, followed.state.play.ranking, *divmod(table, LANES))
        return followed

    def _follow_play(self, followed: _Followed, ranking: Ranking, group: int, lane: int) -> None:
        followed.hands = followed.hands or [list(followed.state.held(seat)) for seat in range(SEATS)]
        rows, first = self.tables.rows, followed.turns_in_play
        followed.turns_in_play = end = rows.item(group, TURN, lane)
        for turn in range(first, end):
            if code := self.tables.deals.item(group, deal_rows.PLAYED + turn, lane):
                card, seat = ranking.card[code], rows.item(group, PLAYED_BY + turn, lane)
                followed.played += (card,)
                followed.played_by += (seat + 1,)
                followed.hands[seat].remove(card)

    def _follow_before_play(self, followed: _Followed, group: int, lane: int) -> None:
        tables = self.tables
        ids = tables.history[
            group, lane, followed.turns : tables.rows[group, TURNS_BEFORE_PLAY, lane]
        ].tolist()
        while ids:
            state, action, turns = followed.state, tables.space.actions[ids[0]], 1
            if state.decision in EXCHANGE_DECISIONS:
                turns = len(tables.game.kernel.steps_of(state))
                if len(ids) < turns:
                    break
                action = give_cards(
                    state.rules.spec.pack.in_order(tables.space.cards[each] for each in ids[:turns])
                )
            followed.state, followed.turns, ids = state.apply(action), followed.turns + turns, ids[turns:]
