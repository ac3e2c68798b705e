"""The cards that a seat has not seen, and how to deal them so that every possible layout is equally likely.

A **holder** is a seat, or the stock of undealt cards, which is numbered after the last seat. A card is
**pinned** to a seat that is known to have begun with it, and **denied** to one that cannot have it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from cbsim.kernel.changes import Changes, new_changes
from cbsim.kernel.dealing import Recipe, Split, new_recipe
from cbsim.kernel.exchanges import Exchanges
from cbsim.rules.cards import (
    SMALL_CARDS,
    SUIT_MASK,
    SUITS,
    Card,
    Hands,
    Pack,
    check_small_cards,
)

Holders = tuple[int, ...]  # seats, and perhaps the stock


@dataclass(frozen=True)
class UnseenCards:
    """What is known of where a deal's cards lie."""

    pack: Pack
    hand_size: int
    pinned: Hands  # by seat: the cards that it is known to have begun with
    denied: tuple[frozenset[Card], ...]  # by seat: the cards that it cannot have
    out: tuple[Card, ...] = ()  # cards that are in no hand, and not in the stock
    played_small: tuple[tuple[int, str], ...] = ()  # (seat, suit), for each suit in which a seat played an x

    @property
    def _seats(self) -> range:
        return range(len(self.pinned))

    @property
    def _stock(self) -> int:
        return len(self.pinned)

    @cached_property
    def placed(self) -> list[int]:
        """The mask of each seat's pinned cards, and then of those that are out. No two share a copy."""
        masks: list[int] = []
        so_far: list[Card] = []
        for cards in (*self.pinned, self.out):
            so_far += cards
            masks.append(self.pack.mask_of(so_far) & ~sum(masks))
        return masks

    @property
    def mask(self) -> int:
        """The unseen cards."""
        return self.pack.whole & ~sum(self.placed)

    @property
    def room(self) -> list[int]:
        """How many unseen cards are in each hand, and then in the stock."""
        room = [self.hand_size - len(cards) for cards in self.pinned]
        return [*room, self.mask.bit_count() - sum(room)]

    def _groups(self) -> dict[Holders, int]:
        """Sort the unseen cards into groups by who may hold them, as masks. The stock may hold any card."""
        room = self.room
        groups: dict[Holders, int] = {(self._stock,) if room[self._stock] else (): self.mask}
        for seat in self._seats:
            if not room[seat]:
                continue
            denied = self.pack.every_copy(self.denied[seat])
            halves: dict[Holders, int] = {}
            for holders, cards in groups.items():
                halves[(*holders, seat)] = cards & ~denied
                halves[holders] = cards & denied
            groups = {holders: cards for holders, cards in halves.items() if cards}
        return groups

    def can_be_dealt(self) -> bool:
        """Return whether any layout fits.

        By Hall's marriage theorem one does, unless some set of holders has too little room for the cards that
        only they may hold.
        """
        groups, room = self._groups(), self.room
        for number in range(len(self._seats)):
            for seats in combinations(self._seats, number):
                these = {*seats, self._stock}
                only_theirs = sum(
                    cards.bit_count() for holders, cards in groups.items() if these.issuperset(holders)
                )
                if only_theirs > sum(room[holder] for holder in these):
                    return False
        return True

    def recipe(self, me: int, small: Sequence[str] = (), spare_from: int | None = None) -> Recipe:
        """Return a recipe under which every deal that fits is equally likely.

        `small` has the suit of each x in the hand of seat `me`. Those arise only before the play, and such a
        recipe takes no account of `denied`. `spare_from` is as in `Constraints`.

        Giving each card in turn to any seat that can take it would be biased. So this counts the ways to
        split each group of cards between those who may hold it, and the kernel draws a split by those counts.
        """
        from_me = [*self._seats[me:], *self._seats[:me]]
        splits: list[tuple[Split, int]]
        if small:
            check_small_cards(small, ~self.mask)
            suits = [suit for suit in SUITS if suit in small]
            piles = [SMALL_CARDS & SUIT_MASK[suit] & self.mask for suit in suits]
            splits = [([[small.count(suit) if seat == me else 0 for seat in from_me] for suit in suits], 1)]
            rest = self.mask
        else:
            groups, room = self._groups(), self.room
            everyone = tuple(holder for holder in (self._stock, *self._seats) if room[holder])
            rest = groups.pop(everyone, 0)
            piles = list(groups.values())
            splits = [
                ([[share[seat] for seat in from_me] for share in split], ways)
                for split, ways in _splits(list(groups.items()), room)
            ]
        pinned = [self.placed[seat] for seat in from_me]
        return new_recipe(
            self.hand_size,
            pinned,
            piles,
            splits,
            pack=self.pack,
            out=self.placed[-1],
            rest=rest,
            spare_from=spare_from,
        )

    def changes(self, exchanges: Exchanges, styled_seats: Sequence[int]) -> Changes:
        """Return the swaps of cards by which the sampler may move from one possible deal to another."""
        return new_changes(
            pinned=[*map(self.pack.mask_of, self.pinned), 0],
            allowed=[self.pack.whole & ~self.pack.every_copy(cards) for cards in (*self.denied, ())],
            holders=[holder for holder, room in enumerate(self.room) if room],
            exchanges=exchanges,
            small_ranks=self.pack.every_copy(rank + SUITS[0] for rank in self.pack.small_ranks),
            played_small=[(seat, SUITS.index(suit)) for seat, suit in self.played_small],
            styled_seats=styled_seats,
        )


def _splits(groups: Sequence[tuple[Holders, int]], room: Sequence[int]) -> Iterator[tuple[Split, int]]:
    """Yield each choice of how many cards of each group every holder gets, with how many deals it covers.

    The unseen cards that are in no group fill whatever room is left.
    """
    if not groups:
        yield (), _multinomial(room)
        return
    holders, cards = groups[0]
    limits = [space if holder in holders else 0 for holder, space in enumerate(room)]
    for share in ways_to_share(limits, cards.bit_count()):
        room_left = [space - taken for space, taken in zip(room, share, strict=True)]
        for later_shares, ways in _splits(groups[1:], room_left):
            yield (share, *later_shares), _multinomial(share) * ways


def _multinomial(share: Sequence[int]) -> int:
    return math.factorial(sum(share)) // math.prod(map(math.factorial, share))


def ways_to_share(limits: Sequence[int], cards: int) -> Iterator[tuple[int, ...]]:
    """Yield every way to divide a number of cards into shares, none of which is above its limit."""
    if not limits:
        yield ()
        return
    fewest, most = max(cards - sum(limits[1:]), 0), min(limits[0], cards)
    for taken in range(fewest, most + 1):
        for rest in ways_to_share(limits[1:], cards - taken):
            yield taken, *rest
