"""The charts, tables and notes from which a kind of study builds its section of a report."""

from abc import abstractmethod
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from cbsim.present.charts import Chart, rendered
from cbsim.present.document import Document
from cbsim.present.wording import percent, with_error
from cbsim.studies.kinds.charts import bar_chart
from cbsim.studies.kinds.study import Study
from cbsim.words import sentence_case

_MOST_ROWS_CHARTED = 60  # a longer table gets no chart
_NAMED_IN_LABELS = ("seat", "calls", "opponents")  # a bar is labelled "seat 1", since "1" would be unclear


def method_note(study: Study, unit: str) -> str:
    """Return the line that says how a study was run. `unit` follows the number, as in "deals a cell"."""
    table = study.shown(f"{study.players[0]} against {study.opponents[0]}")
    where = f" where {study.where};" if study.where else ""
    return f"{study.game}; {table};{where} {study.deals:,} {unit}; seed {study.seed}."


def _chart_section(study: Study, figure: Figure) -> Document:
    """Return a chart, which the experiment's folder will have as NAME.png."""
    document = Document()
    document.image(f"{study.name}.png", rendered(figure, "png"), figure.get_suptitle())
    return document


class ChartStudy(Study):
    """The base of kinds whose section of a report is one chart."""

    @abstractmethod
    def chart(self, table: pd.DataFrame) -> Chart:
        """Draw the study's table."""

    def section(self, table: pd.DataFrame) -> Document:
        return _chart_section(self, self.chart(table))


def table_section(
    table: pd.DataFrame, headings: Mapping[str, str], percentages: Collection[str] = ()
) -> Document:
    """Return a table of some columns. `headings` picks them, and gives each its heading.

    A figure is shown with its standard error if it has one, and as a percentage if `percentages` names it.
    """

    def cell(row: Mapping[Any, object], name: str) -> str:
        value = row[name]
        if not isinstance(value, float):
            return str(value)
        if pd.isna(value):
            return ""
        error = float(str(row.get(f"{name}_stderr", 0)))
        if name in percentages:
            return with_error(100 * value, 100 * error, most=1) + "%" if error else percent(value)
        return with_error(value, error) if f"{name}_stderr" in row else f"{value:.3g}"

    document = Document()
    rows = ([cell(row, name) for name in headings] for row in table.to_dict("records"))
    document.table(list(headings.values()), rows)
    return document


def comparison_section(
    study: Study,
    table: pd.DataFrame,
    *,
    compared: Sequence[str],
    headings: Mapping[str, str],
    charted: Sequence[str],
    percentages: Collection[str] = (),
) -> Document:
    """Return a bar chart and a table that compare the rows of a study's table.

    `compared` names the columns that tell the rows apart, such as player and seat. Those that vary label the
    rows, and the others are stated once. `headings` picks the figures, and `charted` those that get bars.
    """
    compared = list(dict.fromkeys([*study.swept, *compared]))
    varying = [name for name in compared if table[name].nunique() > 1] or [compared[0]]
    first = table.iloc[0]
    fixed = [f"{name} {first[name]}" for name in compared if name not in varying and first[name]]
    fixed += [f"where {study.where}"] if study.where and not study.swept else []
    note = sentence_case("; ".join([*fixed, f"{study.deals:,} deals each", f"seed {study.seed}."]))
    document = Document()
    if len(table) <= _MOST_ROWS_CHARTED:
        labels = [
            ", ".join(
                f"{name} {row[name]}" if name in (*_NAMED_IN_LABELS, *study.swept) else str(row[name])
                for name in varying
            )
            for row in table.to_dict("records")
        ]
        panels = {name: headings[name] for name in charted}
        document.extend(
            _chart_section(study, bar_chart(study.title or study.name, note, labels, table, panels))
        )
    else:
        document.say(note)
    document.extend(
        table_section(table, {name: name.capitalize() for name in varying} | dict(headings), percentages)
    )
    return document
