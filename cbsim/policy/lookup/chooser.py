"""Choosing a card with lookup networks.

There are six networks, so that the time goes where the hard choices are. A leader scores trumps with one, and
each side suit with another. A follower scores only the suit that could win the trick, with a network for its
place (second, third or last). If it is void, it also scores each side suit as a discard, with a very small
network.

A `slot` is a suit, numbered so that trumps are 0. `candidates.py` explains candidates and sections.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial, reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.layout import SEATS
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Lanes, Rows, any_lane, load, splat, store
from cbsim.kernel.simd.tracing import by_register, rows_read
from cbsim.policy.candidates import (
    ASKED,
    CHOSEN,
    FIRST_SLOT,
    Candidates,
    candidates_to_win,
    candidates_to_win_or_lose,
    choose_best,
    sections_to_score,
    write_candidates,
)
from cbsim.policy.choosers import CHOOSER_PROTOTYPE, EXAMPLE_ROWS, Shapes
from cbsim.policy.lookup.features import LookupFeatures, write_inputs
from cbsim.policy.lookup.knowledge import Seat, Suit
from cbsim.policy.lookup.network import forward, lay_out_inputs
from cbsim.policy.network import MOST_PAIRS, OUTPUTS, SEAT_INPUTS, SUIT_INPUTS, Words
from cbsim.rules.trick_rules import NO_TRUMPS, TrickRules

# The first four are indexed by place in the trick, and score section 0. The other two score the side suits.
NETWORKS = ("trump-lead", "second", "third", "last", "side-lead", "side-discard")
SIDE_LEAD, SIDE_DISCARD = 4, 5
Widths = tuple[int, int, int, int, int, int]  # the hidden units of each

_MAY_DISCARD = CHOSEN  # a mask, in a row that is free until the choice is made


class Inputs(NamedTuple):
    seat: tuple[Callable[[Seat], Lanes], ...]
    suit: tuple[Callable[[Suit], Lanes], ...]


@dataclass(frozen=True, eq=False)
class LookupCardFeatures:
    """A `CardFeatures` for lookup networks: the inputs of all six, which go by one name."""

    name: str
    lead: Inputs
    follow: Inputs  # its seat inputs come after those of `discard`
    discard: Inputs
    usual_widths: Widths
    ducking: bool = False  # offer the candidates of a game in which a high card can be a burden
    recalls_pass: bool = False  # a seat remembers who holds the cards that it passed
    has_bonus_card: bool = False  # offer a card such as Hearts' jack of diamonds as a candidate

    @cached_property
    def networks(self) -> dict[str, LookupFeatures]:
        follow = Inputs(self.discard.seat + self.follow.seat, self.follow.suit)
        inputs = self.lead, follow, follow, follow, self.lead, self.discard
        return {
            network: LookupFeatures(self.name, *each, width)
            for network, each, width in zip(NETWORKS, inputs, self.usual_widths, strict=True)
        }

    def network_numbers(self, places: NDArray[np.int64], sections: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.where(sections == 0, places, np.where(places == 0, SIDE_LEAD, SIDE_DISCARD))

    @cached_property
    def chooser(self) -> int:
        names = [each.input_names for each in self.networks.values()]
        switches = self.ducking, self.recalls_pass, self.has_bonus_card
        return CHOOSER_PROTOTYPE.address(_chooser_for(self), f"{names}{switches}")

    @cached_property
    def rows_read(self) -> list[set[int]]:
        def describe(place: int, table: Rows) -> None:
            seat, work = Seat(table, TrickRules(0), place, self.recalls_pass), EXAMPLE_ROWS
            if place:
                self.write_contest(seat, work)
                self.encode_discarder(seat, work)
                self.encode_follow(seat, work)
            else:
                self.encode_leader(seat, work)
            for slot in range(bool(place), 4):
                (self.write_discards if place else self.write_leads)(seat, work, slot)
                (self.encode_discard if place else self.encode_lead)(seat, work, slot)

        return [rows_read(partial(describe, place)) for place in range(SEATS)]

    # The methods below are traced. Those named `write_` write candidates, and those named `encode_` write
    # inputs.

    def _candidates(self, suit: Suit, legal: Lanes, winners: Lanes, leads: bool) -> Candidates:
        if self.ducking:
            bonus = suit.bonus_card if self.has_bonus_card else 0
            return candidates_to_win_or_lose(
                legal, winners, suit.unseen, suit.counters, suit.big_counter, bonus
            )
        return candidates_to_win(legal, winners, suit.threats, leads)

    def write_leads(self, seat: Seat, work: Rows, slot: int) -> None:
        suit = Suit(seat, slot)
        write_candidates(work, slot, self._candidates(suit, suit.legal, suit.legal, leads=True))

    def write_contest(self, seat: Seat, work: Rows) -> None:
        legal = seat.contesting.legal
        discards = reduce(or_, (suit.legal for suit in seat.side_suits)) & ~seat.follows
        if not self.ducking:  # a trump that cannot win is never better than a discard
            legal &= (seat.winners != 0) | (discards == 0) | (splat(seat.rules.ruff) == NO_TRUMPS)
        write_candidates(work, 0, self._candidates(seat.contesting, legal, seat.winners, leads=False))
        store(work, FIRST_SLOT, seat.contesting.slot)
        store(work, _MAY_DISCARD, discards != 0)

    def write_discards(self, seat: Seat, work: Rows, slot: int) -> None:
        suit = Suit(seat, slot)
        legal = suit.legal & load(work, _MAY_DISCARD)
        write_candidates(work, slot, self._candidates(suit, legal, splat(0), leads=False))

    def encode_leader(self, seat: Seat, work: Rows) -> None:
        write_inputs(work, SEAT_INPUTS, self.lead.seat, seat)

    def encode_lead(self, seat: Seat, work: Rows, slot: int) -> None:
        _encode_suit(self.lead, Suit(seat, slot), work, slot)

    def encode_discarder(self, seat: Seat, work: Rows) -> None:
        write_inputs(work, SEAT_INPUTS, self.discard.seat, seat)

    def encode_discard(self, seat: Seat, work: Rows, slot: int) -> None:
        _encode_suit(self.discard, Suit(seat, slot), work, slot)

    def encode_follow(self, seat: Seat, work: Rows) -> None:
        write_inputs(work, SEAT_INPUTS + len(self.discard.seat), self.follow.seat, seat)
        _encode_suit(self.follow, seat.contesting, work, 0)


def _encode_suit(inputs: Inputs, suit: Suit, work: Rows, section: int) -> None:
    write_inputs(work, SUIT_INPUTS + MOST_PAIRS * section, inputs.suit, suit.with_candidates(work, section))


def _chooser_for(features: LookupCardFeatures) -> Callable[..., None]:
    """Return a function that picks a card, with these inputs compiled in. `choosers.py` has its signature."""

    def compiled(method: Callable[..., None]) -> Callable[..., None]:
        @by_register
        def for_seat(table: Rows, rules: TrickRules, place: int, work: Rows, *slot: int) -> None:
            method(Seat(table, rules, place, features.recalls_pass), work, *slot)

        return for_seat

    write_leads, write_contest = compiled(features.write_leads), compiled(features.write_contest)
    write_discards, encode_follow = compiled(features.write_discards), compiled(features.encode_follow)
    encode_leader, encode_lead = compiled(features.encode_leader), compiled(features.encode_lead)
    encode_discarder, encode_discard = compiled(features.encode_discarder), compiled(features.encode_discard)
    discards = OUTPUTS if features.ducking else 1  # without ducking, a discard is its suit's lowest card
    lead_sizes, follow_sizes, discard_sizes = (
        (len(features.networks[name].seat), len(features.networks[name].suit), outputs)
        for name, outputs in (("side-lead", OUTPUTS), ("second", OUTPUTS), ("side-discard", discards))
    )

    @inline
    def lead(table: Rows, rules: TrickRules, words: Words, shapes: Shapes, work: Rows) -> None:
        store(work, FIRST_SLOT, 0)
        for slot in range(4):
            write_leads(table, rules, 0, work, slot)
        sections = sections_to_score(work, 4)
        if sections:
            encode_leader(table, rules, 0, work)
            lay_out_inputs(work, SEAT_INPUTS, lead_sizes[0])
        for slot in range(4):
            if (sections >> slot) & 1:
                encode_lead(table, rules, 0, work, slot)
        for is_side in range(2):
            forward(work, words, shapes[SIDE_LEAD * is_side], lead_sizes, sections & (~1 if is_side else 1))
        choose_best(work, 4)

    @inline
    def follow(table: Rows, rules: TrickRules, words: Words, shapes: Shapes, work: Rows, place: int) -> None:
        write_contest(table, rules, place, work)
        offered = 4 if any_lane(load(work, ASKED) & load(work, _MAY_DISCARD)) else 1
        for slot in range(1, offered):
            write_discards(table, rules, place, work, slot)
        sections = sections_to_score(work, offered)
        if sections:
            encode_discarder(table, rules, place, work)
            if sections & 1:
                encode_follow(table, rules, place, work)
            lay_out_inputs(work, SEAT_INPUTS, follow_sizes[0] if sections & 1 else discard_sizes[0])
        for slot in range(1, 4):
            if (sections >> slot) & 1:
                encode_discard(table, rules, place, work, slot)
        forward(work, words, shapes[place], follow_sizes, sections & 1)
        forward(work, words, shapes[SIDE_DISCARD], discard_sizes, sections & ~1)
        choose_best(work, offered)

    def choose_card(
        table: Rows, rules: TrickRules, words: Words, shapes: Shapes, work: Rows, place: int
    ) -> None:
        if place:
            follow(table, rules, words, shapes, work, place)
        else:
            lead(table, rules, words, shapes, work)

    return choose_card
