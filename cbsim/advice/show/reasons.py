"""An explanation in words: a summary with the idea and its proof, and then the other reasons.

The terminal, the page, a review and the quiz all take their sentences from here, so that they say the same.
"""

from typing import NamedTuple

from cbsim.advice.ideas.idea import Idea
from cbsim.advice.show.differences import ChangeSentences, GainSentences, Names
from cbsim.advice.why.explain import Explanation
from cbsim.phrases import phrase
from cbsim.present.document import Document
from cbsim.present.wording import percent
from cbsim.words import listed, sentence_case


class Summary(NamedTuple):
    idea: str  # what a player would say, or "" if the playouts bore out no idea
    figures: list[str]  # a sentence or two that prove it

    @property
    def sentences(self) -> list[str]:
        return [self.idea, *self.figures] if self.idea else self.figures


def summary_of(explanation: Explanation, with_gain: bool = True) -> Summary:
    """Return the short explanation that the terminal, the page, a review and the quiz all give.

    Turn off `with_gain` where the loss of the other action has already been stated.
    """
    evaluation, versus = explanation.evaluation, explanation.versus
    if versus is None:
        return Summary("", [phrase("There is nothing to weigh against {}.", evaluation.best)])
    if not explanation.changes:
        same = f"{evaluation.best} and {versus} do just the same, since no unseen card lies between them."
        return Summary("", [same])
    words = GainSentences(explanation)
    gain = [words.gain()] if with_gain else []
    if explanation.ideas:
        main = explanation.ideas[0]
        # The proof of the idea `match` is the gain itself.
        return Summary(main.sentences, words.proof(main.proof) + ([] if main.idea is Idea.MATCH else gain))
    changes = ChangeSentences(explanation).sentences(most_for=1 if with_gain else 2, most_against=0)
    return Summary(
        "",
        gain + (words.bids()[1:] or changes or words.making() or words.splits()[:1] or [words.how_alike()]),
    )


def summary_document(explanation: Explanation, with_gain: bool = True) -> Document:
    """Return the idea behind the advice, and the figures that prove it. `with_gain` is as in `summary_of`."""
    summary, document = summary_of(explanation, with_gain), Document()
    with document.part("why"):
        document.say(summary.idea, tone="strong")
        document.items(summary.figures)
    return document


def further_reasons(explanation: Explanation) -> list[str]:
    """Return what the summary leaves out: a second idea, all that changes, and the cards that decide."""
    if not explanation.changes:
        return []
    words, told = GainSentences(explanation), summary_of(explanation).figures
    other_ideas = [claim.sentences for claim in explanation.ideas[1:]]
    sentences = [*other_ideas, *words.bids(), *ChangeSentences(explanation).sentences(), *words.splits()]
    return [sentence for sentence in sentences if sentence not in told]


def reasons_of(explanation: Explanation) -> list[str]:
    """Return every sentence of an explanation, beginning with its summary."""
    return [*summary_of(explanation).sentences, *further_reasons(explanation)]


def flip_sentences(explanation: Explanation) -> list[str]:
    """Return the small changes to the hand that would make the other action better, if any were sought."""
    if explanation.flips is None:
        return []
    names, most = Names(explanation), explanation.most_cards_flipped
    sentences: list[str] = []
    for flip in explanation.flips:
        swaps = listed(f"{swap.new} for {swap.old}" for swap in flip.swaps)
        sentences.append(
            phrase("With {}, {} is better by {}.", swaps, names.second, names.amount(flip.gain.mean))
        )
    cards = "one card" if most == 1 else f"up to {most} cards"
    return sentences or [
        phrase("No change of {} was found that makes {} clearly better.", cards, names.versus)
    ]


def holder_columns(explanation: Explanation) -> dict[str, list[str]]:
    """Return the columns of a table of who may hold each card that matters. It is empty if no card does."""
    question, holders = explanation.evaluation.question, explanation.cards_that_matter
    chances = {
        sentence_case(question.seat_name(turn).removeprefix("the ")): [
            each.in_turn[turn] for each in holders.values()
        ]
        for turn in question.game.rules.seating.seats
    }
    chances["Nobody"] = [each.nobody for each in holders.values()]
    columns = {
        heading: list(map(percent, column))
        for heading, column in chances.items()
        if any(column) or heading not in ("You", "Nobody")
    }
    return {"Who holds the key cards": list(holders), **columns} if holders else {}
