"""Running numbered jobs in order, and saving each result so that a stopped run can resume.

A command describes its work as a `Series` of `Job`s, and reads the results from `run_series`. A batch has a
job for each row, a dataset one for each block of positions, and an experiment a series for each study.

Each result is saved in the series' checkpoint under a fingerprint of cbsim, the settings, the job's input and
the players' files. A later run uses the saved results up to the first whose fingerprint differs, and redoes
the rest. So a resumed run gives exactly what an unbroken one would. Only a few jobs are in memory at a time.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import chain, islice
from typing import Any, Generic, TypeVar
from warnings import warn

import msgspec

from cbsim.errors import InputError, Notice
from cbsim.players.roster import files_read_by_bots, is_address, player_files
from cbsim.players.watched_files import WRITTEN, FileDigests, changed_file, digest_of_file
from cbsim.plumbing.parallel import until_error
from cbsim.runs.checkpoint import Checkpoint, Fingerprint
from cbsim.runs.digests import cbsim_digest, digest_of, merged_digests
from cbsim.runs.workers import run_jobs
from cbsim.words import counted

Q = TypeVar("Q")
R = TypeVar("R")


@dataclass(frozen=True)
class Job(Generic[Q, R]):
    """One piece of work, whose result is the same wherever and whenever it is run."""

    question: Q  # the job's own input. Its repr goes into the fingerprint, and it comes back with the result
    work: Callable[[], R]  # may be pickled for a cluster, and must return what JSON can hold
    players: Sequence[str] = ()  # by name, so that their files are watched


class Series(Generic[Q, R]):
    """Jobs in a fixed order, with the checkpoint that keeps their results. A series can be run once."""

    def __init__(self, jobs: Iterable[Job[Q, R]], result_type: type[R], settings: object) -> None:
        """`settings` is whatever else the results depend on, and its repr goes into every fingerprint.

        A saved result is converted from JSON back to `result_type`.
        """
        self.checkpoint: Checkpoint | None = None  # set this before the run, or nothing is saved
        self._to_do: Iterator[tuple[int, Job[Q, R]]] = enumerate(jobs)
        self._result_type = result_type
        self._settings = digest_of(repr(settings))
        self._digest_when_resumed = cache(digest_of_file)
        self.files: FileDigests = {}  # every file of the players so far, with its digest when first seen
        self.resumed = 0  # how many results came from the checkpoint

    def was_saved_with_other_settings(self) -> bool:
        """Return whether the checkpoint holds another command's work, which that command could resume."""
        first = next(self.checkpoint.saved_jobs(), None) if self.checkpoint else None
        return bool(
            first
            and first.fingerprint.cbsim == cbsim_digest()
            and first.fingerprint.settings != self._settings
        )

    def saved_results(self) -> Iterator[tuple[Q, R]]:
        """Yield the saved results that still hold. Drop any others from the checkpoint, and say why."""
        if not self.checkpoint:
            return
        last_kept = None
        with closing(self.checkpoint.saved_jobs()) as saved_jobs:
            # The saved jobs come first in the zip, so that no job is lost when they run out.
            for saved, (number, job) in zip(saved_jobs, self._to_do, strict=False):
                if cause := self._cause_to_redo(saved.fingerprint, number, job):
                    dropped = counted(1 + sum(1 for _ in saved_jobs), "finished job")
                    message = f"{dropped} in {self.checkpoint.path} will be redone: {cause}."
                    warn(message, Notice, stacklevel=1)
                    self._to_do = chain([(number, job)], self._to_do)
                    break
                files = {name: self._saved_files[name] for name in saved.fingerprint.files}
                self.files = merged_digests(self.files, files)
                self.resumed += 1
                last_kept = saved
                yield job.question, msgspec.convert(saved.result, self._result_type)
        self.checkpoint.drop_after(last_kept)

    def _cause_to_redo(self, saved: Fingerprint, number: int, job: Job[Q, R]) -> str | None:
        """Return why a saved result cannot stand for this job, or None if it can."""
        now = self._fingerprint(number, job, {})
        if saved.cbsim != now.cbsim:
            return "they were made by another version of cbsim"
        if changed := self._changed_since_saved(saved.files):
            return f"{changed} has changed"
        if saved.settings != now.settings:
            return "they were made with other settings"
        if saved.question != now.question:
            return "the input has changed"
        if added := self._changed_since_saved(now.files):  # such as a file that a bot did not load before
            return f"{added} has changed"
        if address := next(filter(is_address, job.players), None):
            return f"there is no telling whether the bot at {address} has changed"
        return None

    def _changed_since_saved(self, files: FileDigests) -> str | None:
        """Return the first of these files that is not as the checkpoint has it. A bot's output is ignored."""
        for name, digest in files.items():
            saved = self._saved_files.get(name, "never read")
            if WRITTEN not in (digest, saved) and saved != self._digest_when_resumed(name):
                return name
        return None

    @cached_property
    def _saved_files(self) -> FileDigests:
        """The files of all the saved jobs together, since a bot may first read or write one in a late job."""
        files: FileDigests = {}
        for saved in self.checkpoint.saved_jobs() if self.checkpoint else ():
            files = merged_digests(files, saved.fingerprint.files)
        return files

    def _fingerprint(self, number: int, job: Job[Q, R], read: FileDigests) -> Fingerprint:
        """Return a job's fingerprint. `read` has any files that its bots read while it ran."""
        names = [*self._watch_files_of(job), *read]
        files = {name: self.files[name] for name in names}
        return Fingerprint(cbsim_digest(), self._settings, digest_of(repr((number, job.question))), files)

    def _watch_files_of(self, job: Job[Q, R]) -> list[str]:
        """Note the digests of any new files among those of a job's players, and return all their names."""
        named = [name for player in job.players for name in player_files(player)]
        loaded = files_read_by_bots(job.players)
        new = {name: digest_of_file(name) for name in named if name not in self.files}
        self.files = merged_digests(self.files, new | loaded)
        return [*named, *loaded]

    def bundles(self, size: int) -> Iterator[list[tuple[int, Job[Q, R]]]]:
        """Yield the jobs that are left, with their numbers, so many at a time.

        If the input breaks off, the jobs before that point are yielded before the error is raised.
        """
        with until_error(self._to_do) as readable:
            while bundle := list(islice(readable, size)):
                for _, job in bundle:
                    self._watch_files_of(job)  # before it runs, so that a change while it runs is caught
                yield bundle

    def check_files(self, read: FileDigests, on_cluster: bool) -> None:
        """Stop the run if a player's file has changed. `read` has those that a finished job's bots read."""
        self.files = merged_digests(self.files, read)
        inputs = {name: digest for name, digest in read.items() if self.files[name] != WRITTEN}
        changed = changed_file(inputs)
        if changed and on_cluster:
            raise InputError(
                f"a worker has another {changed}. Put this machine's file at that same path there."
            )
        if changed := changed or changed_file(self.files):
            raise InputError(
                f"{changed} was changed during the run, so the results would mix two versions of it."
            )

    def save(self, bundle: Sequence[tuple[int, Job[Q, R]]], results: Sequence[R], read: FileDigests) -> None:
        """Add a bundle's results to the checkpoint, if there is one."""
        if self.checkpoint:
            fingerprints = (self._fingerprint(number, job, read) for number, job in bundle)
            self.checkpoint.add(zip(fingerprints, results, strict=True))


def run_series(
    every_series: Sequence[Series[Q, R]], threads: int, scheduler: str | None = None, jobs_at_once: int = 1
) -> Generator[tuple[Q, R], None, None]:
    """Yield each job's question and result: first all that were saved, and then the rest as they are done.

    The results of each series are in its own order. The series share the threads, or the Dask cluster at the
    address `scheduler`. Small jobs can be handed over `jobs_at_once` at a time, which changes no result.
    """
    for series in every_series:
        yield from series.saved_results()

    started: deque[tuple[Series[Q, R], list[tuple[int, Job[Q, R]]]]] = deque()
    players_with_files: set[str] = set()  # whose files a cluster's workers must have too

    def tasks() -> Iterator[Callable[[], tuple[list[R], FileDigests]]]:
        for series in every_series:
            for bundle in series.bundles(jobs_at_once):
                players = {name for _, job in bundle for name in job.players if player_files(name)}
                players_with_files.update(players)
                started.append((series, bundle))
                yield partial(_run_bundle, [job.work for _, job in bundle], sorted(players))

    for results, read in run_jobs(tasks(), threads, scheduler, players_with_files):
        series, bundle = started.popleft()
        series.check_files(read, on_cluster=scheduler is not None)
        series.save(bundle, results, read)
        yield from zip((job.question for _, job in bundle), results, strict=True)


def _run_bundle(works: Sequence[Callable[[], Any]], players: Sequence[str]) -> tuple[list[Any], FileDigests]:
    """Run on a worker. Return the results, and the files that the bots have read on that machine."""
    return [work() for work in works], files_read_by_bots(players)
