"""Choosing a card with lookup networks.

There are six networks, so that the time goes where the hard choices are. A leader scores trumps with one, and
each side suit with another. A follower scores only the suit that could win the trick, with a network for its
place (second, third or last). If it is void, it also scores each side suit as a discard, with a very small
network.

A `slot` is a suit, numbered so that trumps are 0. `candidates.py` explains candidates and sections.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.layout import SEATS
from cbsim.kernel.simd.lanes import Lanes, Rows, any_lane, load, splat, store
from cbsim.kernel.simd.tracing import traced
from cbsim.kernel.table import LEGAL
from cbsim.policy.candidates import (
    ASKED,
    CHOSEN,
    FIRST_SLOT,
    Candidates,
    best_among,
    best_candidate,
    candidates_to_win,
    candidates_to_win_or_lose,
    has_candidate,
    write_candidates,
)
from cbsim.policy.choosers import CHOOSER_PROTOTYPE, Shapes
from cbsim.policy.lookup.features import LookupFeatures, write_inputs
from cbsim.policy.lookup.knowledge import Seat, Suit
from cbsim.policy.lookup.network import forward
from cbsim.policy.network import MOST_PAIRS, OUTPUTS, SEAT_INPUTS, SUIT_INPUTS, Words
from cbsim.rules.cards import SUIT_SHIFT
from cbsim.rules.trick_rules import NO_TRUMPS, TrickRules

# The first four are indexed by place in the trick, and score section 0. The other two score the side suits.
NETWORKS = ("trump-lead", "second", "third", "last", "side-lead", "side-discard")
SIDE_LEAD, SIDE_DISCARD = 4, 5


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
    usual_widths: tuple[int, int, int, int, int, int]  # as in NETWORKS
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


@traced
def _last_card(table: Rows) -> Lanes:
    """Return the code of the only card left in the hand."""
    cards = [load(table, LEGAL + slot) for slot in range(4)]
    return reduce(or_, ((card | (slot << SUIT_SHIFT)) & (card != 0) for slot, card in enumerate(cards)))


def _chooser_for(features: LookupCardFeatures) -> Callable[..., None]:
    """Return a function that picks a card, with these inputs compiled in. `choosers.py` has its signature."""

    discards = OUTPUTS if features.ducking else 1  # without ducking, a discard is its suit's lowest card
    lead_sizes, follow_sizes, discard_sizes = (
        (len(features.networks[name].seat), len(features.networks[name].suit), outputs)
        for name, outputs in (("side-lead", OUTPUTS), ("second", OUTPUTS), ("side-discard", discards))
    )

    def seat_at(table: Rows, rules: TrickRules, place: int, turn: int) -> Seat:
        return Seat(table, rules, place, turn >> 2, features.recalls_pass)

    def candidates_of(suit: Suit, legal: Lanes, winners: Lanes, leads: bool) -> Candidates:
        if features.ducking:
            bonus = suit.bonus_card if features.has_bonus_card else 0
            return candidates_to_win_or_lose(
                legal, winners, suit.unseen, suit.counters, suit.big_counter, bonus
            )
        return candidates_to_win(legal, winners, suit.threats, leads)

    def encode_suit(inputs: Inputs, suit: Suit, work: Rows, section: int) -> None:
        write_inputs(
            work, SUIT_INPUTS + MOST_PAIRS * section, inputs.suit, suit.with_candidates(work, section)
        )

    @traced
    def write_leads(table: Rows, rules: TrickRules, work: Rows, slot: int) -> Lanes:
        suit = Suit(seat_at(table, rules, 0, 0), slot)
        return write_candidates(work, slot, candidates_of(suit, suit.legal, suit.legal, leads=True))

    @traced
    def write_follows(table: Rows, rules: TrickRules, work: Rows, turn: int) -> Lanes:
        seat = seat_at(table, rules, turn & 3, turn)
        sides = [suit.legal & ~seat.follows for suit in seat.side_suits]
        legal = seat.contesting.legal
        if not features.ducking:  # a trump that cannot win is never better than a discard
            legal &= (seat.winners != 0) | (reduce(or_, sides) == 0) | (splat(rules.ruff) == NO_TRUMPS)
        by_section = [candidates_of(seat.contesting, legal, seat.winners, leads=False)]
        for suit, cards in zip(seat.side_suits, sides, strict=True):
            by_section.append(candidates_of(suit, cards, splat(0), leads=False))
        store(work, FIRST_SLOT, seat.contesting.slot)
        return sum(
            (write_candidates(work, section, each) for section, each in enumerate(by_section)), splat(0)
        )

    @traced
    def encode_leader(table: Rows, rules: TrickRules, work: Rows, turn: int) -> None:
        write_inputs(work, SEAT_INPUTS, features.lead.seat, seat_at(table, rules, 0, turn))

    @traced
    def encode_lead(table: Rows, rules: TrickRules, work: Rows, turn: int, slot: int) -> None:
        encode_suit(features.lead, Suit(seat_at(table, rules, 0, turn), slot), work, slot)

    @traced
    def encode_discarder(table: Rows, rules: TrickRules, work: Rows, turn: int) -> None:
        write_inputs(work, SEAT_INPUTS, features.discard.seat, seat_at(table, rules, turn & 3, turn))

    @traced
    def encode_discard(table: Rows, rules: TrickRules, work: Rows, turn: int, slot: int) -> None:
        encode_suit(features.discard, Suit(seat_at(table, rules, turn & 3, turn), slot), work, slot)

    @traced
    def encode_follow(table: Rows, rules: TrickRules, work: Rows, turn: int) -> None:
        seat = seat_at(table, rules, turn & 3, turn)
        write_inputs(work, SEAT_INPUTS + len(features.discard.seat), features.follow.seat, seat)
        encode_suit(features.follow, seat.contesting, work, 0)

    @traced
    def best_follow(work: Rows) -> Lanes:
        sides = (OUTPUTS * slot + output for slot in range(1, 4) for output in range(discards))
        return best_among(work, [*range(OUTPUTS), *sides])

    def choose_card(
        table: Rows, rules: TrickRules, words: Words, shapes: Shapes, work: Rows, turn: int
    ) -> None:
        if turn // SEATS == rules.hand_size - 1:
            store(work, CHOSEN, _last_card(table))
            return
        place, candidates = turn & 3, splat(0)
        if place:
            candidates = write_follows(table, rules, work, turn)
        else:
            store(work, FIRST_SLOT, 0)
            for slot in range(4):
                candidates += write_leads(table, rules, work, slot)
        has_choice = load(work, ASKED) & (candidates > 1)
        sections = 0
        if any_lane(has_choice):
            if place:
                encode_discarder(table, rules, work, turn)
            else:
                encode_leader(table, rules, work, turn)
            for section in range(4):
                if any_lane(has_choice & has_candidate(work, section)):
                    sections |= 1 << section
                    if not place:
                        encode_lead(table, rules, work, turn, section)
                    elif section:
                        encode_discard(table, rules, work, turn, section)
                    else:
                        encode_follow(table, rules, work, turn)
        if place:
            forward(work, words, shapes[place], follow_sizes, sections & 1)
            forward(work, words, shapes[SIDE_DISCARD], discard_sizes, sections & ~1)
        else:
            for is_side in range(2):
                forward(
                    work, words, shapes[SIDE_LEAD * is_side], lead_sizes, sections & (~1 if is_side else 1)
                )
        store(work, CHOSEN, best_follow(work) if place else best_candidate(work))

    return choose_card
