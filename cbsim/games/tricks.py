"""Trick play in plain Python. The kernel is tested against this, card by card."""

from collections.abc import Sequence
from dataclasses import dataclass

from cbsim.cards import RANKS, SEATS, SUIT_MASK, SUIT_NAMES, Card, rank_of, suit_of
from cbsim.engine.rules import (
    BEAT_ALWAYS,
    BEAT_UNLESS_TRUMPED,
    LEAD_BROKEN,
    LEAD_NOT_FIRST,
    RUFF_ALWAYS,
    RUFF_OPTIONAL,
    TrickRules,
)


@dataclass(frozen=True)
class Duty:
    """What a seat must do if it can: play a card of these suits that ranks above `over`."""

    suits: str
    over: int
    wording: str

    @property
    def cards(self) -> int:
        """The mask of every card that meets it."""
        return sum(SUIT_MASK[suit] & SUIT_MASK[suit] << self.over + 1 for suit in self.suits)

    def met_by(self, card: Card) -> bool:
        return suit_of(card) in self.suits and rank_of(card) > self.over


@dataclass(frozen=True)
class Play:
    """The cards played so far in a deal, which every seat has seen."""

    rules: TrickRules
    trump: str
    cards: tuple[Card, ...] = ()
    seats: tuple[int, ...] = ()  # who played each card
    to_play: int = 0
    won: tuple[int, ...] = (0,) * SEATS

    @property
    def trick(self) -> tuple[Card, ...]:
        return self.cards[len(self.cards) - len(self.cards) % SEATS :]

    @property
    def trick_number(self) -> int:
        return len(self.cards) // SEATS + 1

    @property
    def over(self) -> bool:
        return len(self.cards) == SEATS * self.rules.tricks

    def played_by(self, seat: int) -> tuple[Card, ...]:
        return tuple(card for card, player in zip(self.cards, self.seats, strict=True) if player == seat)

    def winning_card(self, trick: Sequence[Card]) -> Card:
        led = suit_of(trick[0])
        return max(trick, key=lambda card: (suit_of(card) == self.trump, suit_of(card) == led, rank_of(card)))

    def duties(self) -> list[Duty]:
        """The duties of the seat to play. It is bound by the first one that it can meet."""
        rules, trick, trumps = self.rules, self.trick, SUIT_NAMES[self.trump]
        if not trick:
            others = "".join(suit for suit in SUIT_NAMES if suit != self.trump)
            if rules.trump_lead == LEAD_NOT_FIRST and not self.cards:
                return [Duty(others, -1, f"must not lead {trumps} to the first trick")]
            if rules.trump_lead == LEAD_BROKEN and self.trump not in map(suit_of, self.cards):
                return [Duty(others, -1, f"must not lead {trumps} until one has been played")]
            return []
        led, winning = suit_of(trick[0]), self.winning_card(trick)
        trumped = suit_of(winning) != led
        duties = []
        if rules.beat == BEAT_ALWAYS or (rules.beat == BEAT_UNLESS_TRUMPED and not trumped):
            best = max((card for card in trick if suit_of(card) == led), key=rank_of)
            duties.append(Duty(led, rank_of(best), f"must beat {best} if able"))
        duties.append(Duty(led, -1, f"must follow {SUIT_NAMES[led]} if able"))
        if led != self.trump and rules.ruff != RUFF_OPTIONAL:
            if trumped:
                duties.append(Duty(self.trump, rank_of(winning), f"must overtrump {winning} if able"))
            if not trumped or rules.ruff == RUFF_ALWAYS:
                duties.append(Duty(self.trump, -1, "must trump if able"))
        return duties

    def legal(self, held: Sequence[Card]) -> tuple[Card, ...]:
        for duty in self.duties():
            if cards := tuple(filter(duty.met_by, held)):
                return cards
        return tuple(held)

    def price(self, card: Card) -> tuple[bool, int]:
        """Sorts cards from the cheapest to part with."""
        return suit_of(card) == self.trump, rank_of(card)

    def equals(self, legal: Sequence[Card], held: Sequence[Card]) -> tuple[tuple[Card, ...], ...]:
        """The legal cards in runs with no unseen card, or card of this trick, between; cheapest first."""
        out_of_the_way = {*held, *self.cards[: len(self.cards) - len(self.trick)]}
        runs: dict[tuple[str, int], list[Card]] = {}
        for card in sorted(legal, key=self.price):
            below = sum(rank + suit_of(card) not in out_of_the_way for rank in RANKS[: rank_of(card)])
            runs.setdefault((suit_of(card), below), []).append(card)
        return tuple(map(tuple, runs.values()))

    def after(self, card: Card) -> "Play":
        trick, seats = (*self.trick, card), (*self.seats, self.to_play)
        to_play, won = (self.to_play + 1) % SEATS, self.won
        if len(trick) == SEATS:
            to_play = seats[trick.index(self.winning_card(trick)) - SEATS]
            won = tuple(tricks + (seat == to_play) for seat, tricks in enumerate(won))
        return Play(self.rules, self.trump, (*self.cards, card), seats, to_play, won)
