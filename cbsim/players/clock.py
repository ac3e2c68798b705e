"""Cutting off a player's own code when its time is up."""

import queue
import signal
import threading
import time
import weakref
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, TypeVar

R = TypeVar("R")

WAIT_SECONDS = 0.2  # at a time, since on Windows Ctrl-C does not break into a wait

_Task = tuple[Callable[[], Any], Future[Any]]


class TimeUp(BaseException):
    """Raised inside a player that is too slow. It is no Exception, so the player's handlers let it by."""


class Clock:
    """An alarm breaks into a slow player where there is one, which is on the main thread and not on Windows.

    Elsewhere the player moves on a thread of its own, always the same one, and is left behind if it is slow.
    """

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._tasks: queue.SimpleQueue[_Task | None] | None = None

    def run(self, move: Callable[[], R]) -> R:
        """Return `move()`, or raise `TimeUp`."""
        deadline = time.monotonic() + self.seconds
        has_alarm = hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()
        result = self._with_alarm(move) if has_alarm else self._on_own_thread(move, deadline)
        if time.monotonic() > deadline:  # compiled code cannot be broken into
            raise TimeUp
        return result

    def _with_alarm(self, move: Callable[[], R]) -> R:
        def ring(*_: object) -> None:
            raise TimeUp

        handler = signal.signal(signal.SIGALRM, ring)
        timer = signal.setitimer(signal.ITIMER_REAL, self.seconds)
        try:
            return move()
        finally:
            signal.setitimer(signal.ITIMER_REAL, *timer)
            signal.signal(signal.SIGALRM, handler)

    def _on_own_thread(self, move: Callable[[], R], deadline: float) -> R:
        if self._tasks is None:
            # Unlike a pool's thread, a daemon that is stuck does not keep the program from ending.
            self._tasks = queue.SimpleQueue()
            threading.Thread(target=_work_through, args=[self._tasks], daemon=True).start()
            weakref.finalize(self, self._tasks.put, None)
        answer: Future[R] = Future()
        self._tasks.put((move, answer))
        while not wait([answer], min(WAIT_SECONDS, self.seconds)).done:
            if time.monotonic() > deadline:
                raise TimeUp
        return answer.result()


def _work_through(tasks: queue.SimpleQueue[_Task | None]) -> None:
    for move, answer in iter(tasks.get, None):
        try:
            answer.set_result(move())
        except BaseException as error:
            answer.set_exception(error)
        del move, answer  # which would keep the clock, and so this thread, alive
