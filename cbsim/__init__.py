"""Monte Carlo strategy analysis for Call Break and six related games.

The names in `__all__` are the whole public interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from cbsim.errors import InputError, PlayerError

if TYPE_CHECKING:
    from cbsim.advice.request import advise
    from cbsim.advice.result import Advice
    from cbsim.contests.arena import arena
    from cbsim.contests.arena_result import ArenaResult
    from cbsim.contests.ladder import ladder
    from cbsim.contests.ladder_result import LadderResult
    from cbsim.env.environment import Env, Step
    from cbsim.env.pettingzoo import pettingzoo_env
    from cbsim.players.roster import player
    from cbsim.reviews.reviewing import Review, review
    from cbsim.rules.view import View
    from cbsim.studies.batch.run import batch
    from cbsim.studies.chart import chart
    from cbsim.studies.experiments.run import experiment
    from cbsim.studies.odds.deal_rows import deals
    from cbsim.studies.odds.run import odds

__version__ = "0.2.0"
__all__ = [
    "Advice",
    "ArenaResult",
    "Env",
    "InputError",
    "LadderResult",
    "PlayerError",
    "Review",
    "Step",
    "View",
    "advise",
    "arena",
    "batch",
    "chart",
    "deals",
    "experiment",
    "ladder",
    "odds",
    "pettingzoo_env",
    "player",
    "review",
]

# Loaded on first use, so that `cbsim --help` does not wait for numba.
_HOMES = {
    "advise": "advice.request",
    "Advice": "advice.result",
    "arena": "contests.arena",
    "ArenaResult": "contests.arena_result",
    "batch": "studies.batch.run",
    "chart": "studies.chart",
    "deals": "studies.odds.deal_rows",
    "odds": "studies.odds.run",
    "Env": "env.environment",
    "Step": "env.environment",
    "experiment": "studies.experiments.run",
    "ladder": "contests.ladder",
    "LadderResult": "contests.ladder_result",
    "pettingzoo_env": "env.pettingzoo",
    "player": "players.roster",
    "review": "reviews.reviewing",
    "Review": "reviews.reviewing",
    "View": "rules.view",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'cbsim' has no attribute {name!r}")
    return getattr(import_module(f"cbsim.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
