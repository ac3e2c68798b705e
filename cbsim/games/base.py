"""What a game supplies."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS, Card
from cbsim.engine.deals import Deals
from cbsim.engine.lanes import Rows
from cbsim.engine.policy import Lineup
from cbsim.engine.rules import TrickRules
from cbsim.errors import AgainstTheRules, InputError, quoted
from cbsim.games.house import Rulebook, Rules
from cbsim.games.position import Position, Question
from cbsim.games.tricks import Play

R = TypeVar("R")


@dataclass(frozen=True)
class Deal:
    """A whole deal in progress, hidden cards included."""

    hands: tuple[tuple[Card, ...], ...]  # as dealt
    calls: tuple[str, ...]
    play: Play

    @property
    def to_move(self) -> int:
        return len(self.calls) if len(self.calls) < SEATS else self.play.to_play

    def held(self, seat: int) -> tuple[Card, ...]:
        gone = set(self.play.cards)
        return tuple(card for card in self.hands[seat] if card not in gone)


class Game(ABC):
    """One game under one set of house rules."""

    name: ClassVar[str]
    title: ClassVar[str]
    rulebook: ClassVar[Rulebook]
    unit: ClassVar[int]  # scores are whole numbers of 1/unit points
    objective: ClassVar[str]  # the default
    call_inputs: ClassVar[tuple[int, int]]  # how many the call model has for the seat, and for a suit

    rules: Rules
    trick_rules: TrickRules
    calls: tuple[str, ...]
    shipped_weights: Path

    @abstractmethod
    def __init__(self, rules: Rules) -> None: ...

    def checked(self, check: Callable[[Self], R]) -> R:
        """Run a check. If it fails here but passes under another preset, the error says so."""
        try:
            return check(self)
        except AgainstTheRules as error:
            for preset in self.rulebook.presets:
                try:
                    check(type(self)(self.rulebook.choose(preset)))
                except AgainstTheRules:
                    continue
                except InputError:
                    pass  # another mistake, which has nothing to do with the rules
                raise InputError(f"{error} The preset {preset} allows it: --rules {preset}.") from None
            raise

    # The plain rules.

    @abstractmethod
    def start(self, hands: Sequence[Sequence[Card]]) -> Deal: ...

    @abstractmethod
    def options(self, deal: Deal) -> tuple[str, ...]:
        """What the seat to move may do. There is nothing once the deal is over."""

    @abstractmethod
    def apply(self, deal: Deal, option: str) -> Deal: ...

    @abstractmethod
    def score(self, deal: Deal) -> tuple[int, ...]: ...

    def check_calls(self, made: Sequence[str]) -> None:
        if len(made) > SEATS:
            raise InputError(f"there are {len(made)} calls, but only {SEATS} seats.")
        for seat, call in enumerate(made, 1):
            if call not in self.calls:
                raise AgainstTheRules(
                    f"seat {seat} cannot have called {quoted(call)}: calls run from {self.calls[0]} "
                    f"to {self.calls[-1]}."
                )

    @abstractmethod
    def ask(self, position: Position) -> Question:
        """Check a position, and say what its options are and which deals fit it."""

    @abstractmethod
    def match_odds(self, rounds_to_come: int) -> NDArray[np.int64]:
        """A seat's odds of finishing first, by how far behind the leader it is."""

    # The compiled stages.

    @abstractmethod
    def screen(self, deals: Deals) -> None:
        """Give no weight to deals that would be thrown in."""

    @abstractmethod
    def prepare(self, deals: Deals, lineup: Lineup, rng: Rows, called: int) -> None:
        """Finish the auction, of which `called` turns are already written, forcing each deal's option."""

    @abstractmethod
    def reckon(self, deals: Deals, lineup: Lineup, rng: Rows, first: int, end: int) -> None:
        """Write what seats from `first` to before `end` think their hands are worth, leaving their calls."""

    @abstractmethod
    def observe_call(self, deals: Deals, seat: int, work: Deals) -> None:
        """Leave the call model's inputs in `work[group]`, for the learner."""

    @abstractmethod
    def settle(self, deals: Deals) -> None:
        """Turn tricks into scores."""
