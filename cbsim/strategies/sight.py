"""The names that a strategy's rules may use. They are all that its seat can see, and nothing else.

`CardSight` is for playing a card, and `StepSight` for a choice before the play.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any

from cbsim.errors import InputError
from cbsim.expressions.hands import SLOTS, Hand, HandBySlot, HandBySuit, Trump
from cbsim.expressions.scope import Scope, suit_word
from cbsim.expressions.terms import (
    LARGEST,
    SMALLEST,
    TRUE,
    ZERO,
    Term,
    equal,
    is_nonzero,
    maximum,
    narrowed,
    pick,
    seen_row,
    total,
    up_to,
    where,
)
from cbsim.expressions.values import Number
from cbsim.expressions.vocabulary import TURNED_CARD, Seat, Step, Vocabulary
from cbsim.kernel import layout, table
from cbsim.kernel.ending import by_slot
from cbsim.kernel.layout import ACROSS, NIL_BID, SEATS
from cbsim.policy.observation import OWN_HAND
from cbsim.rules.cards import SUIT_SHIFT, SUITS, WHOLE_SUIT, suit_words
from cbsim.rules.ranking import TRUMP

_IN_THE_PLAY = ("tricks", "made", "needs", "trick", "place", "led", "void", "partner_wins", "trick_points")
# The rows of the table that hold, by place in the trick, what these rows of the deal hold by seat.
_BY_PLACE = {
    layout.BID: table.PLACE_BID,
    layout.GOAL: table.PLACE_GOAL,
    layout.TRICKS: table.PLACE_TRICKS,
    layout.POINTS: table.PLACE_POINTS,
}


def cards_in_rows(first: int) -> list[Term]:
    """Return the four rows of a hand in the table or the observation."""
    return [seen_row(first + slot, 0, WHOLE_SUIT) for slot in SLOTS]


class Sight(Scope):
    """What the two scopes share: only the seat's own cards can be counted."""

    def __init__(self, vocabulary: Vocabulary[Any], me: Term, trump: Trump | None) -> None:
        super().__init__(vocabulary, me, TURNED_CARD)
        rules, self._trump = self.rules, trump
        outcomes = ("score", "margin", "points", *rules.scoring.events, *vocabulary.outcomes())
        self.refusals |= {name: f"a seat cannot see {name} until the deal is over." for name in outcomes}
        self.refusals["base"] = (
            "base is the number that the base would bid, so it is only for a rule of bidding."
        )
        self.shared_by_partners = {"total", "bags", "made", "needs"}
        self.seat_facts["total"] = lambda seat: Number.of(seat.row(layout.TOTAL), rules.scoring.unit)
        if rules.scoring.has_bags:
            self.seat_facts["bags"] = lambda seat: Number(seat.row(layout.BAGS, 0, 0xFF))
        if trump and rules.spec.has_trumps:
            self.facts["trump"] = suit_word(trump)

    def hand_of(self, seat: Seat, with_trump: bool) -> Hand:
        if seat.turn is not ZERO:
            raise InputError(
                "a seat cannot see another's cards. A strategy may count its own, or the unseen."
            )
        return self._own_hand(self._trump_for(with_trump))

    def _trump_for(self, with_trump: bool) -> Trump:
        if with_trump and not self._trump:
            raise InputError('no suit is trump yet. Name a suit, or choose "name" to try the rule with each.')
        return self._trump or Trump(ZERO, exists=False)

    @abstractmethod
    def _own_hand(self, trump: Trump) -> Hand: ...

    def _add_calls(self) -> None:
        """Add `calls`, the sum of the calls before a seat's, once `call` is among the facts."""

        def earlier_calls(seat: Seat) -> Number:
            by_seat = [
                self.seat_facts["call"](*self.seats(f"seat{n + 1}")).numerator for n in range(SEATS - 1)
            ]
            return Number(pick(seat.number, lambda number: total(by_seat[:number])))

        if self.rules.spec.bids_tricks:
            self.seat_facts["calls"] = earlier_calls


class StepSight(Sight):
    def __init__(
        self, vocabulary: Vocabulary[Any], step: Step, trump: Trump | None, gives_card: bool
    ) -> None:
        """`trump` is the suit to count as trumps, which is the step's own unless another is being tried."""
        super().__init__(vocabulary, step.mover, trump)
        self._step, self._gives_card = step, gives_card
        later = (*_IN_THE_PLAY, *vocabulary.facts_in_play())
        self.refusals |= {name: f"a seat cannot see {name} before the play begins." for name in later}
        self.seat_facts |= step.seat_facts
        self.facts |= step.facts
        self._add_calls()

    def _own_hand(self, trump: Trump) -> Hand:
        rules, size = self.rules, self.rules.trick_rules.hand_size
        if self._gives_card:  # it may be holding cards that it was just given
            return HandBySlot(rules, trump, cards_in_rows(OWN_HAND), 2 * size)
        return HandBySuit(rules, trump, self._step.hand_of(*self.seats("me")), size)

    def unseen(self, with_trump: bool) -> Hand:
        own, pack = self._own_hand(self._trump_for(with_trump)), self.rules.pack
        whole: Sequence[Term | int] = by_slot(self.rules.ranking(SUITS[0]), pack.cards)
        if isinstance(own, HandBySuit):
            turned = ZERO if self.rules.turned_from is None else TURNED_CARD
            shown = [turned & WHOLE_SUIT & equal(turned >> SUIT_SHIFT, suit) for suit in SLOTS]
            whole = [cards & ~card for cards, card in zip(suit_words(pack.whole), shown, strict=True)]
        rows = [cards & ~held for cards, held in zip(whole, own.rows, strict=True)]
        return type(own)(self.rules, own.trump, rows, len(pack.cards))


class _SeatInTrick(Seat):
    """A seat whose facts are read from the table where they can be, since the deal's lag behind the play."""

    def __init__(self, number: Term, turn: Term, place: Term) -> None:
        super().__init__(number, turn)
        self.place = place

    def row(self, first: int, low: int = SMALLEST, high: int = LARGEST) -> Term:
        if first not in _BY_PLACE:
            return super().row(first, low, high)
        return pick(self.place, lambda place: seen_row(_BY_PLACE[first] + place, low, high))


class CardSight(Sight):
    def __init__(self, vocabulary: Vocabulary[Any], place: int) -> None:
        """`place` is the seat's turn within the trick, from 0 for the leader."""
        trump = vocabulary.trump_in_play()
        super().__init__(vocabulary, seen_row(table.PLACE_SEAT + place, 0, SEATS - 1), trump)
        rules, size = self.rules, self.rules.trick_rules.hand_size
        self._place, self._held = place, cards_in_rows(table.HELD)
        self._unseen = [
            cards & ~held for cards, held in zip(cards_in_rows(table.UNPLAYED), self._held, strict=True)
        ]
        self._led = seen_row(table.LED, 0, len(SLOTS) - 1)
        self.is_void = equal(pick(self._led, self._held.__getitem__), 0) if place else ZERO
        has_partner_played = rules.seating.partners and place >= ACROSS
        finished = total(seen_row(table.PLACE_TRICKS + each, 0, size) for each in range(SEATS))
        self.facts |= {
            "trick": Number(narrowed(finished + 1, 1, size)),
            "place": Number.of(place + 1),
            "led": suit_word(Trump(trump.suit ^ self._led, exists=place > 0)),
            "void": Number.truth(self.is_void),
            "partner_wins": Number.truth(
                equal(seen_row(table.WINNING_PLACE), place - ACROSS) if has_partner_played else ZERO
            ),
        }
        self.seat_facts |= vocabulary.facts_in_play()
        self.seat_facts["tricks"] = lambda seat: Number(seat.row(layout.TRICKS, 0, size))
        self._add_calls()
        if rules.trick_rules.has_points:
            worth = rules.scoring.point_value
            self.seat_facts["points"] = lambda seat: Number(seat.row(layout.POINTS, 0, 0xFF) * worth)
            self.facts["trick_points"] = Number(seen_row(table.TRICK_POINTS, 0, 0xFF) * worth)
        if rules.trick_rules.low_wins:
            self.refusals |= dict.fromkeys(("made", "needs"), f"{rules.spec.title} has no call to make.")
        else:
            self.seat_facts |= {"needs": self._needs, "made": self._made}

    def seat_at(self, number: Term, turn: Term) -> Seat:
        return _SeatInTrick(number, turn, (turn + self._place) & (SEATS - 1))

    def _own_hand(self, trump: Trump) -> Hand:
        return HandBySlot(self.rules, trump, self._held, self.rules.trick_rules.hand_size)

    def unseen(self, with_trump: bool) -> Hand:
        return HandBySlot(self.rules, self._trump_for(with_trump), self._unseen, len(self.rules.pack.cards))

    def marks(self, name: str, slot: int) -> Term | None:
        return ~up_to(self._unseen[slot]) if name == "master" else self._winning_ranks[slot]

    @cached_property
    def _winning_ranks(self) -> list[Term]:
        """By slot, the ranks that would be winning the trick if one were played now."""
        if not self._place:
            return [TRUE for _ in SLOTS]
        best_ruff = seen_row(table.BEST_RUFF, 0, WHOLE_SUIT)
        by_following = ~up_to(seen_row(table.BEST_LED, 0, WHOLE_SUIT)) & equal(best_ruff, 0)
        by_ruffing = ~up_to(best_ruff) if self._trump_for(False).exists else ZERO
        return [
            where(equal(self._led, slot), by_following, by_ruffing if slot == TRUMP else 0) for slot in SLOTS
        ]

    def suit_facts(self, slot: int) -> Mapping[str, Callable[[], Number]]:
        def partner_led() -> Number:
            self.seats("partner")  # which refuses a game that has none
            suits_led = seen_row(table.PLACE_SUITS_LED + (self._place ^ ACROSS))
            return Number.truth(is_nonzero(suits_led & (1 << slot)))

        return {"unseen": lambda: Number(self.unseen(False).length(slot)), "partner_led": partner_led}

    def _beyond_goal(self, seat: Seat) -> Term:
        """Return how many tricks, or points, a seat's side has beyond those that it needs."""
        rules = self.rules.trick_rules
        partner = self.seat_at(seat.number ^ ACROSS, seat.turn ^ ACROSS)
        taken = [
            each.row(layout.POINTS, 0, 0xFF) if rules.has_points else self._tricks_toward_goal(each)
            for each in ([seat, partner] if rules.partners else [seat])
        ]
        return total(taken) - seat.row(layout.GOAL, -0x1000, 0x1000)

    def _has_bid_nil(self, seat: Seat) -> Term:
        return equal(seat.row(layout.BID, 0, NIL_BID), NIL_BID) if "nil" in self.seat_facts else ZERO

    def _tricks_toward_goal(self, seat: Seat) -> Term:
        return where(self._has_bid_nil(seat), 0, seat.row(layout.TRICKS, 0, self.rules.trick_rules.hand_size))

    def _needs(self, seat: Seat) -> Number:
        return Number(maximum(-self._beyond_goal(seat), 0) * self.rules.scoring.point_value)

    def _made(self, seat: Seat) -> Number:
        """Return whether the seat's call would be made if it took nothing more."""
        rules, beyond = self.rules.trick_rules, self._beyond_goal(seat)
        limit = 1 if rules.exact_bids else rules.overtrick_limit
        made = (beyond >= 0) & (beyond < limit if limit else TRUE)
        return Number.truth(where(self._has_bid_nil(seat), equal(seat.row(layout.TRICKS), 0), made))
