"""`Policy`: one simulated player, made up of a way of choosing, any strategies and any styles."""

from dataclasses import dataclass

from cbsim.policy.strategy import Strategy
from cbsim.policy.style import Style
from cbsim.policy.weights import Weights

# A policy's "chooser": what makes its choices. In a `Lineup`, the nth set of weights is LEARNED + n.
RANDOM, BASIC, LEARNED = range(3)
CHOOSER, FIRST_STYLE, STYLES = range(3)  # the columns of a lineup's settings


@dataclass(frozen=True)
class Policy:
    name: str
    chooser: int
    weights: Weights | None = None
    strategies: tuple[Strategy, ...] = ()  # whose rules overrule it, with the outermost first
    styles: tuple[Style, ...] = ()  # it takes one at random in each deal; with none, it makes no errors
    is_shipped: bool = False  # it uses cbsim's own weights, which are picked to suit each deal's rules
    shooter: Weights | None = None  # by which a seat goes for the moon, in a game with one: see `moon.py`

    def __hash__(self) -> int:
        return hash(self.name)  # hashing every style for each block of deals would be slow

    @property
    def is_stranger(self) -> bool:
        """Whether it stands for a person whose style is not wholly known, as `mixed` and a profile do."""
        return len(self.styles) > 1
