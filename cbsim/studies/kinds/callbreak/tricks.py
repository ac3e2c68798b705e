"""The distribution of tricks, by call, by seat and by spade length."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

from cbsim.games.dealer import fresh_recipe
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks
from cbsim.rules.ranking import TRUMP
from cbsim.studies.kinds.base import Job, JobRows, Study, StudyKind
from cbsim.studies.kinds.callbreak.playing import play_block


def _jobs(study: Study) -> Iterator[Job]:
    return (partial(_play, study, block) for block in blocks(study.deals, 8 * BLOCK_SIZE))


def _play(study: Study, block: Block) -> JobRows:
    batch = play_block(study, fresh_recipe(study.game), block)
    tricks = batch.of_asking_seat(batch.tricks)
    groupings = {
        "call": batch.of_asking_seat(batch.bids),
        "seat": batch.asking_seats + 1,
        "spades": np.bitwise_count(batch.of_asking_seat(batch.hands)[:, TRUMP]),
    }
    rows: JobRows = []
    for by, values in groupings.items():
        pairs, counts = np.unique(np.stack([values, tricks], axis=1), axis=0, return_counts=True)
        for (value, taken), deals in zip(pairs.tolist(), counts.tolist(), strict=True):
            rows.append({"by": by, "value": value, "tricks": taken, "deals": deals})
    return rows


def _table(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    table = rows.groupby(["by", "value", "tricks"]).sum().reset_index()
    deals = table.groupby(["by", "value"])["deals"].transform("sum")
    chance = table["deals"] / deals
    return table.assign(chance=chance, chance_stderr=(chance * (1 - chance) / deals) ** 0.5)


KIND = StudyKind(
    _jobs, 1_000_000, table=_table, game="callbreak", found_by_playing=("by", "value", "tricks", "deals")
)
