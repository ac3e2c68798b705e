"""From what a seat knows to a recipe for the deals that fit it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from cbsim.cards import SEATS, SMALL_CARDS, SUIT_MASK, SUITS, Card, Hands, Pack
from cbsim.engine.dealing import NO_SPARE, STOCK, Dealing, Split, dealing
from cbsim.notation.cards import check_small_cards


@dataclass(frozen=True)
class Unseen:
    """What is known of a deal's layout: each seat has its pinned cards, and none that are denied it."""

    pack: Pack
    size: int
    pinned: Hands
    denied: tuple[frozenset[Card], ...]
    out: tuple[Card, ...] = ()

    @cached_property
    def _masks(self) -> list[int]:
        """Each seat's pinned cards, and then those that are out. No two share a copy."""
        masks, so_far = list[int](), list[Card]()
        for cards in (*self.pinned, self.out):
            so_far += cards
            masks.append(self.pack.mask_of(so_far) & ~sum(masks))
        return masks

    @property
    def cards(self) -> int:
        return self.pack.whole & ~sum(self._masks)

    @property
    def _room(self) -> list[int]:
        """In each hand, and then in the stock."""
        room = [self.size - len(cards) for cards in self.pinned]
        return [*room, self.cards.bit_count() - sum(room)]

    def _groups(self) -> dict[tuple[int, ...], int]:
        """The unseen cards, by who may hold them. The stock may hold any."""
        room = self._room
        groups: dict[tuple[int, ...], int] = {(STOCK,) * bool(room[STOCK]): self.cards}
        for seat in filter(room.__getitem__, range(SEATS)):
            denied = self.pack.every_copy(self.denied[seat])
            halves = [
                (((*who, seat), group & ~denied), (who, group & denied)) for who, group in groups.items()
            ]
            groups = {who: group for pair in halves for who, group in pair if group}
        return groups

    def can_be_dealt(self) -> bool:
        """By Hall's theorem: unless some holders alone may have more cards than they have room for."""
        groups, room = self._groups(), self._room
        return all(
            sum(group.bit_count() for who, group in groups.items() if {*who} <= {*seats, STOCK})
            <= sum(room[seat] for seat in (*seats, STOCK))
            for number in range(SEATS)
            for seats in combinations(range(SEATS), number)
        )

    def dealing(self, me: int, small: Sequence[str] = (), spare: int = NO_SPARE) -> Dealing:
        """Every deal that fits, all equally likely, with `me` first. `small` has the suit of each of its x.

        Giving each card in turn to any seat that can take it would be biased. So count the ways to split
        each group of cards between those who may hold it, and let the kernel draw a split by those counts.
        """
        order, room = [(me + turn) % SEATS for turn in range(SEATS)], self._room
        splits: list[tuple[Split, int]]
        if small:
            check_small_cards(tuple(small), ~self.cards)
            suits = [suit for suit in SUITS if suit in small]
            piles, rest = [SMALL_CARDS & SUIT_MASK[suit] & self.cards for suit in suits], self.cards
            splits = [([(small.count(suit), 0, 0, 0) for suit in suits], 1)]
        else:
            groups = self._groups()
            anyone = tuple(holder for holder in (STOCK, *range(SEATS)) if room[holder])
            rest, piles = groups.pop(anyone, 0), list(groups.values())
            splits = [
                ([[share[seat] for seat in order] for share in split], ways)
                for split, ways in _splits(list(groups.items()), room)
            ]
        pinned = [self._masks[seat] for seat in order]
        return dealing(
            self.size, pinned, piles, splits, pack=self.pack, out=self._masks[-1], rest=rest, spare=spare
        )


def _splits(
    groups: Sequence[tuple[tuple[int, ...], int]], room: Sequence[int]
) -> Iterator[tuple[Split, int]]:
    if not groups:
        yield (), _ways(room)
        return
    holders, cards = groups[0]
    for share in shares(
        [space * (holder in holders) for holder, space in enumerate(room)], cards.bit_count()
    ):
        for rest, ways in _splits(
            groups[1:], [space - taken for space, taken in zip(room, share, strict=True)]
        ):
            yield (share, *rest), _ways(share) * ways


def _ways(share: Sequence[int]) -> int:
    return math.factorial(sum(share)) // math.prod(map(math.factorial, share))


def shares(limits: Sequence[int], cards: int) -> Iterator[tuple[int, ...]]:
    """Every way to write so many cards as a sum of parts within these limits."""
    if not limits:
        yield ()
        return
    for taken in range(max(cards - sum(limits[1:]), 0), min(limits[0], cards) + 1):
        yield from ((taken, *rest) for rest in shares(limits[1:], cards - taken))
