"""`Evidence`: the things that an idea can point to in the playouts, each with its words."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cbsim.advice.search.figures import ActionStatistics
from cbsim.advice.why.comparison import Results
from cbsim.advice.why.outcomes import Kind, Outcome
from cbsim.advice.why.tricks import ByDeal, ByTrick, Tricks
from cbsim.positions.question import Question
from cbsim.rules.actions import NILS
from cbsim.rules.cards import SUIT_NAMES, SUIT_SHIFT, SUITS, Card, suit_of


class Evidence(NamedTuple):
    """Something that an idea should bring about, or with `reversed` should prevent."""

    clause: str  # with {} for the figure
    measure: Callable[[Results], ByDeal]
    is_chance: bool = False  # it happens or does not, and is not a count
    sign: int = 1  # 1 if the idea should bring more of it, and -1 if less
    # Where the table of options has the same figure, this reads it from there, so that the two agree.
    stated: Callable[[ActionStatistics], float] | None = None

    def reversed(self) -> "Evidence":
        return self._replace(sign=-self.sign)


def _count(clause: str, happens: Callable[[Tricks], ByTrick]) -> Evidence:
    return Evidence(clause, lambda results: happens(results.tricks).sum(axis=1))


def _outcome(kind: Kind, which: int = 0) -> Callable[[Results], ByDeal]:
    """Return the measure for something that `outcomes_of` has already counted."""
    return lambda results: results.outcomes[Outcome(kind, which)]


def _chance(clause: str, measure: Callable[[Results], ByDeal]) -> Evidence:
    return Evidence(f"{clause} {{}} of the time", measure, is_chance=True)


class Measures:
    """Makes the evidence for one question. Seats are counted in turns after the asking seat, which is 0."""

    def __init__(self, question: Question) -> None:
        self._question, self._rules = question, question.game.rules
        seating = self._rules.seating
        self.ours = seating.side_of(0)
        self.theirs = tuple(turns for turns in seating.seats if turns not in self.ours)
        self._we_take = "your side takes" if seating.partners else "you take"
        self._from_here = " from here" if question.state.play and question.state.play.trick_number > 1 else ""

    def _takes(self, seats: Sequence[int]) -> str:
        if seats == self.ours:
            return self._we_take
        return f"{self._question.seat_name(seats[0])} takes" if seats[0] else "you take"

    def tricks(self, seats: Sequence[int] = (), suit: str = "") -> Evidence:
        """The tricks still to be won by these seats, or by our side. With a suit, only by its cards."""
        seats = tuple(seats) or self.ours
        if not suit:
            return _count(
                f"{self._takes(seats)} {{}} tricks{self._from_here}", lambda each: each.won_by(seats)
            )
        return _count(
            f"{self._takes(seats)} {{}} tricks in {SUIT_NAMES[suit]}",
            lambda each: each.won_by(seats) & (each.winning_suits == SUITS.index(suit)),
        )

    def this_trick(self) -> Evidence:
        return _chance(f"{self._we_take} this trick", _outcome(Kind.THIS_TRICK))

    def wins_with(self, card: Card) -> Evidence:
        """The chance that one of our cards takes a trick."""
        assert self._question.state.play
        code = self._question.state.play.ranking.code[card]
        return _chance(
            f"your {card} wins a trick",
            lambda results: ((results.tricks.winners == 0) & (results.tricks.winning_cards == code)).any(
                axis=1
            ),
        )

    def ruffs(self, seat: int = 0) -> Evidence:
        who = "partner wins" if seat else "you win"
        return Evidence(f"{who} {{}} tricks by ruffing", _outcome(Kind.RUFFS, seat))

    def ruffs_suffered(self) -> Evidence:
        who = "your side loses" if self._rules.seating.partners else "you lose"
        return Evidence(f"{who} {{}} tricks to ruffs", _outcome(Kind.RUFFS_SUFFERED))

    def their_ruffs(self) -> Evidence:
        return _count(
            "the opponents win {} tricks by ruffing", lambda each: each.is_ruffed & each.won_by(self.theirs)
        )

    def tricks_led_in(self, suit: str) -> Evidence:
        """The tricks that we win when this suit is led, whether by following or by ruffing."""
        return _count(
            f"you win {{}} tricks on which {SUIT_NAMES[suit]} are led",
            lambda each: (each.winners == 0) & (each.suits_led == SUITS.index(suit)),
        )

    def discards(self, suit: str) -> Evidence:
        """The tricks that are led in this suit, to which we can play another."""

        def is_discard(tricks: Tricks) -> ByTrick:
            slots = tricks.cards >> SUIT_SHIFT
            led = np.take_along_axis(slots, tricks.leaders[..., None], axis=2)[..., 0]
            return np.asarray((tricks.suits_led == SUITS.index(suit)) & (slots[..., 0] != led))

        return _count(f"you get {{}} discards on {SUIT_NAMES[suit]}", is_discard)

    def points(self) -> Evidence:
        return Evidence(f"{self._we_take} {{}} points in tricks", _outcome(Kind.POINTS))

    def takes_the_queen(self) -> Evidence:
        return _chance("you take the queen of spades", _outcome(Kind.BIG_COUNTER))

    def queen_falls_on_her_suit(self, queen: Card) -> Evidence:
        """The chance that another seat has to take the queen of spades, on a lead of spades."""
        code, suit = self._rules.trick_rules.big_counter, SUITS.index(suit_of(queen))

        def falls(results: Results) -> ByDeal:
            tricks = results.tricks
            return np.asarray(
                ((tricks.cards == code).any(axis=2) & (tricks.suits_led == suit) & (tricks.winners != 0)).any(
                    axis=1
                )
            )

        return _chance(f"another player takes {queen} on a lead of {SUIT_NAMES[suit_of(queen)]}", falls)

    def bags(self, needed: int) -> Evidence:
        """Our side's tricks beyond those that it still needs."""
        return Evidence(
            f"{self._we_take} {{}} bags{self._from_here}",
            lambda results: np.maximum(results.tricks.won_by(self.ours).sum(axis=1) - needed, 0),
        )

    def made(self, turns: int = 0) -> Evidence:
        """The chance that a seat makes its bid, in a game where every seat bids a number of tricks."""
        question, seating = self._question, self._rules.seating
        seat, call = seating.after(question.position.me, turns), self._rules.spec.first_decision
        whose = f"{question.seat_name(turns)}'s" if turns else "your"
        if seat < len(question.state.calls) and question.state.calls[seat] in NILS:
            subject = f"{whose} nil"
        elif seating.partners:
            subject = f"{'your side' if turns in self.ours else 'the other side'}'s {call}"
        else:
            subject = f"{whose} {call}"
        evidence = _chance(f"{subject} is made", _outcome(Kind.MADE, turns))
        return evidence._replace(stated=lambda row: row.seat_make[seat] or 0.0)

    def event(self, key: str) -> Evidence:
        """The chance of one of the game's own events, given its key in `Scoring.events`."""
        number = self._rules.scoring.events.index(key)
        evidence = _chance(self._question.game.text.event_clauses[number], _outcome(Kind.EVENT, number))
        return evidence._replace(stated=lambda row: row.extras[key])

    def contract_made(self) -> Evidence:
        """The chance that our side takes on the contract and makes it."""
        clause = self._question.game.text.made_clause or "your side declares and makes its bid"
        evidence = _chance(clause, _outcome(Kind.MADE))
        return evidence._replace(stated=lambda row: row.make)

    def moon_against_us(self) -> Evidence:
        anybodys, ours = self.event("moon"), self.event("own_moon")
        evidence = _chance(
            "another player shoots the moon",
            lambda results: anybodys.measure(results) > ours.measure(results),
        )
        return evidence._replace(stated=lambda row: max(row.extras["moon"] - row.extras["own_moon"], 0.0))
