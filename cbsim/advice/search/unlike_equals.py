"""Telling apart equivalent cards that the other players treat differently.

Equivalent cards win and lose the same tricks, but the others cannot see that. A partner may ruff our two, and
leave our nine alone. The customary card is usually the best in that way too, and how a stranger will take one
rank or another cannot be foreseen. But late in a deal, against players whom the user has named, a plan tries
every card, and a group of equals is split where one of them is clearly better than the customary one.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from cbsim.advice.search.effort import with_less_effort
from cbsim.advice.search.race import Race
from cbsim.positions.question import Question
from cbsim.rules.actions import play_card
from cbsim.rules.cards import Card

MOST_CARDS_HELD = 5
EFFORT_DIVISOR = 3
CLEAR_LEAD = 3  # standard errors


def with_unlike_equals_apart(race: Race) -> Question:
    """Return the question of a race that is yet to run, with groups of equals split where they differ."""
    question, settings = race.question, race.settings
    knows_the_players = all(len(policy.styles) <= 1 for policy in race.runner.policies)
    if not (race.plans and knows_the_players and len(question.position.hand) <= MOST_CARDS_HELD):
        return question
    question = replace(question, holdings=_one_by_one(question.holdings))
    if len(question.equivalent_actions) == len(question.actions):
        return question
    quick = with_less_effort(question, settings, EFFORT_DIVISOR)
    trial = Race(replace(question, equivalent_cards=_one_by_one(question.equivalent_cards)), quick)
    trial.run()
    groups = ([action.card for action in equals] for equals in question.equivalent_actions)
    return replace(question, equivalent_cards=[part for equals in groups for part in _split(trial, equals)])


def _one_by_one(groups: Iterable[Sequence[Card]]) -> list[list[Card]]:
    """Return a group for each card. Two copies of one card stay together."""
    return [[card] * equals.count(card) for equals in groups for card in dict.fromkeys(equals)]


def _split(trial: Race, equals: Sequence[Card]) -> list[list[Card]]:
    """Return one group, or two if some of the cards are clearly better than the first."""
    indices = {card: trial.question.index_of(play_card(card)) for card in equals}

    def is_better(card: Card) -> bool:
        lead = trial.sums.difference(indices[card], indices[equals[0]])
        return lead.mean > max(CLEAR_LEAD * lead.stderr, trial.runner.objective.tie)

    better = sorted(filter(is_better, equals), key=lambda card: -trial.sums.mean_value(indices[card]))
    return [part for part in ([card for card in equals if card not in better], better) if part]
