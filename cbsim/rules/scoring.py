"""What shared code needs to know about a game's scores, and how scores become margins.

The arithmetic of scoring a deal is in each game's `Rules.result`. That also reports **events**, such as a
made bid or a shot moon, whose chances advice then shows.
"""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from cbsim.rules.cards import Card
from cbsim.rules.seating import Seating
from cbsim.rules.trick_rules import TrickRules

# A seat's events are bit flags. Every game has these two, and gives its own the higher bits.
MADE = 1  # the seat did what it set out to do, such as making its bid
ATTEMPTED = 2  # the seat had a bid or a contract to make, unlike a defender
FIRST_GAME_EVENT = 4

TOOK, HELD = "took", "held"  # a card may score for the seat that won it in a trick, or that was dealt it


class Distribution(NamedTuple):
    """A count, other than a seat's own tricks, for which advice gives the chance of each value."""

    key: str  # in the JSON
    largest: int


class Scoring(NamedTuple):
    """The facts about one game's scoring that advice, reviews and the scoreboard rely on."""

    stake: float  # roughly the points that ride on one card, which sets what counts as a tie or a blunder
    unit: int = 1  # scores are kept as whole numbers of 1/unit points, so 10 means tenths
    objective: str = "margin"  # what advice maximises before the play, unless it is told otherwise
    events: tuple[str, ...] = ()  # the JSON key of each of the game's own events, from `FIRST_GAME_EVENT` up
    distribution: Distribution | None = None
    bag_limit: int = 0  # how many bags (overtricks carried between deals) bring the penalty; 0 for no bags
    bag_penalty: int = 0
    # A side's total and the bags that it carries always differ by a multiple of this. It is 10 under the
    # usual rules of Spades, so a total of 448 shows 8 bags.
    bag_step: int = 1
    bonus_cards: tuple[Card, ...] = ()  # cards that score for whoever takes them, apart from any card points
    honours: str = ""  # the ranks of trump that score for the side which was dealt them
    # The points that even the `strong` policy loses to mistakes in a deal, for each card of its hand. Reviews
    # allow for this when they measure luck. `benches/reviews.py strong` measures it.
    strong_loses: float = 0
    largest_prize: float = 0  # the most points that can hang on one rare event, such as a bonus
    reads_totals: bool = False  # a deal's scores can depend on the totals of the match so far
    point_value: int = 1  # what players call one card point: 10 at a Pinochle table that counts in tens
    bonus_points: int = 0  # what `TrickRules.bonus_card` adds to its taker's card points
    redeal_event: int = 0  # the event, if any, which means that the deal does not count and is dealt again

    @property
    def has_bags(self) -> bool:
        return self.bag_limit > 0

    def bags_shown_by(self, total: int) -> int | None:
        """Return the bags that a side with this total carries, or None if the total does not show them."""
        possible = range(total % self.bag_step, self.bag_limit, self.bag_step)
        if not self.bag_penalty:  # then bags make no difference
            return possible[0] if possible else 0
        return possible[0] if len(possible) == 1 else None

    def cards_to_credit(self, trump: str | None) -> dict[Card, str]:
        """Return the cards that score apart from the tricks' points, each with `TOOK` or `HELD`.

        A user who poses an ending has to say who took or held any of these that has already been played.
        """
        honours = [rank + trump for rank in self.honours] if trump else []
        return dict.fromkeys(self.bonus_cards, TOOK) | dict.fromkeys(honours, HELD)

    def number_of(self, event: int) -> int:
        """Return the index in `events` of one of the game's own events, given its bit."""
        return (event // FIRST_GAME_EVENT).bit_length() - 1

    def key_of(self, event: int) -> str:
        """Return the JSON key of one of the game's own events, given its bit."""
        return self.events[self.number_of(event)]


class _DealFigures(NamedTuple):
    """The fields of `DealResult`, which are apart because a named tuple cannot define `__new__`."""

    scores: tuple[int, ...]
    events: tuple[int, ...]
    bags: tuple[int, ...]  # carried into the next deal


class DealResult(_DealFigures):
    """How a finished deal went, by seat. Partners both have their side's score and bags."""

    __slots__ = ()

    def __new__(cls, scores: Sequence[int], events: Sequence[int], bags: Sequence[int] = ()) -> Self:
        """A game without bags leaves them out, and every seat then has 0."""
        return super().__new__(cls, tuple(scores), tuple(events), tuple(bags) or (0,) * len(scores))


def score_sign(rules: TrickRules) -> int:
    """Return what to multiply a score by so that more is better."""
    return -1 if rules.low_wins else 1


class Margins(NamedTuple):
    """Turns the scores of a deal into margins, and is reached as `rules.margins`.

    A seat's margin is its lead over the mean score of the other sides, signed so that more is always better.
    In the arrays that the methods take, the last axis is the seat.
    """

    seating: Seating
    sign: int  # as `score_sign` gives it
    unit: int = 1  # as in `Scoring`

    @property
    def scale(self) -> int:
        """What the kernel multiplies a margin by, so that the opponents' mean is a whole number."""
        return math.lcm(self.seating.size - 1, self.seating.sides - 1)

    @property
    def factors(self) -> tuple[int, ...]:
        """The weight of each score in a scaled margin: the seat's own, then the others' in turn order.

        With four players and no partners they are (3, -1, -1, -1). Partners have the same score, so only the
        first member of each side is counted, giving (3, -3, 0, 0).
        """
        rivals = self.seating.sides - 1
        factors = [self.scale, *[-self.scale // rivals] * rivals, *[0] * (self.seating.size - 1 - rivals)]
        return tuple(self.sign * factor for factor in factors)

    def scaled(self, scores: NDArray[Any]) -> NDArray[np.float64]:
        """Return each seat's margin in the game's units, times `scale`."""
        seats = np.arange(self.seating.size)
        turns_after = (seats[:, None] - seats) % len(seats)  # [seat scoring, seat with the margin]
        return np.asarray(scores @ np.array(self.factors, np.float64)[turns_after])

    def in_points(self, scores: NDArray[Any]) -> NDArray[np.float64]:
        """Return each seat's margin in points."""
        return self.scaled(scores) / (self.scale * self.unit)

    def signed_points(self, scores: NDArray[Any], objective: str) -> NDArray[np.float64]:
        """Return each seat's margin or score in points, as the objective says. More is always better."""
        return self.in_points(scores) if objective == "margin" else self.sign * scores / self.unit
