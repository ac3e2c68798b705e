"""The score sheet of a match, from one player's chair."""

from collections.abc import Sequence

from cbsim.core.cards import SEATS
from cbsim.formats.records import Record


def sheet_columns(records: Sequence[Record], me: int) -> dict[str, list[str]]:
    """Return a row for each finished deal, and the totals. `me` is the player's seat in the last record."""
    rules, players = records[-1].game.rules, records[-1].players
    unit = rules.scoring.unit
    digits = 1 if unit > 1 else 0
    finished = [(record.players, record.scores) for record in records if record.scores]
    columns = {"Deal": [*map(str, range(1, len(finished) + 1)), "Total"]}
    for turn, heading in enumerate(
        ("Us", "Them") if rules.trick_rules.partners else ("You", "Left", "Across", "Right")
    ):
        player = players[(me + turn) % SEATS]
        scores = [by_seat[seated.index(player)] for seated, by_seat in finished]
        columns[heading] = [
            *(f"{score / unit:+.{digits}f}" for score in scores),
            f"{sum(scores) / unit:.{digits}f}",
        ]
    return columns
