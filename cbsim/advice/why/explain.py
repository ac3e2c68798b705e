"""`explain`: gathering everything that is known about why the best action beats another."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.level_chances import as_ranked
from cbsim.advice.search.settings import Settings
from cbsim.advice.why.comparison import BidResult, Change, Comparison, bid_results, changes_in, compare
from cbsim.advice.why.examples import Example, typical_deals
from cbsim.advice.why.flips import Flip, find_flips
from cbsim.advice.why.layouts import Holders, Layouts, Split
from cbsim.advice.why.outcomes import ByDeal, Kind, Outcome
from cbsim.rules.actions import Action
from cbsim.rules.cards import Card

# How many deals are compared, for a full explanation and for a brief one. Every deal's result stays in
# memory, so --deals can lower these but not raise them.
DEALS_IN_FULL, DEALS_IN_BRIEF = 65_536, 16_384
MOST_CARDS_CHANGED = 3  # in the search for a hand that would reverse the advice


@dataclass(frozen=True)
class Explanation:
    """Why the best action beats another. Gains and changes are those of the best action over `versus`."""

    evaluation: Evaluation
    versus: Action | None  # None if there is nothing else to choose
    changes: Mapping[Outcome, Change] = field(default_factory=dict)
    share_alike: float = 1.0  # the share of deals in which the two actions come to the same
    bids: Sequence[BidResult] = ()  # one for each action, if they are bids of tricks
    splits: Sequence[Split] = ()  # the hidden card and the suit break that matter most
    cards_that_matter: Mapping[Card, Holders] = field(default_factory=dict)
    examples: Sequence[Example] = ()
    # Small changes to the hand that would make `versus` better. It is None if none were looked for: during
    # the play, with no hand to change, and in a brief explanation.
    flips: Sequence[Flip] | None = None

    @property
    def most_cards_flipped(self) -> int:
        """How many cards a flip may change. If the actions are too close to separate, one is enough."""
        return 1 if self.versus and self.evaluation.is_sound(self.versus) else MOST_CARDS_CHANGED


def explain(
    evaluation: Evaluation, settings: Settings, versus: Action | None = None, brief: bool = False
) -> Explanation:
    """Compare the best action with `versus`, or with the runner-up if `versus` is None or is the best.

    A `brief` explanation has no examples and no flips. Where no option changes the chance of winning the
    match, the explanation and its `evaluation` are in points of margin.
    """
    evaluation = as_ranked(evaluation)
    question, best = evaluation.question, evaluation.best
    if versus in (None, best):
        others = (
            action for action in evaluation.statistics if question.index_of(action) != question.index_of(best)
        )
        versus = next(others, None)
    if versus is None or question.index_of(versus) == question.index_of(best):
        return Explanation(evaluation, versus)
    settings = replace(settings, objective=evaluation.objective)
    most = DEALS_IN_BRIEF if brief else DEALS_IN_FULL
    deals = min(settings.deals or most, most)
    comparison = compare(question, best, versus, settings, deals, evaluation.plan, keeps_deals=not brief)
    layouts = Layouts(question, comparison, (best, versus))
    found = Explanation(
        evaluation,
        versus,
        changes_in(comparison),
        comparison.share(comparison.gains == 0),
        bid_results(comparison, question.game.rules.scoring) if question.is_bid_of_tricks else (),
        layouts.decisive(),
        layouts.cards_that_matter(),
    )
    if brief:
        return found
    return replace(
        found,
        examples=typical_deals(
            question, comparison, (best, versus), _signs_of_main_reasons(found, comparison, layouts)
        ),
        flips=None
        if question.state.play or not len(question.position.hand)
        else find_flips(question, best, versus, settings, found.most_cards_flipped),
    )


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
    first, second = comparison.outcomes
    return [*signs, (first[outcome] - second[outcome]) * change.difference]
