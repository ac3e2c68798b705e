"""`Spot`: what a function that looks for an idea is given, and the test that its claim must pass."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np

from cbsim.advice.ideas.evidence import Evidence, Measures
from cbsim.advice.ideas.idea import Claim, Idea, Proof
from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.why.comparison import SharedWorlds
from cbsim.advice.why.tricks import ByDeal
from cbsim.rules.actions import NILS, Action
from cbsim.rules.cards import SUIT_NAMES, Card, without

# Evidence must differ between the two actions by this much. Less would be true, but no lesson to a player.
LEAST_CHANCE, LEAST_COUNT = 0.02, 0.03
# It must also account for this share of the advice's gain, as `Change.worth` measures that. Like the other
# thresholds of this package, it is a round figure that was tried on the open half of benches/ideas.jsonl.
FAIR_SHARE = 0.25
SMALL_SHARE = 0.1  # is enough for an idea that helps in several ways, of which the evidence is only one
MAIN_SHARE = 0.5  # is asked of an idea that goes before most others, such as covering a nil
USUALLY = 0.6  # how often something must happen before a sentence says that it does


class Spot:
    """The advised action, its possible rivals, and the playouts in which they can be compared."""

    def __init__(
        self, evaluation: Evaluation, worlds: SharedWorlds, rivals: Sequence[Action], is_users_choice: bool
    ) -> None:
        """`rivals` has the options that the advice may be compared with, best first.

        `is_users_choice` says that there is just one, because the user named it.
        """
        self.is_users_choice = is_users_choice
        self.evaluation, self.worlds, self.rivals = evaluation, worlds, rivals
        self.question, self.rules, self.best = evaluation.question, evaluation.game.rules, evaluation.best
        self.measures = Measures(self.question)
        self.partner = self.rules.seating.across(0) if self.rules.seating.partners else None

    def rival(self, differs: Callable[[Action], object]) -> Action | None:
        """Return the best option that differs from the advised one in this way.

        A user may name an option that is far worse than others which differ in the same way. Then that
        difference is not what is wrong with it, and there is no rival.
        """
        rival, rows = next(filter(differs, self.rivals), None), self.evaluation.statistics
        if rival and self.is_users_choice:
            nearly_best = (other for other in rows if rows[other].loss < FAIR_SHARE * rows[rival].loss)
            return None if any(differs(other) for other in nearly_best if other != self.best) else rival
        return rival

    def rival_in(self, evidence: Evidence, by: float) -> Action | None:
        """Return the best option that the table of options shows to be worse in this evidence, by so much."""
        stated, rows = evidence.stated, self.evaluation.statistics
        assert stated
        return self.rival(lambda other: evidence.sign * (stated(rows[self.best]) - stated(rows[other])) >= by)

    def claim(
        self, idea: Idea, sentences: str, rival: Action | None, *evidence: Evidence, share: float = FAIR_SHARE
    ) -> Claim | None:
        """Return the claim if the rival is clearly worse, and one of the pieces of evidence explains why."""
        if rival is None or self.evaluation.is_sound(rival):
            return None
        comparison, rows = self.worlds.compare(self.best, rival), self.evaluation.statistics
        gain = self.worlds.share(comparison.gains)
        for each in evidence:
            change = comparison.change(*map(each.measure, comparison.results))
            figures = change.first, change.second
            if each.stated:
                figures = each.stated(rows[self.best]), each.stated(rows[rival])
            is_large = each.sign * (figures[0] - figures[1]) >= (
                LEAST_CHANCE if each.is_chance else LEAST_COUNT
            )
            if change.is_clear and is_large and gain > 0 and change.worth >= share * gain:
                return Claim(idea, sentences, rival, Proof(each.clause, *figures, each.is_chance))
        return None

    def call_of(self, turns: int) -> Action | None:
        """Return the bid of tricks of the seat so many turns after ours, if it has made one."""
        calls, seat = self.question.state.calls, self.seat_at(turns)
        return calls[seat] if self.rules.spec.bids_tricks and seat < len(calls) else None

    def seat_at(self, turns: int) -> int:
        return self.rules.seating.after(self.question.position.me, turns)


class CardSpot(Spot):
    """A `Spot` in the card play. It also knows the cards: ours, the trick's, and those that are still out."""

    def __init__(
        self, evaluation: Evaluation, worlds: SharedWorlds, rivals: Sequence[Action], is_users_choice: bool
    ) -> None:
        super().__init__(evaluation, worlds, rivals, is_users_choice)
        assert self.question.state.play
        self.play, self.card = self.question.state.play, self.best.card
        self.suit_of, self.height = self.play.ranking.suit, self.play.ranking.height
        self.suit = self.suit_of[self.card]
        self.suit_name = SUIT_NAMES[self.suit]
        self.hand = self.question.position.hand.cards
        self.tricks = worlds.after(self.best).tricks  # how the deal goes on after the advised card
        with_others = (card for card, held in worlds.copies_held.items() if held[1:].any())
        self._out = sorted(with_others, key=self.height.__getitem__, reverse=True)

    def rival_card(self, differs: Callable[[Card], object]) -> Action | None:
        return self.rival(lambda action: differs(action.card))

    def rival_in_another_suit(self) -> Action | None:
        """Return the best card of another suit, apart from any that would take a trick that has begun."""
        play = self.play
        return self.rival_card(
            lambda card: self.suit_of[card] != self.suit and not (play.trick and play.would_win(card))
        )

    def holding(self, suit: str) -> list[Card]:
        """Return our cards of a suit, from the highest."""
        return sorted(
            (card for card in self.hand if self.suit_of[card] == suit), key=self.height.__getitem__
        )[::-1]

    @cached_property
    def kept(self) -> list[Card]:
        """Our other cards of the advised card's suit, from the highest."""
        return list(without(self.holding(self.suit), [self.card]))

    def still_out(self, suit: str) -> list[Card]:
        """Return the cards of a suit that another player may hold, from the highest."""
        return [card for card in self._out if self.suit_of[card] == suit]

    def out_above(self, card: Card) -> list[Card]:
        """Return the cards of its suit that are still out and beat this one, from the highest."""
        return [
            other for other in self.still_out(self.suit_of[card]) if self.height[other] > self.height[card]
        ]

    def is_master(self, card: Card) -> bool:
        return not self.out_above(card)

    def is_nearly_master(self, card: Card) -> bool:
        """Return whether just one or two cards that beat this one are still out."""
        return 1 <= len(self.out_above(card)) <= 2

    def is_high(self, card: Card) -> bool:
        """Return whether a card beats at least half of the others' cards of its suit, and at least one."""
        out = self.still_out(self.suit_of[card])
        return bool(out) and 2 * len(self.out_above(card)) <= len(out)

    def held_by(self, seats: Sequence[int], cards: Iterable[Card]) -> ByDeal:
        """Return how many of these hidden cards the seats hold between them, in each world."""
        none = np.zeros(len(self.worlds.weights), np.int64)
        return sum((self.worlds.copies_held[card][list(seats)].sum(axis=0) for card in cards), none)

    def chance(self, deals: ByDeal) -> float:
        return self.worlds.share(deals)

    def chance_of_trick(self, seats: Sequence[int], card: Action | None = None) -> float:
        """Return how often one of these seats takes this trick, after the advised card or another."""
        return self.chance(self.worlds.after(card or self.best).tricks.won_by(seats)[:, 0])

    def likeliest(self, seats: ByDeal, among: Sequence[int]) -> int:
        """Return the one of these seats that is most often named, given a seat for each world."""
        return max(among, key=lambda turns: self.chance(seats == turns))

    def has_live_nil(self, turns: int) -> bool:
        return self.call_of(turns) in NILS and not self.play.won[self.seat_at(turns)]

    @property
    def trumps(self) -> str | None:
        """The trump suit, or None in a deal that has none."""
        trump = self.play.ranking.trump
        return trump if self.play.is_trump(next(iter(self.play.ranking.of_suit[trump]))) else None

    @property
    def is_last(self) -> bool:
        return len(self.play.trick) == self.play.trick_size - 1

    @property
    def is_discard(self) -> bool:
        """Whether the advised card neither follows suit nor takes the trick."""
        trick = self.play.trick
        return bool(trick) and self.suit != self.suit_of[trick[0]] and not self.play.would_win(self.card)

    @property
    def winning_so_far(self) -> int:
        """The seat whose card is winning the trick, which must have begun."""
        trick, play = self.play.trick, self.play
        seat = play.seats[-len(trick) :][trick.index(play.winning_card(trick))]
        return self.rules.seating.turns_between(self.question.position.me, seat)
