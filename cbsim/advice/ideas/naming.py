"""`ideas_behind`: trying each idea that could explain the advice, in the order that a teacher would."""

from collections.abc import Iterator, Sequence

from cbsim.advice.ideas.aims import AIMS_OF_A_CARD, AIMS_OF_ANY_DECISION
from cbsim.advice.ideas.before_play import CALLS, EXCHANGES
from cbsim.advice.ideas.following import FOLLOWS
from cbsim.advice.ideas.idea import Claim, Idea
from cbsim.advice.ideas.leading import LEADS
from cbsim.advice.ideas.losing import WAYS_TO_LOSE
from cbsim.advice.ideas.match import play_for_the_match
from cbsim.advice.ideas.spot import CardSpot, Spot
from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.why.comparison import SharedWorlds
from cbsim.rules.actions import Action


def ideas_behind(
    evaluation: Evaluation, worlds: SharedWorlds, rivals: Sequence[Action], is_users_choice: bool
) -> list[Claim]:
    """Return the ideas that make the advice better than these options, the main one first.

    There is at most one aim, such as covering a nil, and one means, such as a ruff. The aim comes first.
    """
    clearly_worse = [action for action in rivals if not evaluation.is_sound(action)]
    if not clearly_worse:
        return []
    if evaluation.question.state.play:
        spot = CardSpot(evaluation, worlds, clearly_worse, is_users_choice)
        aims, means = _aims(spot), _ways_to_play(spot)
    else:
        other = Spot(evaluation, worlds, clearly_worse if evaluation.best.cards else rivals, is_users_choice)
        aims = _aims(other)
        means = (idea(other) for idea in (EXCHANGES if evaluation.best.cards else CALLS))
    aim = next(filter(None, aims), None)
    if aim and aim.idea is Idea.MATCH:  # the ordinary ideas are for points, which is what is being given up
        return [aim]
    return list(filter(None, [aim, next(filter(None, means), None)]))


def _aims(spot: Spot) -> Iterator[Claim | None]:
    yield play_for_the_match(spot)
    yield from (aim(spot) for aim in AIMS_OF_ANY_DECISION)
    if isinstance(spot, CardSpot):
        yield from (aim(spot) for aim in AIMS_OF_A_CARD)


def _ways_to_play(spot: CardSpot) -> Iterator[Claim | None]:
    """Try the ways of winning tricks and of losing them, whichever the seat could want."""
    rules, call = spot.rules.trick_rules, spot.call_of(0)
    has_limit = rules.exact_bids or rules.overtrick_limit
    has_enough = bool(rules.exact_bids and call and spot.play.won[spot.seat_at(0)] == call.amount)
    if not (rules.low_wins or spot.has_live_nil(0) or has_enough):
        yield from (idea(spot) for idea in (FOLLOWS if spot.play.trick else LEADS))
    if rules.low_wins or spot.has_live_nil(0) or has_limit or spot.rules.scoring.has_bags:
        yield from (idea(spot) for idea in WAYS_TO_LOSE)
