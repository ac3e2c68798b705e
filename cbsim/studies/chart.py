"""`cbsim.chart`: the chart of a hand's advice, a heat map of the first decision, or a chart of holdings."""

import inspect
import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from cbsim.advice.request import advise, read_request
from cbsim.advice.show.hand_chart import hand_chart
from cbsim.errors import InputError, Notice, unknown
from cbsim.games.named_policies import name_of_opponents, read_table
from cbsim.games.registry import DEFAULT_GAME, load_game
from cbsim.plumbing.parallel import Progress
from cbsim.present.chart_files import chart_file
from cbsim.present.charts import Chart
from cbsim.rules.numbers import read_deals, read_seed, read_threads
from cbsim.rules.position import ENDING_PARTS, PARTS, Cards
from cbsim.studies.kinds.heatmap import HeatMap, read_axes
from cbsim.studies.kinds.holdings import Holdings
from cbsim.studies.kinds.running import run_study

_KEYWORDS = [name for name in inspect.signature(advise).parameters if name not in ("why", "versus")]
_FOR_A_HAND = (
    "plan",
    "only",
    "calls",
    "bids",
    "played",
    "passed",
    "received",
    "discarded",
    "meld",
    *ENDING_PARTS,
)


def chart(
    hand: Cards | None = None,
    *,
    by: str | Iterable[str] | None = None,
    holdings: bool = False,
    out: str | os.PathLike[str] | None = None,
    force: bool = False,
    progress: Progress | None = None,
    **keywords: Any,
) -> Chart:
    """Return a matplotlib figure, with its numbers as `table`. The keywords are the flags of `cbsim chart`.

    It is saved only if `out` is given. Without `force`, it replaces no file but a chart that cbsim drew.
    """
    for name in keywords.keys() - _KEYWORDS:
        raise unknown("keyword", name, _KEYWORDS)
    if bool(hand) + (by is not None) + holdings != 1:
        raise InputError("give one of a hand, --by spades,aces or --holdings.")
    with nullcontext() if out is None else chart_file(Path(out), force) as save:
        if hand:
            evaluation = read_request(hand, **keywords).evaluate(progress)
            for warning in (*evaluation.warnings, *evaluation.question.guesses):
                warnings.warn(warning, Notice, stacklevel=2)
            figure = hand_chart(evaluation)
        else:
            study = _study(by, keywords)
            table = run_study(study, read_threads(keywords.get("threads")), progress)
            figure = study.chart(table)
            figure.table = table
        if save:
            save(figure)
    return figure


def _study(by: str | Iterable[str] | None, keywords: Mapping[str, Any]) -> HeatMap | Holdings:
    """Return the study behind a heat map, or with no `by` the one behind the chart of holdings."""
    for flag in _FOR_A_HAND:
        if keywords.get(flag) or keywords.get(flag) is False:
            raise InputError(f"--{flag} applies only to the chart of one hand.", flag)
    kind = Holdings if by is None else HeatMap
    game = load_game(keywords.get("game", DEFAULT_GAME), keywords.get("rules"), keywords.get("rule", ()))
    table = read_table(game, keywords.get("me"), keywords.get("opponents"))
    own_keys: dict[str, Any] = (
        {} if by is None else {"by": read_axes(by if isinstance(by, str) else list(by), game)}
    )
    parts = {name: keywords[name] for name in PARTS if keywords.get(name) not in (None, (), "")}
    for key, written in {"position": parts, "objective": keywords.get("objective")}.items():
        own_keys[key] = None if written is None else kind.own_keys()[key].read(written, game)
    return kind(
        name=kind.kind,
        deals=read_deals(keywords.get("deals") or kind.default_deals),
        seed=read_seed(keywords.get("seed")),
        games=(game,),
        players=(table[0].name,),
        opponents=(name_of_opponents(table),),
        **own_keys,
    )
