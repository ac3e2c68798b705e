"""Players against a table of opponents, on common duplicate deals."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from cbsim.core.cards import SEATS
from cbsim.core.scoring import margins
from cbsim.experiments.duplicate import Duplicate, against
from cbsim.experiments.scoresheet import Array, Outcomes, players_by_seat
from cbsim.experiments.studies.base import Job, JobRows, Study, StudyKind, seat_label
from cbsim.games.named_policies import read_table
from cbsim.parallel import Block
from cbsim.search.statistics import Moments

_AXES = ["rules", "opponents", "player", "seat"]
_FIGURES = ("margin", "gain", "mean_score", "mean_call", "mean_tricks", "make")


def _jobs(study: Study) -> Iterator[Job]:
    for game, opponents in product(study.games, study.opponents):
        duplicate = Duplicate(game, study.seed)
        for block in duplicate.blocks(duplicate.matches_for(study.deals)):
            yield partial(_play, study, duplicate, opponents, block)


def _play(study: Study, duplicate: Duplicate, opponents: str, block: Block) -> JobRows:
    """Return a row of sums for each player and seat. All meet the same deals, so gains have paired errors."""
    game, rules = duplicate.game, duplicate.game.rules
    rows: JobRows = []
    first_player: dict[int | None, tuple[Array, Array]] = {}  # by seat: its margin and deals in each match
    for player in study.players:
        outcomes, _ = duplicate.in_kernel(against(game, *read_table(game, player, opponents)), block)
        for seat in study.seats:
            by_match = _totals_by_match(outcomes, seat)
            margin = margins(by_match.scores, rules.trick_rules, rules.scoring.unit)[:, 0]
            mine = by_match.map(lambda values: values[:, 0])
            first_margin, first_deals = first_player.setdefault(seat, (margin, mine.played))
            # Matches to a target differ in length between players. These amounts still add up to the
            # difference between the two mean margins.
            first_mean = first_margin.sum() / max(first_deals.sum(), 1)
            gain = margin - first_mean * mine.played - (first_margin - first_mean * first_deals)
            moments = {
                "margin": Moments.of(margin, mine.played),
                "gain": Moments.of(gain, mine.played),
                "mean_score": Moments.of(mine.scores / rules.scoring.unit, mine.played),
                "mean_call": Moments.of(mine.bids, mine.played),
                "mean_tricks": Moments.of(mine.tricks, mine.played),
                "make": Moments.of(mine.made, mine.attempted),
            }
            row: dict[str, Any] = {
                "rules": str(rules.house),
                "opponents": opponents,
                "player": player,
                "seat": seat_label(seat),
            }
            row["deals"] = int(outcomes.played[..., 0].sum())
            for figure, sums in moments.items():
                row |= {f"{figure} {index}": value for index, value in enumerate(vars(sums).values())}
            rows.append(row)
    return rows


def _totals_by_match(outcomes: Outcomes, seat: int | None) -> Outcomes:
    """Return totals as [match, player], over the deals in which player 0 had this seat, or over all."""
    replays, _, rounds, _ = outcomes.played.shape
    counts = np.array(
        [
            [seat is None or players_by_seat(replay, round)[seat] == 0 for round in range(rounds)]
            for replay in range(replays)
        ]
    )
    return outcomes.map(lambda values: (values * counts[:, None, :, None]).sum(axis=(0, 2)))


def _table(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    sums = rows.groupby(_AXES, sort=False).sum()
    table = sums[["deals"]] // SEATS
    for figure in _FIGURES:
        if figure == "mean_call" and not study.game.spec.bids_tricks:
            continue
        by_row = sums.filter(regex=f"^{figure} ").to_numpy().tolist()
        table[[figure, f"{figure}_stderr"]] = [Moments(*values).estimate() for values in by_row]
    return table.reset_index()


KIND = StudyKind(_jobs, 50_000, ("rules", "players", "opponents", "seats"), _table)
