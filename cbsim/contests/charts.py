"""The charts of an arena and a ladder."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from cbsim.contests.arena_figures import ArenaFigures
from cbsim.contests.ladder_text import confidence_of
from cbsim.contests.ratings import LadderFigures
from cbsim.games.game import Game
from cbsim.plumbing.statistics import Z_95
from cbsim.present.charts import BLUE, FEWEST_ROWS, GREY, Chart, draw_bars, new_figure, tidy
from cbsim.words import counted


def arena_chart(game: Game, result: ArenaFigures) -> Chart:
    note = f"{game}; {counted(result.deals, 'deal')}, each played from every seat; seed {result.seed}."
    figure = new_figure(7.5, 3.2, "Margin over the others", note)
    errors = np.nan_to_num([Z_95 * player.margin_stderr for player in result.players], posinf=0)
    _draw_either_way(figure, [(player.name, player.margin) for player in result.players], errors, "95%")
    figure.table = result.table
    return figure


def ladder_chart(game: Game, result: LadderFigures) -> Chart:
    note = f"{game}; {counted(result.deals, 'deal')}, each played twice by each pair; seed {result.seed}."
    players = result.players
    figure = new_figure(7.5, 2 + 0.3 * max(len(players), FEWEST_ROWS), "Rating above the field's mean", note)
    errors = np.nan_to_num([player.high - player.rating for player in players], posinf=0)
    _draw_either_way(
        figure, [(player.name, player.rating) for player in players], errors, confidence_of(result)
    )
    figure.table = result.table
    return figure


def _draw_either_way(
    figure: Chart, bars: Iterable[tuple[str, float]], errors: NDArray[np.float64], confidence: str
) -> None:
    axes, (names, values) = figure.subplots(), zip(*bars, strict=True)
    draw_bars(axes, list(names), list(values), [BLUE] * len(names), [(error, error) for error in errors])
    axes.axvline(0, color=GREY, linewidth=0.8)
    tidy(axes, f"Points a deal, with {confidence} intervals", grid="x")
