"""The answer to a question."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from cbsim.advice.search.objective import default_objective
from cbsim.games.game import Game
from cbsim.games.text import Remarks
from cbsim.plumbing.statistics import without_infinities
from cbsim.positions.question import Question
from cbsim.rules.actions import Action, Decision, names_of
from cbsim.rules.cards import Card

if TYPE_CHECKING:
    import pandas as pd

K = TypeVar("K")
V = TypeVar("V")

EVALUATION_FORMAT = 1


@dataclass(frozen=True)
class ActionStatistics:
    """How one action turns out. This is public: its fields are JSON keys, and `extras` has the game's own."""

    option: str  # the action's name
    deals: int
    expected_score: float
    stderr: float
    expected_margin: float
    margin_stderr: float
    loss: float
    loss_stderr: float
    make: float
    win: float
    win_stderr: float
    mean_tricks: float
    tricks: list[float]
    extras: dict[str, Any]
    seat_make: list[float | None] = field(default_factory=list)  # by seat; None where it has no call to make
    suit_tricks: dict[str, float] = field(default_factory=dict)  # won with each suit's cards, by its letter

    def to_dict(self) -> dict[str, Any]:
        return {name: figure for name, figure in vars(self).items() if name != "extras"} | self.extras


@dataclass(frozen=True)
class OtherTable:
    """How the advised action fares at another kind of table. The fields are JSON keys."""

    me: str
    opponents: str
    best: str
    make: float
    expected_score: float
    stderr: float
    loss: float
    loss_stderr: float
    differs: bool  # the advised action is clearly not the best there


class LazyMapping(Mapping[K, V]):
    """Works out each value when it is first read. A batch reads only a few."""

    def __init__(self, keys: Iterable[K], value_of: Callable[[K], V]) -> None:
        self._values: dict[K, V | None] = dict.fromkeys(keys)
        self._value_of = value_of

    def __getitem__(self, key: K) -> V:
        value = self._values[key]
        if value is None:
            value = self._values[key] = self._value_of(key)
        return value

    def __iter__(self) -> Iterator[K]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


@dataclass(frozen=True)
class Evaluation:
    question: Question
    objective: str
    statistics: Mapping[Action, ActionStatistics]  # best first
    too_close: list[Action]  # those that cannot be told from the best
    card_wins: Mapping[Card, float]  # each named card's chance of winning a trick, after the best action
    me: str
    opponents: str
    seed: int
    effective_deals: int  # what the best action's weighted deals are worth in unweighted ones
    playouts: int
    seconds: float
    warnings: list[str]
    holders: Mapping[Card, list[float]]  # each unseen card's chance of being with each seat
    tables: Sequence[OtherTable] = ()

    @property
    def game(self) -> Game:
        return self.question.game

    @property
    def best(self) -> Action:
        return next(iter(self.statistics))

    @property
    def of_best(self) -> ActionStatistics:
        return self.statistics[self.best]

    @property
    def usual_objective(self) -> str:
        """What this decision is made for, unless the user or the match says otherwise."""
        return default_objective(self.game.rules, self.question.decision)

    @property
    def listed(self) -> dict[Action, ActionStatistics]:
        """The statistics that an answer shows: all, or the best few of a great many."""
        most = None if self.question.decision is Decision.CARD else self.game.text.most_listed
        return dict(islice(self.statistics.items(), most))

    @property
    def remarks(self) -> Remarks:
        losses = {action: statistics.loss for action, statistics in self.statistics.items()}
        return self.game.text.remarks(self.question.position, self.question.state, losses)

    def is_sound(self, action: Action) -> bool:
        """Return whether an action is the best, or cannot be told from it."""
        return action == self.best or action in self.too_close

    def to_dict(self) -> dict[str, Any]:
        """Return what `advise --json` prints. It leaves out the time, so that one question gives one text."""
        question, position = self.question, self.question.position
        return {
            "format": EVALUATION_FORMAT,
            "game": self.game.spec.name,
            "rules": dict(self.game.rules.house.values),
            "hand": str(position.hand),
            "seat": None if position.seat is None else position.seat + 1,
            "calls": list(position.calls),
            "played": list(position.played),
            **{name: value for name, value in question.state.public_parts.items() if value},
            "decision": str(question.decision),
            "objective": self.objective,
            "me": self.me,
            "opponents": self.opponents,
            "seed": self.seed,
            "playouts": self.playouts,
            "effective_deals": self.effective_deals,
            "best": str(self.best),
            "too_close": list(names_of(self.too_close)),
            "equivalent": [list(names_of(group)) for group in question.equivalent_actions if len(group) > 1],
            "options": [without_infinities(statistics.to_dict()) for statistics in self.listed.values()],
            "card_wins": dict(self.card_wins),
            "holders": dict(self.holders),
            "tables": [without_infinities(vars(table)) for table in self.tables],
            **self.remarks.json_keys,
            "assumed": list(question.assumed),
            "warnings": self.warnings,
        }

    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame([statistics.to_dict() for statistics in self.listed.values()])
