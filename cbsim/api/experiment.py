"""`cbsim.experiment`: run a spec, and write its folder and report."""

import os
from pathlib import Path

import pandas as pd

from cbsim.core.numbers import read_threads
from cbsim.errors import InputError, PlayerError
from cbsim.experiments.folder import ExperimentFolder
from cbsim.experiments.manifest import earlier_manifest
from cbsim.experiments.pilot import check_claims_early
from cbsim.experiments.spec import read_spec
from cbsim.parallel import Progress
from cbsim.players.roster import is_users_bot
from cbsim.report.experiment import experiment_report


def folder_for(spec: Path, out: str | os.PathLike[str] | None) -> Path:
    return spec.parent / spec.stem if out is None else Path(out)


def experiment(
    spec: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    force: bool = False,
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> dict[str, pd.DataFrame]:
    """Run or resume an experiment, and return its tables by name. The keywords are the command's flags."""
    path, cores = folder_for(Path(spec), out), read_threads(threads)
    earlier = earlier_manifest(path, force) or {}
    goes_on = not (force and earlier.get("complete"))
    checked = read_spec(Path(spec), seed, deals, earlier.get("seed") if goes_on else None)
    if any(map(is_users_bot, checked.player_names)):
        cores = 1  # Python gains nothing from threads, and a user's class may not be safe on them
    if force or not earlier.get("complete"):
        check_claims_early(checked, cores)
    folder = ExperimentFolder(path, checked, force)
    try:
        tables = folder.tables(cores, scheduler, progress)
        folder.publish(tables, experiment_report(checked, tables, folder.made_by).files())
    except (KeyboardInterrupt, OSError, InputError, PlayerError) as stop:
        stop.add_note(f"Finished jobs are kept in {path}. Repeat the command to go on.")
        raise
    return tables
