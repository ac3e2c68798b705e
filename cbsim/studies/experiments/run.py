"""`cbsim.experiment`: run a spec, and write its folder and report."""

import os
from pathlib import Path
from warnings import warn

import pandas as pd

from cbsim import __version__
from cbsim.errors import InputError, Notice, PlayerError
from cbsim.formats.text_files import read_toml
from cbsim.players.roster import is_users_bot
from cbsim.plumbing.locks import reserved
from cbsim.plumbing.parallel import Progress
from cbsim.plumbing.saving import refuse_standard_output
from cbsim.rules.numbers import read_threads
from cbsim.studies.experiments.claims import read_claim
from cbsim.studies.experiments.folder import ExperimentFolder
from cbsim.studies.experiments.manifest import (
    MANIFEST,
    Manifest,
    new_manifest,
    read_manifest,
    refuse_other_results,
)
from cbsim.studies.experiments.pilot import check_claims_early
from cbsim.studies.experiments.report import experiment_report
from cbsim.studies.experiments.spec import LARGEST_SPEC, read_spec
from cbsim.studies.experiments.tables import TABLES, Tables, stored_tables, with_claims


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
    refuse_standard_output(path, "an experiment's folder")
    if path.exists() and not path.is_dir():
        raise InputError(f"{path} is a file. Name a folder with --out.")
    found = read_manifest(path, force)
    is_finished = bool(found and found.complete)
    if found and is_finished and not force and not found.is_by_this_cbsim:
        return _tables_of_another_version(path, found, Path(spec), seed, deals)
    checked = read_spec(
        Path(spec), seed, deals, found.seed if found and not (force and is_finished) else None
    )
    if any(map(is_users_bot, checked.player_names)):
        cores = 1  # Python gains nothing from threads, and a user's class may not be safe on them
    if force or not is_finished:
        check_claims_early(checked, cores)
    path.mkdir(parents=True, exist_ok=True)
    with reserved(path / MANIFEST):
        folder = ExperimentFolder(path, checked, force)
        try:
            tables = folder.tables(cores, scheduler, progress)
            folder.publish(tables, experiment_report(checked, tables, __version__).files())
        except (KeyboardInterrupt, OSError, InputError, PlayerError) as stop:
            stop.add_note(f"Finished jobs are kept in {path}. Repeat the command to go on.")
            raise
    return tables


def _tables_of_another_version(
    folder: Path, found: Manifest, spec: Path, seed: object, deals: object
) -> Tables:
    """Return the tables of a folder that another version of cbsim finished. Nothing in it is touched."""
    written = read_toml(spec, LARGEST_SPEC)
    try:
        checked = read_spec(spec, seed, deals, found.seed)
    except InputError:
        # This version may refuse what that one ran, such as a position in which it has to ask for more.
        if written != found.spec or seed is not None or deals is not None:
            raise
    else:
        refuse_other_results(folder, found, new_manifest(checked))
    if (tables := stored_tables(folder, found)) is None:
        raise InputError(f"{folder / TABLES} is missing or damaged. Add --force to run the experiment again.")
    warn(
        f"{folder} was made by {found.maker}, and is left as it is. Add --force to run it again.",
        Notice,
        stacklevel=3,
    )
    return with_claims([read_claim(claim, list(tables)) for claim in written.get("claim", [])], tables)
