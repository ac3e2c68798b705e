"""The kinds `house-rules` and `tables`: how the best call changes with the rules, or with the opponents.

Both ask for full advice on one sample of random hands, and so does `counting.py`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Annotated, ClassVar, Self

import pandas as pd

from cbsim.advice.request import request_for
from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.games.kernel_states import random_states
from cbsim.kernel.simd.rng import rng_stream
from cbsim.plumbing.parallel import Block, blocks
from cbsim.present.document import Document
from cbsim.rules.cards import Hand
from cbsim.rules.numbers import read_count
from cbsim.rules.position import new_position
from cbsim.studies.kinds.sections import comparison_section
from cbsim.studies.kinds.study import TRIAL_SIZE, Rows, SpecKey, Study, Work

HANDS_IN_A_JOB = 16
_LARGEST_SAMPLE = 10**7


def _read_sample(written: object, game: Game) -> int:
    return read_count(written, "sample", 2, _LARGEST_SAMPLE)


@dataclass(frozen=True, kw_only=True)
class StudyOfASample(Study):
    """The base of kinds whose jobs give advice on the call, for each of a sample of random hands."""

    default_deals = 1000
    only_for = "callbreak"

    sample: Annotated[int, SpecKey(_read_sample)] = 1000  # how many hands

    def jobs(self) -> Iterator[Work]:
        return (partial(self._advise, block) for block in blocks(self.sample, HANDS_IN_A_JOB))

    def trial(self) -> Self:
        return replace(super().trial(), sample=min(self.sample, TRIAL_SIZE))

    def _advise(self, block: Block) -> Rows:
        """Return a row for each hand, set of rules, table and call, with the best call first."""
        states = random_states(self.game, block.size, rng_stream(self.seed, "sample", block.number))
        rows: Rows = []
        for number, state in enumerate(states, block.number * HANDS_IN_A_JOB):
            hand = Hand(state.dealt[0])
            # Each hand has a seed of its own, so that the hands' errors are independent.
            settings = replace(self.settings, seed=self.seed * self.sample + number, in_full=False)
            try:
                requests = [
                    request_for(game, new_position(game.rules, hand), settings) for game in self.games
                ]
            except InputError:  # one set of rules would redeal this hand, so it is left out of them all
                continue
            for request, opponents in product(requests, self.opponents):
                evaluation = request._replace(settings=replace(settings, opponents=opponents)).evaluate()
                rows += [
                    {
                        "number": number,
                        "hand": str(hand),
                        "rules": str(evaluation.game.rules.house),
                        "opponents": opponents,
                        "call": call.amount,
                        "score": statistics.expected_score,
                        "loss": statistics.loss,
                        "tricks": statistics.mean_tricks,
                        "sound": evaluation.is_sound(call),  # best, or too close to tell
                    }
                    for call, statistics in evaluation.statistics.items()
                ]
        return rows


@dataclass(frozen=True, kw_only=True)
class _ChangesInTheBestCall(StudyOfASample):
    """A row for each set of rules, or each table of opponents, with its changes from the first row."""

    each_value: ClassVar[str]  # words for the report, as in "The same hands at each table."

    def table(self, rows: pd.DataFrame) -> pd.DataFrame:
        def best_of(calls: pd.DataFrame) -> pd.DataFrame:
            """Return the row of each hand's best call, which is listed first."""
            return calls.drop_duplicates("number").set_index("number")

        (compared,) = self.compares
        usual = best_of(rows)
        table = []
        for value, calls in rows.groupby(compared, sort=False):
            best = best_of(calls)
            nearest_legal = usual["call"].clip(calls["call"].min(), calls["call"].max())
            # Each hand's row for a player who calls as they would under the first rules or opponents.
            unadapted = calls[calls["call"] == calls["number"].map(nearest_legal)].set_index("number")
            figures = {
                "best_call": best["call"],
                "call_change": best["call"] - usual["call"],
                "score": best["score"],
                "score_change": best["score"] - usual["score"],
                "hands_changed": (~unadapted["sound"] | (nearest_legal != usual["call"])).astype(float),
                "cost_of_not_adapting": unadapted["loss"],
            }
            row: dict[str, object] = {compared: value, "hands": len(best)}
            for name, values in figures.items():
                row |= {name: values.mean(), f"{name}_stderr": values.sem()}
            table.append(row)
        return pd.DataFrame(table)

    def section(self, table: pd.DataFrame) -> Document:
        document, first = Document(), table.iloc[0]
        document.say(
            f"The same {first['hands']:,} random hands {self.each_value}.",
            f"Changes are from {first[self.compares[0]]}.",
        )
        headings = {
            "score": "Score a deal",
            "score_change": "Change in score",
            "call_change": "Change in the best call",
            "hands_changed": "Hands that need another call",
            "cost_of_not_adapting": "Cost of calling as before",
        }
        document.extend(
            comparison_section(
                self,
                table,
                compared=self.compares,
                headings=headings,
                charted=["score_change", "call_change"],
                percentages=["hands_changed"],
            )
        )
        return document


class HouseRules(_ChangesInTheBestCall):
    kind = "house-rules"
    compares = ("rules",)
    each_value = "under each set of rules"


class OpponentTables(_ChangesInTheBestCall):
    kind = "tables"
    compares = ("opponents",)
    each_value = "at each table"
