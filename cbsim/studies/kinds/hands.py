"""Advice for each of a list of hands or patterns."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from cbsim.advice.search.evaluate import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.errors import InputError
from cbsim.formats.position import read_position
from cbsim.positions.question import Question, question_for_advice
from cbsim.studies.kinds.base import Job, JobRows, Study, StudyKind, seat_label
from cbsim.words import quoted, sentence_case


def _jobs(study: Study) -> Iterator[Job]:
    for hand, game, calls, seat in product(study.hands, study.games, study.calls, study.seats):
        parts = {"seat": None if seat is None else seat + 1, "calls": calls, **dict(study.position)}
        try:
            question = question_for_advice(game, read_position(game, hand, **parts))
        except InputError as error:
            raise InputError(
                f"for {quoted(hand)}, seat {seat_label(seat)} and calls {quoted(calls)}, {error}"
            ) from None
        for me, opponents in product(study.players, study.opponents):
            cell = {
                "hand": hand,
                "rules": str(game.rules.house),
                "calls": calls,
                "seat": seat_label(question.position.seat),
                "player": me,
                "opponents": opponents,
            }
            yield partial(_advise, question, replace(study.settings, me=me, opponents=opponents), cell)


def _advise(question: Question, settings: Settings, cell: dict[str, str]) -> JobRows:
    evaluation = evaluate(question, settings)
    rows, notes = [], {"notes": " ".join([*question.assumed, *map(sentence_case, evaluation.warnings)])}
    for action in question.actions:
        figures = {
            "expected_score_stderr" if name == "stderr" else name: value
            for name, value in evaluation.statistics[action].to_dict().items()
            if not isinstance(value, list | dict)
        }
        rows.append(
            cell | {"objective": evaluation.objective, "best": str(evaluation.best)} | figures | notes
        )
    return rows


KIND = StudyKind(
    _jobs, 20_000, ("rules", "players", "opponents", "seats", "hands", "calls", "position", "objective")
)
