"""Finding a real card for each x among the cards played, so that the whole play fits the rules.

One such choice is a **reading**. The record of a followed deal stores it, and advice starts from it before
averaging over the others (see `averaging_small_cards.py`).

The lowest cards will not always do. If a seat must beat the trick when it can, a card that is too low would
imply that it has nothing higher. So the search wants a reading that the rules allow, then one that rules out
the fewest hidden cards, and then the lowest ranks. It is a hill climb, with a random walk to get out of dead
ends.
"""

import functools
import random
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import accumulate, chain
from typing import NamedTuple

from cbsim.errors import InputError
from cbsim.positions.consistency import constraints_with_hand
from cbsim.positions.replay import Replay
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SMALL, SUIT_NAMES, Card, hands_with, merge_hands, suit_of, without
from cbsim.rules.played_cards import Denial, hand_when_play_began, replay_cards
from cbsim.rules.position import Position
from cbsim.words import counted, listed

Reading = tuple[Card, ...]  # every card played, with a name for each x

# The most steps of the random walk, and the chance that it accepts a change which adds one fault.
_STEPS_FOR_EACH_X = 300
_CHANCE_OF_ADDING_A_FAULT = 0.02


class _Cost(NamedTuple):
    """What is wrong with a reading. Costs compare as tuples, so the worst kind of fault comes first."""

    changed_winners: int  # tricks that would go to another seat than the order of the cards shows
    broken_rules: int  # illegal plays, and cards that are in too many places
    is_refused: bool  # by the full check, which also knows about meld and the room in each hand
    # Higher for each x that is read as a card which its seat was known to hold. A user who names such a card
    # most likely means that the seat holds it still.
    known_cards_spent: int
    cards_ruled_out: int  # hidden cards that the reading would deny to some seat
    heights: int  # the sum of `Ranking.height` over the x's, so that lower cards are preferred

    @property
    def faults(self) -> int:
        return self.changed_winners + self.broken_rules + self.is_refused


def name_small_cards(
    replay: Replay, position: Position, outline: CardPlay, can_be_dealt: Callable[[Reading], bool]
) -> Reading:
    """Return the cards played, with each x named.

    If no reading is found that `can_be_dealt`, the nearest is returned, for the caller to report its fault.
    """
    search = _ReadingSearch(replay, position, outline, can_be_dealt)
    reading = search.climb(search.first_reading())
    if (mended := search.mend(reading)) != reading:
        reading = search.climb(mended)
    if tricks := search.tricks_with_another_winner(reading):
        raise InputError(
            f"every card left for an x in trick {tricks[0] + 1} would have won it. Name the winning card."
        )
    return reading


class _ReadingSearch:
    """A local search among readings. `outline` is the play with each x as the lowest card of its suit."""

    def __init__(
        self, replay: Replay, position: Position, outline: CardPlay, can_be_dealt: Callable[[Reading], bool]
    ) -> None:
        assert replay.state.play
        self._can_be_dealt = can_be_dealt
        self._outline, self._me, pack = outline, position.me, outline.ranking.pack
        plays = list(accumulate(outline.cards, CardPlay.after, initial=replay.state.play))
        self._leads = plays[: len(outline.cards) : outline.trick_size]  # the play before each trick
        small = [turn for turn, card in enumerate(position.played) if card.startswith(SMALL)]
        if outline.rules.opening_lead and 0 in small:
            small.remove(0)  # it is the card that must open, which the outline already has
        named = [turn for turn in range(len(outline.cards)) if turn not in small]
        self._my_small = [turn for turn in small if outline.seats[turn] == self._me]

        hand, my_named = position.hand, [outline.cards[t] for t in named if outline.seats[t] == self._me]
        lists_played_cards = len(hand) >= outline.hand_size or (
            pack.copies == 1 and {*my_named} & {*hand.cards}
        )
        if self._my_small and lists_played_cards:
            raise InputError(
                f"the x in trick {self._my_small[0] // outline.trick_size + 1} is your own card. "
                "Name it, or give your hand as you hold it now."
            )
        self._mine = hand.cards if len(hand) >= outline.hand_size else hand_when_play_began(hand, my_named)
        self._constraints = constraints_with_hand(
            replay.game, position, replay.state, replace(hand, cards=self._mine)
        )
        others_named = [outline.cards[turn] for turn in named if outline.seats[turn] != self._me]
        every_small_card = [card for card in pack.cards if card[0] in pack.small_ranks]
        self._free = without(every_small_card, [*self._mine, *others_named, *self._constraints.out])[::-1]
        # For each x's turn, the cards that it could be, from the lowest.
        self.choices = {
            turn: [card for card in self._free if suit_of(card) == suit_of(outline.cards[turn])]
            for turn in small
        }
        self._replay_trick = functools.cache(lambda trick, cards: replay_cards(self._leads[trick], cards))
        self._cost = functools.cache(self._full_cost)

    def first_reading(self) -> Reading:
        """Give each x in turn the lowest card that is still free."""
        reading, free = list(self._outline.cards), list(self._free)
        for turn, choices in self.choices.items():
            card = next(filter(free.__contains__, choices), None)
            if card is None:
                suit, ranks = suit_of(reading[turn]), self._outline.ranking.pack.small_ranks
                wanted = sum(suit_of(self._outline.cards[each]) == suit for each in self.choices)
                span = f"{ranks[0]} to {ranks[-1]}" if len(ranks) > 2 else listed(ranks, "or")
                raise InputError(
                    f"{wanted} x in {SUIT_NAMES[suit]} cannot have been played: an x is {span}, "
                    f"and that leaves {counted(len(choices), 'card')}. Name the higher ones."
                )
            free.remove(card)
            reading[turn] = card
        return tuple(reading)

    def climb(self, reading: Reading) -> Reading:
        """Make one change at a time, for as long as some change lowers the cost."""
        cost, improved = self._cost(reading), True
        while improved:
            improved = False
            for turn in self.choices:
                for other in self._changes(reading, turn):
                    if self._quick_cost(other) < cost and self._cost(other) < cost:
                        reading, cost, improved = other, self._cost(other), True
        return reading

    def mend(self, reading: Reading) -> Reading:
        """Return the best reading on a random walk, since mending a fault can take several changes."""
        generator, turns, best = random.Random(0), list(self.choices), reading
        for _ in range(_STEPS_FOR_EACH_X * len(turns)):
            if not self._cost(best).faults:
                break
            other = generator.choice([reading, *self._changes(reading, generator.choice(turns))])
            added = self._cost(other).faults - self._cost(reading).faults
            if added <= 0 or generator.random() < _CHANCE_OF_ADDING_A_FAULT**added:
                reading, best = other, min(best, other, key=self._cost)
        return best

    def _changes(self, reading: Reading, turn: int) -> Iterator[Reading]:
        """Yield the reading with each other card for one x: a spare one, or one swapped with another x."""
        spare = without(self.choices[turn], (reading[each] for each in self.choices))
        for card in dict.fromkeys(spare):
            yield (*reading[:turn], card, *reading[turn + 1 :])
        for other in self.choices:
            if other > turn and reading[other] != reading[turn] and reading[other] in self.choices[turn]:
                swapped = list(reading)
                swapped[turn], swapped[other] = reading[other], reading[turn]
                yield tuple(swapped)

    def _tricks(self, reading: Reading) -> Iterator[tuple[CardPlay, list[Denial]]]:
        size = self._outline.trick_size
        for trick in range(len(self._leads)):
            yield self._replay_trick(trick, reading[size * trick : size * (trick + 1)])

    def tricks_with_another_winner(self, reading: Reading) -> list[int]:
        """Return the tricks, from 0, that this reading gives to another seat than the outline does."""
        next_to_play = [*(lead.to_play for lead in self._leads[1:]), self._outline.to_play]
        return [
            trick
            for trick, (after, _) in enumerate(self._tricks(reading))
            if after.to_play != next_to_play[trick]
        ]

    def _full_cost(self, reading: Reading) -> _Cost:
        cost = self._quick_cost(reading)
        return cost if cost.faults else cost._replace(is_refused=not self._can_be_dealt(reading))

    def _quick_cost(self, reading: Reading) -> _Cost:
        """Return the cost without the full check, which is slow."""
        outline, constraints, pack = self._outline, self._constraints, self._outline.ranking.pack
        play = replace(outline, cards=reading)
        played = tuple(map(play.played_by, outline.seating.seats))
        mine = (*self._mine, *(reading[turn] for turn in self._my_small))
        pinned = merge_hands(hands_with(self._me, mine, constraints.known), played)
        placed = Counter(chain(*pinned, constraints.out))
        broken_rules = sum(max(copies - pack.copies, 0) for copies in placed.values())
        broken_rules += sum(
            reading[turn] in constraints.denied.get(seat, ()) and reading[turn] not in constraints.known[seat]
            for turn in self.choices
            if (seat := outline.seats[turn]) != self._me
        )
        denied = list(constraints.denied_by_seat)
        for _, denials in self._tricks(reading):
            for denial in denials:
                seat = denial.seat
                held = without(pinned[seat], played[seat][: denial.before.trick_number - 1])
                broken_rules += len(denial.obligation.cards.intersection(held))
                denied[seat] |= denial.obligation.cards
        changed_winners = len(self.tricks_with_another_winner(reading))
        return _Cost(
            changed_winners,
            broken_rules,
            is_refused=bool(changed_winners or broken_rules),
            known_cards_spent=-sum(map(len, pinned)),  # spending a known card pins no new one
            cards_ruled_out=sum(
                placed[card] < pack.copies
                for seat in outline.seating.seats
                if seat != self._me
                for card in denied[seat]
            ),
            heights=sum(outline.ranking.height[reading[turn]] for turn in self.choices),
        )
