"""Choosing the changes that explain a gain, and putting them into words."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from cbsim.advice.search.objective import read_objective
from cbsim.advice.why.changes import Change
from cbsim.advice.why.outcomes import Kind, Outcome
from cbsim.advice.why.terms import Terms, seat_name
from cbsim.present.wording import percent
from cbsim.rules.actions import ActionKind
from cbsim.rules.cards import ACROSS, SEATS, SUIT_NAMES, SUITS
from cbsim.words import listed, sentence_case

MOST_FOR, MOST_AGAINST = 3, 1
# A change is told if it can be seen in the figures shown, and is worth this share of the weightiest.
LEAST_CHANCE, LEAST_COUNT, WORTH_TELLING = 0.01, 0.02, 0.1
ECHO = 0.1  # a change this near to another's is taken to be the same one


class _Reason(NamedTuple):
    text: str  # with no capital and no full stop
    worth: float


class ChangeSentences(Terms):
    def sentences(self, most_for: int = MOST_FOR, most_against: int = MOST_AGAINST) -> list[str]:
        reasons = sorted(self._reasons(), key=lambda reason: -abs(reason.worth))
        gain = self.evaluation.statistics[self.versus].loss
        trifle = read_objective(self.game.rules, self.evaluation.objective).negligible / 2
        least = max(
            trifle, *(WORTH_TELLING * abs(worth) for worth in (gain, *(each.worth for each in reasons)))
        )
        in_favour = [reason.text for reason in reasons if reason.worth > least][:most_for]
        against = [reason.text for reason in reasons if -reason.worth > least][:most_against]
        sentences = [sentence_case(f"{text}.") for text in in_favour]
        opening = "On the other hand" if sentences or self.explanation.bids else f"In favour of {self.second}"
        return sentences + [f"{opening}, {text}." for text in against]

    def _reasons(self) -> Iterator[_Reason]:
        changes = self.explanation.changes
        # A bid changes the play a little, but that follows from the bid and is no reason for it.
        is_bid = bool(self.explanation.bids)
        if not is_bid and (tricks := self._tricks()):
            yield tricks
        for outcome, change in changes.items():
            if not self._adds_something(outcome) or (
                is_bid and outcome.kind not in (Kind.MADE, Kind.EVENT, Kind.BAGS)
            ):
                continue
            if (clause := self._clause(outcome)) and abs(change.difference) >= LEAST_CHANCE:
                first, second = map(percent, self._chances(outcome, change))
                if first != second:
                    reason = self._contrast(f"{clause} {first} of the time", second, change)
                    # Who takes this trick is plain to see, and matters only by what follows.
                    yield (
                        reason._replace(worth=reason.worth / 2) if outcome.kind is Kind.THIS_TRICK else reason
                    )
            elif (count := self._count(outcome)) and abs(change.difference) >= LEAST_COUNT:
                digits = 2 if abs(change.difference) < 0.5 else 1
                first, second = (f"{mean:.{digits}f}" for mean in (change.first, change.second))
                yield self._contrast(count.format(first), second, change)

    def _adds_something(self, outcome: Outcome) -> bool:
        """Return whether an outcome clearly changes, and is neither another's echo nor a side effect."""
        changes = self.explanation.changes
        change = changes[outcome]
        if outcome.kind in (Kind.TRICKS, Kind.RUFFS, Kind.RUFFS_SUFFERED):
            # These matter by the tricks that they add to our side, and not by any taken from partner.
            more = math.fsum(each.difference for key, each in changes.items() if key.kind is Kind.TRICKS)
            worth = changes[Outcome(Kind.TRICKS, outcome.which)].worth
            sign = -1 if outcome.kind is Kind.RUFFS_SUFFERED else 1
            goes_with_them = sign * change.difference * more > 0 and change.worth * worth > 0
            return change.is_clear and goes_with_them and abs(more) >= LEAST_COUNT
        if outcome.kind is Kind.ATTEMPTED and 1 in (change.first, change.second):
            return False  # that is just what the call says
        echoed = {Kind.MADE: Kind.EVENT, Kind.DISTRIBUTION: Kind.POINTS}.get(outcome.kind)
        return change.is_clear and not any(
            math.isclose(change.difference, other.difference, rel_tol=ECHO)
            for key, other in changes.items()
            if key.kind is echoed and not self.game.spec.bids_tricks
        )

    def _contrast(self, first: str, second: str, change: Change) -> _Reason:
        return _Reason(f"{self.after_first} {first}, against {second} {self.after_second}", change.worth)

    def _chances(self, outcome: Outcome, change: Change) -> tuple[float, ...]:
        """Return the evaluation's own figures where it has them, so that table and sentences agree."""
        both = self.evaluation.of_best, self.evaluation.statistics[self.versus]
        if outcome.kind is Kind.EVENT:
            return tuple(each.extras[self.game.rules.scoring.events[outcome.which]] for each in both)
        if outcome == Outcome(Kind.MADE):
            return tuple(each.make for each in both)
        if outcome.kind is Kind.MADE:
            return tuple(
                each.seat_make[(self.question.position.me + outcome.which) % SEATS] or 0 for each in both
            )
        return change.first, change.second

    def _clause(self, outcome: Outcome) -> str:
        """Return the words for something that happens or does not, if it is worth telling."""
        text, rules = self.game.text, self.game.rules
        we_take = "your side takes" if self.has_partner else "you take"
        match outcome.kind:
            case Kind.MADE:
                return self._made_clause(outcome.which) if rules.spec.bids_tricks else text.made_clause
            case Kind.ATTEMPTED:
                return text.attempted_clause
            case Kind.EVENT:
                return dict(enumerate(text.event_clauses)).get(outcome.which, "")
            case Kind.THIS_TRICK:
                return f"{we_take} this trick"
            case Kind.BIG_COUNTER:
                ranking = rules.ranking(rules.spec.suit_in_slot_0)
                return f"{we_take} {ranking.card[rules.trick_rules.big_counter]}"
        return ""

    def _made_clause(self, turn: int) -> str:
        question, call = self.question, self.game.spec.first_decision
        if not turn and self.explanation.bids:
            return ""
        made = [self.explanation.changes[Outcome(Kind.MADE, each)] for each in (turn, turn ^ ACROSS)]
        if self.has_partner and made[0] == made[1]:  # with no nil, they stand or fall together
            return {0: f"your side makes its {call}", 1: f"the other side makes its {call}"}.get(turn, "")
        seat = (question.position.me + turn) % SEATS
        if seat < len(question.state.calls) and question.position.seat is not None:
            named = question.state.calls[seat]
            call_named = str(named) if named.kind is ActionKind.NIL else f"{call} of {named}"
        else:
            call_named = call
        whose = f"{seat_name(question, turn)}'s" if turn else "your"
        return f"{whose} {call_named} is made"

    def _count(self, outcome: Outcome) -> str:
        """Return the words for something that is counted, with a gap for the figure."""
        we = "your side" if self.has_partner else "you"
        takes = "takes" if self.has_partner else "take"
        match outcome.kind:
            case Kind.TRICKS if outcome.which:
                return "partner takes {} tricks" + (" from here" if self.question.state.play else "")
            case Kind.RUFFS:
                return f"{'partner wins' if outcome.which else 'you win'} {{}} tricks by ruffing"
            case Kind.RUFFS_SUFFERED:
                return f"{we} {'loses' if self.has_partner else 'lose'} {{}} tricks to ruffs"
            case Kind.POINTS:
                return f"{we} {takes} {{}} points in tricks"
            case Kind.BAGS:
                return f"{we} {takes} {{}} bags"
            case Kind.DISTRIBUTION:
                return f"{self.game.text.distribution_title.lower()} come to {{}}"
        return ""

    def _tricks(self) -> _Reason | None:
        """Return how our own tricks change, in all and by suit."""
        changes = self.explanation.changes
        total = changes[Outcome(Kind.TRICKS)]
        by_suit = {suit: changes[Outcome(Kind.SUIT_TRICKS, number)] for number, suit in enumerate(SUITS)}
        least = max(LEAST_COUNT, *(WORTH_TELLING * abs(change.difference) for change in by_suit.values()))
        told = sorted(
            (suit for suit, change in by_suit.items() if change.is_clear and abs(change.difference) >= least),
            key=lambda suit: -abs(by_suit[suit].difference),
        )
        if not (told and self._adds_something(Outcome(Kind.TRICKS)) and abs(total.difference) >= LEAST_COUNT):
            return None

        def more(change: Change) -> str:
            return f"{abs(change.difference):.2f} {'more' if change.difference > 0 else 'fewer'}"

        text = f"{self.after_first} you take {more(total)} tricks"
        if len(told) == 1:
            is_all = math.isclose(by_suit[told[0]].difference, total.difference)
            text += f", {'all' if is_all else 'chiefly'} in {SUIT_NAMES[told[0]]}"
        else:
            text += ": " + listed(f"{more(by_suit[suit])} in {SUIT_NAMES[suit]}" for suit in told)
        # Where tricks carry points, those say more than the tricks do.
        return _Reason(text, total.worth / 2 if self.game.rules.trick_rules.has_points else total.worth)
