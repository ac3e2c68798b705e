"""The score sheet of a match, from one player's chair."""

from collections.abc import Sequence

from cbsim.formats.records import Record
from cbsim.play.news import as_written_on_sheet
from cbsim.rules.cards import SEATS


def sheet_columns(records: Sequence[Record], me: int) -> dict[str, list[str]]:
    """Return a row for each finished deal, and the totals. `me` is the player's seat in the last record."""
    rules, players = records[-1].game.rules, records[-1].players
    finished = [
        (record.players, record.scores) for record in records if record.scores and not record.state.is_redealt
    ]
    columns = {"Deal": [*map(str, range(1, len(finished) + 1)), "Total"]}
    for turn, heading in enumerate(
        ("Us", "Them") if rules.trick_rules.partners else ("You", "Left", "Across", "Right")
    ):
        player = players[(me + turn) % SEATS]
        scores = [by_seat[seated.index(player)] for seated, by_seat in finished]
        columns[heading] = [
            *(as_written_on_sheet(rules, score, "+") for score in scores),
            as_written_on_sheet(rules, sum(scores)),
        ]
    return columns
