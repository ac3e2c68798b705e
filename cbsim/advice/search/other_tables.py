"""Asking a question again with other players at the table, to see whether the answer depends on them."""

from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from cbsim.advice.search.evaluation import Evaluation, OtherTable, evaluate
from cbsim.advice.search.settings import Settings
from cbsim.errors import carry_partial_result
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.positions.question import narrowed

CASUAL = "casual"
SAVING = 16  # each other table gets the effort divided by this, enough to see a difference that matters
FEWEST_DEALS = 256  # but no fewer deals than this, unless the user asked for fewer
MOST_ACTIONS = 12  # only so many of the best actions are tried again


class KindOfTable(NamedTuple):
    """A change to the players assumed. None leaves that policy as it was."""

    condition: str  # words that can follow "if"
    me: str | None = None
    opponents: str | None = None


OTHER_TABLES = (
    KindOfTable("the others are casual", opponents=CASUAL),
    KindOfTable("the others are strong", opponents=DEFAULT_POLICY),
    KindOfTable("you play casually", me=CASUAL),
)


def with_other_tables(evaluation: Evaluation, settings: Settings) -> Evaluation:
    """Return the evaluation with `tables` filled in: how its best action fares at each of `OTHER_TABLES`."""
    me, opponents = evaluation.me, evaluation.opponents
    distinct = {equals[0] for equals in evaluation.question.equivalent_actions}
    question = narrowed(
        evaluation.question, islice(filter(distinct.__contains__, evaluation.statistics), MOST_ACTIONS)
    )
    quick = replace(
        settings,
        in_full=False,
        deals=settings.deals and max(settings.deals // SAVING, min(settings.deals, FEWEST_DEALS)),
        playouts=(settings.playouts or question.game.kernel.default_playouts) // SAVING,
    )

    def at_table(mine: str, theirs: str) -> OtherTable:
        is_assumed = (mine, theirs) == (me, opponents)
        written = settings.opponents if theirs == opponents else theirs
        there = evaluation if is_assumed else evaluate(question, replace(quick, me=mine, opponents=written))
        advised = there.statistics[evaluation.best]
        return OtherTable(
            mine,
            theirs,
            str(there.best),
            advised.make,
            advised.expected_score,
            advised.stderr,
            advised.loss,
            advised.loss_stderr,
            differs=not there.is_sound(evaluation.best),
        )

    try:
        tables = tuple(at_table(kind.me or me, kind.opponents or opponents) for kind in OTHER_TABLES)
    except KeyboardInterrupt as stop:
        carry_partial_result(stop, evaluation)
        raise
    return replace(evaluation, tables=tables)
