"""The kind `heatmap`: the best first decision and its score, by two expressions such as spades and aces.

Each cell has the one option that does best over all the hands with those two values. The hands are dealt to
fit their cell, and not picked out of random deals, so a rare cell costs no more than a common one.

No one card suits a whole cell. So where the first decision is a lead or a pass, the options are kinds of lead
or pass, from the game's rules of thumb, and each is played as a strategy.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Annotated, Any, NamedTuple

import numpy as np
import pandas as pd

from cbsim.advice.request import request_for
from cbsim.errors import InputError, NoDealFits, reading
from cbsim.expressions.deal_scope import DealScope
from cbsim.expressions.questions import Measures
from cbsim.expressions.syntax import all_conditions, parse, split_at_commas
from cbsim.formats.notation.position import read_position
from cbsim.games.game import Game
from cbsim.plumbing.parallel import blocks
from cbsim.plumbing.statistics import Moments
from cbsim.policy.strategy import Strategy
from cbsim.positions.question import question_for_user
from cbsim.present.charts import Chart, new_figure
from cbsim.rules.actions import AUCTION_DECISIONS, PASS, Decision, names_of
from cbsim.rules.cards import SUIT_NAMES
from cbsim.studies.kinds.charts import draw_grid
from cbsim.studies.kinds.rules_of_thumb import rules_of_thumb
from cbsim.studies.kinds.sections import ChartStudy, method_note
from cbsim.studies.kinds.study import Rows, SpecKey, StudyOfAPosition, Work
from cbsim.studies.odds.result import label_of
from cbsim.studies.odds.run import find_odds
from cbsim.studies.odds.source import DealSource
from cbsim.words import quoted

# An axis has the values that it takes in so many random deals. If those are more than a few, it leaves out
# the rare ones.
_SURVEYED_DEALS, _FEW_VALUES, _RARE, _MOST_VALUES = 500_000, 6, 1 / 2000, 20
_USUAL_TURNED = "9H"
_USABLE = 0.95  # a kind of lead counts in a cell only if this share of its hands can make it
_LABELS = {
    **{
        name: f"{name.capitalize()} held"
        for name in (*SUIT_NAMES.values(), "trumps", "aces", "kings", "queens", "jacks", "tens")
    },
    "honours": "Aces, kings, queens and jacks held",
    "top-spades": "Top spades held (A, K, Q, J)",
    "shortest": "Cards in the shortest side suit",
    "longest": "Cards in the longest side suit",
    "voids": "Void side suits",
    "singletons": "Singleton side suits",
    "seat": "Seat",
    "calls": "Sum of the earlier calls, spread evenly",
}


def read_axes(written: object, game: Game) -> tuple[str, ...]:
    """Return two expressions, from a list or from one text. A bare name is given its usual spelling."""
    texts = list(map(str, written)) if isinstance(written, list | tuple) else split_at_commas(str(written))
    if len(texts) == 1 and re.fullmatch(r"[\w-]+[;\s]+[\w-]+", texts[0]):
        texts = re.split(r"[;\s]+", texts[0])
    with reading("by"):
        texts = [parse(text).text for text in texts]
        usual = [text.lower().replace("_", "-").replace("honors", "honours") for text in texts]
        texts = [name if name in _LABELS else text for name, text in zip(usual, texts, strict=True)]
        if len(texts) != 2 or texts[0] == texts[1]:
            raise InputError('a heat map needs two different expressions, such as "spades,aces + kings".')
    return tuple(texts)


class _Value(NamedTuple):
    shown: object  # in the table
    written: str  # in a condition


@dataclass(frozen=True, kw_only=True)
class HeatMap(StudyOfAPosition, ChartStudy):
    """A job for each cell. A cell that no hand can fill has no row."""

    kind = "heatmap"
    default_deals = 4000
    implied_by = "by"

    by: Annotated[tuple[str, ...], SpecKey(read_axes)] = ()  # the two axes

    @property
    def _is_of_cards(self) -> bool:
        return self.game.spec.first_decision not in AUCTION_DECISIONS

    @property
    def _usual_parts(self) -> dict[str, Any]:
        """The position that the cells share, with anything that it needs and that the user left out."""
        rules, parts = self.game.rules, self.parts()
        if self.game.spec.first_decision is Decision.CARD:
            parts = {"seat": 1, **rules.public_setup} | parts  # which leads
        if "hand_size" in rules.match.setup_of(1):
            parts = {"round": 1} | parts
            rules = self.game.for_round(
                read_position(self.game, "...", round=parts["round"]).standing.round
            ).rules
        return (
            {"turned": _USUAL_TURNED} | parts
            if rules.turned_from is not None and not self._is_of_cards
            else parts
        )

    def jobs(self) -> Iterator[Work]:
        position = read_position(self.game, "...", **self._usual_parts)
        source = DealSource(self.game, position, replace(self.settings, deals=_SURVEYED_DEALS, seed=0))
        source.refuse_outcomes()
        if not self._is_of_cards:
            question_for_user(self.game, position)  # so that a bad position is refused, and not left blank
        elif not (
            rules_of_thumb(self.game).priorities
            and (source.game.kernel.steps or not self.game.spec.decisions)
        ):
            raise InputError(
                f"this deal of {self.game.spec.title} has no {self.game.spec.first_decision} to chart."
            )
        with reading("by"):
            axes = [self._values_of(text, source) for text in read_axes(self.by, self.game)]
        for values in product(*axes):
            yield partial(self._evaluate_cell, dict(zip(self.by, values, strict=True)))

    def _values_of(self, text: str, source: DealSource) -> list[_Value]:
        rules = source.game.rules
        (measure,) = Measures.of(
            [text], DealScope(source.game.vocabulary, source.known, sees_outcomes=False)
        ).each
        if text == "seat" and self._is_of_cards:
            raise InputError(
                f"the seat makes no difference to this {self.game.spec.first_decision}: choose another axis."
            )
        if text in ("seat", "calls"):
            numbers = (
                range(1, rules.seating.size + 1)
                if text == "seat"
                else range(min(rules.trick_rules.hand_size, 12) + 1)
            )
            return [_Value(number, str(number)) for number in numbers]
        rows = find_odds(source.anew(), "1", text).rows
        rows = rows if len(rows) <= _FEW_VALUES else [row for row in rows if row["share"] >= _RARE]
        if len(rows) > _MOST_VALUES:
            raise InputError(
                f"{quoted(text)} takes {len(rows)} values, and an axis has room for {_MOST_VALUES}. "
                "Group them, as x // 5 does."
            )
        exact = (
            f'"{row["by"]}"'
            if measure.words
            else str(Fraction(row["by"]).limit_denominator(measure.denominator or 10**6))
            for row in rows
        )
        return [_Value(row["by"], written) for row, written in zip(rows, exact, strict=True)]

    def _parts_of(self, cell: Mapping[str, _Value]) -> dict[str, Any] | None:
        """Return a cell's position, or None if it has earlier calls but its seat is the first to call."""
        parts, seating = self._usual_parts, self.game.rules.seating
        conditions = [
            f"({text}) == {value.written}" for text, value in cell.items() if text not in ("seat", "calls")
        ]
        parts["where"] = all_conditions(parts.get("where"), *conditions)
        if "seat" in cell:
            parts["seat"] = int(cell["seat"].written)
        if "calls" in cell:
            earlier, total = int(parts.setdefault("seat", seating.size)) - 1, int(cell["calls"].written)
            # Spread the total as evenly as it will go, with the larger calls first.
            parts["calls"] = [(total + earlier - 1 - caller) // earlier for caller in range(earlier)]
            return parts if sum(parts["calls"]) == total else None
        if "seat" in cell and not self.game.spec.bids_tricks:
            parts["calls"] = [str(PASS)] * (parts["seat"] - 1)
        return parts

    def _evaluate_cell(self, cell: Mapping[str, _Value]) -> Rows:
        # The calls may not be legal, or no hand may fit, or the rules may redeal every one that does.
        with suppress(InputError if {"seat", "calls"} & cell.keys() else NoDealFits):
            if parts := self._parts_of(cell):
                figures = (self._best_kind if self._is_of_cards else self._best_call)(parts)
                return [{text: value.shown for text, value in cell.items()} | figures] if figures else []
        return []

    def _best_call(self, parts: Mapping[str, Any]) -> dict[str, Any] | None:
        request = request_for(self.game, read_position(self.game, "...", **parts), self.settings)
        if request.question.decision not in (*AUCTION_DECISIONS, Decision.BLIND):  # a dealer may be stuck
            return None
        evaluation, condition = request.evaluate(), request.question.condition
        best = evaluation.of_best
        return {
            "best": best.option,
            "too_close": " ".join(names_of(evaluation.too_close)),
            "expected_score": best.expected_score,
            "expected_score_stderr": best.stderr,
            "make": best.make,
            "mean_tricks": best.mean_tricks,
            "share_of_hands": condition.share if condition else 1.0,
        }

    def _best_kind(self, parts: Mapping[str, Any]) -> dict[str, Any] | None:
        """Play each kind of lead or pass in the same deals, and return the figures of the best."""
        source = DealSource(self.game, read_position(self.game, "...", **parts), self.settings)
        sign, priorities = source.game.rules.margins.sign, rules_of_thumb(self.game).priorities
        assert priorities
        measures = Measures.of(
            [f"{sign} * score" if self.objective == "score" else "margin", "score", "made", "tricks"],
            source.scope,
        )
        played = {}
        for name, rules in priorities.options.items():
            source.overrule(Strategy(name, tuple(each.rule for each in rules)))
            samples = [source.sample(measures.values, True, [block]) for block in blocks(self.deals)]
            fired = sum(each.fired for sample in samples for each in sample.firings if each.strategy == name)
            if fired >= _USABLE * self.deals * max(
                len(source.game.kernel.steps) // source.game.rules.seating.size, 1
            ):
                played[name] = np.hstack([sample.values for sample in samples])
        if not played:
            return None
        best = max(played, key=lambda name: played[name][0].sum())
        value, score, made, tricks = played[best]
        behind = {
            name: Moments.of(value - other[0], np.ones(self.deals)).estimate()
            for name, other in played.items()
        }
        mean, stderr = Moments.of(score, np.ones(self.deals)).estimate()
        return {
            "best": best,
            "too_close": ", ".join(
                name for name, loss in behind.items() if name != best and loss.mean <= 2 * loss.stderr
            ),
            "expected_score": mean,
            "expected_score_stderr": stderr,
            "make": float(made.mean()),
            "mean_tricks": float(tricks.mean()),
            "share_of_hands": source.condition.share if source.condition else 1.0,
        }

    def chart(self, table: pd.DataFrame) -> Chart:
        (across, up), noun = self.by, self.decision
        close, best = table["too_close"].fillna("") != "", table["best"].astype(str)
        words = best.where(~best.str.isdecimal(), f"{noun} " + best).str.replace("order-alone", "alone")
        label = words + np.where(close, "*", "") + table["expected_score"].map("\n{:+z.1f}".format)
        cells = (
            table.assign(label=label)
            .set_index([up, across])
            .rename_axis([self._label_of(up), self._label_of(across)])
        )
        grid, labels = (
            cells[name].unstack().rename(index=label_of, columns=label_of)
            for name in ("expected_score", "label")
        )
        shown = replace(self, where=None)._usual_parts  # the method's note has the study's own condition
        given = "".join(f"{name.capitalize()} {value}. " for name, value in shown.items())
        if not (
            {"seat", "calls"} & {*self.by, *self._usual_parts}
            or self._is_of_cards
            or self.game.inference.tries_every_seat
        ):
            given += "Seat 1. "
        note = (
            f"{given}No hand fits a blank cell. * Another is as good. "
            f"Standard errors are at most ±{table['expected_score_stderr'].max():.2f}. "
        )
        width = max(0.75, 0.085 * (words.str.len().max() + 1))
        figure = new_figure(
            max(width * grid.shape[1] + 2.2, 7.5),
            0.52 * grid.shape[0] + 2,
            f"The best {'kind of ' * self._is_of_cards}{noun}, knowing only these two things, and its score",
            note + method_note(self, "deals a cell"),
        )
        low_wins = self.game.rules.trick_rules.low_wins
        draw_grid(figure, grid, labels, "Expected score" + " (lower is better)" * low_wins, (1, 1, 1))
        return figure

    def _label_of(self, text: str) -> str:
        label = _LABELS.get(text, text)
        return (
            label
            if self.game.spec.has_trumps and self.game.vocabulary.dealt_trump()
            else label.replace("side ", "")
        )
