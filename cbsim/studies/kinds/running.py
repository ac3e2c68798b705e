"""Taking studies through the runner, from their jobs to their tables."""

from collections.abc import Sequence

import pandas as pd

from cbsim.errors import InputError
from cbsim.players.watched_files import FileDigests
from cbsim.plumbing.parallel import Progress
from cbsim.runs.checkpoint import Checkpoint
from cbsim.runs.runner import Job, Series, run_series
from cbsim.studies.kinds.study import Rows, Study, Work


class StudyRun:
    """A study's jobs as a series for the runner, and the table that their rows make."""

    def __init__(
        self,
        study: Study,
        work: Sequence[Work],
        settings: object = None,
        checkpoint: Checkpoint | None = None,
        files: FileDigests | None = None,
    ) -> None:
        """The last three arguments are those of `Series`, for a run that can be resumed."""
        self.study, self.size = study, len(work)
        seated = study.seated
        jobs = (Job(study.name, each, seated) for each in work)
        self.series = Series(jobs, Rows, settings, checkpoint, files)
        self._rows: Rows = []
        self._done = 0
        self._table: pd.DataFrame | None = None

    def add(self, rows: Rows) -> None:
        """Take the next job's rows. After the last job, only the table is kept, which is much smaller."""
        self._rows += rows
        self._done += 1
        if self._done == self.size and self._rows:
            table, self._rows = self.study.table(pd.DataFrame(self._rows)), []
            names = {
                name: table[name].map(self.study.shown) for name in ("player", "opponents") if name in table
            }
            self._table = table.assign(**names)

    @property
    def table(self) -> pd.DataFrame:
        if self._table is None:
            raise InputError(
                f"the study {self.study.name} has no hand to play: its rules, or its condition, allow none."
            )
        return self._table


def run_studies(
    runs: Sequence[StudyRun], threads: int, scheduler: str | None = None, progress: Progress | None = None
) -> dict[str, pd.DataFrame]:
    """Return each study's table by its name. `progress` is not called for jobs that were already saved."""
    by_name, total = {run.study.name: run for run in runs}, sum(run.size for run in runs)
    every_series = [run.series for run in runs]
    for done, (name, rows) in enumerate(run_series(every_series, threads, scheduler), 1):
        by_name[name].add(rows)
        if progress and done > sum(series.resumed for series in every_series):
            progress(done, total)
    return {name: run.table for name, run in by_name.items()}


def run_study(study: Study, threads: int, progress: Progress | None = None) -> pd.DataFrame:
    """Return one study's table, saving nothing on the way."""
    return run_studies([StudyRun(study, list(study.jobs()))], threads, progress=progress)[study.name]
