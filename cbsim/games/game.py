"""`Game`, which gathers the six classes that make up a card game, under one set of house rules."""

from typing import Any, NamedTuple

from cbsim.expressions.vocabulary import Vocabulary
from cbsim.games.inference import Inference
from cbsim.games.kernel import Kernel
from cbsim.games.phases import Phases
from cbsim.games.text import Text
from cbsim.rules.house_rules import HouseRules
from cbsim.rules.match import Setup
from cbsim.rules.rules import GameSpec, Rules


class GameDefinition(NamedTuple):
    """The classes that a game's folder provides, as its `__init__.py` lists them for the registry."""

    rules: type[Rules]  # the rules in plain Python
    kernel: type[Kernel[Any]]  # the same rules, compiled to play many deals at once
    inference: type[Inference[Any]] = Inference  # what a position reveals about the hidden cards
    text: type[Text[Any]] = Text  # the sentences that only this game needs
    phases: type[Phases[Any]] = Phases  # its turns before the play, for asking bots one turn at a time
    vocabulary: type[Vocabulary[Any]] = (
        Vocabulary  # its own names and options, for expressions and strategies
    )

    @property
    def spec(self) -> GameSpec:
        return self.rules.spec


class Game:
    """A game with its house rules and one deal's setup, such as Oh Hell's hand size or Hearts' direction."""

    def __init__(self, definition: GameDefinition, house: HouseRules, setup: Setup | None = None) -> None:
        self.definition, self._setup = definition, setup
        self.spec = definition.spec
        self.rules = definition.rules(house, setup or {})
        self.kernel = definition.kernel(self.rules)
        self.inference = definition.inference(self.rules, self.kernel)
        self.text = definition.text(self.rules)
        self.phases = definition.phases(self.kernel)
        self.vocabulary = definition.vocabulary(self.rules, self.kernel.steps)

    def __str__(self) -> str:
        return f"{self.spec.title}, rules {self.rules.house}"

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the arguments, so that a cluster's worker builds the game afresh.

        A plain copy would hold duplicates of the kernel's kinds of step, which would not equal the originals.
        """
        return Game, (self.definition, self.rules.house, self._setup)

    def for_deal(self, setup: Setup) -> "Game":
        """Return the game with another deal's setup."""
        deals_differ = bool(self.rules.match.setups or self.rules.public_setup)
        return Game(self.definition, self.rules.house, setup) if deals_differ else self

    def for_round(self, round: int) -> "Game":
        """Return the game with the setup of this round of a match, counted from 1."""
        return self.for_deal(self.rules.match.setup_of(round))
