"""An experiment's report, in which each study is a section."""

from collections.abc import Callable, Collection, Mapping, Sequence

import pandas as pd
from matplotlib.figure import Figure

from cbsim.present.charts import rendered
from cbsim.present.document import Document
from cbsim.present.wording import made_heading, percent, with_error
from cbsim.studies.experiments.spec import Spec
from cbsim.studies.kinds.base import Study
from cbsim.studies.kinds.charts import (
    heat_map,
    holdings_chart,
    intervals_chart,
    method_note,
    order_up_chart,
    tricks_chart,
)
from cbsim.words import listed, sentence_case

_MOST_ROWS_CHARTED = 60  # a larger grid is left to its table
_SHARES = ("make", "top_card", "hands_changed", "best_call_found")  # shown as percentages
_RANKED_BY = {"score": "expected score", "margin": "margin", "win": "the chance of finishing first"}

_Section = Callable[[Document, Study, pd.DataFrame], None]


def experiment_report(spec: Spec, tables: Mapping[str, pd.DataFrame], version: str) -> Document:
    document = Document(spec.title)
    document.text(spec.about)
    if spec.claims:
        document.heading("Verdicts")
        document.text("A claim holds, or does not, only if the whole 95% interval of its effect says so.")
        names = "claim", "verdict", "measured", "effect", "holds_if"
        _add_table(document, tables["claims"], {name: name.replace("_", " ").capitalize() for name in names})
    for study in spec.studies:
        if study.title or len(spec.studies) > 1:
            document.heading(study.title or study.name)
        document.text(study.about)
        _SECTIONS[study.kind](document, study, tables[study.name])
    document.text(
        f"Made by cbsim {version} with seed {spec.seed}. Each ± is one standard error. "
        "It covers the luck of the deals, and not how far real players differ from these."
    )
    return document


def _add_table(
    document: Document, table: pd.DataFrame, columns: Mapping[str, str], chances: Collection[str] = ()
) -> None:
    """Add these columns under their headings, each figure with any error that it has.

    `chances` names any columns beside the usual ones that are shown as percentages.
    """

    def cell(row: Mapping[str, object], name: str) -> str:
        value = row[name]
        if not isinstance(value, float):
            return str(value)
        if pd.isna(value):
            return ""
        error = float(str(row.get(f"{name}_stderr", 0)))
        if name in _SHARES or name in chances:
            return with_error(100 * value, 100 * error, most=1) + "%" if error else percent(value)
        return with_error(value, error) if f"{name}_stderr" in row else f"{value:.3g}"

    rows = [{str(name): value for name, value in row.items()} for row in table.to_dict("records")]
    document.table(list(columns.values()), [[cell(row, name) for name in columns] for row in rows])


def _add_chart(document: Document, study: Study, figure: Figure) -> None:
    document.image(f"{study.name}.png", rendered(figure, "png"), figure.get_suptitle())


def _add_grid(
    document: Document,
    study: Study,
    table: pd.DataFrame,
    axes: Sequence[str],
    columns: Mapping[str, str],
    plotted: Sequence[str],
    chances: Collection[str] = (),
) -> None:
    """Add a chart and a table. Axes that vary label the rows, and the others are stated once."""
    varying = [axis for axis in axes if table[axis].nunique() > 1] or [axes[0]]
    fixed = [f"{axis} {table[axis].iloc[0]}" for axis in axes if axis not in varying and table[axis].iloc[0]]
    note = sentence_case("; ".join([*fixed, f"{study.deals:,} deals each", f"seed {study.seed}."]))
    if len(table) <= _MOST_ROWS_CHARTED:
        labels = [
            ", ".join(
                f"{axis} {row[axis]}" if axis in ("seat", "calls", "opponents") else str(row[axis])
                for axis in varying
            )
            for row in table.to_dict("records")
        ]
        figures = {name: columns[name] for name in plotted}
        _add_chart(document, study, intervals_chart(study.title or study.name, note, labels, table, figures))
    else:
        document.text(note)
    _add_table(document, table, {axis: axis.capitalize() for axis in varying} | dict(columns), chances)


def _arena(document: Document, study: Study, table: pd.DataFrame) -> None:
    columns = {
        "margin": "Margin a deal",
        "gain": f"Gain over {study.players[0]}",
        "mean_score": "Score a deal",
        "mean_call": "Call",
        "make": made_heading(study.game),
    }
    if "mean_call" not in table:
        del columns["mean_call"]
    if len(study.players) == 1:
        del columns["gain"]
    plotted = ["mean_score", "margin"] if table["margin"].abs().max() > 1e-9 else ["mean_score"]
    _add_grid(document, study, table, ["player", "opponents", "rules", "seat"], columns, plotted)


def _hands(document: Document, study: Study, table: pd.DataFrame) -> None:
    axes = ["hand", "rules", "calls", "seat", "player", "opponents"]
    best = table[table["option"] == table["best"]]
    others = table[table["option"] != table["best"]].sort_values("loss", kind="stable").drop_duplicates(axes)
    rows = best.drop(columns=["option", "loss", "loss_stderr"]).merge(
        others[[*axes, "option", "loss", "loss_stderr"]], "left", axes
    )
    columns = {
        "best": "Best",
        "expected_score": "Expected score",
        "make": made_heading(study.game),
        "mean_tricks": "Tricks",
        "option": "Next best",
        "loss": "Its loss",
    }
    objectives = list(dict.fromkeys(table["objective"]))
    plotted = "expected_score"
    if objectives == ["win"]:
        heading = "Win the match" if "scores" in dict(study.position) else "Top the table"
        columns = {"best": "Best", "win": heading} | columns | {"loss": "Its loss of chance"}
        plotted = "win"
    elif "margin" in objectives:
        columns = {"best": "Best", "expected_margin": "Margin"} | columns
        rows["expected_margin_stderr"] = rows["margin_stderr"]
    given = "; ".join(f"{name} {value}" for name, value in study.position)
    ranked = f"Options are ranked by {listed(_RANKED_BY[each] for each in objectives)}."
    document.text(f"{sentence_case(given)}. {ranked}" if given else ranked)
    for note in filter(None, dict.fromkeys(table["notes"])):
        document.text(note)
    _add_grid(document, study, rows, axes, columns, [plotted], ("win", "loss") if plotted == "win" else ())


def _changes_in_the_best_call(document: Document, study: Study, table: pd.DataFrame) -> None:
    axis, where = ("rules", "under each set of rules") if "rules" in table else ("opponents", "at each table")
    document.text(
        f"The same {table['hands'].iloc[0]:,} random hands {where}. Changes are from {table[axis].iloc[0]}."
    )
    columns = {
        "score": "Score a deal",
        "score_change": "Change in score",
        "call_change": "Change in the best call",
        "hands_changed": "Hands that need another call",
        "cost_of_not_adapting": "Cost of calling as before",
    }
    _add_grid(document, study, table, [axis], columns, ["score_change", "call_change"])


def _chart_alone(draw: Callable[[Study, pd.DataFrame], Figure]) -> _Section:
    return lambda document, study, table: _add_chart(document, study, draw(study, table))


def _counting(document: Document, study: Study, table: pd.DataFrame) -> None:
    rule = table[(table["part"] == "rule") & (table["tricks"] != 0)]
    test = table[table["part"] == "test"]
    document.text("Add these up, round down, and call that, or the nearest legal call.")
    _add_table(document, rule, {"item": "Count", "tricks": "Tricks"})
    document.text(
        f"Measured on {test['hands'].iloc[0]:,.0f} hands that were not used to fit it. "
        f"{method_note(study, 'deals a call')}"
    )
    columns = {
        "item": "Way of counting",
        "loss": "Loss against full advice, a deal",
        "extra_loss": "Loss against this rule",
    }
    _add_table(document, test, columns | {"best_call_found": "Finds the best call"})


_SECTIONS: dict[str, _Section] = {
    "arena": _arena,
    "hands": _hands,
    "heatmap": _chart_alone(heat_map),
    "holdings": _chart_alone(holdings_chart),
    "order-up": _chart_alone(order_up_chart),
    "tricks": _chart_alone(tricks_chart),
    "house-rules": _changes_in_the_best_call,
    "tables": _changes_in_the_best_call,
    "counting": _counting,
}
