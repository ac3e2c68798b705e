"""The kind `counting`: a rule for counting a hand at the table, in a game whose first decision is a call.

The rule gives each of a few items, such as a side ace, a worth. A player adds these up, and the sum says what
to call. The items are chosen from a longer list, and `count_fitting.py` does that and finds their worths.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
import pandas as pd

from cbsim.errors import InputError
from cbsim.expressions.questions import Measures
from cbsim.expressions.syntax import parse
from cbsim.games.game import Game
from cbsim.policy.strategy import Rule
from cbsim.present.document import Document
from cbsim.strategies.files import CALL
from cbsim.strategies.sight import StepSight
from cbsim.studies.kinds.cheat_sheets import AdvisedSample, CheatSheet, Floats
from cbsim.studies.kinds.count_fitting import fit_worths
from cbsim.studies.kinds.rules_of_thumb import COUNT, Counting, WrittenRule, rules_of_thumb
from cbsim.studies.kinds.study import SpecKey, Work

_START = "Start with"
_MOST_ITEMS = 60


def _read_items(written: object, game: Game) -> tuple[tuple[str, str], ...]:
    if not isinstance(written, dict) or not 0 < len(written) <= _MOST_ITEMS:
        raise InputError(
            f'items is a table of up to {_MOST_ITEMS} things to count, such as {{ "Each ace" = "aces" }}.'
        )
    return tuple((str(words), parse(text).text) for words, text in written.items())


@dataclass(frozen=True, kw_only=True)
class CountingRule(CheatSheet):
    """In the table, each line has its worth as `tricks`, whatever the game counts, and its `expression`."""

    kind = "counting"

    items: Annotated[tuple[tuple[str, str], ...], SpecKey(_read_items)] = ()  # by default, the game's own

    @property
    def _counting(self) -> Counting:
        if not (counting := rules_of_thumb(self.game).counting):
            raise InputError(
                f"{self.game.spec.title} has no call to count a hand for. Try the kind priorities."
            )
        return counting

    @property
    def _items(self) -> dict[str, str]:
        return {_START: "1", **(dict(self.items) or self._counting.items)}

    @property
    def _nil_rules(self) -> list[WrittenRule]:
        rule, numbers = self._counting.nil_rule, self.game.vocabulary.call_numbers
        return [rule] if rule and numbers and numbers.has_nil else []

    def jobs(self) -> Iterator[Work]:
        _, steps = self._counting, range(len(self.game.kernel.steps))  # a game with no counting is refused
        calls = (
            index for index in steps if (step := self.game.vocabulary.step(index)) and step.table == CALL
        )
        self._measures(self.game, next(calls))  # so that a bad item is refused now
        return super().jobs()

    def _measures(self, game: Game, index: int) -> Measures:
        """Return the program that counts every item, and then every fixed one, at a step of the kernel."""
        step = game.vocabulary.step(index)
        assert step
        sight = StepSight(game.vocabulary, step, step.trump, gives_card=False)
        measures = Measures.of([*self._items.values(), *self._counting.fixed.values()], sight)
        if word := next((each for each in measures.each if each.words), None):
            raise InputError(f"the item {word.text} is a word, and so cannot be counted.")
        return measures

    def _rules(self, count: str) -> list[Rule]:
        """Return the strategy that chooses by an expression for the count."""
        rules = (each.rule for each in (*self._nil_rules, *self._counting.rules))
        return [
            rule._replace(when=rule.when.replace(COUNT, count), choose=rule.choose.replace(COUNT, count))
            for rule in rules
        ]

    def fitted(self, sample: AdvisedSample) -> list[dict[str, Any]]:
        counting, items, point = self._counting, self._items, self.game.rules.scoring.point_value
        by_count = np.column_stack(
            [sample.losses(self._rules(str(count * point))) for count in range(counting.most + 1)]
        )
        values = self._item_values(sample)[sample.to_fit]
        fixed = values[:, len(items) :].sum(axis=1) / point
        most = self.lines - 1 - len(counting.fixed)  # one line is the instruction
        worths = fit_worths(values[:, : len(items)], fixed, by_count[sample.to_fit], counting.step, most)
        lines = [(words, text, 1.0) for words, text in counting.fixed.items()]
        lines += [
            (words, text, worth * point)
            for (words, text), worth in zip(items.items(), worths.tolist(), strict=True)
            if worth
        ]
        lines.sort(key=lambda line: line[0] != _START)
        return [
            {"item": words, "tricks": round(worth, 6), "expression": text} for words, text, worth in lines
        ]

    def _item_values(self, sample: AdvisedSample) -> Floats:
        """Return [position, item]. The rules run first, since in Pinochle they pick the trump suit."""
        parts = []
        for group, batch in zip(sample.groups, sample.play(self._rules("0"))[1], strict=True):
            step = group.game.kernel.steps_of(next(iter(group.states.values())))[-1]
            parts.append(self._measures(group.game, step).values(batch)[:, list(group.states)].T)
        return np.vstack(parts)

    def rules_in(self, lines: pd.DataFrame) -> list[Rule]:
        def term(worth: float, text: str) -> str:
            times = "" if abs(worth) == 1 else f"{abs(worth):g} * "
            counted = (
                f"{abs(worth):g}" if text == "1" else times + (text if _is_one_piece(text) else f"({text})")
            )
            return f"{'-' if worth < 0 else '+'} {counted}"

        count = " ".join(map(term, lines["tricks"], lines["expression"])) if len(lines) else "0"
        return self._rules(count.removeprefix("+ "))

    def simpler_rules(self) -> Mapping[str, Sequence[Rule]]:
        point = self.game.rules.scoring.point_value
        fixed = "".join(f"{text} + " for text in self._counting.fixed.values())
        return {
            name: self._rules(f"{fixed}{point} * ({count})") for name, count in self._counting.simpler.items()
        }

    def sheet_of(self, lines: pd.DataFrame) -> Document:
        counting, document = self._counting, Document()
        document.say(counting.instruction, *(each.name for each in self._nil_rules))
        worths = [
            "its value" if words in counting.fixed else _as_text(worth, counting.step)
            for words, worth in zip(lines["item"], lines["tricks"], strict=True)
        ]
        document.columns({"Count": list(lines["item"]), counting.unit.capitalize(): worths})
        return document


def _is_one_piece(text: str) -> bool:
    """Return whether an expression needs no brackets when it is multiplied."""
    return isinstance(parse(text).tree, ast.Name | ast.Attribute | ast.Call)


def _as_text(worth: float, step: float) -> str:
    """Return a worth as 1¼ if the rule counts in quarters, and otherwise as a decimal."""
    whole, quarters = divmod(round(4 * abs(worth)), 4)
    text = f"{whole or ''}{' ¼½¾'[quarters]}".strip() if step == 0.25 else f"{abs(worth):g}"
    return "−" * (worth < 0) + text
