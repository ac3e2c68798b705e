"""Choosing where jobs run: on local threads or on a Dask cluster. Nothing is saved here; see `runner.py`."""

from collections.abc import Callable, Iterable, Iterator
from importlib.util import find_spec
from operator import call
from typing import TypeVar

from cbsim.errors import missing_extra
from cbsim.plumbing.parallel import ordered_map

R = TypeVar("R")


def run_jobs(
    jobs: Iterable[Callable[[], R]],
    threads: int,
    scheduler: str | None = None,
    players: Iterable[str] = (),
) -> Iterator[R]:
    """Yield each job's result in order. With a `scheduler`'s address, the jobs run on that Dask cluster.

    `players` names those whose files a cluster's workers must have. It is read again for each job, so it may
    grow as the jobs are made.
    """
    if scheduler is None:
        return ordered_map(call, jobs, threads)
    if not find_spec("distributed"):
        raise missing_extra("--scheduler", "cluster")
    from cbsim.runs.cluster import run_on_cluster  # here, since Dask is optional

    return run_on_cluster(jobs, scheduler, players)
