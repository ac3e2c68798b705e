"""The kind `priorities`: a list of what to try first, in a game whose first decision is a lead or a pass."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cbsim.errors import InputError
from cbsim.plumbing.statistics import Moments
from cbsim.policy.strategy import Rule
from cbsim.present.document import Document
from cbsim.studies.kinds.cheat_sheets import AdvisedSample, CheatSheet
from cbsim.studies.kinds.rules_of_thumb import Priorities, rules_of_thumb
from cbsim.studies.kinds.study import Work

# A line must lower the loss by this many standard errors, or the sheet would fill with lines that fit noise.
_CLEAR_GAIN = 2
_KEYS = "table", "when", "cards", "take"


@dataclass(frozen=True, kw_only=True)
class PriorityList(CheatSheet):
    """In the table, each line has the keys of its rule in a strategy."""

    kind = "priorities"

    @property
    def _priorities(self) -> Priorities:
        if not (priorities := rules_of_thumb(self.game).priorities):
            raise InputError(
                f"{self.game.spec.title} does not begin with a lead or a pass. Try the kind counting."
            )
        return priorities

    def jobs(self) -> Iterator[Work]:
        _ = self._priorities  # which refuses a game that has none
        return super().jobs()

    def fitted(self, sample: AdvisedSample) -> list[dict[str, Any]]:
        """Insert whichever candidate helps most, wherever it helps most, until none clearly does."""
        rules = [self._priorities.otherwise.rule]
        candidates = [each.rule for each in self._priorities.candidates]
        losses = sample.losses(rules)[sample.to_fit]
        while len(rules) < self.lines - 1:  # one line is the instruction
            lists = (
                [*rules[:place], rule, *rules[place:]]
                for rule in candidates
                if rule not in rules
                for place in range(len(rules))
            )
            tried = ((longer, sample.losses(longer)[sample.to_fit]) for longer in lists)
            longer, lower = min(tried, key=lambda each: each[1].sum(), default=(rules, losses))
            gain, stderr = Moments.of(losses - lower, np.ones(len(lower))).estimate()
            if not gain > _CLEAR_GAIN * stderr:
                break
            rules, losses = longer, lower
        return [{"item": rule.name, **{key: getattr(rule, key) for key in _KEYS}} for rule in rules]

    def rules_in(self, lines: pd.DataFrame) -> list[Rule]:
        rows = lines.astype(object).fillna("").to_dict("records")
        return [Rule(name=row["item"], **{key: row[key] for key in _KEYS}) for row in rows]

    def simpler_rules(self) -> Mapping[str, Sequence[Rule]]:
        otherwise = self._priorities.otherwise.rule
        return {
            f"Always: {name}": [*(each.rule for each in rules), otherwise]
            for name, rules in self._priorities.options.items()
        }

    def sheet_of(self, lines: pd.DataFrame) -> Document:
        document = Document()
        document.say(self._priorities.instruction)
        document.table(
            ["Order", "Choose"], ([str(number), item] for number, item in enumerate(lines["item"], 1)), "rl"
        )
        return document
