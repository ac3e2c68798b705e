"""What the seat to play knows, as two classes from which the card networks' inputs are made.

They are used only while tracing (see `kernel/simd/tracing.py`), so a property that no input reads costs
nothing at run time.

Other seats are counted in `turns` after this one: 1 is on its left, 2 across and 3 on its right. A card is
*unseen* if it is neither played nor in the hand. A *threat* is an unseen card that a seat still to play in
this trick may hold, and a *master* is a card that no unseen card of its suit beats.
"""

from functools import cached_property, reduce
from operator import or_

from cbsim.kernel.hands import in_slot, pick
from cbsim.kernel.layout import ACROSS, NIL_BID, SEATS
from cbsim.kernel.simd.lanes import (
    Lanes,
    Operand,
    Rows,
    above,
    load,
    lowest,
    popcount,
    reverse_bits,
    splat,
    up_to,
    where,
)
from cbsim.kernel.table import (
    BEST_LED,
    BEST_RUFF,
    CAN_HOLD,
    GIVEN,
    HELD,
    LED,
    LEGAL,
    PLACE_BID,
    PLACE_TRICKS,
    UNPLAYED,
    WINNING_PLACE,
    tricks_played,
)
from cbsim.policy.candidates import Candidates, written_candidates
from cbsim.rules.ranking import TRUMP
from cbsim.rules.trick_rules import NO_TRUMPS, TrickRules

OTHERS = range(1, SEATS)


class Seat:
    """The seat to play, at this `place` in the trick, from 0 for the leader."""

    def __init__(self, table: Rows, rules: TrickRules, place: int, recalls_pass: bool) -> None:
        self.table = table
        self.rules = rules
        self.place = place
        self.tricks_left = rules.hand_size - tricks_played(table)
        self.recalls_pass = recalls_pass
        self.suits = [Suit(self, slot) for slot in range(4)]
        self.trumps, *self.side_suits = self.suits

    def row(self, first: int, turns: int = 0) -> Lanes:
        """Return one seat's value from the table, given the first of its four rows, such as PLACE_BID."""
        return load(self.table, first + ((self.place + turns) & 3))

    def plays_later(self, turns: int) -> Lanes:
        return splat(self.place) < SEATS - turns

    def is_nil(self, turns: int) -> Lanes:
        return self.row(PLACE_BID, turns) == NIL_BID

    def side_tricks(self, turns: int) -> Lanes:
        """Return the tricks that count toward a side's goal, which a nil's do not."""
        own, partners = (
            self.row(PLACE_TRICKS, each) & ~self.is_nil(each) for each in (turns, turns + ACROSS)
        )
        return own + (partners & (splat(self.rules.partners) != 0))

    @cached_property
    def winner(self) -> Lanes:
        """Who is winning the trick, in turns after this seat. It means nothing before the lead."""
        return (load(self.table, WINNING_PLACE) - self.place) & 3

    @cached_property
    def led(self) -> "Suit":
        return Suit(self, load(self.table, LED))

    @cached_property
    def follows(self) -> Lanes:
        return self.led.held != 0

    @cached_property
    def contesting(self) -> "Suit":
        """The suit with which a follower might take the trick: the one led, or trumps if it is void."""
        return Suit(self, where(self.follows, self.led.slot, TRUMP))

    @cached_property
    def best_card(self) -> Lanes:
        """The card of the contesting suit that has to be beaten, if any."""
        return where(self.follows, load(self.table, BEST_LED), load(self.table, BEST_RUFF))

    @cached_property
    def is_ruffed(self) -> Lanes:
        return load(self.table, BEST_RUFF) != 0

    @cached_property
    def winners(self) -> Lanes:
        """The legal cards of the contesting suit that would be winning the trick."""
        can_win = where(self.follows, ~self.is_ruffed, splat(self.rules.ruff) != NO_TRUMPS)
        return self.contesting.legal & above(self.best_card) & can_win


class Suit:
    """One suit, as the seat to play sees it. `slot` is its number, with trumps as 0."""

    def __init__(self, seat: Seat, slot: Operand) -> None:
        self.seat = seat
        self.slot = slot  # which may differ from lane to lane
        self.candidates: Candidates

    def _row(self, first: int, stride: int = 1) -> Lanes:
        if isinstance(self.slot, Lanes):
            return pick(self.seat.table, first, self.slot, stride)
        return load(self.seat.table, first + stride * self.slot)

    def with_candidates(self, work: Rows, section: int) -> "Suit":
        """Read this suit's candidate cards from a section of the work rows, so that inputs can use them."""
        self.candidates = written_candidates(work, section)
        return self

    @cached_property
    def held(self) -> Lanes:
        return self._row(HELD)

    @cached_property
    def legal(self) -> Lanes:
        return self._row(LEGAL)

    @cached_property
    def unplayed(self) -> Lanes:
        return self._row(UNPLAYED)

    @cached_property
    def unseen(self) -> Lanes:
        return self.unplayed & ~self.held

    @cached_property
    def given(self) -> Lanes:
        """The cards that the seat passed, and that have yet to be played."""
        return self._row(GIVEN) & self.unseen

    @cached_property
    def length(self) -> Lanes:
        return popcount(self.held)

    @cached_property
    def unseen_count(self) -> Lanes:
        return popcount(self.unseen)

    @cached_property
    def masters(self) -> Lanes:
        return self.held & ~up_to(self.unseen)

    @cached_property
    def may_hold(self) -> dict[int, Lanes]:
        """For each other seat, the unseen cards that neither its play nor our own pass has ruled out."""
        seat, possible = self.seat, {}
        for turns in OTHERS:
            possible[turns] = self._row(CAN_HOLD + ((seat.place + turns) & 3), SEATS) & self.unseen
            if seat.recalls_pass:
                possible[turns] &= ~(self.given & (splat(seat.rules.pass_distance) != turns))
        return possible

    @cached_property
    def threats(self) -> Lanes:
        return reduce(or_, (self.may_hold[turns] & self.seat.plays_later(turns) for turns in OTHERS))

    def is_void(self, turns: int) -> Lanes:
        return self.may_hold[turns] == 0

    def may_ruff(self, turns: int) -> Lanes:
        return self.is_void(turns) & ~self.seat.trumps.is_void(turns)

    @cached_property
    def held_from_top(self) -> list[Lanes]:
        """Eight masks: whether the seat holds the highest unplayed card, the second highest, and so on."""
        return _held_from_lowest(reverse_bits(self.held), reverse_bits(self.unplayed), 8)

    @cached_property
    def held_from_bottom(self) -> list[Lanes]:
        return _held_from_lowest(self.held, self.unplayed, 4)

    @cached_property
    def big_counter(self) -> Lanes:
        """The bit of the card worth most points (Hearts' queen of spades) if it is of this suit, or 0."""
        return in_slot(splat(self.seat.rules.big_counter), self.slot)

    @cached_property
    def bonus_card(self) -> Lanes:
        """The bit of the card that is good to take (Hearts' jack of diamonds) if it is of this suit, or 0."""
        return in_slot(splat(self.seat.rules.bonus_card), self.slot)

    @cached_property
    def counters(self) -> Lanes:
        """The cards of this suit that are worth points."""
        rules = self.seat.rules
        return where(splat(self.slot) == TRUMP, rules.trump_counters, rules.side_counters) | self.big_counter


def _held_from_lowest(held: Lanes, unplayed: Lanes, cards: int) -> list[Lanes]:
    masks = []
    for _ in range(cards):
        masks.append((held & lowest(unplayed)) != 0)
        unplayed &= unplayed - 1
    return masks
