"""The distribution of tricks, by call, by seat and by spade length."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from cbsim.engine import deals as rows
from cbsim.engine.pool import BLOCK, blocks
from cbsim.engine.rules import TRUMP
from cbsim.games.playout import fresh_dealing
from cbsim.studies.kinds.base import Job, Kind, Rows, Study
from cbsim.studies.kinds.selfplay import watched, watched_deals


def _jobs(study: Study) -> Iterator[Job]:
    return (partial(_play, study, block) for block in blocks(study.deals, size=8 * BLOCK))


def _play(study: Study, block: tuple[int, int]) -> Rows:
    deals, number = watched_deals(study, fresh_dealing(study.games[0]), block), block[1]
    tricks = watched(deals, rows.TRICKS, number)
    features = {
        "call": watched(deals, rows.CALL, number),
        "seat": rows.row_of(deals, rows.ME)[:number] + 1,
        "spades": np.bitwise_count(watched(deals, rows.HAND + TRUMP, number, 4)),
    }
    found: Rows = []
    for by, values in features.items():
        pairs, counts = np.unique(np.stack([values, tricks], axis=1), axis=0, return_counts=True)
        found += [
            {"by": by, "value": v, "tricks": t, "deals": n}
            for (v, t), n in zip(pairs.tolist(), counts.tolist(), strict=True)
        ]
    return found


def _table(study: Study, counted: pd.DataFrame) -> pd.DataFrame:
    table = counted.groupby(["by", "value", "tricks"]).sum().reset_index()
    deals = table.groupby(["by", "value"])["deals"].transform("sum")
    chance = table["deals"] / deals
    return table.assign(chance=chance, chance_stderr=(chance * (1 - chance) / deals) ** 0.5)


KIND = Kind(_jobs, _table, 1_000_000, (), game="callbreak")
