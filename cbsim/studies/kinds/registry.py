"""The kinds of study by name, and running one straight through."""

import pandas as pd

from cbsim.engine.pool import Progress
from cbsim.errors import InputError
from cbsim.games.base import Game
from cbsim.games.registry import find_game
from cbsim.studies.kinds import counting, hands, heatmap, holdings, house, ordering, players, tricks
from cbsim.studies.kinds.base import Rows, Study
from cbsim.studies.workers import run_jobs

KINDS = {
    "arena": players.KIND,
    "hands": hands.KIND,
    "heatmap": heatmap.KIND,
    "holdings": holdings.KIND,
    "tricks": tricks.KIND,
    "house-rules": house.KIND,
    "counting": counting.KIND,
    "order-up": ordering.KIND,
}


def check_game(kind: str, game: Game) -> None:
    if (own := KINDS[kind].game) not in (None, game.name):
        raise InputError(f"a study of kind {kind} is for {find_game(str(own)).title}, not {game.title}.")


def table_of(study: Study, rows: Rows) -> pd.DataFrame:
    if not rows:
        raise InputError(f"the rules would deal every hand of the study {study.name} again.")
    return KINDS[study.kind].table(study, pd.DataFrame(rows))


def run_study(study: Study, threads: int, progress: Progress) -> pd.DataFrame:
    jobs, rows = list(KINDS[study.kind].jobs(study)), []
    for done, found in enumerate(run_jobs(jobs, threads), 1):
        rows += found
        progress(done, len(jobs))
    return table_of(study, rows)
