"""The time limit on a user's bot, which interrupts its code when a move takes too long."""

import queue
import signal
import threading
import time
import weakref
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

from cbsim.kernel.simd import cache

R = TypeVar("R")

WAIT_SECONDS = 0.2  # the longest single wait, since on Windows Ctrl-C cannot interrupt one
# A move gets this much longer for each stage of the kernel that cbsim compiles during it, as on a first run.
# Most take under a second, and this leaves room for a slow or busy machine.
SECONDS_FOR_A_COMPILE = 30.0

_Task = tuple[Callable[[], Any], Future[Any]]
_is_borrowed = False  # whether `borrowed_alarm` is in force
_seconds_allowed = 0.0  # for all the compiles so far


class TimeUp(BaseException):
    """Raised inside a player that is too slow. Its own `except Exception` cannot catch this."""


def _allow_for_a_compile() -> None:
    global _seconds_allowed
    _seconds_allowed += SECONDS_FOR_A_COMPILE
    if _is_borrowed and (left := signal.getitimer(signal.ITIMER_REAL)[0]):
        signal.setitimer(signal.ITIMER_REAL, left + SECONDS_FOR_A_COMPILE)


cache.on_compile.append(_allow_for_a_compile)


def _now() -> float:
    """Return the time in seconds, less what has been allowed for compiles."""
    return time.monotonic() - _seconds_allowed


def _has_alarm() -> bool:
    """Return whether SIGALRM can be used, which is on the main thread and not on Windows."""
    return hasattr(signal, "setitimer") and threading.get_ident() == threading.main_thread().ident


def _ring(*_: object) -> None:
    raise TimeUp


@contextmanager
def borrowed_alarm() -> Iterator[None]:
    """Take over the program's SIGALRM handler and timer, and give them back afterwards.

    Doing this costs more than a quick move does, so a caller can do it once around many moves.
    """
    global _is_borrowed
    if not _has_alarm() or _is_borrowed:
        yield
        return
    started, (left, interval) = time.monotonic(), signal.setitimer(signal.ITIMER_REAL, 0)
    handler = signal.signal(signal.SIGALRM, _ring)
    _is_borrowed = True
    try:
        yield
    finally:
        _is_borrowed = False
        signal.signal(signal.SIGALRM, handler)
        if left:
            signal.setitimer(signal.ITIMER_REAL, max(left - (time.monotonic() - started), 1e-6), interval)


class Clock:
    """One player's time limit for a move.

    Where SIGALRM is available, it interrupts a slow player. Elsewhere the player moves on a thread of its
    own, always the same one, which is abandoned if a move takes too long.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._tasks: queue.SimpleQueue[_Task | None] | None = None

    def run(self, move: Callable[[], R]) -> R:
        """Return `move()`, or raise `TimeUp`."""
        deadline = _now() + self.seconds
        result = self._with_alarm(move) if _has_alarm() else self._on_own_thread(move, deadline)
        if _now() > deadline:  # the alarm cannot interrupt compiled code, so a move may still overrun
            raise TimeUp
        return result

    def _with_alarm(self, move: Callable[[], R]) -> R:
        if not _is_borrowed:
            with borrowed_alarm():
                return self._with_alarm(move)
        outer_timer = signal.setitimer(signal.ITIMER_REAL, self.seconds)  # a player may run an arena itself
        try:
            return move()
        finally:
            signal.setitimer(signal.ITIMER_REAL, *outer_timer)

    def _on_own_thread(self, move: Callable[[], R], deadline: float) -> R:
        if self._tasks is None:
            # Unlike a pool's thread, a daemon that is stuck does not keep the program from ending.
            self._tasks = queue.SimpleQueue()
            threading.Thread(target=_work_through, args=[self._tasks], daemon=True).start()
            weakref.finalize(self, self._tasks.put, None)
        answer: Future[R] = Future()
        self._tasks.put((move, answer))
        while not wait([answer], min(WAIT_SECONDS, self.seconds)).done:
            if _now() > deadline:
                raise TimeUp
        return answer.result()


def _work_through(tasks: queue.SimpleQueue[_Task | None]) -> None:
    for move, answer in iter(tasks.get, None):
        try:
            answer.set_result(move())
        except BaseException as error:
            answer.set_exception(error)
        del move, answer  # they refer to the clock, and this thread ends only once that is collected
