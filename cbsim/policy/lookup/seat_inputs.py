"""The card networks' inputs about the seat to play, which are the same for every suit that it scores.

Each public function is one input, from 0 to 15. `two_counts` packs two counts into one input, and `facts`
up to four yes-or-no facts. `knowledge.py` defines unseen cards, threats and masters. In a game with no
trumps, the suit in slot 0 stands in for them.

Released weights were trained on these exact values, so add a new function and never change one.
"""

from functools import reduce
from operator import add, or_

from cbsim.kernel.hands import pick
from cbsim.kernel.layout import ACROSS, SEATS
from cbsim.kernel.simd.lanes import Lanes, above, load, lowest, maximum, minimum, popcount, splat, where
from cbsim.kernel.table import (
    BEST_LED,
    BONUS_IN_TRICK,
    BROKEN,
    PLACE_BAGS,
    PLACE_BID,
    PLACE_GOAL,
    PLACE_POINTS,
    PLACE_TRICKS,
    TRICK_POINTS,
    WINNING_PLACE,
)
from cbsim.policy.lookup.features import clipped, facts, of_seat, thirds, two_counts
from cbsim.policy.lookup.knowledge import OTHERS, Seat
from cbsim.policy.lookup.suit_inputs import beaters, top_four, under_highest, under_lowest
from cbsim.rules.trick_rules import BEAT_NEVER

_EVERYONE = range(SEATS)


def tricks_left(seat: Seat) -> Lanes:
    return seat.tricks_left


def hand_size(seat: Seat) -> Lanes:
    return splat(seat.rules.hand_size)


# Trumps.


def trumps(seat: Seat) -> Lanes:
    return seat.trumps.length


def unseen_trumps(seat: Seat) -> Lanes:
    return seat.trumps.unseen_count


def trump_balance(seat: Seat) -> Lanes:
    """The trumps held, and the rounds that it would take to draw the others."""
    return two_counts(seat.trumps.length, thirds(seat.trumps.unseen_count + 2))


def top_trumps(seat: Seat) -> Lanes:
    return top_four(seat.trumps)


def trump_voids(seat: Seat) -> Lanes:
    """Which seats have no trumps, and whether trumps have been broken."""
    return facts([*map(seat.trumps.is_void, OTHERS), load(seat.table, BROKEN)])


def trump_beaters(seat: Seat) -> Lanes:
    return beaters(seat.trumps)


# The rest of the hand.


def side_masters(seat: Seat) -> Lanes:
    """How many masters the side suits hold, and in how many of them the seat has the second best card."""
    masters = reduce(add, (popcount(suit.masters) for suit in seat.side_suits))
    return two_counts(masters, -reduce(add, (suit.held_from_top[1] for suit in seat.side_suits)))


def ruffing_chances(seat: Seat) -> Lanes:
    """How many rounds of side suits the seat could ruff once it is out of them, and its trumps."""
    chances = (maximum(minimum(suit.unseen_count - 1, 3) - suit.length, 0) for suit in seat.side_suits)
    return two_counts(reduce(add, chances), seat.trumps.length)


def shape(seat: Seat) -> Lanes:
    """The shortest side suit, and how far the longest is over two cards."""
    lengths = [suit.length for suit in seat.side_suits]
    return two_counts(reduce(minimum, lengths), maximum(reduce(maximum, lengths) - 2, 0))


def exits_and_masters(seat: Seat) -> Lanes:
    """The cards that are sure to lose the lead, and the suits in which the seat has the highest card."""
    exits = (popcount(suit.held & ~above(lowest(suit.unseen))) for suit in seat.suits)
    return two_counts(reduce(add, exits), -reduce(add, (suit.held > suit.unseen for suit in seat.suits)))


def danger(seat: Seat) -> Lanes:
    """How easily the seat can be forced to win a trick: the unseen cards under its lowest of each suit."""
    return clipped(reduce(add, map(under_lowest, seat.suits)))


def losers(seat: Seat) -> Lanes:
    """How far the seat is from taking every trick: half of the unseen cards over its lowest of each suit."""
    over = (popcount(suit.unseen & -lowest(suit.held)) for suit in seat.suits)
    return clipped(reduce(add, over) >> 1)


def height(seat: Seat) -> Lanes:
    """How high the hand is: half of the unseen cards under its highest of each suit."""
    return clipped(reduce(add, map(under_highest, seat.suits)) >> 1)


# Bids that each seat makes for itself.


def _need(seat: Seat, turns: int) -> Lanes:
    return seat.row(PLACE_BID, turns) - seat.row(PLACE_TRICKS, turns)


def _open_bid(bid: Lanes, need: Lanes, tricks_left: Lanes) -> Lanes:
    """Encode a bid and the tricks that it still needs, each capped at five, as a number from 1 to 15.

    A bid that is already made, or can no longer be, gives 0.
    """
    bid = minimum(bid, 5)
    return (((bid * (bid - 1)) >> 1) + minimum(need, bid)) & (need > 0) & (need <= tricks_left)


def _bid(seat: Seat, turns: int) -> Lanes:
    return _open_bid(seat.row(PLACE_BID, turns), _need(seat, turns), seat.tricks_left)


def _shortfall(seat: Seat, turns: int) -> Lanes:
    """The tricks that a seat is short of its bid, plus 2, from 0 to 13. A nil is 14, or 15 once it fails."""
    as_nil = 14 - (seat.row(PLACE_TRICKS, turns) != 0)
    return where(seat.is_nil(turns), as_nil, clipped(_need(seat, turns) + 2, 13))


def _room(seat: Seat, turns: int) -> Lanes:
    """How many more tricks would take a seat to its overtrick limit. It is 0 once the seat is there."""
    return clipped(_need(seat, turns) + seat.rules.overtrick_limit)


own_room, left_room, across_room, right_room = (of_seat(turns, _room) for turns in _EVERYONE)
own_bid, left_bid, across_bid, right_bid = (of_seat(turns, _bid) for turns in _EVERYONE)
own_shortfall, left_shortfall, across_shortfall, right_shortfall = (
    of_seat(turns, _shortfall) for turns in _EVERYONE
)


def limit_and_duty(seat: Seat) -> Lanes:
    """The overtrick limit, up to 7, and 8 more if there is no duty to beat the trick."""
    return minimum(splat(seat.rules.overtrick_limit), 7) + ((splat(seat.rules.beat) == BEAT_NEVER) & 8)


def spare_tricks(seat: Seat) -> Lanes:
    """The tricks left beyond those that all the bids still need, plus 6 so that a shortage shows too."""
    return clipped(
        seat.tricks_left + 6 - reduce(add, (maximum(_need(seat, turns), 0) for turns in _EVERYONE))
    )


# Goals that a side shares.


def _side_need(seat: Seat, turns: int) -> Lanes:
    return seat.row(PLACE_GOAL, turns) - seat.side_tricks(turns)


def _side_tricks_needed(seat: Seat, turns: int) -> Lanes:
    """The tricks that a side needs, or 15 if they are out of reach."""
    need = _side_need(seat, turns)
    return where(need > seat.tricks_left, 15, maximum(need, 0))


def _side_slack(seat: Seat, turns: int) -> Lanes:
    """One more than the tricks that a side can lose; 0 if its goal is out of reach, and 15 once it is met."""
    need = _side_need(seat, turns)
    return where(need > 0, clipped(seat.tricks_left - need + 1), 15)


def _side_bags(seat: Seat, turns: int) -> Lanes:
    """The bags that a side carried in, with this deal's overtricks so far."""
    return clipped(seat.row(PLACE_BAGS, turns) + maximum(-_side_need(seat, turns), 0))


def _side_points_needed(seat: Seat, turns: int) -> Lanes:
    taken = seat.row(PLACE_POINTS, turns) + seat.row(PLACE_POINTS, turns + ACROSS)
    return clipped(seat.row(PLACE_GOAL, turns) - taken)


own_side_tricks_needed = of_seat(0, _side_tricks_needed)
own_side_slack, left_side_slack = (of_seat(turns, _side_slack) for turns in (0, 1))
own_side_bags, left_side_bags = (of_seat(turns, _side_bags) for turns in (0, 1))
own_side_points_needed, left_side_points_needed = (of_seat(turns, _side_points_needed) for turns in (0, 1))


def tricks_by_side(seat: Seat) -> Lanes:
    """The tricks that the seat's side has won, and those that the other side has."""
    own, others = (seat.row(PLACE_TRICKS, turns) + seat.row(PLACE_TRICKS, turns + ACROSS) for turns in (0, 1))
    return two_counts(own, others)


def live_nils(seat: Seat) -> Lanes:
    """Which seats bid nil and have yet to take a trick."""
    return facts(seat.is_nil(turns) & (seat.row(PLACE_TRICKS, turns) == 0) for turns in _EVERYONE)


def declarer(seat: Seat) -> Lanes:
    """Where the declarer sits, in turns from this seat; whether it bid every trick; and whether it led."""
    bids = [seat.row(PLACE_BID, turns) for turns in _EVERYONE]
    turns_to_it = reduce(or_, ((bids[turns] != 0) & turns for turns in OTHERS))
    return turns_to_it | (
        facts([reduce(or_, bids) == seat.rules.hand_size, load(seat.table, PLACE_BID) != 0]) << 2
    )


# Card points.


def point_takers(seat: Seat) -> Lanes:
    """Which seats have taken points. In Hearts, that shows who can still shoot the moon."""
    return facts(seat.row(PLACE_POINTS, turns) != 0 for turns in _EVERYONE)


def own_points(seat: Seat) -> Lanes:
    """Half of the points that the seat has taken, rounded up."""
    return clipped((seat.row(PLACE_POINTS) + 1) >> 1)


def big_counter_holder(seat: Seat) -> Lanes:
    """Where Hearts' queen of spades is: 0 if played, 8 if held, or a bit for each seat that may hold it."""

    def is_among(cards: list[Lanes]) -> Lanes:
        return (
            reduce(or_, (each & suit.big_counter for each, suit in zip(cards, seat.suits, strict=True))) != 0
        )

    others = (is_among([suit.may_hold[turns] for suit in seat.suits]) for turns in OTHERS)
    return facts([*others, is_among([suit.held for suit in seat.suits])])


def bonus_card_place(seat: Seat) -> Lanes:
    """Whether the bonus card is held, is unseen, could be captured by the seat, and is in the trick."""
    held = reduce(or_, [suit.held & suit.bonus_card for suit in seat.suits]) != 0
    unseen = reduce(or_, [suit.unseen & suit.bonus_card for suit in seat.suits]) != 0
    over = reduce(or_, [suit.held & -suit.bonus_card for suit in seat.suits]) != 0
    return facts([held, unseen, unseen & over, load(seat.table, BONUS_IN_TRICK)])


def pass_distance(seat: Seat) -> Lanes:
    return splat(seat.rules.pass_distance)


# The current trick, for a seat that is not leading.


def winner(seat: Seat) -> Lanes:
    """Where the trick's winner so far sits, in turns from this seat; and this seat's place in the trick."""
    return seat.winner + 4 * seat.place


def winner_bid(seat: Seat) -> Lanes:
    """The bid and the need of the seat that is winning the trick, as `_open_bid` encodes them."""
    place = load(seat.table, WINNING_PLACE)
    bid = pick(seat.table, PLACE_BID, place)
    return _open_bid(bid, bid - pick(seat.table, PLACE_TRICKS, place), seat.tricks_left)


def winner_safety(seat: Seat) -> Lanes:
    """Where the trick's winner so far sits, and how safe its card is.

    The second count is the threats that beat the card, up to 2. It is 3 if the card is a ruff.
    """
    threats = popcount(seat.led.threats & above(load(seat.table, BEST_LED)))
    return two_counts(seat.winner, where(seat.is_ruffed, 3, minimum(threats, 2)))


def later_voids(seat: Seat) -> Lanes:
    """Whether each of the next two seats is yet to play and void in the suit led, and whether it may ruff."""
    led = seat.led
    masks = [(test(turns), turns) for turns in (1, 2) for test in (led.is_void, led.may_ruff)]
    return facts(mask & seat.plays_later(turns) for mask, turns in masks)


def unseen_of_led(seat: Seat) -> Lanes:
    return seat.led.unseen_count


def trick_points(seat: Seat) -> Lanes:
    """The points in the trick; whether its winner so far has taken any before; and whether this seat has.

    The points are counted up to 2, and are 3 if the queen of spades is among them.
    """
    points = load(seat.table, TRICK_POINTS)
    winners_points = pick(seat.table, PLACE_POINTS, load(seat.table, WINNING_PLACE))
    worth = where(points > SEATS, 3, minimum(points, 2))
    return worth | (facts([winners_points != 0, seat.row(PLACE_POINTS) != 0]) << 2)
