"""Dealing straight to a condition on the cards, so that a rare one costs little more than a common one.

Such a condition depends only on how many of certain cards each seat has: its spades, its aces, or the ace of
spades. Those sets cut the unseen cards into *piles*, whose cards all count alike. We list the ways in which a
seat can draw its hand from the piles, each with its exact chance, and drop those that cannot meet the
condition. Each that is left is then extended with the next seat's ways, and so on. The result is a recipe
whose splits are drawn by those chances.

The list can grow too long, so only the likeliest ways are extended, and the rest leave the later seats to
chance. That costs some rejected deals, and no accuracy: nothing is dropped that could meet the condition,
every way keeps its true chance, and each deal is still tested against the whole condition.

That works badly if any one of several seats could meet the condition, as when somebody has a suit of eleven,
since no seat's hand can then be ruled out. There, each seat's case is listed by itself, and the lists are put
together. A deal that fits k of the cases is drawn k times too often, so just one in k of those is kept.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.expressions.graph import bounds_given, cases_of, conjuncts, in_order
from cbsim.expressions.questions import one_deal_in
from cbsim.expressions.terms import TRUE, Bounds, Term, all_of, any_of, maximum, total
from cbsim.kernel.dealing import Recipe, with_splits
from cbsim.positions.unseen import UnseenCards
from cbsim.rules.cards import SMALL_CARDS, SUIT_MASK

# The most ways to try for one seat. That many take a few hundredths of a second.
MOST_WAYS = 60_000
FEWEST_CASES = 3  # the ways of two seats can be listed together

_CHOOSE = np.array([[math.comb(n, k) for k in range(53)] for n in range(53)], np.float64)


class Dealt(NamedTuple):
    recipe: Recipe | None  # None if no deal can meet the condition
    share: float  # the share of all deals that the recipe can give
    is_exact: bool  # every one of those meets the condition
    keeps: Term = TRUE  # a mask of the deals to keep, if the recipe gives some too often


class _Ways(NamedTuple):
    """Ways in which some seats can have drawn their hands. Seats count from the asking seat."""

    taken: NDArray[np.int8]  # [seat, pile, way]
    chances: NDArray[np.float64]
    are_sure: NDArray[np.bool_]  # the condition holds, whatever the other seats draw

    def only(self, which: NDArray[np.intp] | NDArray[np.bool_] | slice) -> "_Ways":
        return _Ways(self.taken[..., which], self.chances[which], self.are_sure[which])


def _joined(parts: Sequence[_Ways]) -> _Ways:
    return _Ways(*(np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)))


def _counts_in(mask: Term) -> list[Term]:
    return [term for term in in_order([mask], lambda each: bool(each.label)) if term.label]


def seats_counted_in(mask: Term) -> set[int]:
    return {term.label.turn for term in _counts_in(mask) if term.label}


def deal_directly(
    mask: Term, usual: Recipe, unseen: UnseenCards, me: int, small: Sequence[str], effort: int = 1
) -> Dealt | None:
    """Return a recipe for the deals of `usual` in which a mask may hold, or None if there are too many ways.

    `small` has the suit of each x in the hand of seat `me`. `effort` multiplies the ways that are tried.
    """
    # If even one seat has too many ways, leave the most intricate parts of the condition to rejection.
    parts = sorted(conjuncts(mask), key=lambda part: len(_counts_in(part)))
    for kept in range(len(parts), 0, -1):
        lister = _Lister(all_of(parts[:kept]), unseen, me, small, effort)
        if (ways := lister.every_way()) is not None:
            if not len(ways.chances):
                return Dealt(None, 0, is_exact=True)
            return lister.dealt(usual, ways, is_exact=kept == len(parts) and bool(ways.are_sure.all()))
    return None


def deal_by_cases(
    mask: Term, usual: Recipe, unseen: UnseenCards, me: int, small: Sequence[str]
) -> Dealt | None:
    """Return a recipe as `deal_directly` does, if a part of the mask has a case for each of several seats."""
    found = []
    for part in conjuncts(mask):
        by_seats: dict[frozenset[int], list[Term]] = {}
        for case in cases_of(part):
            by_seats.setdefault(frozenset(seats_counted_in(case)), []).append(case)
        if len(by_seats) < FEWEST_CASES or max(map(len, by_seats)) > 1:
            continue
        cases = list(map(any_of, by_seats.values()))
        listers = [_Lister(case, unseen, me, small, 1, _counts_in(any_of(cases))) for case in cases]
        lists = [each for lister in listers if (each := lister.every_way()) is not None]
        if len(lists) == len(cases) and (ways := _joined(lists)).are_sure.all() and len(ways.chances):
            keeps = one_deal_in(maximum(-total(cases), 1))
            found.append(listers[0].dealt(usual, ways, is_exact=False)._replace(keeps=keeps))
    return min(found, key=lambda dealt: dealt.share, default=None)


class _Lister:
    """Lists the ways for one condition."""

    def __init__(
        self,
        mask: Term,
        unseen: UnseenCards,
        me: int,
        small: Sequence[str],
        effort: int,
        counts: Sequence[Term] = (),
    ) -> None:
        """The piles are cut by the mask's own counts, unless others are given."""
        self._mask, self._most, self._unseen = mask, effort * MOST_WAYS, unseen.mask
        self._tried = 0  # the ways tried so far for the seat at hand
        seats = len(unseen.pinned)
        from_me = [(me + turn) % seats for turn in range(seats)]
        self._pinned = [unseen.placed[seat] for seat in from_me]
        self._room = [unseen.room[seat] for seat in from_me]
        self._small = {SMALL_CARDS & SUIT_MASK[suit] & unseen.mask: small.count(suit) for suit in small}
        piles = [unseen.mask]
        for cards in *(term.label.cards for term in counts or _counts_in(mask) if term.label), *self._small:
            piles = [half for pile in piles for half in (pile & cards, pile & ~cards) if half]
        # Small piles come first, since they rule out most, soonest.
        self.piles = sorted(piles, key=lambda pile: (pile.bit_count(), pile))
        self._sizes = np.array([pile.bit_count() for pile in self.piles], np.int8)

    def dealt(self, usual: Recipe, ways: _Ways, is_exact: bool) -> Dealt:
        recipe = with_splits(usual, self.piles, self._unseen, ways.taken.transpose(2, 1, 0), ways.chances)
        return Dealt(recipe, math.fsum(ways.chances.tolist()), is_exact)

    def every_way(self) -> _Ways | None:
        nobody = _Ways(
            np.zeros((len(self._room), len(self.piles), 1), np.int8), np.ones(1), np.zeros(1, bool)
        )
        turns = {turn for turn in seats_counted_in(self._mask) if self._room[turn]}
        turns |= {0} if self._small else set()
        alone = {
            turn: ways for turn in sorted(turns) if (ways := self._extended(nobody, [], turn)) is not None
        }
        if not turns:  # every card that it counts is known
            return self._judged(nobody, {})
        if not alone or (self._small and 0 not in alone):
            return None
        # Begin with the seat that rules out most. A hand with x's must come first, since its chances differ.
        first, *others = sorted(
            alone, key=lambda turn: (bool(turn or not self._small), alone[turn].chances.sum())
        )
        ways, done, settled = alone[first], [first], []
        for turn in others:
            settled.append(ways.only(ways.are_sure))
            unsure = ways.only(~ways.are_sure)
            ways, left_to_chance = self._extend_likeliest(
                unsure.only(np.argsort(-unsure.chances, kind="stable")), done, turn
            )
            settled.append(left_to_chance)
            done.append(turn)
        return _joined([*settled, ways])

    def _extend_likeliest(self, ways: _Ways, done: Sequence[int], turn: int) -> tuple[_Ways, _Ways]:
        """Extend as many of these ways as the effort allows. Return what they became, and the others."""
        extended, start, size, self._tried = [ways.only(slice(0))], 0, 1, 0
        while start < len(ways.chances) and self._tried < self._most:
            more = self._extended(ways.only(slice(start, start + size)), done, turn)
            if more is None and size == 1:
                break
            if more is None:
                size //= 2
                continue
            extended.append(more)
            start += size
            affordable = min(self._most - self._tried, MOST_WAYS) * start // max(self._tried, 1)
            size = max(min(8 * size, affordable), 1)
        return _joined(extended), ways.only(slice(start, None))

    def _extended(self, ways: _Ways, done: Sequence[int], turn: int) -> _Ways | None:
        """Return each way with every hand that one more seat could draw, or None if those are too many."""
        widest = 0
        for pile in range(len(self.piles)):
            left = self._sizes[pile:, None] - ways.taken[:, pile:].sum(axis=0, dtype=np.int8)
            room = self._room[turn] - ways.taken[turn].sum(axis=0, dtype=np.int8)
            later = left[1:].sum(axis=0, dtype=np.int8)
            fewest, most = np.maximum(room - later, 0), np.minimum(room, left[0])
            choices = (most - fewest + 1).astype(np.intp)
            widest = max(widest, int(choices.sum()))
            if widest > 2 * MOST_WAYS:
                return None
            source = np.repeat(np.arange(len(choices)), choices)
            cards = np.arange(len(source)) - (choices.cumsum() - choices - fewest)[source]
            ways = ways.only(source)
            left_here, room_here, later_here = left[0][source], room[source], later[source]
            ways.taken[turn, pile] = cards
            # The hypergeometric chance of drawing so many of the hand's remaining cards from this pile.
            ways.chances[:] *= (
                _CHOOSE[left_here, cards]
                * _CHOOSE[later_here, room_here - cards]
                / _CHOOSE[left_here + later_here, room_here]
            )
            if pile != len(self.piles) - 2:  # the last pile leaves no choice, so one look serves for both
                ways = self._judged(ways, {**dict.fromkeys(done, len(self.piles)), turn: pile + 1})
        self._tried += widest
        return self._with_small_cards(ways) if turn == 0 and self._small else ways

    def _with_small_cards(self, ways: _Ways) -> _Ways:
        """Allow for the x's in the asking seat's hand, which are drawn before the rest of it.

        A hand then comes up once for each way to say which of its small cards were the x's.
        """
        chances, room, unseen = ways.chances, self._room[0], int(self._sizes.sum())
        for cards, wanted in self._small.items():
            held = ways.taken[0, self._piles_in(cards)].sum(axis=0)
            on_average = (
                _CHOOSE[cards.bit_count(), wanted] * math.perm(room, wanted) / math.perm(unseen, wanted)
            )
            chances, room, unseen = (
                chances * _CHOOSE[held, wanted] / on_average,
                room - wanted,
                unseen - wanted,
            )
        return ways._replace(chances=chances).only(chances > 0)

    def _piles_in(self, cards: int) -> list[int]:
        return [index for index, pile in enumerate(self.piles) if pile & cards]

    def _judged(self, ways: _Ways, drawn: Mapping[int, int]) -> _Ways:
        """Drop the ways that cannot meet the condition. `drawn` has how many piles each seat has done."""
        left = self._sizes[:, None] - ways.taken.sum(axis=0, dtype=np.int8)

        def bounds_of(term: Term) -> Bounds | None:
            if not term.label:
                return None
            turn, cards = term.label
            piles, start = self._piles_in(cards), drawn.get(turn, 0)
            has = ways.taken[turn, piles].sum(axis=0, dtype=np.int8) + np.float32(
                (self._pinned[turn] & cards).bit_count()
            )
            if start == len(self.piles):
                return has, has
            room = self._room[turn] - ways.taken[turn].sum(axis=0, dtype=np.int8)
            inside = left[[pile for pile in piles if pile >= start]].sum(axis=0, dtype=np.int8)
            outside = left[start:].sum(axis=0, dtype=np.int8) - inside
            return has + np.maximum(room - outside, 0), has + np.minimum(room, inside)

        may_hold, must_hold = (
            np.broadcast_to(each < 0, ways.chances.shape) for each in bounds_given(self._mask, bounds_of)
        )
        return ways._replace(are_sure=must_hold).only(may_hold)
