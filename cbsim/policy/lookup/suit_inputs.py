"""The card networks' inputs about the suit that is being scored.

Each public function is one input, from 0 to 15. "Over" and "under" count the cards that rank above and below
one. `knowledge.py` defines unseen cards and threats, and `candidates.py` says which cards are candidates 0 to
3. The big counter is Hearts' queen of spades, and the bonus card is its jack of diamonds.

Released weights were trained on these exact values, so add a new function and never change one.
"""

from cbsim.kernel.simd.lanes import (
    Lanes,
    above,
    bit_at,
    highest,
    lowest,
    minimum,
    popcount,
    splat,
    up_to,
    where,
)
from cbsim.kernel.table import PLACE_SUITS_LED
from cbsim.policy.lookup.features import facts, thirds, two_counts
from cbsim.policy.lookup.knowledge import OTHERS, Suit
from cbsim.rules.ranking import TRUMP

# The holding.


def top_four(suit: Suit) -> Lanes:
    """Which of the four highest unplayed cards the seat holds."""
    return facts(suit.held_from_top[:4])


def next_four(suit: Suit) -> Lanes:
    """The same for the fifth to the eighth highest."""
    return facts(suit.held_from_top[4:])


def bottom_four(suit: Suit) -> Lanes:
    """Which of the four lowest unplayed cards the seat holds."""
    return facts(suit.held_from_bottom)


def length(suit: Suit) -> Lanes:
    return suit.length


def unseen(suit: Suit) -> Lanes:
    return suit.unseen_count


def length_and_rounds(suit: Suit) -> Lanes:
    """The cards held beyond the first, and the rounds that the other seats could follow to."""
    return two_counts(popcount(suit.held & (suit.held - 1)), thirds(suit.unseen_count))


def length_and_over_top(suit: Suit) -> Lanes:
    """The cards held beyond the first, and the unseen cards over the highest."""
    return two_counts(popcount(suit.held & (suit.held - 1)), popcount(suit.unseen & ~up_to(suit.held)))


def over_lowest(suit: Suit) -> Lanes:
    return popcount(suit.unseen & above(lowest(suit.held)))


def under_lowest(suit: Suit) -> Lanes:
    return popcount(suit.unseen & ~above(lowest(suit.held)))


def under_highest(suit: Suit) -> Lanes:
    return popcount(suit.unseen & up_to(suit.held))


# The candidates.


def _threats_over(suit: Suit, card: Lanes) -> Lanes:
    """Count the threats that beat a card. With no card, all do."""
    return popcount(suit.threats & above(card))


def over_candidate_2(suit: Suit) -> Lanes:
    return _threats_over(suit, suit.candidates[2])


def over_candidate_3(suit: Suit) -> Lanes:
    return _threats_over(suit, suit.candidates[3])


def over_candidates_1_and_2(suit: Suit) -> Lanes:
    return two_counts(_threats_over(suit, suit.candidates[1]), _threats_over(suit, suit.candidates[2]))


def over_candidate_3_and_best(suit: Suit) -> Lanes:
    """The threats over candidate 3, and over the card that has to be beaten."""
    return two_counts(_threats_over(suit, suit.candidates[3]), _threats_over(suit, suit.seat.best_card))


def counter_candidates(suit: Suit) -> Lanes:
    """Which candidates are worth points."""
    return facts((card & suit.counters) != 0 for card in suit.candidates)


def _takers_of(suit: Suit, card: Lanes) -> Lanes:
    """Return which candidates are this card, or could capture it."""
    takers = where((suit.unseen & card) != 0, -card, card)
    return facts((each & takers) != 0 for each in suit.candidates)


def _whereabouts_of(suit: Suit, card: Lanes) -> Lanes:
    """Encode where a card is, together with how many lower cards of its suit we hold, capped at four.

    The count is added to 1 if we hold the card, 6 if it is unseen, and 11 if it is unseen and we hold a
    higher one. A card that has been played gives 0.
    """
    place = where((suit.held & card) != 0, 1, where((suit.held & -card) == 0, 6, 11))
    return (place + minimum(popcount(suit.held & (card - 1)), 4)) & ((suit.unplayed & card) != 0)


def risky_candidates(suit: Suit) -> Lanes:
    """Which candidates are the big counter, or could capture it."""
    return _takers_of(suit, suit.big_counter)


def big_counter(suit: Suit) -> Lanes:
    return _whereabouts_of(suit, suit.big_counter)


def bonus_candidates(suit: Suit) -> Lanes:
    """Which candidates are the bonus card, or could capture it."""
    return _takers_of(suit, suit.bonus_card)


def bonus_card(suit: Suit) -> Lanes:
    return _whereabouts_of(suit, suit.bonus_card)


def over_bonus_card(suit: Suit) -> Lanes:
    """The threats over the bonus card, and the cards held over it, while it is unplayed. Otherwise 15."""
    higher = above(suit.bonus_card)
    counts = two_counts(popcount(suit.threats & higher), popcount(suit.held & higher))
    return where((suit.unplayed & suit.bonus_card) != 0, counts, 15)


# The other seats.


def left_cards(suit: Suit) -> Lanes:
    """How many cards the next seat may hold."""
    return popcount(suit.may_hold[1])


def voids(suit: Suit) -> Lanes:
    """Which seats are void, and whether the suit is trumps."""
    return facts([*map(suit.is_void, OTHERS), splat(suit.slot) == TRUMP])


def ruffers(suit: Suit) -> Lanes:
    """Which seats may ruff, and whether this one has trumps."""
    return facts([*map(suit.may_ruff, OTHERS), suit.seat.trumps.held != 0])


def beaters(suit: Suit) -> Lanes:
    """Which seats may beat the highest card, and whether the next seat may beat even the lowest."""
    over_top = above(highest(suit.held))
    beats_lowest = (suit.may_hold[1] & above(lowest(suit.held))) != 0
    return facts([*((suit.may_hold[turns] & over_top) != 0 for turns in OTHERS), beats_lowest])


def led_by(suit: Suit) -> Lanes:
    """Which seats, from this one on, have led the suit."""
    bit = bit_at(splat(suit.slot))
    return facts((suit.seat.row(PLACE_SUITS_LED, turns) & bit) != 0 for turns in range(4))


def cards_given(suit: Suit) -> Lanes:
    """How many cards of the seat's pass are still out, and how many of those beat its lowest."""
    return two_counts(popcount(suit.given), popcount(suit.given & above(lowest(suit.held))))


# The current trick, for the suit that could win it: the one led, or trumps if the seat is void.


def contest(suit: Suit) -> Lanes:
    """Four facts: the seat can follow suit; trumps were led; some card would win; even its lowest would."""
    seat = suit.seat
    lowest_wins = (seat.winners & lowest(suit.legal)) != 0
    return facts([seat.follows, splat(seat.led.slot) == TRUMP, seat.winners != 0, lowest_wins])
