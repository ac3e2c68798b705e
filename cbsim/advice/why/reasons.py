"""An explanation in plain sentences, each with its figure."""

from cbsim.advice.why.change_sentences import ChangeSentences
from cbsim.advice.why.changes import BidResult
from cbsim.advice.why.explain import Explanation
from cbsim.advice.why.flips import Flip
from cbsim.advice.why.layouts import Layout, Split
from cbsim.advice.why.terms import Terms, doing, seat_name
from cbsim.present.wording import percent, with_error
from cbsim.rules.cards import SEATS, SUIT_NAMES
from cbsim.words import listed, sentence_case


def reasons_of(explanation: Explanation) -> list[str]:
    """Return the gain, then what changes, and then what that turns on."""
    evaluation, versus = explanation.evaluation, explanation.versus
    if versus is None:
        return [f"There is nothing to weigh against {evaluation.best}."]
    if not explanation.changes:
        return [f"{evaluation.best} and {versus} do just the same, since no unseen card lies between them."]
    words = _Sentences(explanation)
    what_changes = [*words.bids(), *ChangeSentences(explanation).sentences()] or [words.how_alike()]
    return [words.gain(), *what_changes, *words.splits()]


def main_reasons(explanation: Explanation) -> list[str]:
    """Return the few sentences that say most about a loss which is already known."""
    words = _Sentences(explanation)
    return (
        words.bids()
        or ChangeSentences(explanation).sentences(most_for=2, most_against=0)
        or words.splits()[:1]
        or [words.how_alike()]
    )


def flip_sentence(explanation: Explanation, flip: Flip) -> str:
    words = _Sentences(explanation)
    swaps = listed(f"{swap.new} for {swap.old}" for swap in flip.swaps)
    return f"With {swaps}, {words.second} is better by {words.amount(flip.gain.mean)}."


class _Sentences(Terms):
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
            first, second = (doing(f"{self.question.decision} {name}") for name in (first, second))
        if evaluation.is_sound(self.versus):
            return sentence_case(f"{first} and {second} are too close to separate: the gap is {figure}.")
        return sentence_case(f"{first} is better than {second} by {figure}.")

    def how_alike(self) -> str:
        alike = percent(self.explanation.share_alike)
        return f"The two come to the same in {alike} of deals. No one kind of trick explains the rest."

    def bids(self) -> list[str]:
        """For bids of tricks, return where the tricks come from, and what each bid wins and risks."""
        if not self.explanation.bids:
            return []
        best, other = self.evaluation.of_best, self.evaluation.statistics[self.versus]
        suits = sorted(best.suit_tricks.items(), key=lambda item: -item[1])
        told = [f"{tricks:.1f} in {SUIT_NAMES[suit]}" for suit, tricks in suits if round(tricks, 1)]
        by_suit = f": {listed(told)}" if told else ""
        sentences = [f"With {self.first} you take {best.mean_tricks:.1f} tricks on average{by_suit}."]
        for bid, found in zip((best, other), self.explanation.bids, strict=True):
            result = BidResult(found.if_made if bid.make else None, found.if_failed if bid.make < 1 else None)
            whens = ("", "") if None in result else (" when it is made", " when it fails")
            told = [
                f"{score:+z.1f}{when}" for score, when in zip(result, whens, strict=True) if score is not None
            ]
            fate = "has the cards dealt again"
            if told:
                fate = f"is made {percent(bid.make)} of the time, and scores {listed(told)}"
            sentences.append(sentence_case(f"{bid.option} {fate}."))
        return sentences

    def _verdict(self, gain: float) -> str:
        if not self.amount(gain).strip("0.%"):
            return "they come to the same"
        return f"{self.first if gain > 0 else self.second} is better by {self.amount(gain)}"

    def splits(self) -> list[str]:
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
        return (
            f"It {'also ' if number else ''}turns on {subject}. When {when}, "
            f"{self._verdict(split.gain_with)}; otherwise {self._verdict(split.gain_without)}."
        )

    def _layout(self, layout: Layout) -> str:
        who = seat_name(self.question, layout.turns[0]) if len(layout.turns) == 1 else "an opponent"
        if layout.card:
            return f"{who} holds {layout.card}"
        left = " left" if self.question.state.play and self.question.state.play.trick_number > 1 else ""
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
