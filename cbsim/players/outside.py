"""Asking outside players about the tables that wait for them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cbsim.core.actions import EXCHANGE_DECISIONS, ActionKind
from cbsim.games.tables.layout import NOTHING
from cbsim.games.tables.views import TableViews
from cbsim.players.referee import Entrant


def ask_outside_players(
    views: TableViews, entrants: Sequence[Entrant | None], first_seats: NDArray[np.int64] | int = 0
) -> bool:
    """Play on for as long as any table waits for one of these. Return whether any deal ended.

    They sit in turn order from each table's seat in `first_seats`.
    """
    tables, any_ended = views.tables, False
    chosen: dict[
        int, list[int]
    ] = {}  # by table: the ids still to be taken, since a pass goes a card at a time
    while True:
        seats = tables.asked_seats
        turns = np.where(seats == NOTHING, NOTHING, (seats - first_seats) % len(entrants))
        actions, any_asked = np.full(tables.size, NOTHING), False
        for turn in sorted(set(turns.tolist()) - {NOTHING}):
            if entrant := entrants[turn]:
                waiting, any_asked = np.flatnonzero(turns == turn).tolist(), True
                _ask(entrant, views, [table for table in waiting if not chosen.get(table)], chosen)
                actions[waiting] = [chosen[table].pop() for table in waiting]
        if not any_asked:
            return any_ended
        tables.answer(actions)
        any_ended |= tables.advance()


def _ask(entrant: Entrant, views: TableViews, tables: list[int], ids: dict[int, list[int]]) -> None:
    if not tables:
        return
    space, shown = views.tables.space, list(map(views.view, tables))
    for table, view, answer in zip(tables, shown, entrant.answers(shown), strict=True):
        if str(answer) in view.options and view.decision not in EXCHANGE_DECISIONS:
            ids[table] = [space.id_named[str(answer)]]
            continue
        action = entrant.action_for(views.state(table), answer)
        is_gift = action.kind is ActionKind.GIVE
        ids[table] = [space.id_named[card] for card in action.cards] if is_gift else [space.id_of[action]]
