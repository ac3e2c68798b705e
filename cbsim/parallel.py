"""Cutting work into blocks, and running the blocks side by side with their results in order."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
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


def ordered_map(work: Callable[[T], R], jobs: Iterable[T], threads: int) -> Iterator[R]:
    """Do as `map` does, on threads, holding only a few jobs at a time however many there are."""
    if threads == 1:
        yield from map(work, jobs)
        return
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[R]] = deque()
    failures: list[Exception] = []
    try:
        for job in until_error(jobs, failures):
            running.append(pool.submit(work, job))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
        if failures:
            raise failures[0]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def until_error(jobs: Iterable[T], failures: list[Exception]) -> Iterator[T]:
    """Yield jobs until making one fails, and then note why, so that those under way can be finished first."""
    try:
        yield from jobs
    except Exception as error:
        failures.append(error)
