"""The figures that advice gives for each option and each card, worked out from a race's sums.

To add a figure for each option:

1. Add a field to `ActionStatistics`, and work it out in `statistics_of`. It is then in `Advice.table`, in the
   JSON and in the data of a `hands` study. List it in `BATCH_FIGURES` to have it in a batch's table too.
   No playout is kept, so a figure that does not follow from `RaceSums` must first be gathered in `sums.py`.
   The chance of each number of tricks is gathered already, and is the field `tricks`.
2. Give it a column in `show/options.py`, for the terminal, the page and the notebook. The report of a `hands`
   study has its own headings, in `studies/kinds/hands.py`.
3. Describe it in docs/advice.md.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np

from cbsim.advice.search.sums import RaceSums
from cbsim.advice.worlds.likelihood import Floats
from cbsim.kernel.tally import Chances, Measure
from cbsim.kernel.win_chance import CERTAIN
from cbsim.plumbing.statistics import Estimate
from cbsim.positions.question import Question
from cbsim.rules.actions import AUCTION_DECISIONS, EXCHANGE_DECISIONS, Action
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT, Card, without
from cbsim.rules.scoring import FIRST_GAME_EVENT, MADE, Scoring

K = TypeVar("K")
V = TypeVar("V")

# The fields of `ActionStatistics` that every row of `cbsim batch` has, in the order of its columns.
BATCH_FIGURES = ("expected_score", "stderr", "make", "mean_tricks")
TRIM_ZEROS_BEYOND = 30  # a distribution with more values than this drops the zeros at its end


@dataclass(frozen=True)
class ActionStatistics:
    """How one action turns out. Users see this class in `Advice.options`, and its fields are JSON keys."""

    option: str  # the action's name
    deals: int  # how many worlds it was played out in
    expected_score: float
    stderr: float  # the standard error of `expected_score`
    expected_margin: float  # our score less the mean of the other sides', signed so that more is better
    margin_stderr: float
    loss: float  # how far it is behind the best action, by the objective
    loss_stderr: float
    make: float  # the chance of making our bid or contract
    win: float  # the chance of finishing first in the match, or in this deal if no match was given
    win_stderr: float
    mean_tricks: float
    tricks: list[float]  # the chance of each number of tricks, from 0
    extras: dict[str, Any]  # the game's own figures, such as the chance of shooting the moon
    # Each seat's chance of making its call, or None if it has no call to make.
    seat_make: list[float | None] = field(default_factory=list)
    suit_tricks: dict[str, float] = field(default_factory=dict)  # the mean tricks won with each suit's cards

    def to_dict(self) -> dict[str, Any]:
        return {name: figure for name, figure in vars(self).items() if name != "extras"} | self.extras


def statistics_of(
    question: Question, sums: RaceSums, action: Action, index: int, loss: Estimate
) -> ActionStatistics:
    """Return an action's figures in points and chances. `index` is its place in `equivalent_actions`."""
    rules, me = question.game.rules, question.position.me
    unit, has_calls = rules.scoring.unit, rules.spec.first_decision in AUCTION_DECISIONS
    score, margin, win = (sums.estimate(index, each) for each in (Measure.SCORE, Measure.MARGIN, Measure.WIN))
    chances = Chances(rules, sums.shares(index))
    return ActionStatistics(
        option=str(action),
        deals=sums.deals(index),
        expected_score=score.mean / unit,
        stderr=score.stderr / unit,
        expected_margin=margin.mean / rules.margins.scale / unit,
        margin_stderr=margin.stderr / rules.margins.scale / unit,
        loss=loss.mean,
        loss_stderr=loss.stderr,
        make=chances.of_event(MADE),
        win=win.mean / CERTAIN,
        win_stderr=win.stderr / CERTAIN,
        mean_tricks=_mean_of(chances.tricks),
        tricks=chances.tricks,
        extras=_extras(rules.scoring, chances),
        seat_make=[
            chances.of_making(rules.seating.turns_between(me, seat)) if has_calls else None
            for seat in rules.seating.seats
        ],
        suit_tricks=chances.suit_tricks,
    )


def _extras(scoring: Scoring, chances: Chances) -> dict[str, Any]:
    """Return the chances of the game's own events, and its distribution with the mean."""
    extras: dict[str, Any] = {
        key: chances.of_event(FIRST_GAME_EVENT << number) for number, key in enumerate(scoring.events)
    }
    if scoring.distribution:
        by_value = chances.distribution
        while len(by_value) > TRIM_ZEROS_BEYOND and not by_value[-1]:
            by_value.pop()
        extras[f"mean_{scoring.distribution.key}"] = _mean_of(by_value)
        extras[scoring.distribution.key] = by_value
    return extras


def _mean_of(chances: Sequence[float]) -> float:
    return math.fsum(value * chance for value, chance in enumerate(chances))


def card_wins(question: Question, sums: RaceSums, index: int) -> Mapping[Card, float]:
    """Return the chance that each card we keep wins a trick, after the action with this index."""
    chances = Chances(question.game.rules, sums.shares(index))
    given_away = (
        question.equivalent_actions[index][0].cards if question.decision in EXCHANGE_DECISIONS else ()
    )
    kept = question.game.rules.pack.in_order(without(question.position.hand.cards, given_away))
    return LazyMapping(kept, chances.of_winning_with)


def holders_of(question: Question, shares: Floats) -> dict[Card, list[float]]:
    """Return each unseen card's chance of being in each seat's hand now.

    `shares` is what the kernel's `count_holders` counted, as shares of all the worlds. Where both copies of a
    card are unseen, as in Pinochle, the chances are for any one copy.
    """
    pack, state, me = question.game.rules.pack, question.state, question.position.me
    play, mine = state.play, question.position.hand.cards
    gone = list(map(question.known_to_be_gone, question.game.rules.seating.seats))
    holders = {}
    for card, unseen in Counter(question.hidden_cards).items():
        code = play.ranking.code[card] if play else pack.code_of(card)
        bit = (code & WHOLE_SUIT).bit_length()
        # Each copy of a card has its own bit. The kernel counts seats from ours, so turn them back to seat 1.
        copies = np.roll(shares[:, code >> SUIT_SHIFT, bit - pack.copies : bit].sum(axis=1), me).tolist()
        copies[me] -= mine.count(card)
        # The counts include cards that have since been played. Rounding drops the subtraction's float error.
        holders[card] = [
            max(round((held - gone[seat].count(card)) / unseen, 12), 0.0) for seat, held in enumerate(copies)
        ]
    return holders


class LazyMapping(Mapping[K, V]):
    """A mapping that works out each value when it is first read, since a batch reads only the best few."""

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

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle it as a plain dict, since the function that works out its values cannot be pickled."""
        return dict, (dict(self),)
