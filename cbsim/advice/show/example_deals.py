"""An explanation's example deals as tables: the hands, and then the play after each of the two actions."""

from collections.abc import Sequence

from cbsim.advice.why.examples import Example
from cbsim.advice.why.explain import Explanation
from cbsim.phrases import joined, phrase
from cbsim.present.document import Document
from cbsim.present.wording import by_suit, in_points, percent
from cbsim.rules.actions import Action
from cbsim.rules.cards import Hand, without
from cbsim.rules.rules import Rules
from cbsim.words import plural

_LAST_ROW = "Scores"


def examples_document(explanation: Explanation) -> Document:
    document = Document()
    with document.part("examples"):
        for example in explanation.examples:
            favoured = explanation.evaluation.best if example.favours_first else explanation.versus
            share = "all" if example.share == 1 else percent(example.share)
            title = phrase("A deal that favours {}, as {} do", favoured, share)
            details = document.details(title)
            details.table(("", ""), _hands(explanation, example), "ll")
            details.columns(_side_by_side(explanation, example), "lll", caption=title)
            document.gap()
    return document


def _hands(explanation: Explanation, example: Example) -> list[tuple[str, str]]:
    """Return each seat's name, and the cards that it holds when the question is asked."""
    question, record = explanation.evaluation.question, example.records[0]
    rules, play, gave, got = question.game.rules, question.state.play, question.state.gave, question.state.got
    hands = []
    for seat in rules.seating.seats:
        dealt = record.log.start.dealt[seat]
        cards = without(dealt, play.played_by(seat)) if play else without(dealt + got[seat], gave[seat])
        if not play or seat not in play.absent:
            hands.append((record.players[seat], by_suit(Hand(cards, pack=rules.pack))))
    return hands


def _side_by_side(explanation: Explanation, example: Example) -> dict[str, list[str]]:
    """Return a column of row labels, and a column for the rest of the deal after each action."""
    question = explanation.evaluation.question
    stories = [_rest_of_deal(explanation, example, number) for number in range(len(example.records))]
    # One action may lead to rows that the other lacks, such as a discard. Those go before the tricks.
    labels = sorted(
        stories[0] | stories[1], key=lambda label: (label == _LAST_ROW, label.startswith("Trick"))
    )
    word = "After" if question.state.play else f"{question.decision.capitalize()}:"
    actions = explanation.evaluation.best, explanation.versus
    return {"": labels} | {
        phrase("{} {}", word, action): [story.get(label, "") for label in labels]
        for action, story in zip(actions, stories, strict=True)
    }


def _rest_of_deal(explanation: Explanation, example: Example, number: int) -> dict[str, str]:
    """Return what happened after action `number`, from the question on, by the label of its row."""
    record, me = example.records[number], example.me
    asked, state, game = explanation.evaluation.question.state, record.log.state, record.game
    story: dict[str, str] = {}
    if len(state.calls) > len(asked.calls):
        story[plural(game.spec.first_decision).capitalize()] = _short_auction(game.rules, state.calls)
    if state.trump and not asked.trump:
        story["Trump"] = state.trump
    for seat, cards in enumerate(state.gave):
        if cards and not asked.gave[seat]:
            story[f"From {record.players[seat]}"] = " ".join(cards)
    if play := state.play:
        size = play.trick_size
        winners = [*play.seats[size::size], play.to_play]  # since whoever wins a trick leads to the next
        first = len(asked.play.cards) // size if asked.play else 0
        for number in range(first, play.hand_size):
            cards = play.cards[size * number : size * (number + 1)]
            story[f"Trick {play.earlier_tricks + number + 1}"] = (
                f"{' '.join(cards)}  {record.players[winners[number]]}"
            )
    assert record.scores
    return story | {_LAST_ROW: "dealt again" if state.is_redealt else _scores(game.rules, record.scores, me)}


def _short_auction(rules: Rules, calls: Sequence[Action]) -> str:
    """Return the calls, or only the last few if the auction went round more than twice."""
    seats = rules.seating.size
    return joined(" ", calls if len(calls) <= 2 * seats else ["...", *calls[-seats - 1 :]])


def _scores(rules: Rules, scores: tuple[int, ...], me: int) -> str:
    mine, *others = (in_points(rules, scores[seat]) for seat in rules.seating.starting_with(me))
    return (
        f"us {mine}, them {others[0]}" if rules.seating.partners else f"you {mine}; then {' '.join(others)}"
    )
