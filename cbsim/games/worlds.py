"""From what a seat knows to a recipe for the deals that fit it."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations

from cbsim.cards import SEATS, SMALL_CARDS, SUIT_MASK, SUITS, WHOLE_PACK, Hand, mask_of
from cbsim.engine.dealing import Dealing, Split, dealing
from cbsim.errors import InputError, counted
from cbsim.notation.cards import check_small_cards


def fresh_deals(hand: Hand, size: int, others: Sequence[int] = (0, 0, 0)) -> Dealing:
    """The deals in which the first seat has this hand: its x cards are drawn first, and then the rest."""
    if len(hand) > size:
        raise InputError(f"the hand has {len(hand)} cards, not {size}. Take out {len(hand) - size}.")
    if len(hand) < size and not hand.open_ended:
        missing = (
            "card, or end with ... to deal it"
            if size - len(hand) == 1
            else "cards, or end with ... to deal them"
        )
        raise InputError(
            f"the hand has {counted(len(hand), 'card')}, not {size}. Add the missing {missing} at random."
        )
    named = mask_of(hand.cards)
    check_small_cards(hand.small, named | sum(others))
    suits = [suit for suit in SUITS if suit in hand.small]
    piles = [SMALL_CARDS & SUIT_MASK[suit] & ~named & ~sum(others) for suit in suits]
    split = [(hand.small.count(suit), 0, 0, 0) for suit in suits]
    return dealing(size, (named, *others), piles, [(split, 1)])


def _groups(pinned: Sequence[int], denied: Sequence[int]) -> dict[tuple[int, ...], int]:
    """The unseen cards, by which seats may hold them."""
    groups: dict[tuple[int, ...], int] = {(): WHOLE_PACK & ~sum(pinned)}
    for seat, cards in enumerate(denied):
        halves = [
            (((*seats, seat), group & ~cards), (seats, group & cards)) for seats, group in groups.items()
        ]
        groups = {seats: group for pair in halves for seats, group in pair if group}
    return groups


def can_be_dealt(size: int, pinned: Sequence[int], denied: Sequence[int]) -> bool:
    """By Hall's theorem: unless some seats alone may hold more cards than they have room for."""
    groups = _groups(pinned, denied)
    return all(
        sum(group.bit_count() for holders, group in groups.items() if set(holders) <= set(seats))
        <= sum(size - pinned[seat].bit_count() for seat in seats)
        for number in range(SEATS)
        for seats in combinations(range(SEATS), number)
    )


def fitting_deals(size: int, pinned: Sequence[int], denied: Sequence[int]) -> Dealing:
    """Every deal in which each seat has its pinned cards and none denied it, all equally likely.

    Giving each card in turn to any seat that can take it would be biased. So count the ways to split each
    group of cards between the seats that may hold it, and let the kernel draw a split by those counts.
    """
    room = [size - cards.bit_count() for cards in pinned]
    groups = _groups(pinned, [cards if room[seat] else WHOLE_PACK for seat, cards in enumerate(denied)])
    groups.pop(tuple(seat for seat in range(SEATS) if room[seat]), None)  # these fill the hands at the end
    return dealing(size, pinned, list(groups.values()), list(_splits(list(groups.items()), room)))


def _splits(
    groups: Sequence[tuple[tuple[int, ...], int]], room: Sequence[int]
) -> Iterator[tuple[Split, int]]:
    if not groups:
        yield (), _ways(room)
        return
    holders, cards = groups[0]
    for share in shares([room[seat] if seat in holders else 0 for seat in range(SEATS)], cards.bit_count()):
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
