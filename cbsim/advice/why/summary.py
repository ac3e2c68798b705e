"""An explanation as a whole: its JSON, and the tables of its example deals."""

import json
from typing import Any

from cbsim.advice.why.examples import Example
from cbsim.advice.why.explain import Explanation
from cbsim.advice.why.reasons import flip_sentence, reasons_of
from cbsim.formats.records import Record
from cbsim.plumbing.statistics import without_infinities
from cbsim.present.wording import by_suit, in_points, percent
from cbsim.rules.actions import names_of
from cbsim.rules.cards import SEATS, Hand, without
from cbsim.rules.rules import Rules
from cbsim.words import plural

_RESULT = "Scores"


def why_to_dict(explanation: Explanation) -> dict[str, Any]:
    keys: dict[str, Any] = {
        "versus": None if explanation.versus is None else str(explanation.versus),
        "reasons": reasons_of(explanation),
        "cards": list(explanation.cards_that_matter),
        "examples": [
            json.loads(record.line()) for example in explanation.examples for record in example.records
        ],
    }
    if not explanation.evaluation.question.state.play:
        keys["flips"] = [
            without_infinities(
                {
                    "hand": str(flip.hand),
                    "out": [swap.old for swap in flip.swaps],
                    "in": [swap.new for swap in flip.swaps],
                    "better": keys["versus"],
                    "gain": flip.gain.mean,
                    "gain_stderr": flip.gain.stderr,
                }
            )
            for flip in explanation.flips or ()
        ]
    return keys


def flip_sentences(explanation: Explanation) -> list[str]:
    if explanation.flips is None:
        return []
    cards = (
        "one card" if explanation.most_cards_flipped == 1 else f"up to {explanation.most_cards_flipped} cards"
    )
    none = f"No change of {cards} was found that makes {explanation.versus} clearly better."
    return [flip_sentence(explanation, flip) for flip in explanation.flips] or [none]


def example_title(explanation: Explanation, example: Example) -> str:
    favoured = explanation.evaluation.best if example.favours_first else explanation.versus
    return f"A deal that favours {favoured}, as {'all' if example.share == 1 else percent(example.share)} do"


def example_hands(explanation: Explanation, example: Example) -> list[tuple[str, str]]:
    """Return each seat's name and its cards as the question is asked."""
    question, record = explanation.evaluation.question, example.records[0]
    play, gave, got = question.state.play, question.state.gave, question.state.got
    hands = []
    for seat in range(SEATS):
        dealt = record.state.dealt[seat]
        cards = without(dealt, play.played_by(seat)) if play else without(dealt + got[seat], gave[seat])
        if not play or seat not in play.absent:
            hands.append((record.players[seat], by_suit(Hand(cards, pack=question.game.spec.pack))))
    return hands


def example_columns(explanation: Explanation, example: Example) -> dict[str, list[str]]:
    """Return the rest of the deal after each action, side by side."""
    question = explanation.evaluation.question
    by_action = [_story(explanation, record, example.me) for record in example.records]
    labels = sorted(
        by_action[0] | by_action[1], key=lambda label: (label == _RESULT, label.startswith("Trick"))
    )
    word = "After" if question.state.play else f"{question.decision.capitalize()}:"
    actions = explanation.evaluation.best, explanation.versus
    return {"": labels} | {
        f"{word} {action}": [story.get(label, "") for label in labels]
        for action, story in zip(actions, by_action, strict=True)
    }


def _story(explanation: Explanation, record: Record, me: int) -> dict[str, str]:
    asked, state, game = explanation.evaluation.question.state, record.state, record.game
    story = {}
    if len(state.calls) > len(asked.calls):
        story[plural(game.spec.first_decision).capitalize()] = _short_auction(names_of(state.calls))
    if state.trump and not asked.trump:
        story["Trump"] = state.trump
    for seat, cards in enumerate(state.gave):
        if cards and not asked.gave[seat]:
            story[f"From {record.players[seat]}"] = " ".join(cards)
    if play := state.play:
        size = play.trick_size
        winners = [*play.seats[size::size], play.to_play]
        first = len(asked.play.cards) // size if asked.play else 0
        for number in range(first, play.hand_size):
            cards = play.cards[size * number : size * (number + 1)]
            story[f"Trick {play.earlier_tricks + number + 1}"] = (
                f"{' '.join(cards)}  {record.players[winners[number]]}"
            )
    assert record.scores
    return story | {_RESULT: "dealt again" if state.is_redealt else _scores(game.rules, record.scores, me)}


def _short_auction(calls: tuple[str, ...]) -> str:
    return " ".join(calls if len(calls) <= 2 * SEATS else ["...", *calls[-SEATS - 1 :]])


def _scores(rules: Rules, scores: tuple[int, ...], me: int) -> str:
    mine, *others = (in_points(rules, scores[(me + turn) % SEATS]) for turn in range(SEATS))
    return (
        f"us {mine}, them {others[0]}"
        if rules.trick_rules.partners
        else f"you {mine}; then {' '.join(others)}"
    )
