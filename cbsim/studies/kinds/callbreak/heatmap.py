"""The kind `heatmap`: the best call and its score, by two features such as spades held and aces held.

Each cell has the one call that does best over all the hands with those two values. The hands are dealt to fit
their cell, and not picked out of random deals, so a rare cell costs no more than a common one. To add a
feature, add it to `HEATMAP_AXES`.
"""

import functools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Annotated, NamedTuple

import numpy as np
import pandas as pd

from cbsim.advice.search.evaluation import evaluate
from cbsim.errors import InputError, unknown
from cbsim.games.game import Game
from cbsim.games.registry import load_game
from cbsim.kernel.dealing import Recipe, new_recipe
from cbsim.positions.question import question_of
from cbsim.positions.unseen import ways_to_share
from cbsim.present.charts import Chart, new_figure
from cbsim.rules.actions import names_of
from cbsim.rules.cards import SUIT_MASK, SUIT_NAMES, SUITS, Hand
from cbsim.rules.house_rules import normalised_name
from cbsim.rules.numbers import read_list
from cbsim.rules.position import Position, new_position
from cbsim.rules.rules import Rules
from cbsim.studies.kinds.charts import draw_grid
from cbsim.studies.kinds.sections import ChartStudy, method_note
from cbsim.studies.kinds.study import Rows, SpecKey, Work, for_first_hand

# The axes are defined before any study is read. No house rule changes Call Break's pack or its seats.
_CALL_BREAK = load_game("callbreak")
_PACK = _CALL_BREAK.rules.pack


class Axis(NamedTuple):
    """A feature of a hand or of its position, along one side of a heat map."""

    label: str
    values: range  # those that get a row or a column
    masks: tuple[int, ...] = ()  # the sets of cards that it counts, if it is a feature of the hand
    # Returns a hand's value on this axis, given how many cards it has in each of those sets.
    value: Callable[[list[int]], int] = sum


def _cards_of(ranks: str, suits: str = SUITS) -> tuple[int]:
    return (_PACK.mask_of(rank + suit for rank in ranks for suit in suits),)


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
    "seat": Axis("Seat", range(1, _CALL_BREAK.rules.seating.size + 1)),
    "calls": Axis("Sum of the earlier calls, spread evenly", range(13)),
}

_Share = tuple[int, ...]  # how many of a hand's cards come from each pile


def read_axes(names: Sequence[str]) -> tuple[str, ...]:
    """Return two names of `HEATMAP_AXES`, as they are spelt there."""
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
    """Split the pack into piles, so that the cards of one pile all count alike on these axes.

    For spades and aces, the piles are the ace of spades, the other spades, the other aces and the rest.
    Return the piles, and every way to share a hand's cards among them, grouped by that hand's values on the
    axes.
    """
    piles = [_PACK.whole]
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
    """Return a recipe that deals a cell's hands, each equally often, and their share of all hands.

    A cell is a value for each axis, and `size` the cards in a hand. There is no recipe if no hand fits.
    """
    names = tuple(name for name in cell if HEATMAP_AXES[name].masks)
    piles, groups = _shares_by_values(names, size)
    splits = []
    for share in groups.get(tuple(cell[name] for name in names), []):
        ways = math.prod(math.comb(pile.bit_count(), cards) for pile, cards in zip(piles, share, strict=True))
        splits.append(([for_first_hand(_CALL_BREAK, cards) for cards in share], ways))
    of_all_hands = sum(ways for _, ways in splits) / math.comb(_PACK.whole.bit_count(), size)
    return (new_recipe(size, piles=piles, splits=splits) if splits else None), of_all_hands


def _position(rules: Rules, cell: Mapping[str, int]) -> Position | None:
    """Return a cell's seat and earlier calls, with any hand.

    Return None if the cell has earlier calls but its seat is the first to call.
    """
    any_hand = Hand((), open_ended=True)
    if "calls" not in cell:
        return new_position(rules, any_hand, seat=cell["seat"] - 1 if "seat" in cell else None)
    seat = cell["seat"] - 1 if "seat" in cell else rules.seating.dealer
    # Spread the total as evenly as it will go, with the larger calls first.
    calls = [(cell["calls"] + seat - 1 - caller) // seat for caller in range(seat)]
    if sum(calls) != cell["calls"]:
        return None
    return new_position(rules, any_hand, seat=seat, calls=tuple(map(str, calls)))


def _read_by(written: object, game: Game) -> tuple[str, ...]:
    return read_axes(read_list(written))


@dataclass(frozen=True, kw_only=True)
class HeatMap(ChartStudy):
    """A job for each cell. A cell that no hand can fill has no row."""

    kind = "heatmap"
    default_deals = 4000
    only_for = "callbreak"
    implied_by = "by"

    by: Annotated[tuple[str, ...], SpecKey(_read_by)] = ()  # the names of the two axes

    def jobs(self) -> Iterator[Work]:
        for values in product(*(HEATMAP_AXES[name].values for name in read_axes(self.by))):
            yield partial(self._evaluate_cell, dict(zip(self.by, values, strict=True)))

    def _evaluate_cell(self, cell: dict[str, int]) -> Rows:
        recipe, of_all_hands = cell_recipe(cell, self.game.rules.trick_rules.hand_size)
        position = _position(self.game.rules, cell)
        if recipe is None or position is None:
            return []
        try:
            evaluation = evaluate(replace(question_of(self.game, position), recipe=recipe), self.settings)
        except InputError:  # the calls are not legal, or the rules would redeal every such hand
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

    def chart(self, table: pd.DataFrame) -> Chart:
        across, up = self.by
        close = table["too_close"].fillna("") != ""
        label = (
            "call "
            + table["best"].astype(str)
            + np.where(close, "*", "")
            + table["expected_score"].map("\n{:+z.1f}".format)
        )
        cells = (
            table.assign(label=label)
            .set_index([up, across])
            .rename_axis([HEATMAP_AXES[up].label, HEATMAP_AXES[across].label])
        )
        grid, labels = cells["expected_score"].unstack(), cells["label"].unstack()
        error = table["expected_score_stderr"].max()
        note = (
            "No hand fits a blank cell. * Another call is as good. "
            f"Standard errors are at most ±{error:.2f}. "
        )
        title = "The best call, knowing only these two things, and its score"
        figure = new_figure(
            max(0.75 * grid.shape[1] + 2.2, 7.5),
            0.52 * grid.shape[0] + 2,
            title,
            note + method_note(self, "deals a cell"),
        )
        draw_grid(figure, grid, labels, "Expected score", (1, 1, 1))
        return figure
