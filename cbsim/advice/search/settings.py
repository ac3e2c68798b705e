"""`Settings`: everything about a search other than the position, such as the players and the effort."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cbsim.advice.search.objective import TIE_BREAK
from cbsim.rules.numbers import DEFAULT_SEED, read_deals, read_seed, read_threads

Opponents = str | Sequence[str] | None  # one name, or three in turn order


@dataclass(frozen=True)
class Settings:
    """How to search. None stands for the default, which may depend on the game."""

    me: str | None = None  # the policy that makes our own later moves, by name
    opponents: Opponents = None
    objective: str | None = None
    # Under the objective `win`, how much chance of winning one stake of margin is worth.
    margin_price: float = TIE_BREAK
    # False saves time by skipping who holds each card, and the chance of winning unless that is the
    # objective.
    in_full: bool = True

    # The effort. With `deals`, every action is played out in that many. Otherwise the actions race for a
    # budget of `playouts`, most of which goes to the contenders.
    deals: int | None = None
    playouts: int | None = None
    deadline: float = math.inf  # by `time.perf_counter`; the race starts no heat that would end after it

    seed: int = DEFAULT_SEED
    threads: int = 1


def read_settings(
    *,
    me: str | None = None,
    opponents: Opponents = None,
    objective: str | None = None,
    deals: object = None,
    seed: object = None,
    threads: object = None,
    in_full: bool = True,
) -> Settings:
    """Return the settings that a user's flags or keywords of these names ask for."""
    return Settings(
        me,
        opponents,
        objective,
        in_full=in_full,
        seed=read_seed(seed),
        deals=None if deals is None else read_deals(deals),
        threads=read_threads(threads),
    )
