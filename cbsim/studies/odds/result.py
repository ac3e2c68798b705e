"""What `cbsim odds` found: its rows, and their sentences, tables and chart."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from cbsim.advice.show.position import position_document, voids_stated
from cbsim.expressions.questions import Measure
from cbsim.formats.notation.position import echo_parts
from cbsim.games.named_policies import name_of_opponents
from cbsim.plumbing.statistics import without_infinities
from cbsim.positions.conditions import seats_meant
from cbsim.present.document import Document
from cbsim.present.firings import firings_document
from cbsim.present.wording import by_suit, percent, with_error
from cbsim.strategies.firings import Firing
from cbsim.studies.odds.source import DealSource
from cbsim.words import counted, sentence_case

if TYPE_CHECKING:
    from cbsim.present.charts import Chart

ODDS_FORMAT = 1
MOST_BARS = 30  # a distribution with more values is given by its quantiles
_QUANTILES = 0.05, 0.25, 0.5, 0.75, 0.95
_RAREST_BAR = 0.0005  # values at either end that are rarer than this get no bar

Row = Mapping[str, Any]


@dataclass(frozen=True)
class Odds:
    source: DealSource
    of: Sequence[Measure]
    by: Measure | None
    rows: Sequence[Row]
    was_played: bool
    firings: Sequence[Firing]
    warnings: list[str]

    @property
    def deals(self) -> int:
        return sum(row["deals"] for row in self.rows) // len(self.of)

    def to_dict(self) -> dict[str, Any]:
        """Return what `odds --json` prints."""
        source, position = self.source, self.source.position
        return {
            "format": ODDS_FORMAT,
            "game": source.game.spec.name,
            "rules": dict(source.game.rules.house.values),
            "hand": str(position.hand),
            "seat": None if position.seat is None else position.seat + 1,
            "where": position.where,
            "by": self.by and self.by.text,
            "choose": source.chosen and str(source.chosen),
            "me": source.policies[0].name,
            "opponents": name_of_opponents(source.policies),
            "seed": source.settings.seed,
            "deals": self.deals,
            "rows": list(map(without_infinities, self.rows)),
            **({"firings": list(map(vars, self.firings))} if self.firings else {}),
            "warnings": self.warnings,
        }

    def plot(self) -> "Chart":
        return odds_chart(self.of, self.by, self.rows, setting_of(self.source), self._method)

    @property
    def _method(self) -> str:
        source = self.source
        has_players = self.was_played or source.question
        table = (
            f"{source.policies[0].name} against {name_of_opponents(source.policies)}; " if has_players else ""
        )
        of_those = f" of the {source.tried:,} played" if source.waits_for_outcomes else ""
        return f"{source.game}; {table}{counted(self.deals, 'deal')}{of_those}; seed {source.settings.seed}."

    def document(self) -> Document:
        source, document = self.source, Document("Odds")
        if source.question:
            document.extend(position_document(source.question))
            document.say(
                (
                    source.chosen
                    and f"You {source.game.text.instruction(source.question.decision, source.chosen)}."
                )
                or ""
            )
        else:
            document.say(_fresh_line(source), *echo_parts(source.game, source.position))
            voids = sentence_case("; ".join(voids_stated(source.game, source.position)))
            document.say(voids, *seats_meant(source.game, source.position))
        document.gap()
        document.extend(odds_document(self.of, self.by, self.rows))
        document.extend(firings_document(self.firings))
        document.gap()
        document.say(self._method, "± is one standard error of sampling.", tone="note")
        return document


def _fresh_line(source: DealSource) -> str:
    position, game = source.position, source.game
    phrases = [by_suit(position.hand) if len(position.hand) else "Any hand"]
    phrases.append("averaged over the seats" if position.seat is None else f"seat {position.seat + 1}")
    if "hand_size" in game.rules.match.setup_of(1):
        phrases.append(f"{counted(game.rules.trick_rules.hand_size, 'card')} each")
    phrases += filter(None, [game.text.setup_phrase(), position.turned and f"{position.turned} turned"])
    return ", ".join(phrases)


def setting_of(source: DealSource) -> str:
    """Return the hand, and any condition, in a few words for a chart's title."""
    position = source.position
    hand = by_suit(position.hand) if len(position.hand) else "Any hand"
    return f"{hand}, where {position.where}" if position.where else hand


def label_of(value: object) -> str:
    return (
        ("yes" if value else "no")
        if isinstance(value, bool)
        else f"{value:g}"
        if isinstance(value, float)
        else str(value)
    )


def _figure(measure: Measure, row: Row) -> str:
    """Return a row's mean, or chance, with its error."""
    if measure.words:
        return ", ".join(f"{each['value']} {percent(each['chance'])}" for each in row["distribution"])
    stderr = math.inf if row["stderr"] is None else row["stderr"]
    if not measure.is_truth:
        return with_error(row["mean"], stderr) if stderr else f"{row['mean']:g}"
    if row["mean"] in (0, 1):
        return f"{'all' if row['mean'] else 'none'} of {row['deals']:,}"
    return with_error(100 * row["mean"], 100 * stderr, most=6).replace(" ±", "% ±")


def odds_document(of: Sequence[Measure], by: Measure | None, rows: Sequence[Row]) -> Document:
    """Return each expression's figure and distribution or, with `by`, one table of them all."""
    document = Document()
    by_text = {measure.text: [row for row in rows if row["of"] == measure.text] for measure in of}
    if by:
        groups, deals = by_text[of[0].text], sum(row["deals"] for row in by_text[of[0].text])
        figures = ([_figure(measure, row) for row in by_text[measure.text]] for measure in of)
        columns = (
            [label_of(row["by"]) for row in groups],
            [percent(row["share"], deals) for row in groups],
            *figures,
        )
        document.table([by.text, "Of the deals", *by_text], zip(*columns, strict=True))
        return document
    for number, measure in enumerate(of):
        (row,) = by_text[measure.text]
        if number and not (measure.is_truth and of[number - 1].is_truth):
            document.gap()
        figure, shown = _figure(measure, row), _usual_values(row)
        if measure.is_truth or measure.words or len(shown) == 1:
            document.say(f"{measure.text}: {figure}", tone="strong")
        elif 0 < len(shown) <= MOST_BARS:
            document.bars(
                f"{measure.text}: {figure} on average",
                {label_of(each["value"]): each["chance"] for each in shown},
            )
        else:
            document.say(f"{measure.text}: {figure} on average", _quantile_sentence(row))
    return document


def _usual_values(row: Row) -> list[Row]:
    """Return a distribution without its rarest values at either end."""
    usual = [place for place, each in enumerate(row["distribution"]) if each["chance"] >= _RAREST_BAR]
    return list(row["distribution"][usual[0] : usual[-1] + 1]) if usual else []


def _quantile_sentence(row: Row) -> str:
    if not row["distribution"]:
        return ""
    values = [each["value"] for each in row["distribution"]]
    running = list(accumulate(each["chance"] for each in row["distribution"]))
    low, lower, middle, upper, high = (
        label_of(next(value for value, chance in zip(values, running, strict=True) if chance >= quantile))
        for quantile in _QUANTILES
    )
    return f"The median is {middle}. Half are from {lower} to {upper}, and nine in ten from {low} to {high}."


def odds_chart(
    of: Sequence[Measure], by: Measure | None, rows: Sequence[Row], title: str, note: str
) -> "Chart":
    """Draw a panel for each expression: its distribution or, with `by`, its mean at each value of that."""
    import textwrap

    import pandas as pd

    from cbsim.present.charts import BLUE, new_figure, tidy

    errors = "Error bars are one standard error. " * bool(by)
    figure = new_figure(7.5, 1.2 + 2.6 * len(of), sentence_case(title), errors + note)
    for axes, measure in zip(figure.subplots(len(of), 1, squeeze=False)[:, 0], of, strict=True):
        mine, heading = [row for row in rows if row["of"] == measure.text], textwrap.fill(measure.text, 80)
        if by and measure.words:
            bottoms = [0.0] * len(mine)
            for word in measure.words:
                chances = [
                    100 * sum(each["chance"] for each in row["distribution"] if each["value"] == word)
                    for row in mine
                ]
                if any(chances):
                    axes.bar([label_of(row["by"]) for row in mine], chances, bottom=bottoms, label=word)
                    bottoms = [a + b for a, b in zip(bottoms, chances, strict=True)]
            axes.legend(frameon=False, fontsize=8, loc="center left", bbox_to_anchor=(1, 0.5))
            tidy(axes, by.text, "Chance, in percent", heading)
            continue
        if by:
            scale, values = 100 if measure.is_truth else 1, [row["by"] for row in mine]
            heights = [scale * row["mean"] for row in mine]
            spreads = [
                scale * row["stderr"] if row["stderr"] and math.isfinite(row["stderr"]) else 0 for row in mine
            ]
        else:
            shown = _usual_values(mine[0])
            values, heights, spreads = (
                [each["value"] for each in shown],
                [100 * each["chance"] for each in shown],
                None,
            )
            heading += f": {_figure(measure, mine[0])}" * (not measure.words) + " on average" * (
                not measure.is_truth and not measure.words
            )
        if len(values) > MOST_BARS:
            axes.vlines(values, 0, heights, color=BLUE)
        else:
            axes.bar(list(map(label_of, values)), heights, yerr=spreads, color=BLUE, capsize=2)
            axes.tick_params(axis="x", labelrotation=90 * (len(values) > MOST_BARS // 2))
        tidy(
            axes,
            by.text if by else "",
            "Mean" if by and not measure.is_truth else "Chance, in percent",
            heading,
        )
        axes.xaxis.label.set_parse_math(False)
    figure.table = pd.DataFrame(rows)
    return figure
