"""The kind `hands`: advice for each of a list of hands or patterns, with a row for every option."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Annotated

import pandas as pd

from cbsim.advice.request import Request, request_for
from cbsim.advice.search.settings import Settings, read_plan
from cbsim.errors import InputError
from cbsim.formats.notation.position import read_position
from cbsim.games.game import Game
from cbsim.present.document import Document
from cbsim.present.wording import made_heading
from cbsim.rules.numbers import read_list
from cbsim.studies.kinds.sections import comparison_section
from cbsim.studies.kinds.study import (
    Rows,
    Seats,
    SpecKey,
    StudyOfAPosition,
    Texts,
    Work,
    one_or_more,
    seat_label,
)
from cbsim.words import listed, quoted, sentence_case

_CELL_KEYS = ["hand", "rules", "calls", "seat", "player", "opponents"]  # the columns that identify a question
_RANKED_BY = {"score": "expected score", "margin": "margin", "win": "the chance of finishing first"}


def _read_auctions(written: object, game: Game) -> tuple[str, ...]:
    """Read a list of auctions, such as ["3,2", "4"], or the numbers of a single one, such as [3, 2]."""
    auctions = one_or_more(written, "calls")
    if all(isinstance(call, int) for call in auctions):
        auctions = [auctions]
    return tuple(dict.fromkeys(",".join(read_list(calls)) for calls in auctions))


@dataclass(frozen=True, kw_only=True)
class Hands(StudyOfAPosition):
    """A job for each combination of hand, rules, earlier calls, seat, player and opponents."""

    kind = "hands"
    default_deals = 20_000
    compares = ("rules", "players", "opponents")
    compares_sweeps = True
    implied_by = "hands"

    seats: Seats = (None,)
    hands: Texts = ()
    calls: Annotated[tuple[str, ...], SpecKey(_read_auctions)] = ("",)
    plan: Annotated[bool | None, SpecKey(lambda written, game: read_plan(written))] = None

    @property
    def settings(self) -> Settings:
        return replace(super().settings, plan=self.plan)

    def jobs(self) -> Iterator[Work]:
        if not self.hands:
            raise InputError('a study of kind hands needs some, such as hands = ["AKxxx.Ax.xxx.xxx"].')
        for hand, game, calls, seat in product(self.hands, self.games, self.calls, self.seats):
            parts = {"seat": None if seat is None else seat + 1, "calls": calls, **self.parts()}
            try:
                request = request_for(game, read_position(game, hand, **parts), self.settings)
            except InputError as error:
                raise error.at(
                    f"for {quoted(hand)}, seat {seat_label(seat)} and calls {quoted(calls)}"
                ) from None
            for me, opponents in product(self.players, self.opponents):
                cell = {
                    "hand": hand,
                    "rules": str(game.rules.house),
                    "calls": calls,
                    "seat": seat_label(request.question.position.seat),
                    "player": me,
                    "opponents": opponents,
                }
                settings = replace(self.settings, me=me, opponents=opponents)
                yield partial(_advise, request._replace(settings=settings), cell)

    def section(self, table: pd.DataFrame) -> Document:
        """Return a row for each question, with its best option and the next best."""
        keys = list(dict.fromkeys([*self.swept, *_CELL_KEYS]))
        is_best = table["option"] == table["best"]
        next_best = table[~is_best].sort_values("loss", kind="stable").drop_duplicates(keys)
        of_next_best = ["option", "loss", "loss_stderr"]
        rows = table[is_best].drop(columns=of_next_best).merge(next_best[keys + of_next_best], "left", keys)
        headings = {
            "best": "Best",
            "expected_score": "Expected score",
            "make": made_heading(self.game),
            "mean_tricks": "Tricks",
            "option": "Next best",
            "loss": "Its loss",
        }
        objectives = list(dict.fromkeys(table["objective"]))
        charted, percentages = ["expected_score"], ["make"]
        if objectives == ["win"]:
            win = "Win the match" if "scores" in dict(self.position) else "Top the table"
            headings = {"best": "Best", "win": win} | headings | {"loss": "Its loss of chance"}
            charted, percentages = ["win"], ["make", "win", "loss"]
        elif "margin" in objectives:
            headings = {"best": "Best", "expected_margin": "Margin"} | headings
            rows["expected_margin_stderr"] = rows["margin_stderr"]

        document = Document()
        given = "; ".join(f"{name} {value}" for name, value in self.parts().items() if name not in self.swept)
        ranked = f"Options are ranked by {listed(_RANKED_BY[each] for each in objectives)}."
        document.say(given and f"{sentence_case(given)}.", ranked)
        for note in dict.fromkeys(table["notes"]):
            document.say(note)
        document.extend(
            comparison_section(
                self, rows, compared=_CELL_KEYS, headings=headings, charted=charted, percentages=percentages
            )
        )
        return document


def _advise(request: Request, cell: dict[str, str]) -> Rows:
    """Return a row for each option. `cell` has the columns that say which question this is."""
    question, evaluation = request.question, request.evaluate()
    rows, notes = [], {"notes": " ".join([*question.assumed, *map(sentence_case, evaluation.warnings)])}
    for action in question.actions:
        # A table's errors must be named COLUMN_stderr, and its cells cannot hold lists.
        figures = {
            "expected_score_stderr" if name == "stderr" else name: value
            for name, value in evaluation.statistics[action].to_dict().items()
            if not isinstance(value, list | dict)
        }
        rows.append(
            cell | {"objective": evaluation.objective, "best": str(evaluation.best)} | figures | notes
        )
    return rows
