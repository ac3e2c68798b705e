"""Running work on several threads, in a way that gives the same result as one thread would.

A long job is cut into numbered blocks of deals. The blocks run side by side, and their results come back in
order. The compiled kernel releases Python's global lock, so the threads really do use every core.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from contextvars import ContextVar
from threading import Event
from typing import NamedTuple, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# How many deals are in a block. That many fit in the CPU's second-level cache, and are played in a small
# fraction of a second, so Ctrl-C is noticed promptly.
BLOCK_SIZE = 4096

# Called with how much work is done, and how much there is in all.
Progress = Callable[[int, int], None]


class Block(NamedTuple):
    """A share of the deals. Its number seeds its random cards, so any thread gets the same result from it."""

    number: int
    size: int


def blocks(total: int, size: int = BLOCK_SIZE, first_number: int = 0) -> Iterator[Block]:
    """Yield the blocks that make up `total` deals. The last may be smaller than the rest."""
    for number, start in enumerate(range(0, total, size), first_number):
        yield Block(number, min(size, total - start))


class Cancelled(BaseException):
    """Nobody wants the result any more. This does for any thread what Ctrl-C does for the main one."""


# A server puts an event here for the thread that answers a request, and sets it if the client hangs up.
cancellation: ContextVar[Event | None] = ContextVar("cancellation", default=None)


def cancellable(items: Iterable[T]) -> Iterator[T]:
    """Yield the items one by one, and raise `Cancelled` as soon as this thread's work has been cancelled."""
    for item in items:
        if (cancelled := cancellation.get()) and cancelled.is_set():
            raise Cancelled
        yield item


def ordered_map(
    work: Callable[[T], R], jobs: Iterable[T], threads: int, ahead: int = 2
) -> Generator[R, None, None]:
    """Run each job on a pool of threads, and yield the results in the order of the jobs.

    Only `ahead` jobs for each thread are taken from `jobs` at a time, so memory stays flat however many there
    are. Raise it if some jobs are much longer than others, or the threads will run out of work behind one.
    """
    with closing(_results(work, jobs, threads, ahead)) as results:
        yield from cancellable(results)


def _results(work: Callable[[T], R], jobs: Iterable[T], threads: int, ahead: int) -> Generator[R, None, None]:
    if threads == 1:
        yield from map(work, jobs)
        return
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[R]] = deque()
    try:
        with until_error(jobs) as made:
            for job in made:
                running.append(pool.submit(work, job))
                if len(running) > ahead * threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def until_error(items: Iterable[T]) -> Iterator[Iterator[T]]:
    """Put off an error from `items` until the end of the `with` block, where it is raised.

    Inside the block the items simply run out. So if row 100 of a file cannot be read, the work that has begun
    on the 99 before it is still finished and saved.
    """
    failures: list[Exception] = []

    def made() -> Iterator[T]:
        try:
            yield from items
        except Exception as error:
            failures.append(error)

    yield made()
    if failures:
        raise failures[0]
