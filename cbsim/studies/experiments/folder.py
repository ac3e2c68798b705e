"""An experiment's folder, whose results are all made by one version of cbsim and of each player."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from warnings import warn

import pandas as pd

from cbsim.errors import InputError, Notice
from cbsim.players.roster import files_read_by_bots, is_address
from cbsim.players.watched_files import WRITTEN, FileDigests, changed_file
from cbsim.plumbing.parallel import Progress
from cbsim.plumbing.saving import unused_path, write_atomically
from cbsim.plumbing.signals import uninterrupted
from cbsim.runs.digests import check_unchanged
from cbsim.runs.workers import run_jobs
from cbsim.studies.experiments.edits import move_aside, write_files
from cbsim.studies.experiments.finished_jobs import USUAL_NAME, FinishedJobs
from cbsim.studies.experiments.manifest import (
    MANIFEST,
    WAY_OUT,
    Manifest,
    cause_to_redo,
    new_manifest,
    read_manifest,
    refuse_other_results,
    seated_in,
)
from cbsim.studies.experiments.spec import Spec
from cbsim.studies.experiments.tables import TABLES, Tables, csv_of, store_tables, stored_tables, with_claims
from cbsim.studies.kinds.base import Job, JobRows
from cbsim.studies.kinds.registry import study_table
from cbsim.words import counted, listed


def _rows_and_files(job: Job, players: Sequence[str]) -> tuple[JobRows, FileDigests]:
    """Run a job, and also return the files that its bots have read, on whichever machine that was."""
    return job(), files_read_by_bots(players)


class ExperimentFolder:
    def __init__(self, path: Path, spec: Spec, force: bool) -> None:
        """Take over the folder if it is empty or holds this same experiment, and always with `force`."""
        self.path, self._spec, self._force = path, spec, force
        self._manifest = new_manifest(spec)
        found = read_manifest(path, force)
        if not force and found:
            refuse_other_results(path, found, self._manifest)
        elif not force and any(
            not file.name.startswith((".", "manifest.partial")) for file in path.iterdir()
        ):
            raise InputError(f"{path} holds files that are not this experiment's. {WAY_OUT}")
        # These may be deleted, so take only plain names from a manifest that anyone may have edited.
        names, digests = (found.files, found.digests) if found else ([], {})
        self._written = {
            name: digests.get(name)
            for name in names
            if re.fullmatch(r"\w[\w.-]*", name) and name not in (MANIFEST, TABLES)
        }
        self._stored = stored_tables(path, found) if found and found.complete and not force else None
        if found and self._stored:
            self._manifest.player_files = found.player_files
            return
        if not found:
            for name in MANIFEST, TABLES:
                if (path / name).exists():
                    move_aside(path / name)
        self._jobs = self._usable_jobs(found) if found and not found.complete else self._no_jobs()
        self._manifest.jobs_folder = self._jobs.path.name
        self._manifest.files, self._manifest.digests = list(self._written), self._written
        self._write_manifest()

    def _no_jobs(self) -> FinishedJobs:
        return FinishedJobs(unused_path(self.path / USUAL_NAME))

    def _usable_jobs(self, found: Manifest) -> FinishedJobs:
        """Return a stopped run's jobs, less any that this run would do differently, and say which went."""
        if not re.fullmatch(rf"{re.escape(USUAL_NAME)}(-\d+)?", found.jobs_folder or ""):
            return self._no_jobs()
        jobs, by_cause = FinishedJobs(self.path / str(found.jobs_folder)), defaultdict(list)
        for study in self._spec.studies:
            if cause := cause_to_redo(study, found, self._manifest):
                by_cause[cause].append(study.name)
            else:
                self._manifest.player_files[study.name] |= found.player_files.get(study.name, {})
        jobs.delete({str(study.get("name")) for study in found.studies} - self._manifest.player_files.keys())
        for cause, names in by_cause.items():
            if number := jobs.delete(names):
                which = f" of {listed(names)}" if len(names) < len(self._spec.studies) else ""
                message = f"{counted(number, 'finished job')}{which} in {self.path} will be redone: {cause}."
                warn(message, Notice, stacklevel=1)
        return jobs

    def _write_manifest(self) -> None:
        write_atomically(self.path / MANIFEST, self._manifest.to_json())

    def tables(self, threads: int, scheduler: str | None, progress: Progress | None) -> Tables:
        """Return each study's table and each claim's verdict. Only jobs that are not yet done are run."""
        if self._stored and (address := next(filter(is_address, self._spec.player_names), None)):
            message = f"these results are the last run's. If the bot at {address} has changed, add --force."
            warn(message, Notice, stacklevel=1)
        return with_claims(self._spec.claims, self._stored or self._run(threads, scheduler, progress))

    def _run(self, threads: int, scheduler: str | None, progress: Progress | None) -> Tables:
        studies = list(zip(self._spec.studies, self._spec.jobs, strict=True))
        to_do = {
            (study.name, number): partial(_rows_and_files, job, seated_in(study))
            for study, jobs in studies
            for number, job in enumerate(jobs)
            if self._jobs.rows(study.name, number) is None
        }
        total = sum(map(len, self._spec.jobs))
        results = zip(
            run_jobs(to_do.values(), threads, scheduler, self._spec.player_names), to_do, strict=True
        )
        for done, ((rows, files), (name, number)) in enumerate(results, total - len(to_do) + 1):
            self._note_files(name, files, on_cluster=scheduler is not None)
            self._jobs.save(name, number, rows)
            if progress:
                progress(done, total)
        return {
            study.name: study_table(
                study,
                [row for number in range(len(jobs)) for row in self._jobs.rows(study.name, number) or []],
            )
            for study, jobs in studies
        }

    def _note_files(self, study: str, read: FileDigests, on_cluster: bool) -> None:
        """Add the files that a job has read to the manifest. Stop if they are not those of the other jobs."""
        before = self._manifest.player_files[study]
        now = read | before | {name: digest for name, digest in read.items() if digest == WRITTEN}
        read = {name: digest for name, digest in read.items() if now[name] != WRITTEN}
        if on_cluster and (name := changed_file(read)):
            raise InputError(f"a worker has another {name}. Put this machine's file at that same path there.")
        check_unchanged(now)
        check_unchanged(read)
        if now != before:
            self._manifest.player_files[study] = now
            self._write_manifest()

    def publish(self, tables: Mapping[str, pd.DataFrame], report: Mapping[str, bytes | str]) -> None:
        """Write the tables and the report, and last of all the manifest that says "complete"."""
        files = {f"{name}.csv": csv_of(table) for name, table in tables.items()} | {
            name: content.encode() if isinstance(content, str) else content
            for name, content in report.items()
        }
        manifest = self._manifest
        with uninterrupted():
            if not self._stored:
                store_tables(self.path, {study.name: tables[study.name] for study in self._spec.studies})
            manifest.digests = dict(write_files(self.path, files, self._written, self._force))
            manifest.complete, manifest.jobs_folder, manifest.files = True, None, [TABLES, *files]
            self._write_manifest()
            if not self._stored:
                self._jobs.delete(manifest.player_files.keys())
