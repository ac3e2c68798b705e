"""Getting moves for paused tables from players outside the kernel, and recording the deals."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from cbsim.formats.deals.records import Record
from cbsim.players.clock import borrowed_alarm
from cbsim.players.referee import Entrant
from cbsim.tables.layout import NOTHING
from cbsim.tables.views import TableViews

# By table, the ids of the actions that its player has chosen and that it has yet to take. A player names a
# whole pass at once, but a table takes it one card at a time.
Chosen = dict[int, list[int]]


def ask_outside_players(views: TableViews, entrants: Sequence[Entrant | None]) -> bool:
    """Play on for as long as any table waits for one of these entrants. Return whether any deal ended.

    `entrants` is indexed by player, and not by seat. A table that waits for one that is None stays paused.
    """
    tables, any_ended = views.tables, False
    dealers, seats = views.board.dealer.tolist(), len(entrants)
    chosen: Chosen = {}
    with borrowed_alarm():
        while True:
            waiting: dict[int, list[int]] = defaultdict(list)  # the tables, by player
            for table, seat in tables.asked_seats().items():
                waiting[(dealers[table] + 1 + seat) % seats].append(table)
            actions, any_asked = [NOTHING] * tables.size, False
            for player, its_tables in waiting.items():
                if entrant := entrants[player]:
                    _ask(entrant, views, [table for table in its_tables if not chosen.get(table)], chosen)
                    for table in its_tables:
                        actions[table], any_asked = chosen[table].pop(), True
            if not any_asked:
                return any_ended
            ids = np.array(actions, np.int64)
            tables.answer_in_play(ids)
            tables.answer_before_play(ids)
            any_ended |= tables.advance()


def _ask(entrant: Entrant, views: TableViews, tables: list[int], chosen: Chosen) -> None:
    """Show an entrant its view of these tables, and put its answers in `chosen`."""
    if not tables:
        return
    space, shown = views.tables.space, list(map(views.view, tables))
    for table, view, answer in zip(tables, shown, entrant.answers(shown, tables), strict=True):
        option = str(answer)
        if option not in view.options:  # it is spelt another way, or is illegal
            option = str(entrant.action_for(views.log(table).state, answer))
        chosen[table] = [space.id_named[name] for name in option.split()]


def table_record(views: TableViews, table: int, names: Sequence[str]) -> Record:
    """Return the record of the deal that a table has finished. `names` is indexed by player."""
    by_seat = tuple(names[player] for player in views.board.seated(table))
    return Record(views.tables.game, by_seat, views.log(table), scores=views.deal(table).scores)
