"""Trick play in plain Python: which cards are legal, who wins a trick, and the points in it.

One class serves every game, since `TrickRules` describes how they differ. The kernel is tested against it
card by card.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from cbsim.rules.cards import SUIT_NAMES, Card, Hands, without
from cbsim.rules.ranking import Ranking
from cbsim.rules.seating import Seating
from cbsim.rules.trick_rules import (
    BEAT_ALWAYS,
    BEAT_UNLESS_TRUMPED,
    LEAD_BROKEN,
    LEAD_NOT_FIRST,
    LEAD_RUFFED,
    NO_TRUMPS,
    RUFF_ALWAYS,
    RUFF_IF_WINNING,
    TrickRules,
)


class Obligation(NamedTuple):
    """A rule such as "follow hearts": a seat that holds any of these cards must play one of them."""

    cards: frozenset[Card]
    wording: str  # for an error, as in "must follow hearts if able"


@dataclass(frozen=True)
class CardPlay:
    """The cards played so far in a deal, which every seat has seen. Begin one with `Rules.new_play`."""

    rules: TrickRules
    ranking: Ranking
    seating: Seating
    to_play: int
    absent: tuple[int, ...]  # the seats that sit out, as a lone player's partner does in Euchre
    won: tuple[int, ...]  # tricks, by seat
    points: tuple[int, ...]  # in those tricks, by seat
    cards: tuple[Card, ...] = ()
    seats: tuple[int, ...] = ()  # who played each card
    broken: bool = False  # trumps have been broken
    # The last three are for an ending, in which a user gives the last tricks and not the cards before them.
    earlier_tricks: int = 0  # how many tricks came before `cards`
    gone: tuple[Card, ...] = ()  # the cards that were played to those tricks, or never dealt
    credited: Hands = ()  # by seat: those of them that still score for it, such as Whist's honours

    @classmethod
    def at_start(
        cls,
        rules: TrickRules,
        ranking: Ranking,
        seating: Seating,
        leader: int = 0,
        absent: tuple[int, ...] = (),
    ) -> "CardPlay":
        """Return the play before the opening lead."""
        zeros = seating.each(0)
        return cls(rules, ranking, seating, leader, absent, zeros, zeros, credited=seating.hands())

    @property
    def hand_size(self) -> int:
        """How many cards each seat held before the first of `cards`."""
        return self.rules.hand_size - self.earlier_tricks

    @property
    def trick_size(self) -> int:
        return self.seating.size - len(self.absent)

    @property
    def trick(self) -> tuple[Card, ...]:
        """The cards of the trick in progress."""
        on_the_table = len(self.cards) % self.trick_size
        return self.cards[len(self.cards) - on_the_table :]

    @property
    def trick_number(self) -> int:
        return self.earlier_tricks + len(self.cards) // self.trick_size + 1

    @property
    def opening_leader(self) -> int:
        return self.seats[0] if self.seats else self.to_play

    @property
    def required_lead(self) -> Card | None:
        """The card that must open the play, if the rules name one."""
        return self.ranking.card.get(self.rules.opening_lead)

    @property
    def over(self) -> bool:
        return len(self.cards) == self.trick_size * self.hand_size

    @cached_property
    def codes(self) -> list[int]:
        """The card of every turn so far, as a `Ranking.code`, which is how the kernel replays a deal.

        The kernel expects a turn for every seat in every trick. So a 0 stands in for each turn that a seat
        sat out, and for each turn before an ending.
        """
        codes = [0] * self.seating.size * self.earlier_tricks
        for card, seat in zip(self.cards, self.seats, strict=True):
            codes.append(self.ranking.code[card])
            codes += [0] * (self.seating.turns_between(seat, self._next_in_play(seat)) - 1)
        return codes

    def _next_in_play(self, seat: int) -> int:
        following = self.seating.after(seat)
        return self._next_in_play(following) if following in self.absent else following

    @property
    def bonus_taker(self) -> int | None:
        """The seat that took `TrickRules.bonus_card`, or None if nobody has yet."""
        card = self.ranking.card.get(self.rules.bonus_card)
        if card is None or card not in self.cards[: len(self.cards) - len(self.trick)]:
            return next((seat for seat, cards in enumerate(self.credited) if card in cards), None)
        # Each trick's winner is the seat that leads to the next.
        later_leaders = *self.seats[self.trick_size :: self.trick_size], self.to_play
        return later_leaders[self.cards.index(card) // self.trick_size]

    def played_by(self, seat: int) -> tuple[Card, ...]:
        return tuple(card for card, player in zip(self.cards, self.seats, strict=True) if player == seat)

    def is_trump(self, card: Card) -> bool:
        return self.ranking.suit[card] == self.ranking.trump and self.rules.ruff != NO_TRUMPS

    def points_of(self, card: Card) -> int:
        """Return the card points that a card brings to whoever wins it."""
        rules, ranking = self.rules, self.ranking
        if ranking.code[card] == rules.big_counter:
            return rules.big_counter_points
        counters = rules.trump_counters if ranking.suit[card] == ranking.trump else rules.side_counters
        return 1 if counters & ranking.height[card] else 0

    def winning_card(self, trick: Sequence[Card]) -> Card:
        """Return the card that is winning a trick. Of two equal cards, the first wins."""
        suit, height = self.ranking.suit, self.ranking.height
        return max(trick, key=lambda card: (self.is_trump(card), suit[card] == suit[trick[0]], height[card]))

    def would_win(self, card: Card) -> bool:
        """Return whether the card, if played now, would be winning the trick."""
        return card not in self.trick and self.winning_card([*self.trick, card]) == card

    def obligations(self) -> list[Obligation]:
        """Return the obligations of the seat to play. It is bound by the first one that it can meet."""
        return self._obligations_to_follow() if self.trick else self._obligations_to_lead()

    def _obligations_to_lead(self) -> list[Obligation]:
        rules, ranking = self.rules, self.ranking
        if self.trick_number == 1 and (card := self.required_lead):
            return [Obligation(frozenset([card]), f"must lead {card}")]
        if rules.trump_lead == LEAD_NOT_FIRST and self.trick_number == 1:
            until = "to the first trick"
        elif rules.trump_lead == LEAD_BROKEN and not self.broken:
            until = "until one has been played"
        elif rules.trump_lead == LEAD_RUFFED and not self.broken:
            until = "until one has been played on another suit"
        else:
            return []
        side_cards = frozenset(ranking.suit) - ranking.of_suit[ranking.trump]
        return [Obligation(side_cards, f"must not lead {SUIT_NAMES[ranking.trump]} {until}")]

    def _obligations_to_follow(self) -> list[Obligation]:
        rules, ranking, trick = self.rules, self.ranking, self.trick
        led = ranking.suit[trick[0]]
        winning = self.winning_card(trick)
        trumped = ranking.suit[winning] != led
        obligations = []
        if rules.beat == BEAT_ALWAYS or (rules.beat == BEAT_UNLESS_TRUMPED and not trumped):
            best = max(ranking.of_suit[led].intersection(trick), key=ranking.height.__getitem__)
            obligations.append(Obligation(ranking.above[best], f"must beat {best} if able"))
        obligations.append(Obligation(ranking.of_suit[led], f"must follow {SUIT_NAMES[led]} if able"))
        if led != ranking.trump and rules.ruff in (RUFF_IF_WINNING, RUFF_ALWAYS):
            if trumped:
                obligations.append(Obligation(ranking.above[winning], f"must overtrump {winning} if able"))
            if not trumped or rules.ruff == RUFF_ALWAYS:
                obligations.append(Obligation(ranking.of_suit[ranking.trump], "must trump if able"))
        if rules.no_points_on_first_trick and self.trick_number == 1:
            harmless = frozenset(card for card in ranking.suit if not self.points_of(card))
            obligations.append(Obligation(harmless, "must not discard points on the first trick"))
        return obligations

    def legal(self, held: Sequence[Card]) -> tuple[Card, ...]:
        """Return the cards of this hand that may be played. Two copies of a card are listed once."""
        for obligation in self.obligations():
            if cards := [card for card in held if card in obligation.cards]:
                return tuple(dict.fromkeys(cards))
        return tuple(dict.fromkeys(held))

    def price(self, card: Card) -> tuple[bool, int]:
        """Return a key that sorts cards from the least valuable: side suits before trumps, then by rank."""
        return self.is_trump(card), self.ranking.height[card]

    def equivalent_cards(
        self, legal: Sequence[Card], seen: Sequence[Card], guessed: Sequence[Card] = ()
    ) -> list[list[Card]]:
        """Group the legal cards that are the same in effect, with the cheapest groups and cards first.

        Two cards are equivalent if they carry the same points, and no unseen card or card of this trick lies
        between them. `seen` has the cards that no other seat can hold, beside those played. `guessed` has the
        played cards that only stand in for a user's x, and which another seat may therefore still hold.
        """
        ranking = self.ranking
        in_earlier_tricks = without(self.cards[: len(self.cards) - len(self.trick)], guessed)
        live = set(without(ranking.pack.cards, [*seen, *in_earlier_tricks]))
        groups: dict[object, list[Card]] = {}
        for card in sorted(legal, key=self.price):
            live_above = len(live & ranking.above[card])
            has_live_copy = card in live
            is_bonus = ranking.code[card] == self.rules.bonus_card
            key = ranking.suit[card], live_above, has_live_copy, self.points_of(card), is_bonus
            groups.setdefault(key, []).append(card)
        return list(groups.values())

    def after(self, card: Card) -> "CardPlay":
        """Return the play after this card. The caller must know that it is legal."""
        rules = self.rules
        trick = (*self.trick, card)
        seats = (*self.seats, self.to_play)
        won, points = self.won, self.points
        to_play = self._next_in_play(self.to_play)
        if len(trick) == self.trick_size:
            to_play = seats[-len(trick) :][trick.index(self.winning_card(trick))]
            won = _add_to_seat(won, to_play, 1)
            if rules.has_points:
                for_last = rules.last_trick_points if sum(won) == rules.hand_size else 0
                points = _add_to_seat(points, to_play, sum(map(self.points_of, trick)) + for_last)
        broken = self.broken or self._breaks_trumps(card, led=trick[0])
        cards = (*self.cards, card)
        # This is on the hot path of every replay, so it avoids `dataclasses.replace`.
        return CardPlay(
            rules,
            self.ranking,
            self.seating,
            to_play,
            self.absent,
            won,
            points,
            cards,
            seats,
            broken,
            self.earlier_tricks,
            self.gone,
            self.credited,
        )

    def _breaks_trumps(self, card: Card, led: Card) -> bool:
        rules, ranking = self.rules, self.ranking
        if ranking.suit[card] == ranking.trump:
            return rules.trump_lead != LEAD_RUFFED or ranking.suit[led] != ranking.trump
        return rules.big_counter_breaks and ranking.code[card] == rules.big_counter


def _add_to_seat(by_seat: tuple[int, ...], seat: int, more: int) -> tuple[int, ...]:
    return (*by_seat[:seat], by_seat[seat] + more, *by_seat[seat + 1 :])
