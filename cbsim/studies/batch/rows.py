"""Answering one row of a file of hands: its advice, and the loss of any action that was really chosen."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from cbsim.advice.request import Request, read_request
from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.figures import BATCH_FIGURES, ActionStatistics
from cbsim.errors import InputError
from cbsim.formats.hands.rows import HandRow
from cbsim.formats.notation.actions import read_action, read_action_names
from cbsim.games.named_policies import opponent_names, policy_file
from cbsim.games.registry import DEFAULT_GAME, UsualGame
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.rules.actions import action_named, describe_choices
from cbsim.studies.batch.columns import given_cells, keywords_in
from cbsim.studies.batch.costs import CostedChoice
from cbsim.words import quoted


class AnsweredRow(NamedTuple):
    """Everything that comes of one row. A checkpoint stores it as JSON."""

    answers: list[dict[str, object]]  # the answer's cells, for each row of the output
    choice: CostedChoice | None = None  # if the row has a `chosen` action that counts in the totals
    warnings: Sequence[str] = ()
    guesses: Sequence[str] = ()  # a sentence for each thing that the row left open, such as the round


@dataclass(frozen=True)
class RowAnswerer:
    """Answers any row under one run's flags. It keeps no state, so rows can be answered anywhere."""

    keywords: Mapping[str, Any]  # for `advise`. A row's cells override them
    all_options: bool  # whether the output has a row for each option
    usual: UsualGame  # the rules from cbsim.toml, for rows that state none

    def answer(self, row: HandRow) -> AnsweredRow:
        """Return a row's advice. A row that cannot be answered gets an `error` cell instead."""
        warnings: list[str] = []
        try:
            if row.error:
                raise InputError(row.error)
            given = given_cells(row.cells)
            if "hand" not in given:
                raise InputError("it has no hand.")
            keywords = self._keywords_for(given, warnings)
            # Every row has the same seed, so its answer is that of `advise`, wherever it stands in the file.
            request = partial(read_request, given["hand"], threads=1, in_full=False, **keywords)
            evaluation = request().evaluate()
            choice, loss = (
                _cost_of(given["chosen"], evaluation, request) if "chosen" in given else (None, None)
            )
        except InputError as error:
            return AnsweredRow([{"error": str(error.at(row.place))}], None, warnings)
        warnings += evaluation.warnings
        return AnsweredRow(self._answers(evaluation, loss), choice, warnings, evaluation.question.guesses)

    def _keywords_for(self, given: Mapping[str, Any], warnings: list[str]) -> dict[str, Any]:
        keywords = keywords_in(given, self.keywords, warnings)
        if self.usual.rules and not keywords.get("rules"):
            keywords["rules"] = self.usual.rules_for(keywords.get("game", DEFAULT_GAME))
        return keywords

    def policy_files_of(self, row: HandRow) -> list[str]:
        """Return the names of the players of a row that are made from files."""
        try:
            keywords = keywords_in(given_cells(row.cells), self.keywords, [])
            names = [str(keywords.get("me") or DEFAULT_POLICY), *opponent_names(keywords.get("opponents"))]
            return [name for name in names if policy_file(name)]
        except InputError:  # `answer` will report it
            return []

    def _answers(self, evaluation: Evaluation, chosen_loss: float | None) -> list[dict[str, object]]:
        def figures(statistics: ActionStatistics) -> dict[str, object]:
            names = (*BATCH_FIGURES, "win") if evaluation.objective == "win" else BATCH_FIGURES
            return {"best": str(evaluation.best)} | {name: getattr(statistics, name) for name in names}

        if self.all_options:
            return [
                figures(each) | {"option": each.option, "loss": each.loss}
                for each in evaluation.statistics.values()
            ]
        return [figures(evaluation.of_best) | ({} if chosen_loss is None else {"loss": chosen_loss})]


def _cost_of(
    written: object, evaluation: Evaluation, request: Callable[..., Request]
) -> tuple[CostedChoice | None, float]:
    """Return the loss of the action that was really chosen, with its entry in the totals if it has one."""
    question, game = evaluation.question, evaluation.game
    chosen = read_action(game, question.state, written, question.actions)
    if chosen is None:  # advice evaluates only the likely passes, so ask again about this one
        name = ", ".join(read_action_names(game, question.state, written, question.actions))
        with suppress(InputError):
            evaluation = request(only=[str(evaluation.best), name]).evaluate()
            chosen = action_named(name, evaluation.statistics)
    if chosen is None:
        raise InputError(
            f"chosen is {quoted(written)}, but the options are {describe_choices(question.actions)}."
        )
    loss = evaluation.statistics[chosen].loss
    if question.decision != game.spec.first_decision or evaluation.objective == "win":
        return None, loss  # the totals are in points, and only for the game's first decision
    overbid = chosen.amount - evaluation.best.amount if game.spec.bids_tricks else 0
    return CostedChoice(
        question.decision, game.text.kinds_of_hand(question.position.hand), overbid, loss
    ), loss
