"""Players against a table of opponents, on common duplicate deals."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from cbsim.cards import SEATS
from cbsim.games.policies import read_policy
from cbsim.studies.duplicate import CALL, CALLED, MADE, PLAYED, SCORE, TRICKS, Duplicate
from cbsim.studies.kinds.base import Job, Kind, Rows, Study, seat_label
from cbsim.studies.results import margins_of, ratio, ratio_sums

AXES = ["rules", "opponents", "player", "seat"]
MEASURES = ("margin", "gain", "mean_score", "mean_call", "mean_tricks", "make")


def _jobs(study: Study) -> Iterator[Job]:
    for game, opponents in product(study.games, study.opponents):
        duplicate = Duplicate(game, (), study.seed)
        for block in duplicate.blocks(duplicate.matches_for(study.deals)):
            yield partial(_play, study, duplicate, opponents, block)


def _play(study: Study, duplicate: Duplicate, opponents: str, block: tuple[int, int]) -> Rows:
    """Every player meets the same deals, so its gain over the first has a paired error.

    In a partnership game the player fills both seats of its side.
    """
    game, theirs = duplicate.game, read_policy(duplicate.game, opponents)
    rows: Rows = []
    firsts: dict[int | None, tuple[np.ndarray, np.ndarray]] = {}
    for player in study.players:
        ours = read_policy(game, player)
        outcomes, _ = duplicate.in_kernel(
            [ours, theirs, ours if game.trick_rules.partners else theirs, theirs], False, block
        )
        sits_in = (np.arange(SEATS)[:, None] - np.arange(outcomes.shape[3])) % SEATS  # [replay, round]
        for seat in study.seats:
            counted = np.ones_like(sits_in) if seat is None else sits_in == seat
            by_match = (outcomes * counted[:, None, :, None]).sum(axis=(1, 3))
            mine, margin = by_match[:, :, 0], margins_of(game, by_match[SCORE])[:, 0]
            plays, (first_margin, first_plays) = mine[PLAYED], firsts.setdefault(seat, (margin, mine[PLAYED]))
            # Matches to a target differ in length. This has the mean of the one ratio less the other.
            first = first_margin.sum() / max(first_plays.sum(), 1)
            gain = margin - first * plays - (first_margin - first * first_plays)
            amounts = margin, gain, mine[SCORE] / game.unit, mine[CALL], mine[TRICKS], mine[MADE]
            row = {
                "rules": str(game.rules),
                "opponents": opponents,
                "player": player,
                "seat": seat_label(seat),
            }
            sums = {"deals": int(outcomes[PLAYED, ..., 0].sum())}
            for name, amount in zip(MEASURES, amounts, strict=True):
                parts = ratio_sums(amount, mine[CALLED] if name == "make" else plays).tolist()
                sums |= {f"{name} {n}": part for n, part in enumerate(parts)}
            rows.append(row | sums)
    return rows


def _table(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    sums = rows.groupby(AXES, sort=False).sum()
    table = sums[["deals"]] // SEATS
    for name in MEASURES:
        if name != "mean_call" or study.games[0].trick_calls:
            table[[name, f"{name}_stderr"]] = list(
                map(ratio, sums.filter(regex=f"^{name} ").to_numpy().tolist())
            )
    return table.reset_index()


KIND = Kind(_jobs, _table, 50_000, ("rules", "players", "opponents", "seats"))
