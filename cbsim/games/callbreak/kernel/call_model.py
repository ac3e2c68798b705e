"""What the call model is told about a hand and the calls before it.

It is a suit network whose first outputs, added over the suits, are the call that the hand is worth.
"""

from cbsim.cards import SEATS
from cbsim.engine.deals import CALL, HAND, Deals
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Rows, count, each, least, load, most
from cbsim.engine.network import MOST_PAIRS, SEAT_INPUT, SUIT_INPUT, put_pair
from cbsim.engine.rules import TRUMP
from cbsim.engine.strong import YES
from cbsim.games.callbreak.kernel.counting import ACE, KING, QUEEN, counted_worth

SEAT_PAIRS, SUIT_PAIRS = 9, 8


@inline
def describe_hand(deal: Rows, work: Rows, seat: int) -> None:
    hand = HAND + 4 * seat
    aces, kings, shortness, shortest, longest = each(0), each(0), each(0), each(13), each(0)
    for suit in range(4):
        held, row = load(deal, hand + suit), SUIT_INPUT + MOST_PAIRS * suit
        length = count(held)
        for pair in range(4):  # the ace down to the seven
            put_pair(
                work,
                row + pair,
                ((held & ACE >> 2 * pair) != 0) & YES,
                ((held & KING >> 2 * pair) != 0) & YES,
            )
        put_pair(work, row + 4, 4 * count(held & 0b11000), 3 * length)
        put_pair(work, row + 5, (length == 0) & YES, (length <= 1) & YES)
        put_pair(work, row + 6, (length <= 2) & YES, (length <= 3) & YES)
        put_pair(work, row + 7, (length <= 4) & YES, (length <= 5) & YES)
        if suit != TRUMP:
            aces, kings = aces + count(held & ACE), kings + count(held & KING)
            shortness += most(3 - length, 0)
            shortest, longest = least(shortest, length), most(longest, length)
    trumps, row = load(deal, hand + TRUMP), SEAT_INPUT
    put_pair(
        work, row, 16, most(counted_worth(deal, hand) >> 8, 0)
    )  # a constant input gives each unit its bias
    put_pair(work, row + 1, 3 * count(trumps), 6 * count(trumps & (ACE | KING | QUEEN)))
    put_pair(work, row + 2, 6 * aces, 6 * kings)
    put_pair(work, row + 3, 4 * shortness, 4 * shortest)
    put_pair(work, row + 4, 2 * longest, 4 * count(trumps & 0b1111000000))
    put_pair(work, row + 5, YES * (seat == 0), 4 * most(4 - count(trumps), 0))
    for back in range(1, SEATS):
        call = load(deal, CALL + seat - back) if seat >= back else each(0)
        put_pair(work, row + 5 + back, 3 * call, YES * (seat >= back))


@kernel
def observe(deals: Deals, seat: int, work: Deals) -> None:
    for group in range(len(deals)):
        describe_hand(deals[group], work[group], seat)
