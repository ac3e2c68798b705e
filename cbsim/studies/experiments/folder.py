"""An experiment's folder: its checkpoints while it runs, and its tables and report once it has finished.

The user may keep other files in the folder, and may edit the experiment's own. So that no such work is lost,
the manifest has the digest of each file as it was written, and a file is replaced or deleted only if it still
has that digest.
"""

import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from warnings import warn

from cbsim.errors import Notice
from cbsim.players.roster import is_address
from cbsim.plumbing.parallel import Progress
from cbsim.plumbing.saving import checkpoint_for, marked, unused_path, write_atomically
from cbsim.plumbing.signals import uninterrupted
from cbsim.present.document import Document
from cbsim.present.markdown import report_files
from cbsim.runs.checkpoint import Checkpoint
from cbsim.runs.digests import digest_of
from cbsim.studies.experiments.manifest import (
    JOBS_FOLDER,
    MANIFEST,
    Manifest,
    new_manifest,
    read_manifest,
    refusal,
    refuse_other_results,
    settings_of,
)
from cbsim.studies.experiments.spec import Spec
from cbsim.studies.experiments.tables import TABLES, Tables, csv_of, json_of, stored_tables
from cbsim.studies.kinds.running import StudyRun, run_studies
from cbsim.words import counted

# The names of a study's checkpoint, and of the files in which version 0.1.0 saved one job each. In both, the
# pattern's group is the study's name.
_CHECKPOINT = re.compile(r"(.+)\.checkpoint")
_EARLIER_JOB_FILE = re.compile(r"(.+)\.\d+(?:\.partial(?:-\d+)?)?\.json")


class ExperimentFolder:
    """The folder of one run. The caller must hold the lock on its manifest."""

    def __init__(self, path: Path, spec: Spec, force: bool) -> None:
        """Accept a folder that is empty or holds this same experiment, or with `force` any folder."""
        self.path, self._spec, self._force = path, spec, force
        self._manifest = new_manifest(spec)
        found = read_manifest(path, force)
        if found and not force:
            refuse_other_results(path, found, self._manifest)
        elif not force and any(
            not file.name.startswith((".", "manifest.partial")) for file in path.iterdir()
        ):
            raise refusal(f"{path} holds files that are not this experiment's.")
        # The digests of the files that the last run wrote. Those files may be deleted, so a name that could
        # lead out of the folder, in an edited manifest, is ignored.
        self._written = {
            name: digest
            for name, digest in (found.digests if found else {}).items()
            if re.fullmatch(r"\w[\w.-]*", name) and name not in (MANIFEST, TABLES)
        }
        # The tables of a finished run, which need not be made again.
        self._finished = (
            stored_tables(path, found.study_names) if found and found.complete and not force else None
        )
        if found and self._finished:
            self._manifest.player_files = found.player_files_for(self._manifest)
        else:
            self._begin_run(found)

    def _begin_run(self, found: Manifest | None) -> None:
        """Choose the folder for the checkpoints, and write a manifest that marks the run as unfinished."""
        if not found:  # then any files with these names are the user's
            for name in MANIFEST, TABLES:
                if (self.path / name).exists():
                    _move_aside(self.path / name)
        if found and found.can_be_resumed:
            self._jobs_folder = self.path / str(found.jobs_folder)
            self._delete_jobs(_CHECKPOINT, {*found.study_names} - {*self._manifest.study_names})
            if number := self._delete_jobs(_EARLIER_JOB_FILE, found.study_names):
                jobs = counted(number, "finished job")
                message = f"{jobs} in {self.path} will be redone: the work was done by {found.maker}."
                warn(message, Notice, stacklevel=1)
        else:
            self._jobs_folder = unused_path(self.path / JOBS_FOLDER)
        self._manifest.jobs_folder = self._jobs_folder.name
        self._manifest.files, self._manifest.digests = list(self._written), self._written
        self._write_manifest()
        self._jobs_folder.mkdir(exist_ok=True)

    def _delete_jobs(self, pattern: re.Pattern[str], studies: Collection[str]) -> int:
        """Delete these studies' files from the folder of jobs, and nothing else. Return their number."""
        files = [
            file
            for file in self._jobs_folder.glob("*")
            if (match := pattern.fullmatch(file.name)) and match[1] in studies
        ]
        for file in files:
            file.unlink()
        return len(files)

    def _write_manifest(self) -> None:
        write_atomically(self.path / MANIFEST, self._manifest.to_json())

    def tables(self, threads: int, scheduler: str | None, progress: Progress | None) -> Tables:
        """Return each study's table. Only the jobs that have no saved result are run."""
        if self._finished:
            if address := next(filter(is_address, self._spec.seated), None):
                message = (
                    f"these results are the last run's. If the bot at {address} has changed, add --force."
                )
                warn(message, Notice, stacklevel=1)
            return self._finished
        runs = []
        for study, work in zip(self._spec.studies, self._spec.work, strict=True):
            checkpoint = Checkpoint(checkpoint_for(self._jobs_folder / study.name), sync=True)
            files = self._manifest.player_files[study.name]  # as they were when the spec was read
            runs.append(StudyRun(study, work, settings_of(study), checkpoint, files))
        tables = run_studies(runs, threads, scheduler, progress)
        self._manifest.player_files = {run.study.name: run.series.files for run in runs}
        return tables

    def publish(self, tables: Tables, report: Document) -> None:
        """Write the tables and the report, mark the manifest complete, and only then drop the checkpoints."""
        saved = {
            name: text
            for study in self._spec.studies
            for name, text in study.files(tables[study.name]).items()
        }
        files = {f"{name}.csv": csv_of(table) for name, table in tables.items()} | {
            name: content.encode() if isinstance(content, str) else content
            for name, content in (report_files(report) | saved).items()
        }
        manifest = self._manifest
        with uninterrupted():
            if not self._finished:
                write_atomically(
                    self.path / TABLES, json_of({name: tables[name] for name in manifest.study_names})
                )
            for name in {**self._written, **files}:
                self._update(name, files.get(name))
            manifest.digests = {name: digest_of(content) for name, content in files.items()}
            manifest.complete, manifest.jobs_folder, manifest.files = True, None, [TABLES, *files]
            self._write_manifest()
            if not self._finished:
                self._delete_jobs(_CHECKPOINT, manifest.study_names)
                with suppress(OSError):  # the user has put something else there
                    self._jobs_folder.rmdir()

    def _update(self, name: str, content: bytes | None) -> None:
        """Give a file this content, or delete it if there is none.

        A file that the user has edited stays as it is, and any new content goes beside it. With `force`, the
        user's file is moved aside instead.
        """
        path, as_written = self.path / name, self._written.get(name)
        found = digest_of(path.read_bytes()) if path.is_file() else None
        wanted = None if content is None else digest_of(content)
        if found == wanted:
            return
        if found not in (None, as_written):
            if not self._force:
                _leave_edited(path, None if wanted == as_written else content)
                return
            _move_aside(path)
        if content is None:
            path.unlink(missing_ok=True)
        else:
            write_atomically(path, content)


def _move_aside(path: Path) -> None:
    """Rename a file that the user may have written, so that the experiment can use its name."""
    kept = path.rename(unused_path(marked(path, "edited")))
    warn(f"{path} may have been edited, so it is kept as {kept.name}.", Notice, stacklevel=1)


def _leave_edited(path: Path, new_content: bytes | None) -> None:
    """Say that an edited file was left alone, and write any new content beside it."""
    message = f"{path} may have been edited, so it is left as it is."
    if new_content is not None:
        beside = marked(path, "new")
        if not (beside.is_file() and beside.read_bytes() == new_content):
            write_atomically(beside := unused_path(beside), new_content)
        message += f" The new one is in {beside.name}."
    warn(message, Notice, stacklevel=1)
