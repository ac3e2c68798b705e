"""Holding a player to the rules and the clock."""

import signal
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

from cbsim.advice.reading import read_options
from cbsim.errors import PlayerError, quoted
from cbsim.games.base import Game
from cbsim.games.questions import spelt_out
from cbsim.games.view import View
from cbsim.players.base import Player, game_of
from cbsim.players.bhoos import check_game
from cbsim.players.policy import PolicyPlayer
from cbsim.players.remote import RemoteBot
from cbsim.players.roster import TIMEOUT, read_player
from cbsim.players.search import Search

R = TypeVar("R")


class _TimeUp(BaseException):
    """Not an Exception, so that a player's own handlers let it through."""


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Break into code that overstays, where the platform allows. Elsewhere it is caught on return."""
    if not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return

    def ring(*_: object) -> None:
        raise _TimeUp

    handler, timer = signal.signal(signal.SIGALRM, ring), signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)


@dataclass(frozen=True)
class Entrant:
    """A player, whose every fault becomes a `PlayerError` that names it."""

    title: str
    player: Player
    timeout: float | None  # seconds a move

    def guarded(self, action: Callable[[], R]) -> R:
        if self.timeout is None:
            return action()
        started = time.monotonic()
        try:
            with _alarm(self.timeout):
                result = action()
            if time.monotonic() - started > self.timeout:
                raise _TimeUp
        except (_TimeUp, TimeoutError):
            raise PlayerError(f"{self.title} timed out: no answer in {self.timeout:g} s.") from None
        except PlayerError as error:
            raise PlayerError(f"{self.title} {error}.") from None
        except (Exception, SystemExit) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise PlayerError(
                f"{self.title} raised {error!r} at {place.filename}, line {place.lineno}."
            ) from error
        return result

    def move(self, view: View) -> str:
        answer = self.guarded(lambda: self.player.act(view))
        written = answer if isinstance(answer, list | tuple) else str(answer)
        option = ", ".join(read_options(game_of(view), view.decision, written, view.options))
        if option not in view.options:
            trick = f" to {' '.join(view.trick)}" if view.trick else ""
            raise PlayerError(
                f"{self.title} chose an illegal {view.decision}, {quoted(answer)}{trick}, "
                f"when it could choose {spelt_out(view.options, 'or')}."
            )
        return option


def enter(game: Game, given: object, title: str, seed: int, timeout: float = TIMEOUT) -> Entrant:
    """Built-in players are trusted, and may need time to compile."""
    player = read_player(game, given, seed, timeout)
    if isinstance(player, RemoteBot):
        check_game(game)
    return Entrant(title, player, None if isinstance(player, PolicyPlayer | Search) else timeout)
