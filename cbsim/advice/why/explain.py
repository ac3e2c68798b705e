"""`explain`: gathering everything that is known about why the best action beats another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from cbsim.advice.ideas.idea import Claim
from cbsim.advice.ideas.naming import ideas_behind
from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.level_chances import as_ranked
from cbsim.advice.search.settings import Settings
from cbsim.advice.why.comparison import BidResult, Change, Comparison, SharedWorlds
from cbsim.advice.why.examples import Example, typical_deals
from cbsim.advice.why.flips import Flip, find_flips
from cbsim.advice.why.layouts import Holders, Layouts, Split
from cbsim.advice.why.outcomes import Kind, Outcome
from cbsim.advice.why.tricks import ByDeal
from cbsim.rules.actions import Action
from cbsim.rules.cards import Card

# Every compared deal's result stays in memory, so --deals can lower this number but not raise it.
DEALS_COMPARED = 16_384
MOST_CARDS_CHANGED = 3  # in the search for a hand that would reverse the advice


@dataclass(frozen=True)
class Explanation:
    """Why the best action beats another. Gains and changes are those of the best action over `versus`."""

    evaluation: Evaluation
    settings: Settings
    versus: Action | None  # None if there is nothing else to choose
    ideas: Sequence[Claim] = ()  # the main one first
    changes: Mapping[Outcome, Change] = field(default_factory=dict)  # empty if `versus` does just the same
    share_alike: float = 1.0  # the share of deals in which the two actions come to the same
    bids: Sequence[BidResult] = ()  # one for each action, if they are bids of tricks
    splits: Sequence[Split] = ()  # the hidden card and the suit break that matter most
    cards_that_matter: Mapping[Card, Holders] = field(default_factory=dict)
    examples: Sequence[Example] = ()

    @cached_property
    def flips(self) -> Sequence[Flip] | None:
        """Small changes to the hand that would make `versus` better, or None with no hand to change.

        The search takes longer than all the rest of an explanation, so it waits until they are asked for.
        """
        question = self.evaluation.question
        if not (self.changes and self.versus) or question.state.play or not len(question.position.hand):
            return None
        return find_flips(question, self.evaluation.best, self.versus, self.settings, self.most_cards_flipped)

    @property
    def most_cards_flipped(self) -> int:
        """How many cards a flip may change. If the actions are too close to separate, one is enough."""
        return 1 if self.versus and self.evaluation.is_sound(self.versus) else MOST_CARDS_CHANGED


def explain(
    evaluation: Evaluation, settings: Settings, versus: Action | None = None, with_examples: bool = False
) -> Explanation:
    """Compare the best action with `versus`. Without one, choose the best option that is another idea.

    Where no option changes the chance of winning the match, the explanation and its `evaluation` are in
    points of margin.
    """
    evaluation = as_ranked(evaluation)
    question, best = evaluation.question, evaluation.best
    settings = replace(settings, objective=evaluation.objective)
    if versus in (None, best):
        rivals = [
            action for action in evaluation.statistics if action != best and action in evaluation.distinct
        ]
    else:
        rivals = [versus]
    if not rivals or rivals[0] in evaluation.distinct[best]:
        return Explanation(evaluation, settings, next(iter(rivals), None))
    worlds = SharedWorlds(evaluation, settings, min(settings.deals or DEALS_COMPARED, DEALS_COMPARED))
    ideas = ideas_behind(evaluation, worlds, rivals, is_users_choice=rivals[0] == versus)
    unlike = [action for action in rivals if question.kind_of(action) != question.kind_of(best)]
    rival = ideas[0].rival if ideas else (unlike or rivals)[0]
    comparison = worlds.compare(best, rival)
    layouts = Layouts(question, comparison, (best, rival))
    found = Explanation(
        evaluation,
        settings,
        rival,
        ideas,
        comparison.changes(),
        worlds.share(comparison.gains == 0),
        comparison.bid_results(question.game.rules.scoring) if question.is_bid_of_tricks else (),
        layouts.decisive(),
        layouts.cards_that_matter(),
    )
    if not with_examples:
        return found
    signs = _signs_of_main_reasons(found, comparison, layouts)
    return replace(found, examples=typical_deals(question, comparison, (best, rival), signs))


def _signs_of_main_reasons(found: Explanation, comparison: Comparison, layouts: Layouts) -> list[ByDeal]:
    """Return which deals illustrate the main reasons, so that the examples can agree with the sentences.

    There is an array for the hidden card or suit break that matters most, if any does, and one for the
    outcome that matters most. Each is positive in the deals where that reason favours the first action, and
    negative where it favours the second.
    """
    signs = []
    for split in found.splits[:1]:
        signs.append((layouts.deals_with(split.layout) - 0.5) * (split.gain_with - split.gain_without))
    outcome, change = max(
        (item for item in found.changes.items() if item[0].kind is not Kind.SCORE),
        key=lambda item: item[1].worth,
    )
    first, second = (results.outcomes for results in comparison.results)
    return [*signs, (first[outcome] - second[outcome]) * change.difference]
