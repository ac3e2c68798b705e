"""`cbsim.review`, and the public face of what it finds."""

import os
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from cbsim.advice.search.settings import Opponents, read_settings
from cbsim.errors import InputError, carry_partial_result, partial_result
from cbsim.formats.deal_files import DealFile
from cbsim.plumbing.parallel import Progress
from cbsim.reviews.findings import Findings
from cbsim.reviews.reviewing import judge_deals
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.numbers import read_count, read_seat
from cbsim.words import counted, quoted

if TYPE_CHECKING:
    import pandas as pd

    from cbsim.present.charts import Chart

_MISTAKE_COLUMNS = "deal player trick hand on_the_table chosen best loss grade kind reasons command"


@dataclass(frozen=True, repr=False)
class Review:
    """What the decisions of some played deals cost. See `players`, `mistakes`, `table` and `to_dict`."""

    _findings: Findings

    @property
    def warnings(self) -> list[str]:
        return self._findings.warnings

    @property
    def players(self) -> "pd.DataFrame":
        """A row for each player, with its result, luck and losses."""
        import pandas as pd

        return pd.DataFrame(map(asdict, self._findings.summaries))

    @property
    def table(self) -> "pd.DataFrame":
        """A row for every decision that was judged."""
        import pandas as pd

        return pd.DataFrame([judgement.to_dict() for judgement in self._findings.judgements])

    @property
    def mistakes(self) -> "pd.DataFrame":
        """A row for each inaccuracy, mistake and blunder, with its reasons."""
        table = self.table.reindex(columns=_MISTAKE_COLUMNS.split())
        return table[table["grade"].notna()].reset_index(drop=True)

    def to_dict(self) -> dict[str, Any]:
        """Return what `cbsim review --json` prints."""
        return self._findings.to_dict()

    def plot(self) -> "Chart":
        """Return a matplotlib figure of the points lost, by kind of mistake and beside each level."""
        from cbsim.reviews.charts import review_chart

        return review_chart(self._findings)

    def _repr_html_(self) -> str:
        from cbsim.reviews.notebook import review_html

        return review_html(self._findings)

    def __repr__(self) -> str:
        findings = self._findings
        mistakes = sum(judgement.grade is not None for judgement in findings.judgements)
        return (
            f"<Review: {mistakes:,} costly of {counted(len(findings.judgements), 'decision')}, "
            f"in {counted(len(findings.deals), 'deal')}>"
        )


def review(
    file: str | os.PathLike[str],
    *,
    player: str | None = None,
    seat: int | str | None = None,
    record: int | str | None = None,
    game: str | None = None,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
    objective: str | None = None,
    me: str | None = None,
    opponents: Opponents = None,
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    progress: Progress | None = None,
) -> Review:
    """Grade the decisions in a file of played deals. The keywords are the flags of `cbsim review`."""
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"review takes the path of a file of deals, not {quoted(file)}.")
    settings = read_settings(
        me=me, opponents=opponents, objective=objective, deals=deals, seed=seed, threads=threads
    )
    source = DealFile(Path(file), game, rules, rule, None if record is None else read_record_number(record))
    own_seat = None if seat is None else read_seat(seat)
    try:
        return Review(judge_deals(source, settings, seat=own_seat, player=player, progress=progress))
    except (KeyboardInterrupt, InputError, OSError) as stop:
        if findings := partial_result(stop):
            carry_partial_result(stop, Review(findings))
        raise


def read_record_number(written: object) -> int:
    return read_count(written, "the record", 1, 10**9)
