"""An experiment's folder, with the finished jobs from which a broken run resumes."""

import io
import json
import re
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from warnings import warn

import numpy as np
import pandas as pd

from cbsim.errors import InputError, Notice
from cbsim.experiments.claims import check_claim
from cbsim.experiments.digests import package_digests
from cbsim.experiments.edits import write_files
from cbsim.experiments.first_strong import with_first_strong
from cbsim.experiments.manifest import (
    KEYS_THAT_AFFECT_RESULTS,
    MANIFEST,
    changed_player_file,
    earlier_manifest,
    new_manifest,
    player_digests,
)
from cbsim.experiments.spec import Spec
from cbsim.experiments.studies.base import Job, JobRows
from cbsim.experiments.studies.registry import study_table
from cbsim.experiments.workers import run_jobs
from cbsim.formats.table_writers import table_writer
from cbsim.games.named_policies import as_first_strong
from cbsim.parallel import Progress
from cbsim.players.roster import is_users_bot
from cbsim.saving import write_atomically
from cbsim.signals import uninterrupted

TABLES, FINISHED_JOBS = "tables.json", ".parts"


def _plain(table: pd.DataFrame) -> dict[str, list[object]]:
    """Return a table's columns as lists for JSON, with None for what is missing or infinite."""
    table = table.replace([np.inf], np.nan)
    return {
        str(name): column.astype(object).where(column.notna(), None).tolist()
        for name, column in table.items()
    }


def _csv(table: pd.DataFrame) -> bytes:
    columns = _plain(table)
    file = io.BytesIO()
    rows = (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))
    with table_writer("csv", file, dict.fromkeys(columns, float)) as write:
        for row in rows:
            write(row)
    return file.getvalue()


def _saved_rows(path: Path) -> JobRows | None:
    """Return the list in a JSON file, or None if it is missing or damaged, and so has to be made again."""
    try:
        return list(json.loads(path.read_bytes()))
    except (OSError, ValueError, TypeError):
        return None


class ExperimentFolder:
    def __init__(self, path: Path, spec: Spec, force: bool) -> None:
        """Take over the folder if it is empty or holds this same experiment, and always with `force`."""
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file. Name a folder with --out.")
        self.path = path
        self._spec = spec
        self._manifest = new_manifest(spec)
        self._stored_tables: JobRows | None = None  # the stored tables of a run that is complete
        self._force = force
        found = earlier_manifest(path, force)
        if not force:
            self._adopt(found)
        # These may be deleted, so take only plain names from a manifest that anyone may have edited.
        names, digests = ((found or {}).get(key) for key in ("files", "digests"))
        self._written = {
            name: digests.get(name) if isinstance(digests, dict) else None
            for name in map(str, names if isinstance(names, list) else [])
            if re.fullmatch(r"\w[\w.-]*", name) and name not in (MANIFEST, TABLES)
        }
        if not self._stored_tables:
            path.mkdir(parents=True, exist_ok=True)
            if found is None or (force and not self._is_this_run(found)):
                self._clear_finished_jobs()
            self._write_manifest(
                files=list(self._written), digests=self._written, code=package_digests()["code"]
            )

    def _is_this_run(self, found: Mapping[str, Any]) -> bool:
        """Return whether a manifest is of this very run, stopped, which even `force` does not repeat."""
        same_results = all(found.get(key) == self._manifest[key] for key in KEYS_THAT_AFFECT_RESULTS)
        return same_results and found.get("code") == package_digests()["code"]

    def _adopt(self, found: Mapping[str, Any] | None) -> None:
        """Take up the work that the folder's manifest describes, or refuse if it is not this experiment's."""
        way_out = "Choose another folder with --out, or add --force to replace them."
        if found is None:
            if any(not file.name.startswith((".", "manifest.partial")) for file in self.path.glob("*")):
                raise InputError(f"{self.path} holds files that are not this experiment's. {way_out}")
            return
        if found.get("complete"):
            self._stored_tables = _saved_rows(self.path / TABLES)
        if self._stored_tables:
            if changed := changed_player_file(found.get("weights"), self._manifest["weights"]):
                raise InputError(f"{self.path} holds results from before {changed} was changed. {way_out}")
            # Finished results open under any later version, and go on saying what made them.
            self._manifest |= {key: found.get(key) for key in ("package_version", "weights")}
        elif found.get("weights") == player_digests(self._spec, as_first_strong) != self._manifest["weights"]:
            self._spec = with_first_strong(self._spec)
            self._manifest["weights"] = found["weights"]
        for key in KEYS_THAT_AFFECT_RESULTS:
            if found.get(key) != self._manifest[key]:
                raise InputError(
                    f"{self.path} holds results that differ in their {key.replace('_', ' ')}. {way_out}"
                )

    @property
    def made_by(self) -> str:
        return str(self._manifest["package_version"])

    def _write_manifest(self, **changes: object) -> None:
        write_atomically(self.path / MANIFEST, json.dumps(self._manifest | changes, indent=1) + "\n")

    def _clear_finished_jobs(self) -> None:
        shutil.rmtree(self.path / FINISHED_JOBS, ignore_errors=True)

    def tables(
        self, threads: int, scheduler: str | None, progress: Progress | None
    ) -> dict[str, pd.DataFrame]:
        """Return each study's table and each claim's verdict. Only jobs that are not yet done are run."""
        if self._stored_tables:
            if any(map(is_users_bot, self._spec.player_names)):
                message = "these results are the last run's. If what a bot loads has changed, add --force."
                warn(message, Notice, stacklevel=1)
            tables = {
                table["name"]: pd.DataFrame(table["columns"]).fillna(np.nan).infer_objects()
                for table in self._stored_tables
            }
        else:
            tables = self._run(threads, scheduler, progress)
        if self._spec.claims:
            tables["claims"] = pd.DataFrame(
                [check_claim(claim, tables[claim.study]) for claim in self._spec.claims]
            )
        return tables

    def _run(self, threads: int, scheduler: str | None, progress: Progress | None) -> dict[str, pd.DataFrame]:
        folder = self.path / FINISHED_JOBS
        folder.mkdir(exist_ok=True)
        files_by_study = {}
        jobs_by_file: dict[Path, Job] = {}
        for study, jobs in zip(self._spec.studies, self._spec.jobs, strict=True):
            files_by_study[study.name] = [
                folder / f"{study.name}.{number}.json" for number in range(len(jobs))
            ]
            jobs_by_file.update(zip(files_by_study[study.name], jobs, strict=True))
        to_do = {file: job for file, job in jobs_by_file.items() if _saved_rows(file) is None}
        done = len(jobs_by_file) - len(to_do)
        results = run_jobs(to_do.values(), threads, scheduler, self._spec.player_names)
        for rows, file in zip(results, to_do, strict=True):
            write_atomically(file, json.dumps(rows))
            done += 1
            if progress:
                progress(done, len(jobs_by_file))
        return {
            study.name: study_table(
                study, [row for file in files_by_study[study.name] for row in _saved_rows(file) or []]
            )
            for study in self._spec.studies
        }

    def publish(self, tables: Mapping[str, pd.DataFrame], report: Mapping[str, bytes | str]) -> None:
        """Write the tables and the report, and last of all the manifest that says "complete"."""
        whole = [{"name": study.name, "columns": _plain(tables[study.name])} for study in self._spec.studies]
        files = {f"{name}.csv": _csv(table) for name, table in tables.items()} | {
            name: content.encode() if isinstance(content, str) else content
            for name, content in report.items()
        }
        with uninterrupted():
            if not self._stored_tables:
                write_atomically(self.path / TABLES, json.dumps(whole))
            digests = write_files(self.path, files, self._written, self._force)
            self._write_manifest(complete=True, files=[TABLES, *files], digests=digests)
            self._clear_finished_jobs()
