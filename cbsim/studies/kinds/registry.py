"""The kinds of study by name, and running one straight through."""

import pandas as pd

from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.games.registry import find_game
from cbsim.plumbing.parallel import Progress
from cbsim.runs.workers import run_jobs
from cbsim.studies.kinds import arena, hands
from cbsim.studies.kinds.base import JobRows, Study
from cbsim.studies.kinds.callbreak import counting, heatmap, holdings, house_rules, tables, tricks
from cbsim.studies.kinds.euchre import order_up

STUDY_KINDS = {
    "arena": arena.KIND,
    "hands": hands.KIND,
    "heatmap": heatmap.KIND,
    "holdings": holdings.KIND,
    "tricks": tricks.KIND,
    "house-rules": house_rules.KIND,
    "tables": tables.KIND,
    "counting": counting.KIND,
    "order-up": order_up.KIND,
}


def check_study_game(kind: str, game: Game) -> None:
    only_for = STUDY_KINDS[kind].game
    if only_for and only_for != game.spec.name:
        raise InputError(
            f"a study of kind {kind} is for {find_game(only_for).spec.title}, not {game.spec.title}."
        )


def study_table(study: Study, rows: JobRows) -> pd.DataFrame:
    if not rows:
        raise InputError(f"the rules would deal every hand of the study {study.name} again.")
    return STUDY_KINDS[study.kind].table(study, pd.DataFrame(rows))


def run_study(study: Study, threads: int, progress: Progress | None = None) -> pd.DataFrame:
    jobs = list(STUDY_KINDS[study.kind].jobs(study))
    rows: JobRows = []
    for done, of_job in enumerate(run_jobs(jobs, threads), 1):
        rows += of_job
        if progress:
            progress(done, len(jobs))
    return study_table(study, rows)
