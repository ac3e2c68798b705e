"""The best call, and its value, for each kind of hand that two axes mark out."""

import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import NamedTuple

from cbsim.advice.search.evaluate import evaluate
from cbsim.errors import InputError, unknown
from cbsim.kernel.dealing import Recipe, new_recipe
from cbsim.positions.question import question_of
from cbsim.positions.unseen import ways_to_share
from cbsim.rules.actions import names_of
from cbsim.rules.cards import FULL_PACK, SEATS, SUIT_MASK, SUIT_NAMES, SUITS, Hand
from cbsim.rules.house_rules import normalised_name
from cbsim.rules.position import Position
from cbsim.studies.kinds.base import Job, JobRows, Study, StudyKind


class Axis(NamedTuple):
    label: str
    values: range
    masks: tuple[int, ...] = ()
    # Returns a hand's value, from how many cards it has in each of the masks.
    value: Callable[[list[int]], int] = sum


def _cards_of(ranks: str, suits: str = SUITS) -> tuple[int]:
    return (FULL_PACK.mask_of(rank + suit for rank in ranks for suit in suits),)


_SIDE_SUITS = tuple(SUIT_MASK[suit] for suit in SUITS[1:])
_RANK_NAMES = {"A": "aces", "K": "kings", "Q": "queens", "J": "jacks", "T": "tens"}

HEATMAP_AXES = {
    **{
        name: Axis(f"{name.capitalize()} held", range(9), (SUIT_MASK[suit],))
        for suit, name in SUIT_NAMES.items()
    },
    **{
        name: Axis(f"{name.capitalize()} held", range(5), _cards_of(rank))
        for rank, name in _RANK_NAMES.items()
    },
    "honours": Axis("Aces, kings, queens and jacks held", range(10), _cards_of("AKQJ")),
    "top-spades": Axis("Top spades held (A, K, Q, J)", range(5), _cards_of("AKQJ", "S")),
    "shortest": Axis("Cards in the shortest side suit", range(5), _SIDE_SUITS, min),
    "longest": Axis("Cards in the longest side suit", range(2, 9), _SIDE_SUITS, max),
    "voids": Axis("Void side suits", range(3), _SIDE_SUITS, lambda lengths: lengths.count(0)),
    "singletons": Axis("Singleton side suits", range(4), _SIDE_SUITS, lambda lengths: lengths.count(1)),
    "seat": Axis("Seat", range(1, SEATS + 1)),
    "calls": Axis("Sum of the earlier calls, spread evenly", range(13)),
}

_Share = tuple[int, ...]  # how many of a hand's cards come from each pile


def read_axes(names: Sequence[str]) -> tuple[str, ...]:
    names = [normalised_name(name).replace("honors", "honours") for name in names]
    for name in names:
        if name not in HEATMAP_AXES:
            raise unknown("feature", name, HEATMAP_AXES)
    if len(names) != 2 or names[0] == names[1]:
        raise InputError("a heat map needs two different features, such as spades,aces.")
    return tuple(names)


@functools.cache
def _shares_by_values(
    names: tuple[str, ...], size: int
) -> tuple[list[int], dict[tuple[int, ...], list[_Share]]]:
    """Cut the pack into piles whose cards these axes cannot tell apart.

    Return the piles, and every way to take a hand from them, grouped by its values on the axes.
    """
    piles = [FULL_PACK.whole]
    for name in names:
        for mask in HEATMAP_AXES[name].masks:
            piles = [half for pile in piles for half in (pile & mask, pile & ~mask) if half]

    def value_of(name: str, share: _Share) -> int:
        held = list(zip(piles, share, strict=True))
        axis = HEATMAP_AXES[name]
        return axis.value([sum(cards for pile, cards in held if pile & mask) for mask in axis.masks])

    groups: dict[tuple[int, ...], list[_Share]] = {}
    for share in ways_to_share([pile.bit_count() for pile in piles], size):
        groups.setdefault(tuple(value_of(name, share) for name in names), []).append(share)
    return piles, groups


def cell_recipe(cell: Mapping[str, int], size: int) -> tuple[Recipe | None, float]:
    """Return a recipe that deals just the cell's hands, however rare, and their share of all hands."""
    names = tuple(name for name in cell if HEATMAP_AXES[name].masks)
    piles, groups = _shares_by_values(names, size)
    splits = []
    for share in groups.get(tuple(cell[name] for name in names), []):
        ways = math.prod(math.comb(pile.bit_count(), cards) for pile, cards in zip(piles, share, strict=True))
        splits.append(([(cards, 0, 0, 0) for cards in share], ways))
    of_all_hands = sum(ways for _, ways in splits) / math.comb(FULL_PACK.whole.bit_count(), size)
    return (new_recipe(size, piles=piles, splits=splits) if splits else None), of_all_hands


def _position(cell: Mapping[str, int]) -> Position | None:
    """Return a cell's seat and calls, with any hand. There is none if the first seat is to follow calls."""
    any_hand = Hand((), open_ended=True)
    if "calls" not in cell:
        return Position(any_hand, cell["seat"] - 1 if "seat" in cell else None)
    seat = cell.get("seat", SEATS) - 1
    calls = [(cell["calls"] + seat - 1 - caller) // seat for caller in range(seat)]
    return Position(any_hand, seat, tuple(map(str, calls))) if sum(calls) == cell["calls"] else None


def _evaluate_cell(study: Study, cell: dict[str, int]) -> JobRows:
    recipe, of_all_hands = cell_recipe(cell, study.game.rules.trick_rules.hand_size)
    position = _position(cell)
    if recipe is None or position is None:
        return []
    try:
        evaluation = evaluate(replace(question_of(study.game, position), recipe=recipe), study.settings)
    except InputError:  # the calls are not legal, or the rules would deal every such hand again
        return []
    best = evaluation.of_best
    figures = {
        "best": best.option,
        "too_close": " ".join(names_of(evaluation.too_close)),
        "expected_score": best.expected_score,
        "expected_score_stderr": best.stderr,
        "make": best.make,
        "mean_tricks": best.mean_tricks,
        "share_of_hands": of_all_hands,
    }
    return [cell | figures]


def _jobs(study: Study) -> Iterator[Job]:
    for values in product(*(HEATMAP_AXES[name].values for name in study.by)):
        yield partial(_evaluate_cell, study, dict(zip(study.by, values, strict=True)))


KIND = StudyKind(_jobs, 4000, ("by",), game="callbreak")
