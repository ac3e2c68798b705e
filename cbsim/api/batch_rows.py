"""Answering one row of a file of hands."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from cbsim.api.advise import evaluate_request
from cbsim.core.actions import action_named, describe_choices
from cbsim.core.numbers import read_list
from cbsim.core.position import PART_NAMES
from cbsim.errors import InputError
from cbsim.experiments.costs import CostedChoice
from cbsim.formats.hand_rows import HandRow, column_key
from cbsim.formats.position import read_action, read_action_names
from cbsim.games.registry import GAMES
from cbsim.search.evaluation import ActionStatistics, Evaluation
from cbsim.words import quoted

# Columns that act as the keyword of `advise` with their name. `_keywords_in` also reads `rule` and `game`.
KEYWORD_COLUMNS = (*PART_NAMES, "objective", "only", "me", "opponents", "rules")
FIGURE_COLUMNS = ("expected_score", "stderr", "make", "mean_tricks")


class AnsweredRow(NamedTuple):
    cells: dict[str, object]  # of the input
    answers: list[dict[str, object]]  # one for each row of the output
    choice: CostedChoice | None = None
    warnings: Sequence[str] = ()


@dataclass(frozen=True)
class RowAnswerer:
    keywords: Mapping[str, Any]  # of `advise`, which a row's columns override
    all_options: bool
    labels: tuple[str, ...]  # as in `HandTable`

    def answer_all(self, rows: Iterable[HandRow]) -> list[AnsweredRow]:
        return [self.answer(row) for row in rows]

    def answer(self, row: HandRow) -> AnsweredRow:
        cells = {name: _cleaned(cell) for name, cell in row.cells.items() if name not in self.labels}
        given = {column_key(name): cell for name, cell in cells.items() if str(cell) not in ("None", "")}
        try:
            if row.error:
                raise InputError(row.error)
            if "hand" not in given:
                raise InputError("it has no hand.")
            # Every row has the same seed, so its answer is that of `advise`, wherever it stands in the file.
            request = partial(
                evaluate_request,
                given["hand"],
                threads=1,
                in_full=False,
                **{**self.keywords, **_keywords_in(given)},
            )
            evaluation = request()
            choice, loss = (
                _cost_of(given["chosen"], evaluation, request) if "chosen" in given else (None, None)
            )
        except InputError as error:
            return AnsweredRow(row.cells, [{"error": f"line {row.line}: {error}"}])
        warnings = [f"line {row.line}: {warning}" for warning in evaluation.warnings]
        return AnsweredRow(row.cells, self._answers(evaluation, loss), choice, warnings)

    def _answers(self, evaluation: Evaluation, chosen_loss: float | None) -> list[dict[str, object]]:
        def figures(statistics: ActionStatistics) -> dict[str, object]:
            return {"best": str(evaluation.best)} | {
                name: getattr(statistics, name) for name in FIGURE_COLUMNS
            }

        if self.all_options:
            return [
                figures(each) | {"option": each.option, "loss": each.loss}
                for each in evaluation.statistics.values()
            ]
        return [figures(evaluation.of_best) | ({} if chosen_loss is None else {"loss": chosen_loss})]


def _cleaned(cell: Any) -> Any:
    """Return a cell without the apostrophe that stops a spreadsheet reading it as a formula or a date."""
    return cell.strip().removeprefix("'") if isinstance(cell, str) else cell


def _keywords_in(given: Mapping[str, Any]) -> dict[str, Any]:
    keywords = {name: given[name] for name in KEYWORD_COLUMNS if name in given}
    if "calls" in keywords or "bids" in keywords:
        keywords.setdefault("seat", None)  # the calls say whose turn it is, so --seat does not apply
    if "rule" in given:
        keywords["rule"] = read_list(given["rule"])
    if str(given.get("game")).lower().replace(" ", "") in GAMES:  # and not, say, the game's number
        keywords["game"] = given["game"]
    return keywords


def _cost_of(
    written: object, evaluation: Evaluation, request: Callable[..., Evaluation]
) -> tuple[CostedChoice | None, float]:
    """Return the loss of the action that was really chosen, with its entry in the totals if it has one."""
    question, game = evaluation.question, evaluation.game
    chosen = read_action(game, question.decision, written, question.actions)
    if chosen is None:  # it may be legal, and yet too odd for advice to have evaluated
        name = ", ".join(read_action_names(game, question.decision, written, question.actions))
        with suppress(InputError):
            evaluation = request(only=[str(evaluation.best), name])
            chosen = action_named(name, evaluation.statistics)
    if chosen is None:
        raise InputError(
            f"chosen is {quoted(written)}, but the options are {describe_choices(question.actions)}."
        )
    loss = evaluation.statistics[chosen].loss
    if question.decision != game.spec.first_decision or evaluation.objective == "win":
        return None, loss  # only one kind of decision, and only points, are added up
    overbid = chosen.amount - evaluation.best.amount if game.spec.bids_tricks else 0
    return CostedChoice(
        question.decision, game.text.kinds_of_hand(question.position.hand), overbid, loss
    ), loss
