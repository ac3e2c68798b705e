"""The kind `odds`: the chance or the mean of some expressions, as `cbsim odds` gives them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Annotated

import pandas as pd

from cbsim.errors import InputError
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks
from cbsim.present.charts import rendered
from cbsim.present.document import Document
from cbsim.studies.kinds.means import means_by, sum_columns
from cbsim.studies.kinds.sections import method_note
from cbsim.studies.kinds.study import Rows, SpecKey, StudyOfAPosition, Work
from cbsim.studies.odds.result import odds_chart, odds_document
from cbsim.studies.odds.run import DEALS_PLAYED, read_expressions, read_measures
from cbsim.studies.odds.source import DealSource
from cbsim.studies.odds.sums import OddsSums
from cbsim.words import quoted

_BLOCKS_IN_A_JOB = 8


@dataclass(frozen=True, kw_only=True)
class OddsStudy(StudyOfAPosition):
    """A row for each expression of `of`, and each value of `by`."""

    kind = "odds"
    default_deals = DEALS_PLAYED
    implied_by = "of"
    random_columns = ("by", "deals")

    of: Annotated[tuple[str, ...], SpecKey(lambda written, game: tuple(read_expressions(written, "of")))] = ()
    by: Annotated[tuple[str, ...], SpecKey(lambda written, game: tuple(read_expressions(written, "by")))] = ()
    hand: Annotated[str, SpecKey(lambda written, game: str(written))] = "..."
    choose: Annotated[str | None, SpecKey(lambda written, game: str(written))] = None

    def _source(self) -> DealSource:
        return self.source(hand=self.hand, choose=self.choose)

    def jobs(self) -> Iterator[Work]:
        _, measured, _ = read_measures(self._source(), self.of, self.by)
        if word := next((each for each in measured if each.words), None):
            raise InputError(
                f"{quoted(word.text)} is a word, and has no mean. Compare it with one, or give it as by."
            )
        return (partial(self._measure, job) for job in blocks(self.deals, _BLOCKS_IN_A_JOB * BLOCK_SIZE))

    def _measure(self, job: Block) -> Rows:
        source = self._source()
        measures, measured, grouping = read_measures(source, self.of, self.by)
        sums = OddsSums(measured, grouping)
        for block in blocks(job.size, first_number=job.number * _BLOCKS_IN_A_JOB):
            sums.add(source.sample(measures.values, measures.depend_on_choices, [block]))
        return [
            {
                "number": number,
                "key": key,
                "deals": group.deals,
                "weight": group.weight,
                **sum_columns({"mean": moments}),
            }
            for key, group in sums.groups.items()
            for number, moments in enumerate(group.moments)
        ]

    def table(self, rows: pd.DataFrame) -> pd.DataFrame:
        _, _, grouping = read_measures(self._source(), self.of, self.by)
        rows = rows.sort_values(["number", "key"], kind="stable")
        weights = rows.groupby(["number", "key"])["weight"].sum()
        table = means_by(rows, ["number", "key"], ["mean"]).assign(
            share=weights / weights.groupby("number").transform("sum")
        )
        table = table.reset_index()
        table.insert(0, "of", [self.of[number] for number in table.pop("number")])
        table.insert(1, "by", [grouping.shown(key) if grouping else None for key in table.pop("key")])
        return table

    def section(self, table: pd.DataFrame) -> Document:
        _, measured, grouping = read_measures(self._source(), self.of, self.by)
        records = (
            table.rename(columns={"mean_stderr": "stderr"})
            .fillna({"stderr": float("inf")})
            .to_dict("records")
        )
        rows: Rows = [
            {str(name): cell for name, cell in row.items()} | {"distribution": []} for row in records
        ]
        document, note = Document(), method_note(self, "deals")
        if grouping:
            figure = odds_chart(measured, grouping, rows, self.title or self.name, note)
            document.image(f"{self.name}.png", rendered(figure, "png"), figure.get_suptitle())
        document.extend(odds_document(measured, grouping, rows))
        document.say("" if grouping else note)
        return document
