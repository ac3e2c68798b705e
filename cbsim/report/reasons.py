"""An explanation in plain sentences, each with its figure."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from cbsim.core.actions import Action, ActionKind
from cbsim.core.cards import ACROSS, SEATS, SUIT_NAMES, SUITS, without
from cbsim.explanation.changes import BidResult, Change
from cbsim.explanation.explain import Explanation
from cbsim.explanation.flips import Flip
from cbsim.explanation.layouts import Layout, Split
from cbsim.explanation.outcomes import Kind, Outcome
from cbsim.inference.question import Question
from cbsim.report.wording import percent, with_error
from cbsim.search.objective import read_objective
from cbsim.words import listed, sentence_case

MOST_FOR, MOST_AGAINST = 3, 1
# A change is told if it can be seen in the figures shown, and is worth this share of the weightiest.
LEAST_CHANCE, LEAST_COUNT, WORTH_TELLING = 0.01, 0.02, 0.1
ECHO = 0.1  # a change this near to another's is taken to be the same one


class _Reason(NamedTuple):
    text: str  # with no capital and no full stop
    worth: float


def reasons_of(explanation: Explanation) -> list[str]:
    """Return the gain, then what changes, and then what that turns on."""
    evaluation, versus = explanation.evaluation, explanation.versus
    if versus is None:
        return [f"There is nothing to weigh against {evaluation.best}."]
    if not explanation.changes:
        return [f"{evaluation.best} and {versus} do just the same, since no unseen card lies between them."]
    words = _Words(explanation, versus)
    what_changes = [*words.bids(), *words.changes()] or [words.how_alike()]
    return [words.gain(), *what_changes, *words.splits()]


def main_reasons(explanation: Explanation) -> list[str]:
    """Return the few sentences that say most about a loss which is already known."""
    assert explanation.versus is not None
    words = _Words(explanation, explanation.versus)
    return (
        words.bids() or words.changes(most_for=2, most_against=0) or words.splits()[:1] or [words.how_alike()]
    )


def flip_sentence(explanation: Explanation, flip: Flip) -> str:
    assert explanation.versus is not None
    words = _Words(explanation, explanation.versus)
    swaps = listed(f"{swap.new} for {swap.old}" for swap in flip.swaps)
    return f"With {swaps}, {words.second} is better by {words.amount(flip.gain.mean)}."


def seat_name(question: Question, turn: int) -> str:
    """Return what to call the seat so many turns after the asking one."""
    if not turn:
        return "you"
    if turn == ACROSS and question.game.rules.trick_rules.partners:
        return "partner"
    if question.position.seat is None:
        return ("the next player", "the player across", "the previous player")[turn - 1]
    return f"seat {(question.position.me + turn) % SEATS + 1}"


def _doing(instruction: str) -> str:
    """Return "passing QS" for "pass QS"."""
    verb, space, rest = instruction.replace(", alone", " alone").partition(" ")
    stem = "bidd" if verb == "bid" else verb.removesuffix("e")
    return f"{stem}ing{space}{rest}"


class _Words:
    def __init__(self, explanation: Explanation, versus: Action) -> None:
        self._explanation, self._evaluation = explanation, explanation.evaluation
        self._question, self._versus = self._evaluation.question, versus
        self._game, best = self._question.game, self._evaluation.best
        self._has_partner = self._game.rules.trick_rules.partners
        self.first, self._after_first = self._names(best, versus)
        self.second, self._after_second = self._names(versus, best)

    def _names(self, action: Action, other: Action) -> tuple[str, str]:
        """Return an action as a noun and as a condition. A pass is known by the cards that set it apart."""
        if action.kind is ActionKind.PLAY:
            return str(action), f"after {action}"
        if self._game.spec.bids_tricks:
            return str(action), f"with {action}"
        distinct = action._replace(cards=without(action.cards, other.cards))
        instruction = self._game.text.instruction(self._question.decision, distinct)
        return _doing(instruction), f"if you {instruction.replace(', alone', ' alone')}"

    def amount(self, value: float) -> str:
        if self._evaluation.objective == "win":
            return f"{100 * abs(value):.1f}%"
        return f"{abs(value):.{1 if abs(value) >= 1 else 2}f}"

    def gain(self) -> str:
        evaluation, other = self._evaluation, self._evaluation.statistics[self._versus]
        if evaluation.objective == "win":
            chance = with_error(100 * other.loss, 100 * other.loss_stderr, most=2)
            figure = f"{chance}% in the chance of finishing first"
        else:
            of_margin = " of margin" if evaluation.objective == "margin" else ""
            figure = f"{with_error(other.loss, other.loss_stderr)} points{of_margin} a deal"
        first, second = self.first, self.second
        if self._game.spec.bids_tricks and not self._question.state.play:
            first, second = (_doing(f"{self._question.decision} {name}") for name in (first, second))
        if evaluation.is_sound(self._versus):
            return sentence_case(f"{first} and {second} are too close to separate: the gap is {figure}.")
        return sentence_case(f"{first} is better than {second} by {figure}.")

    def how_alike(self) -> str:
        alike = percent(self._explanation.share_alike)
        return f"The two come to the same in {alike} of deals. No one kind of trick explains the rest."

    def bids(self) -> list[str]:
        """For bids of tricks, return where the tricks come from, and what each bid wins and risks."""
        if not self._explanation.bids:
            return []
        best, other = self._evaluation.of_best, self._evaluation.statistics[self._versus]
        suits = sorted(best.suit_tricks.items(), key=lambda item: -item[1])
        told = [f"{tricks:.1f} in {SUIT_NAMES[suit]}" for suit, tricks in suits if round(tricks, 1)]
        by_suit = f": {listed(told)}" if told else ""
        sentences = [f"With {self.first} you take {best.mean_tricks:.1f} tricks on average{by_suit}."]
        for bid, found in zip((best, other), self._explanation.bids, strict=True):
            result = BidResult(found.if_made if bid.make else None, found.if_failed if bid.make < 1 else None)
            whens = ("", "") if None in result else (" when it is made", " when it fails")
            told = [
                f"{score:+z.1f}{when}" for score, when in zip(result, whens, strict=True) if score is not None
            ]
            sentences.append(
                sentence_case(
                    f"{bid.option} is made {percent(bid.make)} of the time, and scores {listed(told)}."
                )
            )
        return sentences

    def _verdict(self, gain: float) -> str:
        if not self.amount(gain).strip("0.%"):
            return "they come to the same"
        return f"{self.first if gain > 0 else self.second} is better by {self.amount(gain)}"

    def changes(self, most_for: int = MOST_FOR, most_against: int = MOST_AGAINST) -> list[str]:
        reasons = sorted(self._reasons(), key=lambda reason: -abs(reason.worth))
        gain = self._evaluation.statistics[self._versus].loss
        trifle = read_objective(self._game.rules, self._evaluation.objective).negligible / 2
        least = max(
            trifle, *(WORTH_TELLING * abs(worth) for worth in (gain, *(each.worth for each in reasons)))
        )
        in_favour = [reason.text for reason in reasons if reason.worth > least][:most_for]
        against = [reason.text for reason in reasons if -reason.worth > least][:most_against]
        sentences = [sentence_case(f"{text}.") for text in in_favour]
        opening = (
            "On the other hand" if sentences or self._explanation.bids else f"In favour of {self.second}"
        )
        return sentences + [f"{opening}, {text}." for text in against]

    def _reasons(self) -> Iterator[_Reason]:
        changes = self._explanation.changes
        # A bid changes the play a little, but that follows from the bid and is no reason for it.
        is_bid = bool(self._explanation.bids)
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
        changes = self._explanation.changes
        change = changes[outcome]
        if outcome.kind in (Kind.TRICKS, Kind.RUFFS, Kind.RUFFS_SUFFERED):
            # These matter by the tricks that they add to our side, and not by any taken from partner.
            tricks = [each for key, each in changes.items() if key.kind is Kind.TRICKS]
            more, worth = sum(each.difference for each in tricks), sum(each.worth for each in tricks)
            sign = -1 if outcome.kind is Kind.RUFFS_SUFFERED else 1
            goes_with_them = sign * change.difference * more > 0 and change.worth * worth > 0
            return change.is_clear and goes_with_them and abs(more) >= LEAST_COUNT
        if outcome.kind is Kind.ATTEMPTED and 1 in (change.first, change.second):
            return False  # that is just what the call says
        echoed = {Kind.MADE: Kind.EVENT, Kind.DISTRIBUTION: Kind.POINTS}.get(outcome.kind)
        return change.is_clear and not any(
            math.isclose(change.difference, other.difference, rel_tol=ECHO)
            for key, other in changes.items()
            if key.kind is echoed and not self._game.spec.bids_tricks
        )

    def _contrast(self, first: str, second: str, change: Change) -> _Reason:
        return _Reason(f"{self._after_first} {first}, against {second} {self._after_second}", change.worth)

    def _chances(self, outcome: Outcome, change: Change) -> tuple[float, ...]:
        """Return the evaluation's own figures where it has them, so that table and sentences agree."""
        both = self._evaluation.of_best, self._evaluation.statistics[self._versus]
        if outcome.kind is Kind.EVENT:
            return tuple(each.extras[self._game.rules.scoring.events[outcome.which]] for each in both)
        if outcome == Outcome(Kind.MADE):
            return tuple(each.make for each in both)
        if outcome.kind is Kind.MADE:
            return tuple(
                each.seat_make[(self._question.position.me + outcome.which) % SEATS] or 0 for each in both
            )
        return change.first, change.second

    def _clause(self, outcome: Outcome) -> str:
        """Return the words for something that happens or does not, if it is worth telling."""
        text, rules = self._game.text, self._game.rules
        we_take = "your side takes" if self._has_partner else "you take"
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
        question, call = self._question, self._game.spec.first_decision
        if not turn and self._explanation.bids:
            return ""
        made = [self._explanation.changes[Outcome(Kind.MADE, each)] for each in (turn, turn ^ ACROSS)]
        if self._has_partner and made[0] == made[1]:  # with no nil, they stand or fall together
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
        we = "your side" if self._has_partner else "you"
        takes = "takes" if self._has_partner else "take"
        match outcome.kind:
            case Kind.TRICKS if outcome.which:
                return "partner takes {} tricks" + (" from here" if self._question.state.play else "")
            case Kind.RUFFS:
                return f"{'partner wins' if outcome.which else 'you win'} {{}} tricks by ruffing"
            case Kind.RUFFS_SUFFERED:
                return f"{we} {'loses' if self._has_partner else 'lose'} {{}} tricks to ruffs"
            case Kind.POINTS:
                return f"{we} {takes} {{}} points in tricks"
            case Kind.BAGS:
                return f"{we} {takes} {{}} bags"
            case Kind.DISTRIBUTION:
                return f"{self._game.text.distribution_title.lower()} come to {{}}"
        return ""

    def _tricks(self) -> _Reason | None:
        """Return how our own tricks change, in all and by suit."""
        changes = self._explanation.changes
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

        text = f"{self._after_first} you take {more(total)} tricks"
        if len(told) == 1:
            is_all = math.isclose(by_suit[told[0]].difference, total.difference)
            text += f", {'all' if is_all else 'chiefly'} in {SUIT_NAMES[told[0]]}"
        else:
            text += ": " + listed(f"{more(by_suit[suit])} in {SUIT_NAMES[suit]}" for suit in told)
        # Where tricks carry points, those say more than the tricks do.
        return _Reason(text, total.worth / 2 if self._game.rules.trick_rules.has_points else total.worth)

    def splits(self) -> list[str]:
        return [self._split(split, number) for number, split in enumerate(self._explanation.splits)]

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
        return (
            f"It {'also ' if number else ''}turns on {subject}. When {when}, "
            f"{self._verdict(split.gain_with)}; otherwise {self._verdict(split.gain_without)}."
        )

    def _layout(self, layout: Layout) -> str:
        who = seat_name(self._question, layout.turns[0]) if len(layout.turns) == 1 else "an opponent"
        if layout.card:
            return f"{who} holds {layout.card}"
        left = " left" if self._question.state.play and self._question.state.play.trick_number > 1 else ""
        if layout.or_more:
            return f"{who} has {layout.length} or more{left}"
        return f"{who} has {f'at most {layout.length}' if layout.length else 'none'}{left}"


def holder_columns(explanation: Explanation) -> dict[str, list[str]]:
    """Return who probably holds each card that matters, by heading."""
    question, holders = explanation.evaluation.question, explanation.cards_that_matter
    chances = {
        sentence_case(seat_name(question, turn).removeprefix("the ")): [
            each.in_turn[turn] for each in holders.values()
        ]
        for turn in range(SEATS)
    }
    chances["Nobody"] = [each.nobody for each in holders.values()]
    columns = {
        heading: list(map(percent, column))
        for heading, column in chances.items()
        if any(column) or heading not in ("You", "Nobody")
    }
    return {"Who holds the key cards": list(holders), **columns} if holders else {}
