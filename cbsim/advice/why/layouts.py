"""Finding the unseen card, or the break of a suit, that the choice between two actions depends on.

We try every simple fact about the hidden hands, such as "seat 2 has the king" or "an opponent has no hearts".
Such a fact is a *layout*. It splits the deals into those where it is true and those where it is not. The
layout that matters is the one whose split explains most of the variance in the gain, which is how much better
the first action does than the second.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from cbsim.advice.why.comparison import Comparison
from cbsim.advice.why.tricks import ByDeal
from cbsim.positions.question import Question
from cbsim.rules.actions import Action
from cbsim.rules.cards import SUITS, Card

CLEAR_SPLIT = 4.5  # standard errors. Hundreds of layouts are tried, and the best of them always looks good.
RAREST = 0.04  # a layout that is rarer, or nearer to certain, is no use to a player
# A second split is reported only if it explains at least WORTH_TELLING times as much variance as the first,
# and if the correlation between the two layouts is no higher than MOST_ALIKE.
WORTH_TELLING, MOST_ALIKE = 0.3, 0.5
MOST_CARDS = 3  # in the table of who holds the key cards
FOR_THE_SUIT_PLAYED = 1.2  # how much more a layout counts if it is in a suit that either action plays


class Layout(NamedTuple):
    """A fact about the hidden hands, which holds if it is true of any of the seats in `turns`.

    The seat holds `card`. Or, with no card, it has at most `length` cards of `suit`, or at least so many if
    `or_more` is set.
    """

    turns: tuple[int, ...]  # seats, counted in turns after ours
    card: Card = ""
    suit: str = ""
    length: int = 0
    or_more: bool = False


class Split(NamedTuple):
    """A layout's chance, and the first action's mean gain in the deals with it and in those without."""

    layout: Layout
    chance: float
    gain_with: float
    gain_without: float

    @property
    def variance(self) -> float:
        """How much of the gain's variance from deal to deal the layout accounts for."""
        return self.chance * (1 - self.chance) * (self.gain_with - self.gain_without) ** 2


class Holders(NamedTuple):
    """The chances of having a card, or at least one of its copies."""

    in_turn: list[float]  # for each seat, in turn order from the asking seat
    nobody: float


class Layouts:
    """Every layout of one comparison, ranked by how much of the gain it explains."""

    def __init__(self, question: Question, comparison: Comparison, actions: tuple[Action, Action]) -> None:
        self._worlds, self._gains = comparison.worlds, comparison.gains
        state, rules, seating = question.state, question.game.rules, question.game.rules.seating
        absent = state.play.absent if state.play else ()
        self._turns = [
            turn for turn in seating.seats[1:] if seating.after(question.position.me, turn) not in absent
        ]
        self._opponents = tuple(turn for turn in self._turns if turn not in seating.side_of(0))
        # In Euchre a jack's suit depends on trump, which may be the very thing to decide.
        trump = state.trump or actions[0].suit or actions[1].suit or (state.turned or "")[1:]
        suit_of = rules.ranking(trump or rules.spec.suit_in_slot_0).suit
        self._lengths = {
            suit: sum(
                (held for card, held in self._worlds.copies_held.items() if suit_of[card] == suit),
                np.zeros((seating.size, len(comparison.gains)), np.int8),
            )
            for suit in SUITS
        }
        # Where two layouts say much the same, a player would name the one in the suit that is played.
        suits_played = {suit_of[card] for action in actions for card in action.cards}

        def interest(split: Split) -> float:
            suit = split.layout.suit or suit_of[split.layout.card]
            return split.variance * (FOR_THE_SUIT_PLAYED if suit in suits_played else 1)

        self._splits = sorted(self._every_split(), key=interest, reverse=True)

    def deals_with(self, layout: Layout) -> ByDeal:
        if layout.card:
            return np.asarray(self._worlds.copies_held[layout.card][list(layout.turns)].any(axis=0))
        lengths = self._lengths[layout.suit][list(layout.turns)]
        return np.asarray(
            (lengths >= layout.length if layout.or_more else lengths <= layout.length).any(axis=0)
        )

    def _every_layout(self) -> Iterator[Layout]:
        holders = list(dict.fromkeys([*((turn,) for turn in self._turns), self._opponents]))
        for card in self._worlds.copies_held:
            yield from (Layout(turns, card) for turns in holders)
        for suit, lengths in self._lengths.items():
            longest = int(lengths[self._turns].max())
            for turns in holders:
                for length in range(longest):
                    # For one seat, "at most 2" and "3 or more" make the same split. Try the more natural.
                    is_short = 2 * length < longest - 1 or not length
                    if is_short or len(turns) > 1:
                        yield Layout(turns, suit=suit, length=length)
                    if not is_short or len(turns) > 1:
                        yield Layout(turns, suit=suit, length=length + 1, or_more=True)

    def _every_split(self) -> Iterator[Split]:
        shares = self._worlds.weights / self._worlds.weights.sum()
        amounts = shares * self._gains
        gain = float(amounts.sum())
        for layout in self._every_layout():
            among = self.deals_with(layout)
            chance, amount = float((shares * among).sum()), float((amounts * among).sum())
            if RAREST <= chance <= 1 - RAREST:
                yield Split(layout, chance, amount / chance, (gain - amount) / (1 - chance))

    def _is_clear(self, split: Split) -> bool:
        among = self.deals_with(split.layout)
        errors = (self._worlds.mean(self._gains, deals).stderr for deals in (among, ~among))
        return abs(split.gain_with - split.gain_without) > CLEAR_SPLIT * math.hypot(*errors) + 1e-9

    def decisive(self) -> list[Split]:
        """Return the card and the break that matter most, or just one, or none if none clearly does."""
        # The splits are sorted best first, so this keeps the best one on a card and the best on a break.
        by_kind = {bool(split.layout.card): split for split in reversed(self._splits)}
        splits = [split for split in self._splits if split in by_kind.values() and self._is_clear(split)]
        if len(splits) == 2:
            likeness = abs(np.corrcoef([self.deals_with(split.layout) for split in splits])[0, 1])
            if splits[1].variance < WORTH_TELLING * splits[0].variance or likeness > MOST_ALIKE:
                return splits[:1]
        return splits

    def cards_that_matter(self) -> dict[Card, Holders]:
        """Return the few unseen cards whose place clearly affects the gain, and who may have each."""
        best_by_card: dict[Card, Split] = {}
        for split in self._splits:
            if split.layout.card:
                best_by_card.setdefault(split.layout.card, split)
        best = list(best_by_card.values())[:MOST_CARDS]
        return {
            split.layout.card: self._holders(split.layout.card)
            for split in best
            if split.variance >= WORTH_TELLING**2 * self._splits[0].variance and self._is_clear(split)
        }

    def _holders(self, card: Card) -> Holders:
        holds = self._worlds.copies_held[card] > 0
        return Holders(list(map(self._worlds.share, holds)), self._worlds.share(holds.sum(axis=0) == 0))
