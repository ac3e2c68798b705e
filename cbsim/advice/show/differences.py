"""The sentences on how two actions differ, each with its figure. `reasons` chooses which of them to tell.

Throughout, the first action is the advised one, and the second is the one that it is compared with.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

from cbsim.advice.ideas.idea import Proof
from cbsim.advice.search.objective import read_objective
from cbsim.advice.why.comparison import BidResult, Change
from cbsim.advice.why.explain import Explanation
from cbsim.advice.why.layouts import Layout, Split
from cbsim.advice.why.outcomes import Kind, Outcome
from cbsim.phrases import capitalised, option, phrase
from cbsim.present.wording import in_each_suit, percent, with_error
from cbsim.rules.actions import Action, ActionKind
from cbsim.rules.cards import SUIT_NAMES, SUITS, without
from cbsim.words import listed

MOST_FOR, MOST_AGAINST = 3, 1  # how many changes are told in favour of the advised action, and against it
# A smaller change in a chance or a count would not show in the rounded figures, so it is not told.
LEAST_CHANCE, LEAST_COUNT = 0.01, 0.02
CLEARLY_SAFER = 0.05  # a bid that is made this much more often needs no further test
WORTH_TELLING = 0.1  # a change must matter at least this share as much as the one that matters most
# Two outcomes that change by amounts within this fraction of each other are taken to be one thing, told once.
SAME_CHANGE = 0.1
# A bid of tricks changes the play a little, but that follows from the bid and is no reason for it.
REASONS_FOR_A_BID = Kind.MADE, Kind.EVENT, Kind.BAGS


def _gerund(instruction: str) -> str:
    """Return "passing QS" for "pass QS"."""
    verb, space, rest = instruction.replace(", alone", " alone").partition(" ")
    stem = "bidd" if verb == "bid" else verb.removesuffix("e")
    return f"{stem}ing{space}{rest}"


class Names:
    """What the sentences call the two actions, and how they write an amount.

    `first` and `second` are nouns, such as "QS" or "ordering it up". `after_first` and `after_second` are
    conditions, such as "after QS" or "if you order it up".
    """

    def __init__(self, explanation: Explanation) -> None:
        versus = explanation.versus
        assert versus is not None
        self.explanation, self.evaluation = explanation, explanation.evaluation
        self.question, self.versus = self.evaluation.question, versus
        self.game, best = self.question.game, self.evaluation.best
        self.has_partner = self.game.rules.seating.partners
        self.first, self.after_first = self._names(best, versus)
        self.second, self.after_second = self._names(versus, best)

    def _names(self, action: Action, other: Action) -> tuple[str, str]:
        """Return an action as a noun and as a condition. A pass names only the cards that differ."""
        text, decision = self.game.text, self.question.decision
        if action.kind is ActionKind.PLAY or self.question.is_bid_of_tricks:
            return option(action), text.as_condition(decision, action)
        distinct = action._replace(cards=without(action.cards, other.cards))
        return _gerund(text.instruction(decision, distinct)), text.as_condition(decision, distinct)

    def amount(self, value: float) -> str:
        """Return the size of a gain or a loss: a percentage when playing for the match, or else points."""
        if self.evaluation.objective == "win":
            return f"{100 * abs(value):.1f}%"
        return f"{abs(value):.{1 if abs(value) >= 1 else 2}f}"


class GainSentences(Names):
    """The sentences on the size of the gain, on what each bid wins and risks, and on the hidden cards."""

    def gain(self) -> str:
        evaluation, other = self.evaluation, self.evaluation.statistics[self.versus]
        if evaluation.objective == "win":
            chance = with_error(100 * other.loss, 100 * other.loss_stderr, most=2)
            figure = f"{chance}% in the chance of finishing first"
        else:
            of_margin = " of margin" if evaluation.objective == "margin" else ""
            figure = f"{with_error(other.loss, other.loss_stderr)} points{of_margin} a deal"
        first, second = self.first, self.second
        if self.question.is_bid_of_tricks:
            first, second = (
                phrase("{} {}", _gerund(self.question.decision), name) for name in (first, second)
            )
        if evaluation.is_sound(self.versus):
            return capitalised(
                phrase("{} and {} are too close to separate: the gap is {}.", first, second, figure)
            )
        return capitalised(phrase("{} is better than {} by {}.", first, second, figure))

    def proof(self, proof: Proof | None) -> list[str]:
        """Return the figure that bears an idea out, if the idea's own sentences do not have it."""
        if not proof:
            return []
        digits = 2 if abs(proof.first - proof.second) < 0.5 else 1
        first, second = (
            percent(each) if proof.is_chance else f"{each:.{digits}f}" for each in (proof.first, proof.second)
        )
        clause = proof.clause.format(first)
        return [
            capitalised(phrase("{} {}, against {} {}.", self.after_first, clause, second, self.after_second))
        ]

    def making(self) -> list[str]:
        """Return how much more often our bid is made, as the search measured it in its many more deals."""
        first, second = (
            self.evaluation.statistics[each].make for each in (self.evaluation.best, self.versus)
        )
        if not self.game.spec.bids_tricks or first - second < CLEARLY_SAFER:
            return []
        return self.proof(
            Proof(f"your {self.game.spec.first_decision} is made {{}} of the time", first, second, True)
        )

    def how_alike(self) -> str:
        alike = percent(self.explanation.share_alike)
        return f"The two come to the same in {alike} of deals. No single kind of trick explains the others."

    def bids(self) -> list[str]:
        """For bids of tricks, return where the tricks come from, and what each bid wins and risks."""
        if not self.explanation.bids:
            return []
        best, other = self.evaluation.of_best, self.evaluation.statistics[self.versus]
        tricks = f"{best.mean_tricks:.1f} tricks on average{in_each_suit(best.suit_tricks)}"
        sentences: list[str] = [phrase("With {} you take {}.", self.first, tricks)]
        for bid, found in zip((best, other), self.explanation.bids, strict=True):
            result = BidResult(found.if_made if bid.make else None, found.if_failed if bid.make < 1 else None)
            whens = ("", "") if None in result else (" when it is made", " when it fails")
            told = [
                f"{score:+z.1f}{when}" for score, when in zip(result, whens, strict=True) if score is not None
            ]
            fate = "has the cards dealt again"
            if told:
                fate = f"is made {percent(bid.make)} of the time, and scores {listed(told)}"
            sentences.append(capitalised(phrase("{} {}.", option(bid.option), fate)))
        return sentences

    def _which_is_better(self, gain: float) -> str:
        if not self.amount(gain).strip("0.%"):  # it rounds to nothing
            return "they come to the same"
        return phrase("{} is better by {}", self.first if gain > 0 else self.second, self.amount(gain))

    def splits(self) -> list[str]:
        """Return a sentence for each hidden card or suit break that the gain depends on."""
        return [self._split(split, number) for number, split in enumerate(self.explanation.splits)]

    def _split(self, split: Split, number: int) -> str:
        layout = split.layout
        subject = layout.card or f"how the {SUIT_NAMES[layout.suit]} break"
        when = f"{self._layout(layout)} ({percent(split.chance)} of deals)"
        if min(split.gain_with, split.gain_without) > 0:
            with_it, without_it = map(self.amount, (split.gain_with, split.gain_without))
            depends = "also depends" if number else "depends most"
            return (
                f"The gain {depends} on {subject}. It is {with_it} when {when}, and {without_it} otherwise."
            )
        better = map(self._which_is_better, (split.gain_with, split.gain_without))
        turns = "also turns" if number else "turns"
        return phrase("It {} on {}. When {}, {}; otherwise {}.", turns, subject, when, *better)

    def _layout(self, layout: Layout) -> str:
        who = self.question.seat_name(layout.turns[0]) if len(layout.turns) == 1 else "an opponent"
        if layout.card:
            return f"{who} holds {layout.card}"
        left = " left" if self.question.state.play and self.question.state.play.trick_number > 1 else ""
        if layout.or_more:
            return f"{who} has {layout.length} or more{left}"
        return f"{who} has {f'at most {layout.length}' if layout.length else 'none'}{left}"


class _Reason(NamedTuple):
    text: str  # with no capital and no full stop
    worth: float  # as in `Change`: how much of the gain it accounts for


class ChangeSentences(Names):
    """The sentences on what happens differently after the two actions, such as tricks, ruffs or a set bid."""

    def sentences(self, most_for: int = MOST_FOR, most_against: int = MOST_AGAINST) -> list[str]:
        """Return the changes that account for most of the gain, and then those that most offset it."""
        reasons = sorted(self._reasons(), key=lambda reason: -abs(reason.worth))
        gain = self.evaluation.statistics[self.versus].loss
        too_small = read_objective(self.game.rules, self.evaluation.objective).negligible / 2
        least = max(
            too_small, *(WORTH_TELLING * abs(worth) for worth in (gain, *(each.worth for each in reasons)))
        )
        in_favour = [reason.text for reason in reasons if reason.worth > least][:most_for]
        against = [reason.text for reason in reasons if -reason.worth > least][:most_against]
        is_first = not in_favour and not self.explanation.bids
        opening = phrase("In favour of {}", self.second) if is_first else "On the other hand"
        return [
            *(capitalised(phrase("{}.", text)) for text in in_favour),
            *(phrase("{}, {}.", opening, text) for text in against),
        ]

    def _reasons(self) -> Iterator[_Reason]:
        """Yield every change that could be told, in words."""
        changes = self.explanation.changes
        is_bid = bool(self.explanation.bids)
        if not is_bid and (tricks := self._tricks()):
            yield tricks
        for outcome, change in changes.items():
            if not self._is_worth_telling(outcome) or (is_bid and outcome.kind not in REASONS_FOR_A_BID):
                continue
            if (clause := self._clause(outcome)) and abs(change.difference) >= LEAST_CHANCE:
                first, second = map(percent, self._chances(outcome, change))
                if first != second:
                    reason = self._contrast(f"{clause} {first} of the time", second, change)
                    # The user can see who takes this trick, so other reasons are more useful.
                    yield (
                        reason._replace(worth=reason.worth / 2) if outcome.kind is Kind.THIS_TRICK else reason
                    )
            elif (count := self._count(outcome)) and abs(change.difference) >= LEAST_COUNT:
                digits = 2 if abs(change.difference) < 0.5 else 1
                first, second = (f"{mean:.{digits}f}" for mean in (change.first, change.second))
                yield self._contrast(count.format(first), second, change)

    def _is_worth_telling(self, outcome: Outcome) -> bool:
        """Return whether an outcome clearly changes, and neither repeats another nor is a side effect."""
        changes = self.explanation.changes
        change = changes[outcome]
        if outcome.kind in (Kind.TRICKS, Kind.RUFFS, Kind.RUFFS_SUFFERED):
            # These count only if our side's total changes too. A trick taken from partner gains nothing.
            more = math.fsum(each.difference for key, each in changes.items() if key.kind is Kind.TRICKS)
            worth = changes[Outcome(Kind.TRICKS, outcome.which)].worth
            sign = -1 if outcome.kind is Kind.RUFFS_SUFFERED else 1
            agrees_with_total = sign * change.difference * more > 0 and change.worth * worth > 0
            return change.is_clear and agrees_with_total and abs(more) >= LEAST_COUNT
        if outcome.kind is Kind.ATTEMPTED and 1 in (change.first, change.second):
            return False  # if the action is itself the attempt, saying so adds nothing
        # In Euchre, for example, making the contract and being euchred are the same fact.
        may_repeat = {Kind.MADE: Kind.EVENT, Kind.DISTRIBUTION: Kind.POINTS}.get(outcome.kind)
        return change.is_clear and not any(
            math.isclose(change.difference, other.difference, rel_tol=SAME_CHANGE)
            for key, other in changes.items()
            if key.kind is may_repeat and not self.game.spec.bids_tricks
        )

    def _contrast(self, first: str, second: str, change: Change) -> _Reason:
        return _Reason(
            phrase("{} {}, against {} {}", self.after_first, first, second, self.after_second), change.worth
        )

    def _chances(self, outcome: Outcome, change: Change) -> tuple[float, ...]:
        """Return the evaluation's own figures where it has them, so that table and sentences agree."""
        both = self.evaluation.of_best, self.evaluation.statistics[self.versus]
        if outcome.kind is Kind.EVENT:
            return tuple(each.extras[self.game.rules.scoring.events[outcome.which]] for each in both)
        if outcome == Outcome(Kind.MADE):
            return tuple(each.make for each in both)
        if outcome.kind is Kind.MADE:
            seat = self.game.rules.seating.after(self.question.position.me, outcome.which)
            return tuple(each.seat_make[seat] or 0 for each in both)
        return change.first, change.second

    def _clause(self, outcome: Outcome) -> str:
        """Return a clause for a yes-or-no outcome, which "40% of the time" can follow, or "" to omit it."""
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
        """Return the clause which says that the seat `turn` places after ours makes its bid."""
        question, call, seating = self.question, self.game.spec.first_decision, self.game.rules.seating
        if not turn and self.explanation.bids:
            return ""  # the sentences on the two bids have said this
        made = [self.explanation.changes[Outcome(Kind.MADE, each)] for each in seating.side_of(turn)]
        if self.has_partner and made[0] == made[1]:  # with no nil, partners stand or fall together
            return {0: f"your side makes its {call}", 1: f"the other side makes its {call}"}.get(turn, "")
        seat = seating.after(question.position.me, turn)
        if seat < len(question.state.calls) and question.position.seat is not None:
            named = question.state.calls[seat]
            call_named = str(named) if named.kind is ActionKind.NIL else f"{call} of {named}"
        else:
            call_named = call
        whose = f"{question.seat_name(turn)}'s" if turn else "your"
        return f"{whose} {call_named} is made"

    def _count(self, outcome: Outcome) -> str:
        """Return the words for an outcome that is a count, with {} for the figure, or "" to omit it."""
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
        if not (
            told and self._is_worth_telling(Outcome(Kind.TRICKS)) and abs(total.difference) >= LEAST_COUNT
        ):
            return None

        def more(change: Change) -> str:
            return f"{abs(change.difference):.2f} {'more' if change.difference > 0 else 'fewer'}"

        text = f"{self.after_first} you take {more(total)} tricks"
        if len(told) == 1:
            is_all = math.isclose(by_suit[told[0]].difference, total.difference)
            text += f", {'all' if is_all else 'chiefly'} in {SUIT_NAMES[told[0]]}"
        else:
            text += ": " + listed(f"{more(by_suit[suit])} in {SUIT_NAMES[suit]}" for suit in told)
        # Where tricks carry points, as in Hearts, the points are the better reason, so rank this one lower.
        return _Reason(text, total.worth / 2 if self.game.rules.trick_rules.has_points else total.worth)
