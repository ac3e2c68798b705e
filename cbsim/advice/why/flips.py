"""Searching for flips. A flip is a small change to the hand that makes the other action the better one."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from cbsim.advice.search.evaluation import lead_of
from cbsim.advice.search.settings import Settings
from cbsim.errors import InputError
from cbsim.plumbing.parallel import ordered_map
from cbsim.plumbing.statistics import Estimate
from cbsim.positions.question import Question, question_of
from cbsim.rules.actions import Action
from cbsim.rules.cards import SUITS, Card, Hand, suit_of, without

# Each change is first screened in a few deals. Among so many changes, some will look good by luck.
# A promising one is tried again in fresh deals, where it must gain by CLEAR_FLIP standard errors.
SCREENING_DEALS, CONFIRMING_DEALS, CLEAR_FLIP = 1024, 12_288, 2.5
MOST_FLIPS = 3
# Where two actions are close, half of all changes look good at first. So a change is promising only if it
# leads by a standard error, and only a few are tried again for each number of cards changed.
MOST_CONFIRMED = 8
ANOTHER_SUIT = 3  # in ordering changes by size, a change of suit counts as much as this many ranks


class Swap(NamedTuple):
    old: Card
    new: Card


class Flip(NamedTuple):
    swaps: tuple[Swap, ...]
    hand: Hand
    gain: Estimate  # of the other action over the advised one, with that hand


def find_flips(
    question: Question, best: Action, other: Action, settings: Settings, most_cards: int
) -> list[Flip]:
    """Return the smallest changes to the hand that favour the other action.

    We first try changing one card. If that is not enough, we keep the change that came nearest and look for
    another on top of it, until `most_cards` have been changed.
    """
    search = _Search(question, best, other, replace(settings, in_full=False))
    so_far: tuple[Swap, ...] = ()
    for _ in range(most_cards):
        flips: list[Flip] = []
        nearest, confirmed = None, 0
        tries = [(*so_far, swap) for swap in search.swaps_after(so_far)]
        for screened in filter(None, ordered_map(search.screened, tries, settings.threads)):
            nearest = max(nearest or screened, screened, key=lambda flip: flip.gain.mean)
            # A second flip is worth telling only if it changes other cards than the first.
            already_used = {card for flip in flips for card in flip.swaps[-1]}
            if screened.gain.mean > screened.gain.stderr and already_used.isdisjoint(screened.swaps[-1]):
                confirmed += 1
                flips += filter(None, [search.confirmed(screened.swaps)])
            if len(flips) == (1 if so_far else MOST_FLIPS) or confirmed == MOST_CONFIRMED:
                break
        if flips or not nearest:
            return flips
        so_far = nearest.swaps
    return []


class _Search:
    """Lists the changes that could be made to the hand, and measures each."""

    def __init__(self, question: Question, best: Action, other: Action, settings: Settings) -> None:
        self._question, self._best, self._other, self._settings = question, best, other, settings

    def swaps_after(self, so_far: tuple[Swap, ...]) -> list[Swap]:
        """Return the swaps to try next, smallest first. Cards that the actions use stay as they are."""
        question, ranks = self._question, self._question.game.rules.pack.ranks
        fixed = [
            *self._best.cards,
            *self._other.cards,
            *question.state.got[question.position.me],
            *chain(*so_far),
        ]
        known = chain(
            *(cards for seat, cards in enumerate(question.unseen.pinned) if seat != question.position.me)
        )
        held = [card for card in question.position.hand.cards if card not in fixed]
        unseen = [card for card in without(question.hidden_cards, known) if card not in fixed]

        def size(swap: Swap) -> int:
            ranks_apart = abs(ranks.index(swap.old[0]) - ranks.index(swap.new[0]))
            return ranks_apart + (ANOTHER_SUIT if suit_of(swap.old) != suit_of(swap.new) else 0)

        return sorted(dict.fromkeys(_swaps(question.game.rules.pack.in_order(held), unseen)), key=size)

    def screened(self, swaps: tuple[Swap, ...]) -> Flip | None:
        """Try a change on one thread, since many are screened side by side."""
        return self._tried(swaps, replace(self._settings, deals=SCREENING_DEALS, threads=1))

    def confirmed(self, swaps: tuple[Swap, ...]) -> Flip | None:
        flip = self._tried(
            swaps, replace(self._settings, deals=CONFIRMING_DEALS, seed=self._settings.seed + 1)
        )
        return flip if flip and flip.gain.mean > CLEAR_FLIP * flip.gain.stderr else None

    def _tried(self, swaps: tuple[Swap, ...], settings: Settings) -> Flip | None:
        """Return how the actions compare with these changes, unless the rules bar the hand or an action."""
        position = self._question.position
        kept = without(position.hand.cards, (swap.old for swap in swaps))
        hand = replace(position.hand, cards=(*kept, *(swap.new for swap in swaps)))
        try:
            question = question_of(self._question.game, replace(position, hand=hand))
            if not {self._best, self._other} <= set(question.actions):
                return None
            return Flip(swaps, hand, lead_of(question, self._other, self._best, settings))
        except InputError:
            return None


def _swaps(held: tuple[Card, ...], unseen: list[Card]) -> Iterator[Swap]:
    """Yield every swap within a suit. Between suits, swap only each suit's lowest and highest cards."""
    yield from (
        Swap(old, new) for old in held for new in unseen if suit_of(old) == suit_of(new) and old != new
    )

    def ends(cards: tuple[Card, ...] | list[Card]) -> list[Card]:
        by_suit = ([card for card in cards if suit_of(card) == suit] for suit in SUITS)
        return [card for cards in by_suit if cards for card in (cards[-1], cards[0])]

    yield from (Swap(old, new) for old in ends(held) for new in ends(unseen) if suit_of(old) != suit_of(new))
