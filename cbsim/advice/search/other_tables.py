"""Asking a question again for other kinds of table, to see how much its answer rests on the one assumed."""

from dataclasses import replace
from itertools import islice

from cbsim.advice.search.evaluate import evaluate
from cbsim.advice.search.evaluation import Evaluation, OtherTable
from cbsim.advice.search.settings import Settings
from cbsim.errors import carry_partial_result
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.positions.question import narrowed

CASUAL = "casual"
# Each other table gets the effort divided by this, which is enough to see a difference that matters.
SAVING, FEWEST_DEALS = 16, 256
MOST_ACTIONS = 12  # the best at the table assumed; the rest are not tried again


def with_other_tables(evaluation: Evaluation, settings: Settings) -> Evaluation:
    """Add how the best action fares against casual players, against strong ones, and if we play casually."""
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
        tables = at_table(me, CASUAL), at_table(me, DEFAULT_POLICY), at_table(CASUAL, opponents)
    except KeyboardInterrupt as stop:
        carry_partial_result(stop, evaluation)
        raise
    return replace(evaluation, tables=tables)
