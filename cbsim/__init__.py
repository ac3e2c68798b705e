"""Monte Carlo strategy analysis for Call Break and six related games.

The names in `__all__` are the whole public interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from cbsim.errors import InputError, PlayerError

if TYPE_CHECKING:
    from cbsim.advice.advise import advise
    from cbsim.advice.answer import Advice
    from cbsim.games.view import View
    from cbsim.players.roster import player
    from cbsim.report.experiment import experiment
    from cbsim.studies.arena import arena
    from cbsim.studies.batch.run import batch
    from cbsim.studies.results import ArenaResult

__version__ = "0.1.0"
__all__ = [
    "Advice",
    "ArenaResult",
    "InputError",
    "PlayerError",
    "View",
    "advise",
    "arena",
    "batch",
    "experiment",
    "player",
]

# Loaded on first use, so that `cbsim --help` does not wait for numba.
_HOMES = {
    "advise": "advice.advise",
    "Advice": "advice.answer",
    "arena": "studies.arena",
    "ArenaResult": "studies.results",
    "batch": "studies.batch.run",
    "experiment": "report.experiment",
    "player": "players.roster",
    "View": "games.view",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'cbsim' has no attribute {name!r}")
    return getattr(import_module(f"cbsim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
