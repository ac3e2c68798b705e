"""Running jobs in order, on local threads or on a Dask cluster. A job's result does not depend on where."""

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
    """Yield each job's result. `players` are those that the jobs seat, and may grow as jobs are made."""
    if scheduler is None:
        return ordered_map(call, jobs, threads)
    if not find_spec("distributed"):
        raise missing_extra("--scheduler", "cluster")
    from cbsim.runs.cluster import run_on_cluster

    return run_on_cluster(jobs, scheduler, players)
