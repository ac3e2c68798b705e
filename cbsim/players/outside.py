"""Asking outside players about the tables that wait for them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from cbsim.games.tables.layout import NOTHING
from cbsim.games.tables.views import TableViews
from cbsim.players.referee import Entrant
from cbsim.rules.cards import SEATS

Chosen = dict[int, list[int]]  # by table: the ids still to be taken, since a pass goes a card at a time


def ask_outside_players(
    views: TableViews, entrants: Sequence[Entrant | None], first_seats: Sequence[int]
) -> bool:
    """Play on for as long as any table waits for one of these. Return whether any deal ended.

    They sit in turn order from each table's seat in `first_seats`.
    """
    tables, any_ended = views.tables, False
    chosen: Chosen = {}
    while True:
        waiting: dict[int, list[int]] = defaultdict(list)  # the tables, by entrant
        for table, seat in tables.asked_seats().items():
            waiting[(seat - first_seats[table]) % SEATS].append(table)
        actions, any_asked = [NOTHING] * tables.size, False
        for number, its_tables in waiting.items():
            if entrant := entrants[number]:
                _ask(entrant, views, [table for table in its_tables if not chosen.get(table)], chosen)
                for table in its_tables:
                    actions[table], any_asked = chosen[table].pop(), True
        if not any_asked:
            return any_ended
        tables.answer(np.array(actions, np.int64))
        any_ended |= tables.advance()


def _ask(entrant: Entrant, views: TableViews, tables: list[int], chosen: Chosen) -> None:
    if not tables:
        return
    space, shown = views.tables.space, list(map(views.view, tables))
    for table, view, answer in zip(tables, shown, entrant.answers(shown), strict=True):
        option = str(answer)
        if option not in view.options:
            option = str(entrant.action_for(views.state(table), answer))
        chosen[table] = [space.id_named[name] for name in option.split()]
