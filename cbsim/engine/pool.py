"""Running blocks of work on threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

# Each block is seeded by its index, so results do not depend on which thread runs it. One block's
# buffer fits a second-level cache, and it takes a small fraction of a second, so Ctrl-C is prompt.
BLOCK = 4096

# Told how much work is done, and how much there is in all.
Progress = Callable[[int, int], None]


def blocks(deals: int, first: int = 0, size: int = BLOCK) -> Iterator[tuple[int, int]]:
    """The index and size of each block of so many deals."""
    for index, start in enumerate(range(0, deals, size), first):
        yield index, min(size, deals - start)


def in_turn(work: Callable[[T], R], jobs: Iterable[T], threads: int) -> Iterator[R]:
    """Like `map`, on threads, holding only a few jobs at a time however many there are."""
    pool = ThreadPoolExecutor(threads)
    running: deque[Future[R]] = deque()
    try:
        for job in jobs:
            running.append(pool.submit(work, job))
            if len(running) > 2 * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
