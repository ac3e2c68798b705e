"""What the kinds that make a cheat sheet share: a short rule for the first decision, and what it loses.

The rule is fitted on half of a sample of hands. It is then run as a strategy, just as its file would be, on
the other half, and each choice is charged what full advice says that it loses.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.games.named_policies import read_policy
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.kernel.batch import DealBatch
from cbsim.policy.strategy import Rule, Strategy
from cbsim.present.document import Document
from cbsim.present.wording import percent, with_error
from cbsim.rules.numbers import read_count
from cbsim.strategies.files import strategy_text
from cbsim.studies.kinds.first_decisions import MOST_PLAYED_IN_FULL, Decisions, StudyOfASample
from cbsim.studies.kinds.sections import method_note, table_section
from cbsim.studies.kinds.study import SpecKey, Work

Floats = NDArray[np.float64]

THIS_RULE = "This rule"
_SMALLEST_SAMPLE = 20


class AdvisedSample:
    """The sample's positions, with what advice says that each option loses. Arrays here go by position."""

    def __init__(self, groups: Sequence[Decisions], rows: pd.DataFrame) -> None:
        self.groups = groups
        by_number = {
            row["number"]: dict(zip(row["options"], row["losses"], strict=True))
            for row in rows.to_dict("records")
        }
        numbers = [number for group in groups for number in group.numbers]
        self._losses = [by_number.get(number, {}) for number in numbers]
        # Alternate hands are used to fit the rule and to test it.
        is_advised, is_odd = np.array(list(map(bool, self._losses))), np.array(numbers) % 2 == 1
        self.to_fit, self.to_test = is_advised & ~is_odd, is_advised & is_odd
        if not (self.to_fit.any() and self.to_test.any()):
            raise InputError(
                "too few of the sample's hands come to the first decision. Give a larger sample."
            )

    def play(self, rules: Sequence[Rule], base: str = "random") -> tuple[list[str], list[DealBatch]]:
        """Return what these rules choose in each position, and each group's deals once they have chosen.

        By default any choice that they leave open is made at random, so that they get no help.
        """
        choices: list[str] = []
        batches = []
        for group in self.groups:
            strategies = (Strategy("the cheat sheet", tuple(rules)),) if rules else ()
            actions, batch = group.choices(replace(read_policy(group.game, base), strategies=strategies))
            choices += map(str, actions)
            batches.append(batch)
        return choices, batches

    def charges(self, choices: Sequence[str]) -> Floats:
        # Advice leaves out only options that are hopeless, so one of those is charged as much as the worst.
        charged = (
            each[choice] if choice in each else max(each.values(), default=0)
            for each, choice in zip(self._losses, choices, strict=True)
        )
        return np.fromiter(charged, np.float64)

    def losses(self, rules: Sequence[Rule]) -> Floats:
        return self.charges(self.play(rules)[0])

    def measure_races_again(self, study: StudyOfASample, ways: Iterable[Sequence[str]]) -> None:
        """Where a test position's options were raced, find fair losses for the choices of these ways."""
        positions = (
            each for group in self.groups for each in zip(group.states.values(), group.numbers, strict=True)
        )
        for (state, number), losses, is_tested, *choices in zip(
            positions, self._losses, self.to_test, *ways, strict=True
        ):
            if is_tested and len(losses) > MOST_PLAYED_IN_FULL:
                losses |= study.losses_afresh(state, number, [next(iter(losses)), *choices])


def _read_lines(written: object, game: Game) -> int:
    return read_count(written, "lines", 3, 30)


@dataclass(frozen=True, kw_only=True)
class CheatSheet(StudyOfASample):
    """The table has two parts: a row for each line of the rule, and a row for each way of choosing tested."""

    lines: Annotated[int, SpecKey(_read_lines)] = 10  # the most on the sheet, counting its instruction

    @abstractmethod
    def fitted(self, sample: AdvisedSample) -> list[dict[str, Any]]:
        """Return a row for each line of the rule, with its words as `item`."""

    @abstractmethod
    def rules_in(self, lines: pd.DataFrame) -> list[Rule]:
        """Return the strategy that those rows stand for."""

    @abstractmethod
    def sheet_of(self, lines: pd.DataFrame) -> Document:
        """Return the rule as a player would read it."""

    @property
    def takes_later_turns(self) -> bool:
        """Where bids are raised, first turns alone would say nothing of how high to go."""
        return bool(self.game.vocabulary.call_numbers) and not self.game.spec.bids_tricks

    @property
    def _each(self) -> str:
        return "a turn" if self.takes_later_turns else "a deal"

    def simpler_rules(self) -> Mapping[str, Sequence[Rule]]:
        """Return other ways of choosing, by name, with which to compare the rule."""
        return {}

    def jobs(self) -> Iterator[Work]:
        if self.sample < _SMALLEST_SAMPLE:
            raise InputError(f"a cheat sheet needs a sample of at least {_SMALLEST_SAMPLE} hands.")
        return super().jobs()

    def table(self, rows: pd.DataFrame) -> pd.DataFrame:
        sample = AdvisedSample(self.every_decision(), rows)
        lines = [{"part": "rule", **line} for line in self.fitted(sample)]
        ways = {THIS_RULE: self.rules_in(pd.DataFrame(lines)), **self.simpler_rules()}
        chosen = {name: sample.play(rules)[0] for name, rules in ways.items()}
        chosen[f"The policy {DEFAULT_POLICY}"] = sample.play((), DEFAULT_POLICY)[0]
        found = {name: (sample.charges(each)[sample.to_test] <= 0).mean() for name, each in chosen.items()}
        sample.measure_races_again(self, chosen.values())
        lost = {name: pd.Series(sample.charges(each)[sample.to_test]) for name, each in chosen.items()}
        tests = []
        for name, loss in lost.items():
            test = {"part": "test", "item": name, "hands": len(loss), "best_call_found": found[name]}
            for figure, values in ("loss", loss), ("extra_loss", loss - lost[THIS_RULE]):
                test |= {figure: values.mean(), f"{figure}_stderr": values.sem()}
            tests.append(test)
        return pd.DataFrame([*lines, *tests])

    def _loss_sentence(self, table: pd.DataFrame) -> str:
        row = table[table["part"] == "test"].iloc[0]
        return (
            f"finds the best {self.decision} for {percent(row['best_call_found'])} of hands, and loses "
            f"{with_error(row['loss'], row['loss_stderr'])} points {self._each} against full advice."
        )

    def conclusions(self, table: pd.DataFrame) -> list[str]:
        return [f"The cheat sheet at the end {self._loss_sentence(table)}"]

    def section(self, table: pd.DataFrame) -> Document:
        test, document = table[table["part"] == "test"], Document()
        document.say(
            f"The rule is in the cheat sheet at the end. It is measured here on {test['hands'].iloc[0]:,.0f} "
            "hands that were not used to fit it. The advice's own noise shifts every loss a little.",
            method_note(self, "deals an option"),
        )
        headings = {
            "item": "Way of choosing",
            "loss": f"Loss against full advice, {self._each}",
            "extra_loss": "Loss against this rule",
            "best_call_found": f"Finds the best {self.decision}",
        }
        document.extend(table_section(test, headings, percentages=["best_call_found"]))
        return document

    def sheet(self, table: pd.DataFrame) -> Document:
        document = Document()
        document.heading(f"Cheat sheet: your {self.decision} in {self.game.spec.title}")
        document.extend(self.sheet_of(table[table["part"] == "rule"]))
        document.say(
            f"This {self._loss_sentence(table)}",
            f"It assumes {self.game.rules.house} rules and {self.shown(self.opponents[0])} opponents"
            + (f", where {self.where}." if self.where else "."),
            f"As a strategy, it is {self.name}.toml.",
        )
        return document

    def files(self, table: pd.DataFrame) -> dict[str, str]:
        strategy = Strategy(self.name, tuple(self.rules_in(table[table["part"] == "rule"])))
        about = f"A cheat sheet, which {self._loss_sentence(table)}"
        return {f"{self.name}.toml": strategy_text(strategy, self.game.spec, DEFAULT_POLICY, about)}
