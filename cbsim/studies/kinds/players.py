"""Players against a table of opponents, on common duplicate deals."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from cbsim.cards import SEATS
from cbsim.games.base import Game
from cbsim.games.policies import read_policy
from cbsim.studies.duplicate import CALL, MADE, SCORE, TRICKS, Duplicate
from cbsim.studies.kinds.base import Job, Kind, Rows, Study, mean_and_error, seat_label

AXES = ["rules", "opponents", "player", "seat"]
MEASURES = ("margin", "gain", "mean_score", "mean_call", "mean_tricks", "make")


def _jobs(study: Study) -> Iterator[Job]:
    for game, opponents in product(study.games, study.opponents):
        for block in Duplicate(game, (), study.seed).blocks(-(-study.deals // int(game.rules["rounds"]))):
            yield partial(_play, study, game, opponents, block)


def _play(study: Study, game: Game, opponents: str, block: tuple[int, int]) -> Rows:
    """Every player meets the same deals, so its gain over the first has a paired error."""
    duplicate, others = Duplicate(game, (), study.seed), [read_policy(game, opponents)] * (SEATS - 1)
    sits_in = (np.arange(SEATS)[:, None] - np.arange(duplicate.rounds)) % SEATS  # [replay, round]
    rows: Rows = []
    first_margins: dict[int | None, np.ndarray] = {}
    for player in study.players:
        outcomes, _ = duplicate.in_kernel([read_policy(game, player), *others], False, block)
        for seat in study.seats:
            counted = np.ones_like(sits_in) if seat is None else sits_in == seat
            by_match = (outcomes * counted[:, None, :, None]).sum(axis=(1, 3)) / counted.sum()
            mine, scores = by_match[:, :, 0], by_match[SCORE] / game.unit
            margin = scores[:, 0] - scores[:, 1:].mean(axis=1)
            gain = margin - first_margins.setdefault(seat, margin)
            row = {
                "rules": str(game.rules),
                "opponents": opponents,
                "player": player,
                "seat": seat_label(seat),
            }
            sums = {"matches": block[1], "deals": block[1] * duplicate.rounds}
            for name, values in zip(
                MEASURES, (margin, gain, scores[:, 0], mine[CALL], mine[TRICKS], mine[MADE]), strict=True
            ):
                sums |= {name: values.sum().item(), f"{name}_squares": (values**2).sum().item()}
            rows.append(row | sums)
    return rows


def _table(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    sums = rows.groupby(AXES, sort=False).sum()
    table = sums[["deals"]].copy()
    for name in MEASURES:
        table[name], table[f"{name}_stderr"] = mean_and_error(
            sums["matches"], sums[name], sums[f"{name}_squares"]
        )
    return table.reset_index()


KIND = Kind(_jobs, _table, 50_000, ("rules", "players", "opponents", "seats"))
