"""Asking a question again with other players at the table, to see whether the answer depends on them."""

from dataclasses import replace
from typing import NamedTuple

from cbsim.advice.search.effort import with_less_effort
from cbsim.advice.search.evaluation import Evaluation, OtherTable, evaluate
from cbsim.advice.search.objective import read_objective
from cbsim.advice.search.settings import Settings
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.policy.overrides import NO_OVERRIDE
from cbsim.positions.question import narrowed

CASUAL = "casual"
EFFORT_DIVISOR = 16  # the effort at each other table is divided by this. A large difference still shows
MOST_ACTIONS = 12  # only so many of the best actions are tried again


class KindOfTable(NamedTuple):
    """A change to the players assumed. `me` or `opponents` is None if it stays as the user gave it."""

    condition: str  # words that can follow "if"
    me: str | None = None
    opponents: str | None = None

    def leaves_the_plan(self, evaluation: Evaluation) -> bool:
        """Return whether the advice has a plan that the player at this table does not follow."""
        return self.me not in (None, evaluation.me) and bool(evaluation.steps.after(evaluation.best))


OTHER_TABLES = (
    KindOfTable("the others are casual", opponents=CASUAL),
    KindOfTable("the others are strong", opponents=DEFAULT_POLICY),
    KindOfTable("you play casually", me=CASUAL),
)


def with_other_tables(evaluation: Evaluation, settings: Settings) -> Evaluation:
    """Return the evaluation with `tables` filled in: how its best action fares at each of `OTHER_TABLES`."""
    me, opponents = evaluation.me, evaluation.opponents
    best_first = [action for action in evaluation.statistics if action in evaluation.distinct]
    question = narrowed(evaluation.question, best_first[:MOST_ACTIONS])
    quick = with_less_effort(question, settings, EFFORT_DIVISOR)

    def at_table(mine: str, theirs: str) -> OtherTable:
        is_assumed = (mine, theirs) == (me, opponents)
        # `opponents` is only a label for the user's opponents, so pass those on as they were given.
        given = settings.opponents if theirs == opponents else theirs
        # The advice includes its plan, so we keep to that unless we are another kind of player.
        plan = evaluation.plan if mine == me else NO_OVERRIDE
        table = replace(quick, me=mine, opponents=given)
        there = evaluation if is_assumed else evaluate(question, table, plan=plan)
        advised = there.statistics[evaluation.best]
        # A tie goes to the advice, so that another action is named only where it might be worth changing to.
        is_best = advised.loss <= read_objective(question.game.rules, there.objective).negligible
        return OtherTable(
            mine,
            theirs,
            str(evaluation.best if is_best else there.best),
            advised.make,
            advised.expected_score,
            advised.stderr,
            0.0 if is_best else advised.loss,
            0.0 if is_best else advised.loss_stderr,
            differs=not there.is_sound(evaluation.best),
        )

    tables = tuple(at_table(kind.me or me, kind.opponents or opponents) for kind in OTHER_TABLES)
    return replace(evaluation, tables=tables)
