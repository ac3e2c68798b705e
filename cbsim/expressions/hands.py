"""Counting the cards of a hand, as terms; and the names that do so, such as `aces` and `longest`.

Trumps may differ from deal to deal. So a card is known either by its name, such as JD, or by its *code*,
which gives its place once trumps are known, such as "the second highest trump". `Ranking` converts between
the two.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from cbsim.expressions.terms import (
    ZERO,
    Count,
    Term,
    any_of,
    equal,
    is_nonzero,
    maximum,
    minimum,
    narrowed,
    pick,
    popcount,
    total,
    where,
)
from cbsim.expressions.values import Number
from cbsim.kernel.ending import by_slot
from cbsim.rules.cards import RANKS, SUIT_NAMES, SUIT_SHIFT, SUITS, WHOLE_SUIT, Card, rank_of, suit_words
from cbsim.rules.ranking import TRUMP, Ranking
from cbsim.rules.rules import Rules

SLOTS = range(len(SUITS))
CardsIf = Callable[[Ranking], Iterable[Card]]  # gives some cards, which may depend on what is trump


class Trump(NamedTuple):
    suit: Term  # an index of `SUITS`. With no trumps, it is the suit that stands in slot 0
    exists: bool = True


class CardGroup(NamedTuple):
    """Cards that all pass a test in the same deals."""

    passes: Term  # a mask of those deals
    codes: Sequence[int]  # all in one slot
    among: Term  # the bits of that slot to which this applies, such as those that would win the trick


class Hand(ABC):
    """Some cards in each deal: a seat's hand, or those that it has not seen."""

    def __init__(self, rules: Rules, trump: Trump, rows: Sequence[Term], most: int) -> None:
        """`rows` has the bits of each suit, and `most` is how many cards there may be in all."""
        self.rules, self.trump, self.rows, self._most = rules, trump, rows, most
        self._key: tuple[object, ...] = type(self), rules, trump, most, *rows

    def __hash__(self) -> int:
        return hash(self._key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hand) and self._key == other._key

    def codes_in(self, slot: int) -> list[int]:
        """Return the code of every card of a suit, from the lowest. They are the same whatever is trump."""
        return sorted(code for code in self.rules.ranking(SUITS[0]).card if code >> SUIT_SHIFT == slot)

    @abstractmethod
    def count_if(self, cards: CardsIf) -> Term:
        """Return how many of some cards the hand has. Both copies count, in a pack that has two."""

    def count(self, cards: Sequence[Card]) -> Term:
        return self.count_if(lambda ranking: cards)

    def count_codes(self, codes: Sequence[int]) -> Term:
        return self.count_if(lambda ranking: map(ranking.card.__getitem__, codes))

    def count_groups(self, groups: Sequence[CardGroup]) -> Term:
        by_mask: dict[Term, list[int]] = {}
        for group in groups:
            by_mask.setdefault(group.passes, []).extend(group.codes)
        counts = (where(passes, self.count_codes(codes), 0) for passes, codes in by_mask.items())
        return narrowed(total(counts), 0, self._most)

    def length(self, slot: int) -> Term:
        """Return the length of a suit, by its slot. Euchre's left bower counts among the trumps."""
        return self.count_codes(self.codes_in(slot))

    def rank_of(self, code: int) -> int:
        """Return a card's rank, from 2 to 14 for an ace. It is the same whatever is trump."""
        return rank_of(self.rules.ranking(SUITS[0]).card[code]) + 2

    def top_rank(self, slot: int) -> Term:
        """Return the rank of the hand's best card in a suit, or 0 if it has none."""
        rank = ZERO
        for code in self.codes_in(slot):
            rank = where(is_nonzero(self.count_codes([code])), self.rank_of(code), rank)
        return rank

    @property
    def side_lengths(self) -> list[Term]:
        return [self.length(slot) for slot in SLOTS if slot != TRUMP or not self.trump.exists]

    def _by_trump(self, term_if: Callable[[Ranking], Term | int]) -> Term:
        return pick(self.trump.suit, lambda suit: term_if(self.rules.ranking(SUITS[suit])))


class HandBySuit(Hand):
    """A hand whose four rows are spades, hearts, diamonds and clubs, as they are when it is dealt."""

    def __init__(
        self, rules: Rules, trump: Trump, rows: Sequence[Term], most: int, turn: Term | None = None
    ) -> None:
        """With the seat's `turn` after the asking seat, each count is labelled, so that it can be dealt."""
        super().__init__(rules, trump, rows, most)
        self._turn, self._key = turn, (*self._key, turn)

    def count_if(self, cards: CardsIf) -> Term:
        def count(ranking: Ranking) -> Term:
            mask = self.rules.pack.every_copy(set(cards(ranking)))
            number = narrowed(total(map(popcount, self.rows, suit_words(mask))), 0, self._most)
            if self._turn is None:
                return number
            return pick(self._turn, lambda turn: narrowed(number, 0, self._most, Count(turn, mask)))

        return self._by_trump(count)


class HandBySlot(Hand):
    """A hand whose four rows have trumps first, in the order of play."""

    def count_if(self, cards: CardsIf) -> Term:
        def bits_in(slot: int) -> Term:
            return self._by_trump(lambda ranking: by_slot(ranking, [*set(cards(ranking))] * copies)[slot])

        copies = self.rules.pack.copies
        return narrowed(total(popcount(self.rows[slot], bits_in(slot)) for slot in SLOTS), 0, self._most)

    def count_groups(self, groups: Sequence[CardGroup]) -> Term:
        second_copies = self.rules.pack.second_copies
        with_both = [bits | ((bits >> 1) & second_copies) for bits in bits_of(groups)]
        return narrowed(total(map(popcount, self.rows, with_both)), 0, self._most)


def bits_of(groups: Sequence[CardGroup]) -> list[Term]:
    """Return the cards that pass a test, as bits by slot. With two of each card, it has the first's bit."""

    def bits(group: CardGroup) -> Term:
        return group.passes & (group.among & sum(code & WHOLE_SUIT for code in group.codes))

    return [any_of(bits(each) for each in groups if each.codes[0] >> SUIT_SHIFT == slot) for slot in SLOTS]


def _of_ranks(ranks: str, suits: str = SUITS) -> Callable[[Hand], Number]:
    def count(hand: Hand) -> Number:
        return Number(
            hand.count([card for card in hand.rules.pack.bit if card[0] in ranks and card[1] in suits])
        )

    return count


def _side_suits_of(length: int) -> Callable[[Hand], Number]:
    return lambda hand: Number(-total(equal(each, length) for each in hand.side_lengths))


def _top_trumps(hand: Hand) -> Number:
    """Count the four highest trumps, which in most games are the ace, king, queen and jack."""
    return Number(hand.count_codes(hand.codes_in(TRUMP)[-4:]) if hand.trump.exists else ZERO)


_RANK_NAMES = {"A": "aces", "K": "kings", "Q": "queens", "J": "jacks", "T": "tens"}

HAND_FACTS: dict[str, Callable[[Hand], Number]] = {
    **{name: _of_ranks(RANKS, suit) for suit, name in SUIT_NAMES.items()},
    "trumps": lambda hand: Number(hand.length(TRUMP) if hand.trump.exists else ZERO),
    **{name: _of_ranks(rank) for rank, name in _RANK_NAMES.items()},
    "honours": _of_ranks("AKQJ"),
    **{f"top_{name}": _of_ranks("AKQJ", suit) for suit, name in SUIT_NAMES.items()},
    "top_trumps": _top_trumps,
    "shortest": lambda hand: Number(minimum(*hand.side_lengths)),
    "longest": lambda hand: Number(maximum(*hand.side_lengths)),
    "voids": _side_suits_of(0),
    "singletons": _side_suits_of(1),
}
FACTS_OF_TRUMPS = "trumps", "top_trumps", "meld"  # the facts of a hand that need trump to be known
