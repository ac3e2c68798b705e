"""Cutting work into blocks, and running the blocks side by side with their results in order."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from contextvars import ContextVar
from threading import Event
from typing import NamedTuple, TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Deals in a block. One block's buffer fits a second-level cache, and takes a small fraction of a second,
# so Ctrl-C is prompt.
BLOCK_SIZE = 4096

# Called with how much work is done, and how much there is in all.
Progress = Callable[[int, int], None]


class Block(NamedTuple):
    """A block is seeded by its number, so its result does not depend on which thread runs it."""

    number: int
    size: int


def blocks(total: int, size: int = BLOCK_SIZE, first_number: int = 0) -> Iterator[Block]:
    """Yield the blocks that make up so many deals. The last may be short."""
    for number, start in enumerate(range(0, total, size), first_number):
        yield Block(number, min(size, total - start))


class Cancelled(BaseException):
    """Nobody wants the result any more. This does for any thread what Ctrl-C does for the main one."""


cancellation: ContextVar[Event | None] = ContextVar("cancellation", default=None)


def cancellable(items: Iterable[T]) -> Iterator[T]:
    """Yield the items, and raise `Cancelled` in place of the next once this thread's event is set."""
    for item in items:
        if (cancelled := cancellation.get()) and cancelled.is_set():
            raise Cancelled
        yield item


def ordered_map(work: Callable[[T], R], jobs: Iterable[T], threads: int) -> Generator[R, None, None]:
    """Do as `map` does, on threads, holding only a few jobs at a time however many there are."""
    with closing(_results(work, jobs, threads)) as results:
        yield from cancellable(results)


def _results(work: Callable[[T], R], jobs: Iterable[T], threads: int) -> Generator[R, None, None]:
    if threads == 1:
        yield from map(work, jobs)
        return
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[R]] = deque()
    try:
        with until_error(jobs) as made:
            for job in made:
                running.append(pool.submit(work, job))
                if len(running) > 2 * threads:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


@contextmanager
def until_error(items: Iterable[T]) -> Iterator[Iterator[T]]:
    """Give the items until making one fails. That error is raised once the block has done its work."""
    failures: list[Exception] = []

    def made() -> Iterator[T]:
        try:
            yield from items
        except Exception as error:
            failures.append(error)

    yield made()
    if failures:
        raise failures[0]
