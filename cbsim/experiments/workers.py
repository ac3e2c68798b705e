"""Running jobs in order, on local threads or on a Dask cluster. A job's result does not depend on where."""

import logging
from collections.abc import Callable, Iterable, Iterator
from operator import call
from typing import TypeVar

from cbsim import __version__
from cbsim.errors import InputError, missing_extra
from cbsim.parallel import ordered_map, results_in_order
from cbsim.words import quoted

R = TypeVar("R")

CONNECT_SECONDS = 10
QUEUED = 4  # jobs for each of the cluster's threads


def run_jobs(jobs: Iterable[Callable[[], R]], threads: int, scheduler: str | None = None) -> Iterator[R]:
    return ordered_map(call, jobs, threads) if scheduler is None else _on_cluster(jobs, scheduler)


def _on_worker(job: Callable[[], R], version: str) -> R:
    if version != __version__:
        raise InputError(f"a worker has cbsim {__version__}, not {version}, so its results could differ.")
    return job()


def _on_cluster(jobs: Iterable[Callable[[], R]], address: str) -> Iterator[R]:
    try:
        import distributed
    except ImportError:
        raise missing_extra("--scheduler", "cluster") from None
    try:
        client = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except ValueError:
        raise InputError(f"{quoted(address)} is not an address like tcp://127.0.0.1:8786.") from None
    except (OSError, RuntimeError):
        raise ConnectionError(f"no Dask scheduler answered at {address}") from None
    with client:
        threads = sum(client.nthreads().values())
        if not threads:
            logging.getLogger("cbsim").warning("The cluster has no workers yet; waiting for one.")
        # The scheduler runs a lost job again, from the same seed.
        futures = (client.submit(_on_worker, job, __version__, pure=False) for job in jobs)
        try:
            yield from results_in_order(futures, ahead=QUEUED * max(threads, 4))
        except (distributed.KilledWorker, distributed.CancelledError) as error:
            raise ConnectionError(f"the cluster at {address} lost a job: {type(error).__name__}") from None
