"""Each kind of study as a section of a report."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd
from matplotlib.figure import Figure

from cbsim.report import charts
from cbsim.report.document import Document
from cbsim.report.figures import rendered
from cbsim.report.text import percent, with_error
from cbsim.studies.experiment.claims import Z
from cbsim.studies.kinds.base import Study

MOST_BARS = 60  # a larger grid is left to its table
SHARES = ("make", "top_card", "hands_changed", "best_call_found")


def add_table(document: Document, table: pd.DataFrame, columns: Mapping[str, str]) -> None:
    """Figures with an error are shown with their 95% interval."""

    def cell(row: Mapping[str, object], name: str) -> str:
        value = row[name]
        if not isinstance(value, float):
            return str(value)
        if pd.isna(value):
            return ""
        error = Z * float(str(row.get(f"{name}_stderr", 0)))
        if name in SHARES:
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
) -> None:
    """Axes that vary label the rows; the others are stated once."""
    varying = [axis for axis in axes if table[axis].nunique() > 1] or [axes[0]]
    fixed = "; ".join(
        f"{axis} {table[axis].iloc[0]}" for axis in axes if axis not in varying and table[axis].iloc[0]
    )
    note = f"{fixed}; " * bool(fixed) + f"{study.deals:,} deals each; seed {study.seed}."
    note = note[0].upper() + note[1:]
    if len(table) <= MOST_BARS:
        labels = [
            ", ".join(
                f"{axis} {row[axis]}" if axis in ("seat", "calls", "opponents") else str(row[axis])
                for axis in varying
            )
            for row in table.to_dict("records")
        ]
        measures = {name: columns[name] for name in plotted}
        _add_chart(
            document, study, charts.intervals_chart(study.title or study.name, note, labels, table, measures)
        )
    else:
        document.text(note)
    add_table(document, table, {axis: axis.capitalize() for axis in varying} | dict(columns))


def _arena(document: Document, study: Study, table: pd.DataFrame) -> None:
    columns = {
        "margin": "Margin a deal",
        "gain": f"Gain over {study.players[0]}",
        "mean_score": "Score a deal",
        "mean_call": "Call",
        "make": study.games[0].made.replace("Make", "Made"),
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
        "make": study.games[0].made.replace("Make", "Made"),
        "mean_tricks": "Tricks",
        "option": "Next best",
        "loss": "Its loss",
    }
    _add_grid(document, study, rows, axes, columns, ["expected_score"])


def _house_rules(document: Document, study: Study, table: pd.DataFrame) -> None:
    document.text(
        f"The same {table['hands'].iloc[0]:,} random hands under each set of rules. "
        f"Changes are from {table['rules'].iloc[0]}."
    )
    columns = {
        "score": "Score a deal",
        "score_change": "Change in score",
        "call_change": "Change in the best call",
        "hands_changed": "Hands that need another call",
        "cost_of_not_adapting": "Cost of calling as before",
    }
    _add_grid(document, study, table, ["rules"], columns, ["score_change", "call_change"])


def _holdings(document: Document, study: Study, table: pd.DataFrame) -> None:
    _add_chart(document, study, charts.holdings_chart(study, table))


def _counting(document: Document, study: Study, table: pd.DataFrame) -> None:
    rule, test = table[(table["part"] == "rule") & (table["tricks"] != 0)], table[table["part"] == "test"]
    document.text("Add these up, round down, and call that, or the nearest legal call.")
    add_table(document, rule, {"item": "Count", "tricks": "Tricks"})
    document.text(
        f"Measured on {test['hands'].iloc[0]:,.0f} hands that were not used to fit it. "
        f"{charts.method(study, 'deals a call')}"
    )
    columns = {
        "item": "Way of counting",
        "loss": "Loss against full advice, a deal",
        "extra_loss": "Loss against this rule",
    }
    add_table(document, test, columns | {"best_call_found": "Finds the best call"})


SECTIONS: dict[str, Callable[[Document, Study, pd.DataFrame], None]] = {
    "arena": _arena,
    "hands": _hands,
    "heatmap": lambda document, study, table: _add_chart(document, study, charts.heat_map(study, table)),
    "holdings": _holdings,
    "order-up": lambda document, study, table: _add_chart(
        document, study, charts.order_up_chart(study, table)
    ),
    "tricks": lambda document, study, table: _add_chart(document, study, charts.tricks_chart(study, table)),
    "house-rules": _house_rules,
    "counting": _counting,
}
