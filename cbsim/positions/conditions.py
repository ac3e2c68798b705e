"""Turning a user's `where` into a `Condition`, and a recipe whose deals meet it as often as can be."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cbsim.errors import InputError, NoDealFits, reading
from cbsim.expressions.deal_scope import DealScope, Known
from cbsim.expressions.graph import in_order
from cbsim.expressions.questions import Condition, Filter, condition_masks
from cbsim.expressions.terms import TRUE, Term, all_of
from cbsim.games.dealer import deal_once
from cbsim.games.game import Game
from cbsim.kernel.batch import DealBatch, turned_card_rows
from cbsim.kernel.dealing import Recipe
from cbsim.kernel.simd.rng import rng_stream
from cbsim.plumbing.parallel import BLOCK_SIZE, cancellable
from cbsim.positions.direct_dealing import deal_by_cases, deal_directly, seats_counted_in
from cbsim.positions.unseen import UnseenCards
from cbsim.rules.cards import SUIT_NAMES
from cbsim.rules.position import Position
from cbsim.words import quoted

# A condition that cannot be dealt directly is searched for in up to LONGEST_SEARCH deals, which takes about a
# second. It is refused unless FEWEST_FOUND fit, since a block of such deals would take several seconds.
LONGEST_SEARCH, FEWEST_FOUND = 30_000_000, 300
# If direct dealing keeps fewer than SELDOM of its deals, it is planned again, with MORE_EFFORT.
SELDOM, MORE_EFFORT = 1 / 1000, 10
COMMON = 1 / 4  # a condition on several seats that fits this share of the deals is left to rejection


class Dealing(NamedTuple):
    """How a question's cards are dealt, before any condition."""

    recipe: Recipe
    unseen: UnseenCards  # from which the recipe was made
    known: Known  # with no seat, the asking seat takes each in turn
    small: Sequence[str] = ()  # the suit of each x in its hand


def read_condition(
    game: Game, text: str, dealing: Dealing, sees_outcomes: bool, played_small: Sequence[str] = ()
) -> tuple[Recipe, Condition]:
    """Return the recipe and the condition for a `where`, or refuse one that no deal is found to fit.

    `sees_outcomes` lets it speak of how the deal went. `played_small` has the suit of each x that was played.
    """
    scope = DealScope(game.vocabulary, dealing.known, sees_outcomes)
    with reading("where"):
        on_cards, on_choices = condition_masks(text, scope)
        _refuse_small_cards_named(game, on_cards, played_small)
        recipe, keeps, of_all_deals, is_exact = _best_recipe(game, text, on_cards, scope, dealing)
        found, tried = _search(game, recipe, dealing.known, keeps, LONGEST_SEARCH)
        if found < FEWEST_FOUND:
            raise too_rare(text, found, tried)
    later, kept = None if on_choices is TRUE else Filter.of(on_choices), found / tried
    return recipe, Condition(
        text, Filter.of(on_cards), keeps, later, kept, of_all_deals * (1 if is_exact else kept)
    )


def _best_recipe(
    game: Game, text: str, mask: Term, scope: DealScope, dealing: Dealing
) -> tuple[Recipe, Filter, float, bool]:
    """Return the recipe of which most deals fit, and its filter; and then its `share` and `is_exact`."""
    keeps = Filter.of(mask)
    best = dealing.recipe, keeps, 1.0, mask is TRUE
    found, tried = _search(game, dealing.recipe, dealing.known, keeps, BLOCK_SIZE)
    if mask is TRUE or (found >= COMMON * tried and len(seats_counted_in(mask)) > 1):
        return best
    mask &= _not_denied(scope, dealing)
    asked = mask, dealing.recipe, dealing.unseen, dealing.known.seat or 0, dealing.small
    # Each way of dealing, with the share of its deals that it must keep for the next not to be tried.
    in_detail = partial(deal_directly, effort=MORE_EFFORT)
    for way, enough in (deal_by_cases, COMMON), (deal_directly, SELDOM), (in_detail, 0):
        if not (direct := way(*asked)):
            continue
        if direct.recipe is None:
            raise NoDealFits(f"no deal fits {quoted(text)}.")
        keeps = Filter.of(mask & direct.keeps)
        found_directly, _ = _search(game, direct.recipe, dealing.known, keeps, BLOCK_SIZE)
        # In mid-deal, ways that leave some seats to chance may often break what the play has shown.
        if direct.is_exact or found_directly >= found:
            best, found = (direct.recipe, keeps, direct.share, direct.is_exact), found_directly
        if direct.is_exact or found > enough * BLOCK_SIZE:
            break
    return best


def too_rare(text: str, found: int, tried: int) -> NoDealFits:
    if not found:
        return NoDealFits(f"a search of {tried:,} deals found none that fits {quoted(text)}.", "where")
    return NoDealFits(
        f"a search of {tried:,} deals found only {found} to fit {quoted(text)}, which is too rare to deal.",
        "where",
    )


def _search(game: Game, recipe: Recipe, known: Known, keeps: Filter, most: int) -> tuple[int, int]:
    """Deal until enough fit, or `most` have been tried. Return how many fitted, and how many were tried."""
    batch, rng, found, tried = DealBatch.empty(BLOCK_SIZE), rng_stream("condition"), 0, 0
    batch.write(turned_card_rows(known.turned, game.rules.pack) if known.turned else {})
    for tried in cancellable(range(BLOCK_SIZE, most + BLOCK_SIZE, BLOCK_SIZE)):
        found += int(np.count_nonzero(keeps.apply(deal_once(batch, recipe, known.seat, rng)).weights))
        if found >= FEWEST_FOUND:
            return found, tried
    return found, min(tried, most)


def _not_denied(scope: DealScope, dealing: Dealing) -> Term:
    """Return a mask of the deals in which no seat has a card that its play has ruled out."""
    unseen = dealing.unseen
    return all_of(
        scope.hands(f"seat{seat + 1}")[0].count(sorted(denied))
        <= sum(card in denied for card in unseen.pinned[seat])
        for seat, denied in enumerate(unseen.denied)
        if denied
    )


def _refuse_small_cards_named(game: Game, mask: Term, played_small: Sequence[str]) -> None:
    """Refuse a condition that tells small cards apart in a suit where one was played as an x.

    Such worlds begin with one reading of the x, which the condition might rule out.
    """
    pack = game.rules.pack
    for suit in dict.fromkeys(played_small):
        small = pack.every_copy(rank + suit for rank in pack.small_ranks)
        if any(term.label and term.label.cards & small not in (0, small) for term in in_order([mask])):
            raise InputError(
                f"the condition is about particular small {SUIT_NAMES[suit]}, and one was played as an x. "
                "Name that card."
            )


def seats_meant(game: Game, position: Position) -> list[str]:
    """Say which seats `left` and `right` are in a position's condition, since that depends on the game."""
    words = set(re.findall(r"""(?<!["'\w])(left|right)\b""", position.where or ""))
    seating = game.rules.seating
    return [
        f"In this game, {word} means {seating.name_by_turn(seating.turns_by_word[word], position.seat)}."
        for word in sorted(words)
    ]
