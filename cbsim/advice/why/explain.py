"""`explain`: gathering everything that is known about why the best action beats another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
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
    """Why the best action beats another. Gains and changes are those of the best action over `versus`.

    Most readers want only the ideas, so everything else is worked out when it is first asked for.
    """

    evaluation: Evaluation
    settings: Settings
    versus: Action | None  # None if there is nothing else to choose
    comparison: Comparison | None = None  # None if `versus` does just the same as the best action
    ideas: Sequence[Claim] = ()  # the main one first

    @cached_property
    def changes(self) -> Mapping[Outcome, Change]:
        return self.comparison.changes() if self.comparison else {}

    @property
    def share_alike(self) -> float:
        """The share of deals in which the two actions come to the same."""
        return self.comparison.worlds.share(self.comparison.gains == 0) if self.comparison else 1.0

    @cached_property
    def bids(self) -> Sequence[BidResult]:
        """One for each action, if they are bids of tricks."""
        if not (self.comparison and self.evaluation.question.is_bid_of_tricks):
            return ()
        return self.comparison.bid_results(self.evaluation.game.rules.scoring)

    @cached_property
    def _layouts(self) -> Layouts | None:
        if not (self.comparison and self.versus):
            return None
        return Layouts(self.evaluation.question, self.comparison, (self.evaluation.best, self.versus))

    @cached_property
    def splits(self) -> Sequence[Split]:
        """The hidden card and the suit break that matter most."""
        return self._layouts.decisive() if self._layouts else ()

    @cached_property
    def cards_that_matter(self) -> Mapping[Card, Holders]:
        return self._layouts.cards_that_matter() if self._layouts else {}

    @cached_property
    def examples(self) -> Sequence[Example]:
        if not (self.comparison and self.versus and self._layouts):
            return ()
        signs = _signs_of_main_reasons(self, self.comparison, self._layouts)
        actions = self.evaluation.best, self.versus
        return typical_deals(self.evaluation.question, self.comparison, actions, signs)

    @cached_property
    def flips(self) -> Sequence[Flip] | None:
        """Small changes to the hand that would make `versus` better, or None with no hand to change."""
        question = self.evaluation.question
        if not (self.comparison and self.versus) or question.state.play or not len(question.position.hand):
            return None
        return find_flips(question, self.evaluation.best, self.versus, self.settings, self.most_cards_flipped)

    @property
    def most_cards_flipped(self) -> int:
        """How many cards a flip may change. If the actions are too close to separate, one is enough."""
        return 1 if self.versus and self.evaluation.is_sound(self.versus) else MOST_CARDS_CHANGED


def explain(evaluation: Evaluation, settings: Settings, versus: Action | None = None) -> Explanation:
    """Compare the best action with `versus`. Without one, choose the best option that is another idea.

    Where no option changes the chance of winning the match, the explanation and its `evaluation` are in
    points of margin.
    """
    evaluation = as_ranked(evaluation)
    settings, best = replace(settings, objective=evaluation.objective), evaluation.best
    if versus in (None, best):
        rivals = [
            action for action in evaluation.statistics if action != best and action in evaluation.distinct
        ]
    else:
        rivals = [versus]
    if not rivals or rivals[0] in evaluation.distinct[best]:
        return Explanation(evaluation, settings, next(iter(rivals), None))
    worlds = SharedWorlds(evaluation, settings, min(settings.deals or DEALS_COMPARED, DEALS_COMPARED))
    ideas = ideas_behind(evaluation, worlds, rivals)
    kind_of = evaluation.question.kind_of
    unlike = [action for action in rivals if kind_of(action) != kind_of(best)]
    rival = ideas[0].rival if ideas else (unlike or rivals)[0]
    return Explanation(evaluation, settings, rival, worlds.compare(best, rival), ideas)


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
