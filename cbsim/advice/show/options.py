"""The table of an evaluation's actions, as columns of text."""

from collections.abc import Sequence
from itertools import islice

from cbsim.advice.search.evaluation import ActionStatistics, Evaluation, OtherTable
from cbsim.advice.show.verdict import OTHER_TABLES, margin_figure
from cbsim.present.wording import percent, with_error
from cbsim.rules.actions import names_of


def distinct_options(evaluation: Evaluation) -> dict[str, ActionStatistics]:
    """Return the actions that an answer lists, by name. Those that are the same in effect share an entry."""
    equals_of = {equals[0]: equals for equals in evaluation.question.equivalent_actions}
    return {
        " ".join(names_of(equals_of[action])): statistics
        for action, statistics in evaluation.listed.items()
        if action in equals_of
    }


def option_columns(evaluation: Evaluation, most: int | None = None) -> dict[str, list[str]]:
    """Return the columns by heading, best action first."""
    shown = dict(islice(distinct_options(evaluation).items(), most))
    rows = list(shown.values())
    by_score = evaluation.usual_objective == "score"

    columns = {evaluation.question.decision.capitalize(): list(shown)}
    columns["Expected score" if by_score else "Score"] = [
        with_error(row.expected_score, row.stderr, "+") for row in rows
    ]
    if not by_score:
        columns["Margin"] = list(map(margin_figure, rows))
    columns[_loss_heading(evaluation)] = [_loss(evaluation, row) for row in rows]
    for heading, chances in _chances(evaluation, rows).items():
        columns[heading] = [
            percent(chance, min(row.deals, evaluation.effective_deals))
            for chance, row in zip(chances, rows, strict=True)
        ]
    return columns


def other_table_columns(evaluation: Evaluation) -> dict[str, list[str]]:
    """Return how the best action fares at each other table."""
    game, tables, best = evaluation.game, evaluation.tables, evaluation.best
    columns = {"If": list(OTHER_TABLES), "Best": [table.best for table in tables]}
    columns["Loss of the advice" if len(best.cards) > 1 else f"Loss of {best}"] = [
        _loss(evaluation, table) for table in tables
    ]
    columns["Score"] = [with_error(table.expected_score, table.stderr, "+", most=2) for table in tables]
    if game.spec.bids_tricks or any(table.make for table in tables):
        columns[game.text.made_heading] = [percent(table.make) for table in tables]
    return columns


def _loss_heading(evaluation: Evaluation) -> str:
    if evaluation.objective == evaluation.usual_objective:
        return "Loss"
    return "Loss of chance" if evaluation.objective == "win" else f"Loss of {evaluation.objective}"


def _loss(evaluation: Evaluation, row: ActionStatistics | OtherTable) -> str:
    if (row.best if isinstance(row, OtherTable) else row.option) == str(evaluation.best):
        return "best"
    if evaluation.objective == "win":
        return with_error(100 * row.loss, 100 * row.loss_stderr, most=2) + "%"
    return with_error(row.loss, row.loss_stderr)


def _chances(evaluation: Evaluation, rows: Sequence[ActionStatistics]) -> dict[str, list[float]]:
    """Return the columns of chances, less those of events that never happened."""
    game, scoring = evaluation.game, evaluation.game.rules.scoring
    columns = {}
    if game.spec.bids_tricks or any(row.make for row in rows):
        columns[game.text.made_heading] = [row.make for row in rows]
    for key, heading in zip(scoring.events, game.text.event_headings, strict=True):
        if any(row.extras[key] for row in rows):
            columns[heading] = [row.extras[key] for row in rows]
    if evaluation.question.position.standing.in_match:
        columns["Win the match"] = [row.win for row in rows]
    elif evaluation.objective == "win" or scoring.objective == "score":
        columns["Top the table"] = [row.win for row in rows]
    return columns
