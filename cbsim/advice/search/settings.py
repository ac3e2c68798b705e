"""How a question is to be searched."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from cbsim.advice.search.objective import TIE_BREAK
from cbsim.rules.numbers import DEFAULT_SEED, read_deals, read_seed, read_threads

Opponents = str | Sequence[str] | None  # one name, or three in turn order


@dataclass(frozen=True)
class Settings:
    """None stands for the default, which may depend on the game."""

    me: str | None = None  # the policies assumed, by name
    opponents: Opponents = None
    objective: str | None = None
    margin_price: float = TIE_BREAK  # under `win`, the chance of winning that a stake of margin counts for
    # If not, who holds what is not counted, nor are chances of winning unless they are the objective.
    in_full: bool = True

    # The effort: either every action in so many deals, or a budget of playouts that goes mostly to the
    # contenders.
    deals: int | None = None
    playouts: int | None = None
    deadline: float = math.inf  # on `time.perf_counter`; a heat that would pass it is not begun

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
