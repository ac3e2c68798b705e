"""The two tables of an answer: the options, and how the advice fares at other kinds of table.

To show a new figure for each option, add a column in `_option_columns`, or in `_chances` if it is a
probability. It then appears at the terminal, on the page and in the notebook. The figure itself is worked out
in `search/figures.py`.
"""

from collections.abc import Mapping, Sequence

from cbsim.advice.search.evaluation import Evaluation, OtherTable
from cbsim.advice.search.figures import ActionStatistics
from cbsim.advice.search.level_chances import as_ranked, chances_are_level
from cbsim.advice.search.other_tables import OTHER_TABLES
from cbsim.phrases import joined, option, phrase
from cbsim.present.document import Document, Ranking
from cbsim.present.wording import decimal_places, percent, with_error
from cbsim.rules.actions import Action


def distinct_options(evaluation: Evaluation, actions: Sequence[Action] = ()) -> dict[str, ActionStatistics]:
    """Return these options, or else all that are listed, by name. Equivalent cards are one, as "7S 6S"."""
    return {
        joined(" ", evaluation.distinct[action]): evaluation.statistics[action]
        for action in actions or evaluation.listed
        if action in evaluation.distinct
    }


def real_alternatives(evaluation: Evaluation, most: int, versus: Action | None = None) -> list[Action]:
    """Return the few options that are most worth showing, best first.

    After the best, `versus` and the runner-up, the best card of each kind goes before a second of any kind.
    """
    ranked = [action for action in evaluation.statistics if action in evaluation.distinct]
    best_of_kind = {evaluation.question.kind_of(action): action for action in reversed(ranked)}
    compared = [action for action in ranked if versus in evaluation.distinct[action]]
    wanted = [ranked[0], *compared, *ranked[1:2], *sorted(best_of_kind.values(), key=ranked.index), *ranked]
    return sorted(list(dict.fromkeys(wanted))[:most], key=ranked.index)


def add_option_table(document: Document, evaluation: Evaluation, few: Sequence[Action] = ()) -> None:
    """Add the table of options, best first.

    With `few` it has only those, and no columns for the game's own events, so that a row fits on one line.
    """
    ranked = as_ranked(evaluation)
    shown, left_out = distinct_options(ranked, few), evaluation.game.text.event_headings if few else ()
    losses = [_loss(ranked, row.option, row) for row in shown.values()]
    every_column = _option_columns(evaluation, shown, losses)
    columns = {name: cells for name, cells in every_column.items() if name not in left_out}
    ranking = Ranking(
        [row.option for row in shown.values()],
        [row.loss for row in shown.values()],
        list(columns).index(_loss_heading(evaluation)),
    )
    document.columns(columns, "r" * len(columns), bold_first=True, caption="The options", ranking=ranking)


def _option_columns(
    evaluation: Evaluation, shown: Mapping[str, ActionStatistics], losses: list[str]
) -> dict[str, list[str]]:
    """Return each column's cells by its heading, for these options."""
    rows = list(shown.values())
    by_score = evaluation.usual_objective == "score"

    columns = {evaluation.question.decision.capitalize(): list(shown)}
    columns["Expected score" if by_score else "Score"] = [
        with_error(row.expected_score, row.stderr, "+") for row in rows
    ]
    if not by_score:
        columns["Margin"] = list(map(margin_figure, rows))
    columns[_loss_heading(evaluation)] = losses
    for heading, chances in _chances(evaluation, rows).items():
        columns[heading] = [
            percent(chance, min(row.deals, evaluation.effective_deals))
            for chance, row in zip(chances, rows, strict=True)
        ]
    return columns


def other_table_columns(evaluation: Evaluation) -> dict[str, list[str]]:
    """Return, for each other kind of table, the best option there and how the advised one fares."""
    game, tables, best = evaluation.game, evaluation.tables, evaluation.best
    columns: dict[str, list[str]] = {
        "If": [
            kind.condition + " and leave the plan" * kind.leaves_the_plan(evaluation) for kind in OTHER_TABLES
        ],
        "Best": [option(table.best) for table in tables],
    }
    columns["Loss of the advice" if len(best.cards) > 1 else phrase("Loss of {}", best)] = [
        _loss(evaluation, table.best, table) for table in tables
    ]
    columns["Score"] = [with_error(table.expected_score, table.stderr, "+", most=2) for table in tables]
    if game.spec.bids_tricks or any(table.make for table in tables):
        columns[game.text.made_heading] = [percent(table.make) for table in tables]
    return columns


def margin_figure(statistics: ActionStatistics) -> str:
    return f"{statistics.expected_margin:+z.{decimal_places(statistics.margin_stderr, most=2)}f}"


def _loss_heading(evaluation: Evaluation) -> str:
    if evaluation.objective == evaluation.usual_objective:
        return "Loss"
    if chances_are_level(evaluation):
        return "Loss of margin"
    return "Loss of chance" if evaluation.objective == "win" else f"Loss of {evaluation.objective}"


def _loss(evaluation: Evaluation, name: str, row: ActionStatistics | OtherTable) -> str:
    """Return a row's loss with its error, or "best" if the option that it names is the advised one."""
    if name == str(evaluation.best):
        return "best"
    if evaluation.objective == "win":
        return with_error(100 * row.loss, 100 * row.loss_stderr, most=2) + "%"
    return with_error(row.loss, row.loss_stderr)


def _chances(evaluation: Evaluation, rows: Sequence[ActionStatistics]) -> dict[str, list[float]]:
    """Return the columns that hold chances. An event that never happened gets no column."""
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
