"""The best call, and its value, for each kind of hand that two features mark out."""

import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from cbsim.advice.advise import weigh_quietly
from cbsim.cards import FULL_PACK, SEATS, SUIT_MASK, SUITS, Hand
from cbsim.engine.dealing import Dealing, dealing
from cbsim.errors import InputError, unknown
from cbsim.games.base import Game
from cbsim.games.position import Position
from cbsim.games.questions import ask
from cbsim.games.worlds import shares
from cbsim.studies.kinds.base import Job, Kind, Rows, Study


class Feature(NamedTuple):
    label: str
    values: range
    sets: tuple[int, ...] = ()  # it is the fewest cards that the hand has in any of these sets


FEATURES = {
    "spades": Feature("Spades held", range(9), (SUIT_MASK["S"],)),
    "aces": Feature("Aces held", range(5), (FULL_PACK.mask_of("A" + suit for suit in SUITS),)),
    "kings": Feature("Kings held", range(5), (FULL_PACK.mask_of("K" + suit for suit in SUITS),)),
    "shortest": Feature(
        "Cards in the shortest side suit", range(5), tuple(SUIT_MASK[suit] for suit in SUITS[1:])
    ),
    "seat": Feature("Seat", range(1, SEATS + 1)),
    "calls": Feature("Sum of the earlier calls, spread evenly", range(13)),
}


def read_features(names: Sequence[str]) -> tuple[str, ...]:
    names = [name.strip().lower() for name in names]
    for name in names:
        if name not in FEATURES:
            raise unknown("feature", name, FEATURES)
    if len(names) != 2 or names[0] == names[1]:
        raise InputError("a heat map needs two different features, such as spades,aces.")
    return tuple(names)


@functools.cache
def _hands_by_value(
    names: tuple[str, ...], size: int
) -> tuple[list[int], dict[tuple[int, ...], list[tuple[int, ...]]]]:
    """Piles that these features cannot tell apart within, and the shares of them that give each value."""
    piles = [FULL_PACK.whole]
    for cards in (cards for name in names for cards in FEATURES[name].sets):
        piles = [part for pile in piles for part in (pile & cards, pile & ~cards) if part]
    groups: dict[tuple[int, ...], list[tuple[int, ...]]] = {}
    for share in shares([pile.bit_count() for pile in piles], size):
        held = list(zip(piles, share, strict=True))
        values = (
            min(sum(n for pile, n in held if pile & cards) for cards in FEATURES[name].sets) for name in names
        )
        groups.setdefault(tuple(values), []).append(share)
    return piles, groups


def hands_with(cell: Mapping[str, int], size: int) -> tuple[Dealing | None, float]:
    """A recipe that deals just the cell's hands, however rare; and their share of all hands."""
    names = tuple(name for name in cell if FEATURES[name].sets)
    piles, groups = _hands_by_value(names, size)
    splits = [
        ([(taken, 0, 0, 0) for taken in share], math.prod(map(math.comb, map(int.bit_count, piles), share)))
        for share in groups.get(tuple(cell[name] for name in names), [])
    ]
    share = sum(ways for _, ways in splits) / math.comb(FULL_PACK.whole.bit_count(), size)
    return (dealing(size, piles=piles, splits=splits) if splits else None), share


def _position(game: Game, cell: Mapping[str, int]) -> Position | None:
    seat = cell["seat"] - 1 if "seat" in cell else SEATS - 1 if "calls" in cell else None
    if "calls" not in cell or seat is None:
        return Position(Hand((), open_ended=True), seat)
    calls = [(cell["calls"] + seat - 1 - caller) // seat for caller in range(seat)]
    if sum(calls) != cell["calls"] or not set(map(str, calls)) <= set(game.trick_calls):
        return None
    return Position(Hand((), open_ended=True), seat, tuple(map(str, calls)))


def _cell(study: Study, cell: dict[str, int]) -> Rows:
    game, me, opponents = study.table_for_one
    (recipe, share), position = hands_with(cell, game.trick_rules.tricks), _position(game, cell)
    if recipe is None or position is None:
        return []
    try:
        advice = weigh_quietly(
            replace(ask(game, position), dealing=recipe), me, opponents, study.deals, study.seed
        )
    except InputError:  # the rules would deal every such hand again
        return []
    best = advice.options[0]
    figures = {
        "best": best.option,
        "too_close": " ".join(advice.too_close),
        "expected_score": best.expected_score,
    }
    return [
        cell
        | figures
        | {
            "expected_score_stderr": best.stderr,
            "make": best.make,
            "mean_tricks": best.mean_tricks,
            "share_of_hands": share,
        }
    ]


def _jobs(study: Study) -> Iterator[Job]:
    for values in product(*(FEATURES[name].values for name in read_features(study.by))):
        yield functools.partial(_cell, study, dict(zip(study.by, values, strict=True)))


KIND = Kind(_jobs, lambda study, rows: rows, 4000, (), ("by",), "callbreak")
