"""The conditions on which a step of a plan may depend, each as a test for the kernel and in a player's words.

Every one is something that the seat can see at the table, and that a player would think relevant: the trick
in progress, the step's own suit, the trumps, or what a call still needs. Among all that can be seen,
something always fits the plan by coincidence, so nothing else is offered. To add one, note its fact in
`plans/steps.py`, and yield it here. Those that come first are preferred when two serve equally well.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from cbsim.plans import steps as facts
from cbsim.plans.steps import Occasion, Test
from cbsim.positions.question import Question
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SUIT_NAMES, SUIT_SHIFT, SUITS, Card
from cbsim.rules.ranking import TRUMP
from cbsim.rules.trick_rules import NO_TRUMPS
from cbsim.words import counted, listed

# A condition may name this many of the highest hidden cards of a suit, if they beat one of ours. All but the
# highest must be honours.
CARDS_WATCHED = 3
HONOURS = "TJQKA"
EVERY_BIT = 0xFFFF


class Condition(NamedTuple):
    test: Test
    words: str  # a clause that can follow "if". The step's own card is written as {card}
    opposite: str  # the same, for when the test fails
    # A condition that names who leads, or the suit led, is told in one clause with the kind of turn.
    leader: str = ""
    suit_led: str = ""
    played: tuple[Card, ...] = ()  # for "you have played JS", those cards

    def negated(self) -> "Condition":
        return Condition(self.test._replace(wanted=not self.test.wanted), self.opposite, self.words)


def slot_of(play: CardPlay, card: Card) -> int:
    return play.ranking.code[card] >> SUIT_SHIFT


def bits_of(play: CardPlay, cards: Sequence[Card]) -> int:
    """Return the bits of every copy of these cards, which are all of one suit."""
    copies = range(play.ranking.pack.copies)
    return sum({play.ranking.height[card] >> copy for card in cards for copy in copies})


def suit_in_slot(play: CardPlay, slot: int) -> str:
    return SUITS[slot ^ SUITS.index(play.ranking.trump)]


class Conditions:
    """Lists the conditions that make sense in one position."""

    def __init__(self, question: Question, holdings: Sequence[Sequence[Card]]) -> None:
        """`holdings` has the cards that we keep, in groups of equivalent ones."""
        assert question.state.play
        self._question, self._play = question, question.state.play
        self._seating = question.game.rules.seating
        others = self._seating.starting_with(question.position.me)
        self._others = {
            turns: question.seat_name(turns)
            for turns, seat in enumerate(others)
            if turns and seat not in self._play.absent
        }
        self._hidden = list(dict.fromkeys(question.hidden_cards))
        self._holdings = holdings

    def for_step(self, occasion: Occasion, card: Card) -> list[Condition]:
        """Return what might decide whether to play this card on this kind of turn."""
        in_trick = () if occasion is Occasion.LEAD else self._on_the_trick(occasion, card)
        slot = slot_of(self._play, card)
        conditions = [
            *in_trick,
            *self._on_higher_cards(card),
            *self._on_the_suit(slot),
            *self._on_our_hand(card),
        ]
        if occasion is not Occasion.VOID:
            conditions += self._on_voids(slot)
        if occasion is Occasion.LEAD and slot != TRUMP and self._play.rules.ruff != NO_TRUMPS:
            conditions.append(self._some_are_out(TRUMP))
        return [*conditions, *self._on_the_calls()]

    def _can_be_told_apart(self, card: Card) -> bool:
        """Return False for a card that an x in the play may have been, since its fall cannot be seen."""
        return not (self._question.plan.small_cards and card[0] in self._play.ranking.pack.small_ranks)

    def _watched(self, slot: int) -> list[Card]:
        """Return the hidden cards of a suit whose fall a player would notice."""
        play, height = self._play, self._play.ranking.height
        hidden = sorted(
            (card for card in self._hidden if slot_of(play, card) == slot), key=height.__getitem__
        )
        ours = [height[card] for card in self._question.position.hand.cards if slot_of(play, card) == slot]
        watched = [
            card
            for card in hidden[-CARDS_WATCHED:]
            if ours and height[card] > min(ours) and (card[0] in HONOURS or card == hidden[-1])
        ]
        special = play.rules.big_counter, play.rules.bonus_card
        watched += [card for card in hidden if play.ranking.code[card] in special and card not in watched]
        return list(filter(self._can_be_told_apart, reversed(watched)))

    def _on_the_trick(self, occasion: Occasion, card: Card) -> Iterator[Condition]:
        play, slot = self._play, slot_of(self._play, card)
        if occasion is Occasion.VOID:
            for led in range(len(SUITS)):
                suit = suit_in_slot(play, led)
                words = f"{SUIT_NAMES[suit]} are led", f"the lead is not a {SUIT_NAMES[suit][:-1]}"
                yield Condition(Test(facts.SUIT_LED, 1 << led), *words, suit_led=suit)
        yield Condition(
            Test(facts.WOULD_WIN + slot, play.ranking.height[card]),
            "{card} beats the cards played",
            "{card} is already beaten",
        )
        last_leader = min(self._others)
        yield Condition(Test(facts.LEADER, 1 << last_leader), "you play last", "you do not play last")
        for turns, name in self._others.items():
            yield Condition(
                Test(facts.LEADER, 1 << turns), f"{name} leads", f"the lead is not {name}'s", leader=name
            )
        for turns, name in self._others.items():
            words = f"{name} is winning the trick", f"{name} is not winning the trick"
            yield Condition(Test(facts.WINNER, 1 << turns), *words)
        yield Condition(Test(facts.RUFFED, EVERY_BIT), "the trick has been ruffed", "nobody has ruffed")
        if play.rules.has_points:
            words = "there are points in the trick", "there are no points in the trick"
            yield Condition(Test(facts.POINTS_IN_TRICK, EVERY_BIT), *words)
        for each in [slot] if occasion is Occasion.FOLLOW else range(len(SUITS)):
            for other in self._watched(each):
                test = Test(facts.ON_THE_TABLE + each, bits_of(play, [other]))
                yield Condition(test, f"{other} is on the table", f"{other} is not on the table")
            for first, second in combinations(reversed(self._watched(each)), 2):
                yield Condition(
                    Test(facts.ON_THE_TABLE + each, bits_of(play, [first, second])),
                    f"{first} or {second} is on the table",
                    f"neither {first} nor {second} is on the table",
                )

    def _on_higher_cards(self, card: Card) -> Iterator[Condition]:
        play = self._play
        higher = [other for other in self._hidden if other in play.ranking.above[card]]
        if len(higher) > 1 and all(map(self._can_be_told_apart, higher)):
            suit = SUIT_NAMES[play.ranking.suit[card]][:-1]
            test = Test(facts.OUTSTANDING + slot_of(play, card), bits_of(play, higher))
            yield Condition(test, f"a higher {suit} is still out", f"no higher {suit} is still out")

    def _on_the_suit(self, slot: int) -> Iterator[Condition]:
        play, hidden, held = self._play, self._question.hidden_cards, self._question.position.hand.cards
        for card in self._watched(slot):
            # In a double pack, the other copy may be hidden too, or be ours.
            name = f"the other {card}" if card in held else card
            gone = f"{name} has fallen" if hidden.count(card) == 1 else f"both copies of {card} have fallen"
            yield Condition(
                Test(facts.OUTSTANDING + slot, bits_of(play, [card])), f"{name} is still out", gone
            )
        yield self._some_are_out(slot)

    def _on_voids(self, slot: int) -> Iterator[Condition]:
        play = self._play
        suit = SUIT_NAMES[suit_in_slot(play, slot)]
        for turns, name in self._others.items():
            words = f"{name} is known to be out of {suit}", f"{name} may still have {suit}"
            yield Condition(Test(facts.VOIDS, 1 << (len(SUITS) * turns + slot)), *words)

    def _some_are_out(self, slot: int) -> Condition:
        suit = SUIT_NAMES[suit_in_slot(self._play, slot)]
        words = f"some {suit} are still out", f"the others have no {suit} left"
        return Condition(Test(facts.OUTSTANDING + slot, EVERY_BIT), *words)

    def _on_our_hand(self, card: Card) -> Iterator[Condition]:
        play, slot = self._play, slot_of(self._play, card)
        for cards in self._holdings:
            if slot_of(play, cards[0]) == slot and card not in cards:
                test = Test(facts.IN_HAND + slot, bits_of(play, cards), wanted=False)
                names = play.ranking.pack.in_order(set(cards))
                words = f"you have played {listed(names)}", f"you still hold {listed(names, 'or')}"
                yield Condition(test, *words, played=tuple(cards))

    def _on_the_calls(self) -> Iterator[Condition]:
        """Yield whether a call has its tricks yet, and whether a nil has been broken."""
        if not self._question.game.spec.bids_tricks:
            return
        won, me, seating = self._play.won, self._question.position.me, self._seating
        calls = [call.amount for call in self._question.state.calls]
        if seating.partners and seating.side_totals(won)[me] < (contract := seating.side_totals(calls)[me]):
            yield _on_tricks_won(facts.SIDE_TRICKS_WON, "your side has", contract)
        for turns, who_has in {
            0: "you have",
            **{key: f"{name} has" for key, name in self._others.items()},
        }.items():
            seat = seating.after(me, turns)
            # With partners, a seat's own tricks matter only to a nil.
            if won[seat] < (tricks := max(calls[seat], 1)) and not (seating.partners and calls[seat]):
                yield _on_tricks_won(facts.TRICKS_WON + turns, who_has, tricks)


def _on_tricks_won(fact: int, who_has: str, tricks: int) -> Condition:
    enough = f"at least {counted(tricks, 'trick')}" if tricks > 1 else "a trick"
    too_few = f"fewer than {counted(tricks, 'trick')}" if tricks > 1 else "no trick"
    return Condition(Test(fact, _at_least(tricks)), f"{who_has} won {enough}", f"{who_has} won {too_few}")


def _at_least(number: int) -> int:
    """Return the bits of a count that is this number or more."""
    return (EVERY_BIT << number) & EVERY_BIT
