"""Running jobs on a Dask cluster, with the same results as on this machine.

Before each job, the worker checks that it has the same cbsim and the same players' files as this machine.
Jobs and results travel as pickled bytes, so the scheduler never opens them and needs no cbsim itself.
"""

import logging
import pickle
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from itertools import islice
from typing import Any, NamedTuple, TypeVar
from warnings import warn

import cloudpickle
import distributed

from cbsim.errors import InputError, Notice, PlayerError
from cbsim.players.watched_files import digest_of_file
from cbsim.plumbing.parallel import until_error
from cbsim.runs.digests import file_digests, package_digests
from cbsim.words import quoted

R = TypeVar("R")

CONNECT_SECONDS = 10
POLL_SECONDS = 1  # how often the workers are counted, since they may join or leave at any time
JOBS_PER_THREAD = 4  # submitted ahead, so that no worker waits for its next job


class _CheckedJob(NamedTuple):
    """A pickled job, with the digests that its worker's cbsim and files must have.

    Unpickling one checks the worker and runs the job. So Dask's task is just `pickle.loads`, which a
    scheduler without cbsim can import.
    """

    package: Mapping[str, str]
    files: Mapping[str, str | None]
    job: bytes = b""  # if this is empty, the worker is only checked

    def __reduce__(self) -> tuple[Any, ...]:
        return _run_on_worker, tuple(self)


def _run_on_worker(package: Mapping[str, str], files: Mapping[str, str | None], job: bytes) -> bytes | str:
    """Return the job's pickled result or error. If this worker differs, return a sentence that says how."""
    for what, digest in package_digests().items():
        if digest != package[what]:
            return f"has a cbsim with other {what}. Install this same cbsim there, and restart it."
    for name, expected in files.items():
        if (found := digest_of_file(name)) != expected:
            fault = "has no" if found is None else "has a different"
            return f"{fault} {name}. Put this machine's file at that same path there."
    try:
        return pickle.dumps(pickle.loads(job)() if job else None)
    except (InputError, PlayerError) as error:
        return pickle.dumps(error)


def run_on_cluster(
    jobs: Iterable[Callable[[], R]], address: str, players: Iterable[str] = ()
) -> Generator[R, None, None]:
    """Yield each job's result in order. Any failure of the cluster itself is a `ConnectionError`.

    `players` has the names of the players whose files the workers must have. It is read again for each job,
    so the caller may add to it as the jobs are made.
    """
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError:
        raise InputError(f"{quoted(address)} is not an address like tcp://127.0.0.1:8786.") from None
    except (OSError, RuntimeError):
        raise ConnectionError(f"no Dask scheduler answered at {address}") from None
    with until_error(jobs) as made, _without_dasks_tracebacks(), client:
        try:
            yield from _ClusterRun(client, players).results(made)
        except (InputError, PlayerError):
            raise
        except (Exception, distributed.CancelledError) as error:
            # A client that has lost its scheduler fails in many ways, depending on what it was doing.
            if client.status != "running" or isinstance(error, distributed.comm.CommClosedError):
                raise ConnectionError(f"the Dask scheduler at {address} has gone away") from None
            if isinstance(error, distributed.KilledWorker | distributed.CancelledError):
                raise ConnectionError(
                    f"the cluster at {address} lost a job: {type(error).__name__}"
                ) from None
            raise


@contextmanager
def _without_dasks_tracebacks() -> Iterator[None]:
    """Keep Dask's client from logging a broken connection, which the run reports in one line."""

    def drop(record: logging.LogRecord) -> bool:
        return False

    with ExitStack() as stack:
        for logger in map(logging.getLogger, ("distributed.client", "distributed.batched")):
            logger.addFilter(drop)
            stack.callback(logger.removeFilter, drop)
        yield


class _ClusterRun:
    """Keeps a cluster supplied with jobs, and collects their results in order."""

    def __init__(self, client: Any, players: Iterable[str]) -> None:
        self._client = client
        self._players = players
        self._threads: int | None = None
        self._last_polled = -float("inf")

    def results(self, jobs: Iterator[Callable[[], R]]) -> Iterator[R]:
        self._refuse_workers_that_differ()
        running: deque[Any] = deque()
        while True:
            # If a worker dies, the scheduler runs its jobs again elsewhere, with the same results.
            # With no workers yet, one job is still submitted, so that there is something to wait for.
            for job in islice(jobs, max(JOBS_PER_THREAD * self._thread_count() - len(running), not running)):
                running.append(
                    self._client.submit(pickle.loads, self._pickled(cloudpickle.dumps(job)), pure=False)
                )
            if not running:
                return
            try:
                running[0].exception(POLL_SECONDS)  # waits for the job, and does not raise its error
            except TimeoutError:
                continue
            yield self._result_of(running.popleft())

    def _thread_count(self) -> int:
        if time.monotonic() - self._last_polled > POLL_SECONDS:
            threads = sum(self._client.nthreads().values())
            if not threads and self._threads != 0:
                warn("the cluster has no workers, so the run is waiting for one.", Notice, stacklevel=1)
            self._threads, self._last_polled = threads, time.monotonic()
        return self._threads or 0

    def _pickled(self, job: bytes = b"") -> bytes:
        return pickle.dumps(_CheckedJob(package_digests(), file_digests(self._players), job))

    def _result_of(self, future: Any) -> Any:
        """Return a finished job's result, or raise its error."""
        reply = future.exception() or future.result()
        if not isinstance(reply, bytes):
            self._refuse_workers_that_differ()
            if isinstance(reply, str | ImportError):  # from a worker that has since left
                raise InputError(f"a worker {_difference(reply)}")
            raise reply
        if isinstance(result := pickle.loads(reply), InputError | PlayerError):
            raise result
        return result

    def _refuse_workers_that_differ(self) -> None:
        replies = self._client.run(pickle.loads, self._pickled(), on_error="return")
        for worker, reply in sorted(replies.items()):
            if not isinstance(reply, bytes | OSError):  # an OSError means that the worker has just died
                raise InputError(f"the worker at {worker} {_difference(reply)}")


def _difference(reply: str | BaseException) -> str:
    """Return how a worker differs, from what it answered or from the error that unpickling raised there."""
    if isinstance(reply, str):
        return reply
    has_none = isinstance(reply, ModuleNotFoundError) and reply.name == "cbsim"
    fault = "has no cbsim" if has_none else f"has a different or broken cbsim ({reply})"
    return f"{fault}. Install this same cbsim there, and restart it."
