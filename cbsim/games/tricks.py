"""Trick play in plain Python. The kernel is tested against this, card by card."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cbsim.cards import SEATS, SUIT_NAMES, Card, without
from cbsim.engine.rules import (
    BEAT_ALWAYS,
    BEAT_UNLESS_TRUMPED,
    CARD_POINTS,
    LEAD_BROKEN,
    LEAD_NOT_FIRST,
    LEAD_RUFFED,
    NO_TRUMPS,
    RUFF_ALWAYS,
    RUFF_OPTIONAL,
    TrickRules,
)
from cbsim.games.ranking import Ranking


class Duty(NamedTuple):
    """What a seat must do if it can: play one of these cards."""

    cards: frozenset[Card]
    wording: str


@dataclass(frozen=True)
class Play:
    """The cards played so far in a deal, which every seat has seen."""

    rules: TrickRules
    ranking: Ranking
    to_play: int = 0
    absent: int | None = None  # a seat that sits out
    cards: tuple[Card, ...] = ()
    seats: tuple[int, ...] = ()  # who played each card
    won: tuple[int, ...] = (0,) * SEATS
    points: tuple[int, ...] = (0,) * SEATS
    broken: bool = False

    @property
    def players(self) -> int:
        return SEATS - (self.absent is not None)

    @property
    def trick(self) -> tuple[Card, ...]:
        return self.cards[len(self.cards) - len(self.cards) % self.players :]

    @property
    def trick_number(self) -> int:
        return len(self.cards) // self.players + 1

    @property
    def over(self) -> bool:
        return len(self.cards) == self.players * self.rules.tricks

    @property
    def codes(self) -> list[int]:
        """The cards as the kernel has them, with a 0 for each turn of a seat that sits out."""
        codes = []
        for card, seat in zip(self.cards, self.seats, strict=True):
            codes += [self.ranking.code[card]] + [0] * ((seat + 1) % SEATS == self.absent)
        return codes

    def played_by(self, seat: int) -> tuple[Card, ...]:
        return tuple(card for card, player in zip(self.cards, self.seats, strict=True) if player == seat)

    def is_trump(self, card: Card) -> bool:
        return self.ranking.suit[card] == self.ranking.trump and self.rules.ruff != NO_TRUMPS

    def points_of(self, card: Card) -> int:
        rules, ranking = self.rules, self.ranking
        if ranking.code[card] == rules.prize:
            return rules.prize_points
        counters = rules.trump_counters if ranking.suit[card] == ranking.trump else rules.side_counters
        return int(bool(counters & ranking.height[card]))

    def winning_card(self, trick: Sequence[Card]) -> Card:
        """Of two equal cards, the first."""
        suit, height = self.ranking.suit, self.ranking.height
        return max(trick, key=lambda card: (self.is_trump(card), suit[card] == suit[trick[0]], height[card]))

    def would_win(self, card: Card) -> bool:
        return card not in self.trick and self.winning_card([*self.trick, card]) == card

    def duties(self) -> list[Duty]:
        """The duties of the seat to play. It is bound by the first one that it can meet."""
        return self._duties_to_follow() if self.trick else self._duties_to_lead()

    def _duties_to_lead(self) -> list[Duty]:
        rules, ranking = self.rules, self.ranking
        if rules.opening and not self.cards:
            return [
                Duty(frozenset([ranking.card[rules.opening]]), f"must lead {ranking.card[rules.opening]}")
            ]
        if rules.trump_lead == LEAD_NOT_FIRST and not self.cards:
            until = "to the first trick"
        elif rules.trump_lead >= LEAD_BROKEN and not self.broken:
            until = "until one has been played" + " on another suit" * (rules.trump_lead == LEAD_RUFFED)
        else:
            return []
        others = frozenset(ranking.suit) - ranking.of_suit[ranking.trump]
        return [Duty(others, f"must not lead {SUIT_NAMES[ranking.trump]} {until}")]

    def _duties_to_follow(self) -> list[Duty]:
        rules, ranking, trick = self.rules, self.ranking, self.trick
        led, winning = ranking.suit[trick[0]], self.winning_card(trick)
        trumped = ranking.suit[winning] != led
        duties = []
        if rules.beat == BEAT_ALWAYS or (rules.beat == BEAT_UNLESS_TRUMPED and not trumped):
            best = max(ranking.of_suit[led].intersection(trick), key=ranking.height.__getitem__)
            duties.append(Duty(ranking.above[best], f"must beat {best} if able"))
        duties.append(Duty(ranking.of_suit[led], f"must follow {SUIT_NAMES[led]} if able"))
        if led != ranking.trump and rules.ruff < RUFF_OPTIONAL:
            if trumped:
                duties.append(Duty(ranking.above[winning], f"must overtrump {winning} if able"))
            if not trumped or rules.ruff == RUFF_ALWAYS:
                duties.append(Duty(ranking.of_suit[ranking.trump], "must trump if able"))
        if rules.opening and self.trick_number == 1:
            harmless = frozenset(card for card in ranking.suit if not self.points_of(card))
            duties.append(Duty(harmless, "must not discard points on the first trick"))
        return duties

    def legal(self, held: Sequence[Card]) -> tuple[Card, ...]:
        """Two copies of a card are one option."""
        for duty in self.duties():
            if cards := [card for card in held if card in duty.cards]:
                return tuple(dict.fromkeys(cards))
        return tuple(dict.fromkeys(held))

    def price(self, card: Card) -> tuple[bool, int]:
        """Sorts cards from the cheapest to part with."""
        return self.is_trump(card), self.ranking.height[card]

    def equals(self, legal: Sequence[Card], seen: Sequence[Card]) -> tuple[tuple[Card, ...], ...]:
        """The legal cards in runs of one worth that no unseen card, or card of this trick, splits.

        The cheapest come first.
        """
        ranking, gone = self.ranking, self.cards[: len(self.cards) - len(self.trick)]
        live = set(without(ranking.pack.cards_in(ranking.pack.whole), [*seen, *gone]))
        runs: dict[object, list[Card]] = {}
        for card in sorted(legal, key=self.price):
            place = ranking.suit[card], len(live & ranking.above[card]), card in live, self.points_of(card)
            runs.setdefault(place, []).append(card)
        return tuple(map(tuple, runs.values()))

    def after(self, card: Card) -> "Play":
        rules, ranking = self.rules, self.ranking
        trick, cards, seats = (*self.trick, card), (*self.cards, card), (*self.seats, self.to_play)
        to_play, won, points = (self.to_play + 1) % SEATS, self.won, self.points
        if len(trick) == self.players:
            to_play = seats[trick.index(self.winning_card(trick)) - self.players]
            won = _plus(won, to_play, 1)
            if rules.aim == CARD_POINTS:
                last = rules.last_trick * (sum(won) == rules.tricks)
                points = _plus(points, to_play, sum(map(self.points_of, trick)) + last)
        elif to_play == self.absent:
            to_play = (to_play + 1) % SEATS
        if ranking.suit[card] == ranking.trump:
            breaks = rules.trump_lead != LEAD_RUFFED or ranking.suit[trick[0]] != ranking.trump
        else:
            breaks = bool(rules.prize_breaks) and ranking.code[card] == rules.prize
        return Play(rules, ranking, to_play, self.absent, cards, seats, won, points, self.broken or breaks)


def _plus(by_seat: tuple[int, ...], seat: int, more: int) -> tuple[int, ...]:
    return (*by_seat[:seat], by_seat[seat] + more, *by_seat[seat + 1 :])


def by_side(by_seat: Sequence[int]) -> tuple[int, ...]:
    """For each seat, its own count and its partner's together."""
    return tuple(by_seat[seat] + by_seat[seat ^ 2] for seat in range(SEATS))
