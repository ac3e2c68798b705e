"""Starting the helper processes, and ending them with the command that started them.

A helper only saves time. If one cannot start or fails, the command compiles what it needs by itself.
"""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.games.registry import GAMES
from cbsim.kernel.simd import cache

if TYPE_CHECKING:
    import subprocess

# There are only so many large functions to share out, and each helper takes about 250 MB while it compiles.
MOST_HELPERS = 4

Part = Literal["play", "tally", "dealing", "steps", "networks", "calls", "cards"]
# What any first answer needs. The command itself starts from the other end of this list.
_FIRST_ANSWER: tuple[Part, ...] = "play", "tally", "steps", "dealing", "networks"

_running: "list[subprocess.Popen[bytes]]" = []


class Rehearsal(NamedTuple):
    """A small run that makes the kernel compile one part of what advice needs."""

    game: str
    rules: dict[str, str]
    part: Part

    @property
    def receipt(self) -> Path:
        """An empty file in the cache, which says that this has been done."""
        return cache.receipt(json.dumps(self))


def _rehearsals(game: Game, *parts: Part) -> list[Rehearsal]:
    return [Rehearsal(game.spec.name, dict(game.rules.house.values), part) for part in parts]


@contextmanager
def sharing_compiles(get_game: Callable[[], Game], get_cores: Callable[[], int]) -> Iterator[None]:
    """If anything has to be compiled meanwhile, have the other cores compile the rest of a first answer."""

    def start() -> None:
        # The game is only a guess for a command that reads it from a file, so its rules may not fit.
        with suppress(InputError):
            if not _running:
                _start(_rehearsals(get_game(), *_FIRST_ANSWER), get_cores() - 1, is_urgent=True)

    cache.on_compile.append(start)
    try:
        yield
    finally:
        cache.on_compile.remove(start)
        _stop()


@contextmanager
def compiling_ahead(game: Game, cores: int, every_game: bool = False) -> Iterator[None]:
    """Meanwhile, compile all that advice needs in this game, on whatever cores are idle."""
    others = [name for name in GAMES if every_game and name != game.spec.name]
    ahead = _rehearsals(game, *_FIRST_ANSWER, "cards", "calls")
    ahead += [Rehearsal(name, {}, part) for part in ("calls", "cards") for name in others]
    _start(ahead, cores, is_urgent=False)
    try:
        yield
    finally:
        _stop()


def _start(rehearsals: Sequence[Rehearsal], helpers: int, is_urgent: bool) -> None:
    import subprocess  # which a warm start does without

    to_do = [each for each in rehearsals if not os.path.exists(each.receipt)]  # noqa: PTH110 (never raises)
    command = [sys.executable, "-Pm", "cbsim.advice.warmup.rehearsals", json.dumps([to_do, is_urgent])]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    quiet = subprocess.DEVNULL
    with suppress(OSError):
        for _ in range(min(helpers, MOST_HELPERS, len(to_do))):
            (folder := to_do[0].receipt.parent).mkdir(parents=True, exist_ok=True, mode=0o700)
            if not os.access(folder, os.W_OK):
                return
            # A helper ends when its input closes, so it cannot outlive this process even if that is killed.
            _running.append(
                subprocess.Popen(command, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, env=environment)
            )


def _stop() -> None:
    while _running:
        with _running.pop() as helper:
            helper.kill()
