"""The chart of one answer."""

import re

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from cbsim.advice.answer import Advice
from cbsim.report.advice import headline
from cbsim.report.figures import BLUE, GREY, ORANGE, new_figure, tidy
from cbsim.report.position import position_line
from cbsim.report.spread import spreads_of
from cbsim.studies.experiment.claims import Z

_RANKED_BY = {"score": "score", "margin": "margin", "win": "the match"}


def hand_chart(advice: Advice) -> Figure:
    game, question = advice._question.game, advice._question
    note = (
        f"{game.title}, rules {game.rules}; {advice.me} against {advice.opponents}; "
        f"{advice.playouts:,} playouts; seed {advice.seed}."
    )
    figure = new_figure(9.5, 4.4, f"{headline(advice)}: {position_line(question)}", note)
    left, right = figure.subplots(1, 2)
    _draw_options(left, advice)
    _draw_spread(right, advice)
    return figure


def _draw_options(axes: Axes, advice: Advice) -> None:
    question, best = advice._question, advice.options[0]
    options = list(advice._listed)
    if " " not in best.option:
        options.sort(key=lambda outlook: question.options.index(outlook.option))
    if advice.objective == "win":
        label, heights = "Chance of finishing first (%)", np.array([100 * outlook.win for outlook in options])
        errors = np.sqrt((heights * (100 - heights)).clip(0) / [outlook.deals for outlook in options])
        errors *= np.sqrt(best.deals / advice.effective_deals)
    elif advice.objective == "margin":
        label = "Expected margin"
        heights, errors = np.array(
            [(outlook.expected_margin, outlook.margin_stderr) for outlook in options]
        ).T
    else:
        label = "Expected score" + " (lower is better)" * question.game.trick_rules.low_wins
        heights, errors = np.array([(outlook.expected_score, outlook.stderr) for outlook in options]).T
    bars = axes.bar(
        range(len(options)),
        heights,
        tick_label=[re.sub("[ -]", "\n", outlook.option) for outlook in options],
        yerr=np.nan_to_num(Z * errors, posinf=0),
        color=[ORANGE if outlook is best else BLUE for outlook in options],
        capsize=3,
    )
    digits = int(
        np.clip(45 // len(options) - len(f"{abs(heights).max():.0f}") - 2, 0, 2)
    )  # so that labels fit
    shown = [f"{height:.0f}" if advice.objective == "win" else f"{height:+z.{digits}f}" for height in heights]
    axes.bar_label(bars, shown, padding=3, fontsize=8 if len(options) < 11 else 7)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.margins(y=0.12)
    tidy(
        axes,
        question.decision.capitalize(),
        label,
        f"Ranked by {_RANKED_BY[advice.objective]}, with 95% intervals",
    )


def _draw_spread(axes: Axes, advice: Advice) -> None:
    question, best, spread = advice._question, advice.options[0], spreads_of(advice)[-1]
    rules = question.game.trick_rules
    if question.game.trick_calls and not rules.partners:
        call = int(question.deal.calls[question.deal.to_move] if question.deal.play else best.option)
        tricks, chances = np.arange(len(best.tricks)), np.array(best.tricks)
        made = tricks == call if rules.exact else tricks >= call
        missed = f"Missed: {1 - best.make:.0%}"
        axes.bar(tricks[~made], chances[~made], color="white", edgecolor=BLUE, hatch="///", label=missed)
        axes.bar(tricks[made], chances[made], color=BLUE, label=f"Made: {best.make:.0%}")
        axes.set(xticks=tricks, ylim=(0, 1.2 * chances.max()))
        axes.legend(frameon=False, ncols=2, loc="upper center")
    else:
        bars = spread.common()
        axes.bar(range(len(bars)), list(bars.values()), tick_label=list(bars), color=BLUE)
        axes.tick_params("x", labelrotation=90 * (sum(map(len, bars)) > 36))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    tidy(axes, spread.title, "Chance", f"{spread.title} after {best.option}")
