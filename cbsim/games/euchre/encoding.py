"""How Euchre's calls and cards are encoded in the kernel, with helpers that read them.

The kernel makes nine choices before the play, called steps: the eight calls and the dealer's discard. A
call's move is its index in `calls_of_round`: 0 passes, odd numbers make trump with partner, and even ones go
alone. The discard's move is the card's code. Where a defender may go alone, two more steps follow, whose move
is 1 to do so.

*Raising the bowers* reorders a hand for the play: the jack of trumps goes to the top, and the other jack of
that colour moves into the trump suit, just below it.
"""

from cbsim.games.euchre.rules import DEALERS_PARTNER, MOST_CALLS, SAME_COLOUR
from cbsim.kernel.hands import in_slot, pick, turned_card
from cbsim.kernel.layout import DEALER, DEALT, MOVE, SEATS, SPARE
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Lanes, Rows, load, splat, store, where
from cbsim.kernel.simd.tracing import traced
from cbsim.rules.cards import JACK, SUIT_SHIFT, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP

DISCARD_STEP = MOST_CALLS
DEFEND_STEP = DISCARD_STEP + 1  # the step of the defender on the maker's left. Its partner's comes next
SPARE_AS_DISCARD = -1  # the move for a discard that nobody saw: the deal's SPARE card stands for it
ORDER_ALONE = 2  # the move that orders the card up and goes alone

WHOLE_EUCHRE_SUIT = 0b111111 << 7
RIGHT_BOWER, LEFT_BOWER, ACE_OF_TRUMP, NINE_OF_TRUMP_BIT = 1 << 12, 1 << 11, 1 << 10, 6


@traced
def as_trumps(cards: Lanes) -> Lanes:
    """Return a suit's cards ordered as trumps: the jack on top, a gap for the left bower, and the rest."""
    ace_to_queen, ten_and_nine = cards & (0b111 << 10), cards & (0b11 << 7)
    return ((cards & JACK) << 3) | (ace_to_queen >> 2) | (ten_and_nine >> 1)


@traced
def raise_bowers(rows: Rows, hand: int) -> None:
    same_colour = load(rows, hand + SAME_COLOUR)
    left_bower = (same_colour & JACK) << 2
    store(rows, hand + TRUMP, as_trumps(load(rows, hand + TRUMP)) | left_bower)
    store(rows, hand + SAME_COLOUR, same_colour & ~JACK)


@traced
def code_in_play(code: Lanes, trump: Lanes) -> Lanes:
    """Return a card's code in the play, from its code as dealt."""
    code ^= trump << SUIT_SHIFT
    is_left_bower = code == ((SAME_COLOUR << SUIT_SHIFT) | JACK)
    return where((code >> SUIT_SHIFT) == TRUMP, as_trumps(code), where(is_left_bower, LEFT_BOWER, code))


@inline
def step_that_made_trump(deal: Rows, steps: int) -> tuple[Lanes, Lanes]:
    """Return which of the first `steps` calls made trump, or -1 if all passed, and then that call's move."""
    making_step, move = splat(-1), splat(0)
    for step in range(steps):
        makes = (making_step < 0) & (load(deal, MOVE + step) != 0)
        making_step = where(makes, step, making_step)
        move = where(makes, load(deal, MOVE + step), move)
    return making_step, move


@traced
def goes_alone(making_step: Lanes, move: Lanes) -> Lanes:
    return (making_step >= 0) & ((move & 1) == 0)


@traced
def is_picked_up(making_step: Lanes, move: Lanes) -> Lanes:
    dealer_sits_out = (making_step == DEALERS_PARTNER) & (move == ORDER_ALONE)
    return (making_step >= 0) & (making_step < SEATS) & ~dealer_sits_out


@traced
def trump_made(deal: Rows, making_step: Lanes, move: Lanes) -> Lanes:
    turned_suit = turned_card(deal) >> SUIT_SHIFT
    return where(making_step >= SEATS, turned_suit ^ ((move + 1) >> 1), turned_suit)


@traced
def dealers_discard(deal: Rows) -> Lanes:
    """Return the code of the dealer's discard, or 0. One that nobody saw is the deal's random SPARE card."""
    move = load(deal, MOVE + DISCARD_STEP)
    spare = code_in_play(load(deal, SPARE), turned_card(deal) >> SUIT_SHIFT)
    return where(move == SPARE_AS_DISCARD, spare, move)


@traced
def resolve_discard(deal: Rows) -> Lanes:
    """Return the dealer's discard, and write it in as its step's move."""
    discard = dealers_discard(deal)
    store(deal, MOVE + DISCARD_STEP, discard)
    return discard


@traced
def dealer_holds_turned(deal: Rows) -> Lanes:
    """Return a mask of the deals in which the turned card is among the dealer's DEALT cards.

    That happens only in deals that are sampled for a position in the play. Their DEALT rows hold the hands as
    they were after the dealer's discard.
    """
    turned = turned_card(deal)
    return (pick(deal, DEALT + 4 * DEALER, turned >> SUIT_SHIFT) & turned & WHOLE_SUIT) != 0


@inline
def was_dealt_suit(deal: Rows, seat: int, suit: Lanes) -> Lanes:
    """Return a mask of the deals in which a seat was dealt a card of this suit, the left bower aside."""
    held = (pick(deal, DEALT + 4 * seat, suit) & ~in_slot(turned_card(deal), suit)) != 0
    if seat == DEALER:
        discarded_trump = (in_slot(dealers_discard(deal), TRUMP) & ~LEFT_BOWER) != 0
        held |= discarded_trump & dealer_holds_turned(deal)
    return held
