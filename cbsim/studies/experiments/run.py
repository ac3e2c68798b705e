"""`cbsim.experiment`: run a spec, or resume it, and write its folder and report."""

import os
from pathlib import Path
from typing import NamedTuple
from warnings import warn

import pandas as pd

from cbsim.errors import InputError, Notice, PlayerError
from cbsim.players.roster import is_users_bot
from cbsim.plumbing.locks import reserved
from cbsim.plumbing.parallel import Progress
from cbsim.plumbing.saving import refuse_standard_output
from cbsim.reading.text import read_toml
from cbsim.rules.numbers import read_threads
from cbsim.studies.experiments.claims import try_claims_in_advance, with_verdicts
from cbsim.studies.experiments.folder import ExperimentFolder
from cbsim.studies.experiments.manifest import (
    MANIFEST,
    Manifest,
    asks_the_same,
    new_manifest,
    read_manifest,
    refuse_changed_players,
    refuse_other_results,
)
from cbsim.studies.experiments.report import experiment_report
from cbsim.studies.experiments.spec import LARGEST_SPEC, read_claims, read_spec
from cbsim.studies.experiments.tables import TABLES, Tables, stored_tables


class ExperimentResult(NamedTuple):
    folder: Path
    seed: int
    tables: Tables
    is_written: bool  # False if another version of cbsim finished the folder, so that it was only read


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
    """Run or resume an experiment, and return its tables by name. The keywords are the command's flags.

    `progress`, if given, is called with the number of jobs done and the number in all.
    """
    return run_experiment(Path(spec), out, force, deals, seed, threads, scheduler, progress).tables


def run_experiment(
    spec_file: Path,
    out: str | os.PathLike[str] | None,
    force: bool,
    deals: object,
    seed: object,
    threads: object,
    scheduler: str | None,
    progress: Progress | None,
) -> ExperimentResult:
    """Do the work of `experiment`. Everything that can be checked is checked before anything is written."""
    path = spec_file.parent / spec_file.stem if out is None else Path(out)
    cores = read_threads(threads)
    refuse_standard_output(path, "an experiment's folder")
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Name a folder with --out.")
    found = read_manifest(path, force)
    is_finished = bool(found and found.complete)
    if found and is_finished and not force and not found.is_by_this_cbsim:
        tables = _tables_of_another_version(path, found, spec_file, seed, deals)
        return ExperimentResult(path, found.seed, tables, is_written=False)

    # With `--seed random`, a repeated command keeps the folder's seed, unless it is forced to start afresh.
    earlier_seed = found.seed if found and not (force and is_finished) else None
    spec = read_spec(spec_file, seed, deals, earlier_seed)
    if any(map(is_users_bot, spec.seated)):
        cores = 1  # Python code gains nothing from threads, and a user's class may not be safe on them
    if force or not is_finished:
        try_claims_in_advance(spec.claims, spec.studies, cores)
    path.mkdir(parents=True, exist_ok=True)
    with reserved(path / MANIFEST):
        folder = ExperimentFolder(path, spec, force)
        try:
            tables = with_verdicts(spec.claims, folder.tables(cores, scheduler, progress))
            folder.publish(tables, experiment_report(spec, tables))
        except (KeyboardInterrupt, OSError, InputError, PlayerError) as stop:
            stop.add_note(f"Finished jobs are kept in {path}. Repeat the command to go on.")
            raise
    return ExperimentResult(path, spec.seed, tables, is_written=True)


def _tables_of_another_version(
    folder: Path, found: Manifest, spec_file: Path, seed: object, deals: object
) -> Tables:
    """Return the tables of a folder that another version of cbsim finished. Nothing in it is touched."""
    written = read_toml(spec_file, LARGEST_SPEC)
    try:
        spec = read_spec(spec_file, seed, deals, found.seed)
    except InputError:
        # This version may refuse the spec, as when it names a player that has been removed. The stored tables
        # are still returned, provided that neither the spec nor the flags ask for anything different.
        same_seed = seed is None and written.get("seed") == found.spec.get("seed")
        if not (asks_the_same(written, found.spec) and same_seed and deals is None):
            raise
        refuse_changed_players(folder, found.player_files, loaded_now={})
    else:
        refuse_other_results(folder, found, new_manifest(spec))
    if (tables := stored_tables(folder, found.study_names)) is None:
        raise InputError(f"{folder / TABLES} is missing or damaged. Add --force to run the experiment again.")
    warn(
        f"{folder} was made by {found.maker}, and is left as it is. Add --force to run it again.",
        Notice,
        stacklevel=4,
    )
    return with_verdicts(read_claims(written, list(tables)), tables)
