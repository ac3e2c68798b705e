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
from functools import cache, partial
from importlib.util import find_spec
from itertools import chain, islice
from operator import call
from typing import Any, Generic, TypeVar
from warnings import warn

import msgspec

from cbsim.errors import InputError, Notice, missing_extra
from cbsim.players.roster import files_read_by_bots, is_address, player_files
from cbsim.players.watched_files import WRITTEN, FileDigests, changed_file, digest_of_file
from cbsim.plumbing.parallel import ordered_map, until_error
from cbsim.runs.checkpoint import Checkpoint, Fingerprint
from cbsim.runs.digests import cbsim_digest, digest_of, merged_digests
from cbsim.words import counted

T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Job(Generic[T, R]):
    """One piece of work, whose result is the same wherever and whenever it is run."""

    # What the job is about, such as a batch's row. Its repr goes into the fingerprint, and `run_series`
    # yields it with the result.
    input: T
    work: Callable[[], R]  # may be pickled for a cluster, and must return what JSON can hold
    players: Sequence[str] = ()  # by name, so that a change to their files is noticed


Bundle = list[tuple[int, Job[T, R]]]  # jobs that go to a worker together, each with its number


class Series(Generic[T, R]):
    """Jobs in a fixed order, with the checkpoint that keeps their results. A series can be run once."""

    def __init__(
        self,
        jobs: Iterable[Job[T, R]],
        result_type: type[R],
        settings: object = None,
        checkpoint: Checkpoint | None = None,
        files: FileDigests | None = None,
    ) -> None:
        """Describe a series, without running any of its jobs.

        A saved result is converted from JSON back to `result_type`. With no checkpoint, none is saved.
        `settings` is whatever else the results depend on, and its repr goes into every fingerprint. `files`
        has the digests of any players' files that the caller has already loaded.
        """
        self._to_do: Iterator[tuple[int, Job[T, R]]] = enumerate(jobs)
        self._result_type, self._settings = result_type, digest_of(repr(settings))
        self._checkpoint = checkpoint
        self.files = files or {}  # every file of the players so far, with its digest when first seen
        self.resumed = 0  # how many results came from the checkpoint

    def was_saved_with_other_settings(self) -> bool:
        """Return whether the checkpoint holds another command's work, which that command could resume."""
        first = next(self._checkpoint.saved_jobs(), None) if self._checkpoint else None
        return bool(
            first
            and first.fingerprint.cbsim == cbsim_digest()
            and first.fingerprint.settings != self._settings
        )

    def saved_results(self) -> Iterator[tuple[T, R]]:
        """Yield the saved results that still hold. Drop any others from the checkpoint, and say why."""
        if not (checkpoint := self._checkpoint):
            return
        # All the saved jobs' files are merged first, since a bot may first read or write one in a late job.
        saved_files: FileDigests = {}
        for saved in checkpoint.saved_jobs():
            saved_files = merged_digests(saved_files, saved.fingerprint.files)

        @cache
        def has_changed(name: str) -> bool:
            return name not in saved_files or saved_files[name] not in (WRITTEN, digest_of_file(name))

        last_kept = None
        with closing(checkpoint.saved_jobs()) as saved_jobs:
            # The saved jobs come first in the zip, so that no job is lost when they run out.
            for saved, (number, job) in zip(saved_jobs, self._to_do, strict=False):
                now = self._fingerprint(number, job)
                if cause := _cause_to_redo(job, saved.fingerprint, now, has_changed):
                    dropped = counted(1 + sum(1 for _ in saved_jobs), "finished job")
                    warn(f"{dropped} in {checkpoint.path} will be redone: {cause}.", Notice, stacklevel=1)
                    self._to_do = chain([(number, job)], self._to_do)
                    break
                files = {name: saved_files[name] for name in saved.fingerprint.files}
                self.files = merged_digests(self.files, files)
                self.resumed += 1
                last_kept = saved
                yield job.input, msgspec.convert(saved.result, self._result_type)
        checkpoint.drop_after(last_kept)

    def bundles(self, size: int) -> Iterator[Bundle[T, R]]:
        """Yield the jobs that are left, `size` at a time.

        If reading the jobs fails, those before that point are yielded before the error is raised.
        """
        with until_error(self._to_do) as readable:
            while bundle := list(islice(readable, size)):
                for _, job in bundle:
                    self._watch_files_of(job)  # before it runs, so that a change while it runs is caught
                yield bundle

    def save(self, bundle: Bundle[T, R], results: Sequence[R], read: FileDigests, on_cluster: bool) -> None:
        """Add a bundle's results to the checkpoint, or stop the run if a player's file has changed.

        `read` has the files that the bundle's bots read, as they were on the machine that ran it.
        """
        self.files = merged_digests(self.files, read)
        changed = changed_file({name: digest for name, digest in read.items() if self.files[name] != WRITTEN})
        if changed and on_cluster:
            raise InputError(
                f"a worker has a different {changed}. Put this machine's file at that same path there."
            )
        if changed := changed or changed_file(self.files):
            raise InputError(
                f"{changed} was changed during the run, so the results would mix two versions of it."
            )
        if self._checkpoint:
            fingerprints = (self._fingerprint(number, job, read) for number, job in bundle)
            self._checkpoint.add(zip(fingerprints, results, strict=True))

    def _fingerprint(self, number: int, job: Job[T, R], read: Iterable[str] = ()) -> Fingerprint:
        """Return a job's fingerprint. `read` names any files that its bots read while it ran."""
        names = [*self._watch_files_of(job), *read]
        files = {name: self.files[name] for name in names}
        return Fingerprint(cbsim_digest(), self._settings, digest_of(repr((number, job.input))), files)

    def _watch_files_of(self, job: Job[T, R]) -> list[str]:
        """Return the names of the files of a job's players, and add the digests of new ones to `files`."""
        named = [name for player in job.players for name in player_files(player)]
        loaded = files_read_by_bots(job.players)
        new = {name: digest_of_file(name) for name in named if name not in self.files}
        self.files = merged_digests(self.files, new | loaded)
        return [*named, *loaded]


def _cause_to_redo(
    job: Job[T, R], saved: Fingerprint, now: Fingerprint, has_changed: Callable[[str], bool]
) -> str | None:
    """Return why a job's saved result cannot be used, or None if it can."""
    if saved.cbsim != now.cbsim:
        return "the work was done by another version of cbsim"
    if changed := next(filter(has_changed, saved.files), None):
        return f"{changed} has changed"
    if saved.settings != now.settings:
        return "the work was done with other settings"
    if saved.input != now.input:
        return "the input has changed"
    for name, digest in now.files.items():  # a bot may load a file that it did not load before
        if digest != WRITTEN and has_changed(name):
            return f"{name} has changed"
    if address := next(filter(is_address, job.players), None):
        return f"cbsim cannot tell whether the bot at {address} has changed"
    return None


def run_series(
    every_series: Sequence[Series[T, R]], threads: int, scheduler: str | None = None, jobs_at_once: int = 1
) -> Generator[tuple[T, R], None, None]:
    """Yield each job's input and result: first all that were saved, and then the rest as they are done.

    The results of each series are in its own order. The series share the threads, or the Dask cluster at the
    address `scheduler`. Small jobs can go to a worker `jobs_at_once` at a time, which changes no result.
    """
    for series in every_series:
        yield from series.saved_results()

    started: deque[tuple[Series[T, R], Bundle[T, R]]] = deque()
    players_with_files: set[str] = set()  # whose files a cluster's workers must have too

    def tasks() -> Iterator[Callable[[], tuple[list[R], FileDigests]]]:
        for series in every_series:
            for bundle in series.bundles(jobs_at_once):
                players = {name for _, job in bundle for name in job.players if player_files(name)}
                players_with_files.update(players)
                started.append((series, bundle))
                yield partial(_run_bundle, [job.work for _, job in bundle], sorted(players))

    if scheduler is None:
        finished = ordered_map(call, tasks(), threads)
    elif find_spec("distributed"):
        from cbsim.runs.cluster import run_on_cluster  # here, since Dask is optional

        finished = run_on_cluster(tasks(), scheduler, players_with_files)
    else:
        raise missing_extra("--scheduler", "cluster")
    with closing(finished):  # so that a stop also stops the workers
        for results, read in finished:
            series, bundle = started.popleft()
            series.save(bundle, results, read, on_cluster=scheduler is not None)
            yield from zip((job.input for _, job in bundle), results, strict=True)


def _run_bundle(works: Sequence[Callable[[], Any]], players: Sequence[str]) -> tuple[list[Any], FileDigests]:
    """Run on a worker. Return the results, and the files that the bots have read on that machine."""
    return [work() for work in works], files_read_by_bots(players)
