"""The slate, on which a game poses each choice before the play, and the models that answer it.

A game writes who is to choose, what is offered, what that seat can see, and its own rule of thumb. A
policy is given only the slate, so it has no way to see another hand. Each choice is either an option
from a menu, or one card to part with.
"""

from collections.abc import Iterable
from typing import NamedTuple

from cbsim.cards import SEATS
from cbsim.engine.deals import (
    ACE,
    DEALT,
    HAND,
    IN_PLAY,
    KING,
    MOVE,
    NIL,
    QUEEN,
    SPARE,
    SUIT_SHIFT,
    TRUMP_SUIT,
    TURNED,
    pick,
)
from cbsim.engine.jit import inline
from cbsim.engine.lanes import (
    Lanes,
    Operand,
    Rows,
    count,
    each,
    highest,
    least,
    load,
    lowest,
    most,
    prefer,
    store,
)
from cbsim.engine.network import MOST_PAIRS, OUTPUTS, SEAT_INPUT, SUIT_INPUT, YES, put_pair
from cbsim.engine.rules import TRUMP

MOVER = 0
OFFERED = 1  # a bit for each option; none where this choice does not arise
SEEN = 2  # + slot: the mover's hand, with the trump under consideration in slot 0
FREE = 6  # + slot: the cards that it might part with
MARK = 10  # + slot: a pair of inputs, for what the game knows of that suit
CONTEXT = 14  # + pair: up to eight pairs of inputs, for the rest of what the seat knows
# Opinions, in 1/ONE. The game writes those of `basic`, and a network writes over them for `strong`.
OPINION = 22  # + 2 * view + output, for a menu; + candidate, for a card
CANDIDATE = 38  # + OUTPUTS * slot + output: a card's code, or none
SLATE_ROWS = 54

HAND_PAIRS = 5  # the seat's inputs that come before its context
PLAIN, MARKED, PICKING = 8, 9, 10  # the pairs for a suit: its cards, then its mark, then its candidates


class Option(NamedTuple):
    """Its score is `slope` times one opinion, less `cost`. The best score offered is chosen."""

    opinion: int
    slope: int = 1
    cost: float = 0


DECLINE = Option(0, slope=0)


def ladder(rungs: Iterable[int]) -> tuple[Option, ...]:
    """Options of which the best is the rung nearest to the first opinion."""
    return tuple(Option(0, rung, rung * rung / 2) for rung in rungs)


class Model(NamedTuple):
    """One kind of choice. Its network's outputs are added over the suits to give a menu's opinions."""

    name: str
    context: int  # pairs
    menu: tuple[Option, ...] = ()  # none, for a choice of card
    views: int = 1  # how many trump suits are considered
    marked: bool = False

    @property
    def pairs(self) -> tuple[int, int]:
        return HAND_PAIRS + self.context, PICKING if not self.menu else MARKED if self.marked else PLAIN


@inline
def turned_card(deal: Rows) -> Lanes:
    return prefer(load(deal, TURNED), load(deal, SPARE))


@inline
def show_hand(slate: Rows, deal: Rows, seat: int, trump: Lanes) -> None:
    for slot in range(4):
        store(slate, SEEN + slot, pick(deal, DEALT + 4 * seat, trump ^ slot))


@inline
def show_calls(slate: Rows, deal: Rows, seat: int, row: int) -> None:
    """Three pairs, for the calls before this seat's in a single round of them."""
    for back in range(1, SEATS):
        call = load(deal, MOVE + seat - back) if seat >= back else each(0)
        put_pair(
            slate, row + back - 1, 3 * call & (call != NIL), (YES * (seat >= back)) << ((call == NIL) & 1)
        )


@inline
def offer_cards(slate: Rows) -> None:
    """Make candidates of each suit's three highest free cards, and its lowest."""
    offered = each(0)
    for slot in range(4):
        free = load(slate, FREE + slot)
        for output in range(OUTPUTS):
            card, index = lowest(free) if output == 1 else highest(free), OUTPUTS * slot + output
            store(slate, CANDIDATE + index, (card | slot << SUIT_SHIFT) & (card != 0))
            free, offered = free ^ card, offered | (card != 0) & 1 << index
    store(slate, OFFERED, offered & (load(slate, OFFERED) != 0))


@inline
def lay_out(deal: Rows, trump: Lanes, suit: Operand) -> None:
    """Ready the hands for play just as they were dealt, from a pack in which each suit has these cards."""
    store(deal, TRUMP_SUIT, trump)
    for slot in range(4):
        store(deal, IN_PLAY + slot, suit)
        for seat in range(SEATS):
            store(deal, HAND + 4 * seat + slot, pick(deal, DEALT + 4 * seat, trump ^ slot))


@inline
def describe_hand(slate: Rows, work: Rows, seat_pairs: int) -> None:
    """A model's inputs. Changing one needs a new weights format."""
    aces, kings, shortness, shortest, longest = each(0), each(0), each(0), each(13), each(0)
    for slot in range(4):
        held, free, row = load(slate, SEEN + slot), load(slate, FREE + slot), SUIT_INPUT + MOST_PAIRS * slot
        length = count(held)
        for pair in range(4):  # the top eight bits
            upper, lower = held & ACE >> 2 * pair, held & KING >> 2 * pair
            put_pair(work, row + pair, (upper != 0) & YES, (lower != 0) & YES)
        put_pair(work, row + 4, 4 * count(held & 0b11000), 3 * length)
        put_pair(work, row + 5, (length == 0) & YES, (length <= 1) & YES)
        put_pair(work, row + 6, (length <= 2) & YES, (length <= 3) & YES)
        put_pair(work, row + 7, (length <= 4) & YES, (length <= 5) & YES)
        store(work, row + 8, load(slate, MARK + slot))
        top, bottom = count(highest(free) - 1) & 15, count(lowest(free) - 1) & 15
        put_pair(work, row + 9, 2 * top, 2 * bottom)
        if slot != TRUMP:
            aces, kings = aces + count(held & ACE), kings + count(held & KING)
            shortness += most(3 - length, 0)
            shortest, longest = least(shortest, length), most(longest, length)
    trumps, row = load(slate, SEEN + TRUMP), SEAT_INPUT
    put_pair(work, row, 16, 4 * most(4 - count(trumps), 0))  # a constant input gives each unit its bias
    put_pair(work, row + 1, 3 * count(trumps), 6 * count(trumps & (ACE | KING | QUEEN)))
    put_pair(work, row + 2, 6 * aces, 6 * kings)
    put_pair(work, row + 3, 4 * shortness, 4 * shortest)
    put_pair(work, row + 4, 2 * longest, 4 * count(trumps & 0b1111000000))
    for pair in range(HAND_PAIRS, seat_pairs):
        store(work, row + pair, load(slate, CONTEXT + pair - HAND_PAIRS))
