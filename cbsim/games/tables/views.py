"""Tables as the plain rules have them: states, and the views that players are shown."""

import functools
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from cbsim.core.actions import EXCHANGE_DECISIONS, Decision, give_cards, play_card
from cbsim.core.cards import SEATS, Card
from cbsim.core.match import Standing
from cbsim.core.state import State
from cbsim.core.view import View, view_of
from cbsim.engine import layout as deal_rows
from cbsim.games.dealer import state_as_dealt
from cbsim.games.tables.batch import TableBatch
from cbsim.games.tables.layout import LEGAL, PLAYED_BY, POINTS, SEAT, TURN, TURNS_BEFORE_PLAY, WON
from cbsim.simd.llvm import LANES


@dataclass
class _Followed:
    state: State  # as far as the opening lead
    turns: int = 0  # of the table's history that it has taken
    at_opening_lead: dict[int, View] = field(default_factory=dict)  # by seat


class TableViews:
    """Follows each table through the one deal that it has now."""

    def __init__(self, tables: TableBatch, standing_of: Callable[[int], Standing]) -> None:
        self.tables, self._standing_of = tables, standing_of
        self._followed: dict[int, _Followed] = {}

    def before_play(self, table: int) -> State:
        """Return a table's state, as far as the opening lead. A pass that is half made is not yet begun."""
        return self._follow(table).state

    def cards_played(self, table: int) -> tuple[Card, ...]:
        play, (group, lane) = self.before_play(table).play, divmod(table, LANES)
        turns = self.tables.rows[group, TURN, lane] if play else 0
        codes = self.tables.deals[group, deal_rows.PLAYED : deal_rows.PLAYED + turns, lane].tolist()
        return tuple(play.ranking.card[code] for code in codes if code) if play else ()

    def state(self, table: int) -> State:
        return functools.reduce(
            State.apply, map(play_card, self.cards_played(table)), self.before_play(table)
        )

    def view(self, table: int) -> View:
        """Return the view of the seat that a table is asking.

        In the play it is read from the rows, which is several times as fast as applying the plain rules.
        """
        followed, (group, lane) = self._follow(table), divmod(table, LANES)
        state, play = followed.state, followed.state.play
        if not play:
            return view_of(state)
        rows = self.tables.rows[group, :, lane].tolist()
        seat, turn = rows[SEAT], rows[TURN]
        if seat not in followed.at_opening_lead:
            followed.at_opening_lead[seat] = view_of(state, seat)
        opening = followed.at_opening_lead[seat]
        codes = self.tables.deals[group, deal_rows.PLAYED : deal_rows.PLAYED + turn, lane].tolist()
        played = [play.ranking.card[code] for code in codes if code]
        played_by = [each + 1 for each, code in zip(rows[PLAYED_BY:], codes, strict=False) if code]
        hand = list(opening.hand)
        for card, player in zip(played, played_by, strict=True):
            if player == opening.seat:
                hand.remove(card)
        point_value = state.rules.scoring.point_value
        changes = {
            "rules": dict(opening.rules),
            "decision": str(Decision.CARD),
            "options": self._legal_cards(rows, hand),
            "hand": tuple(hand),
            "played": tuple(played),
            "played_by": tuple(played_by),
            "trick": tuple(played[len(played) - len(played) % play.trick_size :]),
            "won": tuple(rows[WON : WON + SEATS]),
            "points": tuple(point_value * points for points in rows[POINTS : POINTS + SEATS]),
        }
        return View(**vars(opening) | changes)

    def _legal_cards(self, rows: list[int], hand: Iterable[Card]) -> tuple[Card, ...]:
        ids = self.tables.space.id_named
        return tuple(
            card for card in dict.fromkeys(hand) if (rows[LEGAL + ids[card] // 16] >> ids[card] % 16) & 1
        )

    def _follow(self, table: int) -> _Followed:
        tables, (group, lane) = self.tables, divmod(table, LANES)
        if table not in self._followed:
            dealt = state_as_dealt(tables.game, tables.batch.deal(table), self._standing_of(table))
            self._followed[table] = _Followed(dealt)
        followed = self._followed[table]
        if followed.state.play:
            return followed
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
        return followed
