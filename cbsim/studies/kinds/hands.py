"""Advice for each of a list of hands or patterns."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from cbsim.advice.advise import pose, weigh_quietly
from cbsim.advice.reading import read_position
from cbsim.errors import InputError, quoted
from cbsim.games.position import Question
from cbsim.studies.kinds.base import Job, Kind, Rows, Study, seat_label


def _jobs(study: Study) -> Iterator[Job]:
    for hand, game, calls, seat in product(study.hands, study.games, study.calls, study.seats):
        try:
            question = pose(
                game,
                read_position(
                    game, hand, seat=None if seat is None else seat + 1, calls=calls, **dict(study.position)
                ),
            )
        except InputError as error:
            raise InputError(
                f"for {quoted(hand)}, seat {seat_label(seat)} and calls {quoted(calls)}, {error}"
            ) from None
        for me, opponents in product(study.players, study.opponents):
            seated = seat_label(question.position.seat)
            cell = {
                "hand": hand,
                "rules": str(game.rules),
                "calls": calls,
                "seat": seated,
                "player": me,
                "opponents": opponents,
            }
            yield partial(_advise, study, question, cell)


def _advise(study: Study, question: Question, cell: dict[str, str]) -> Rows:
    advice = weigh_quietly(question, cell["player"], cell["opponents"], study.deals, study.seed)
    rows = []
    for outlook in sorted(advice.options, key=lambda outlook: question.options.index(outlook.option)):
        fields = {
            "expected_score_stderr" if k == "stderr" else k: v
            for k, v in outlook.to_dict().items()
            if not isinstance(v, list)
        }
        rows.append(cell | {"best": advice.best} | fields)
    return rows


KIND = Kind(
    _jobs,
    lambda study, rows: rows,
    20_000,
    ("rules", "players", "opponents", "seats", "hands", "calls"),
    ("position",),
)
