"""The kinds `house-rules` and `tables`: how the best first decision changes with rules or opponents."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import pandas as pd

from cbsim.present.document import Document
from cbsim.present.wording import percent
from cbsim.studies.kinds.first_decisions import StudyOfASample
from cbsim.studies.kinds.sections import comparison_section

Advised = Mapping[Any, Any]  # one hand's row, from `StudyOfASample`


def _amount(option: str) -> int:
    return int(option) if option.isdecimal() else 0


def _changes(now: Advised, usual: Advised) -> dict[str, float]:
    """Compare one hand's advice with its advice under the study's first rules, or at its first table."""
    best, usual_best = now["options"][0], usual["options"][0]
    bids = [option for option in now["options"] if option.isdecimal()]
    # A player who has not adapted does the same as before or, if that is not allowed, makes the nearest bid.
    unadapted = (
        usual_best
        if usual_best in now["options"]
        else min(bids, key=lambda bid: abs(int(bid) - _amount(usual_best)), default=None)
    )
    return {
        "best_call": _amount(best),
        "call_change": _amount(best) - _amount(usual_best),
        "score": now["score"],
        "score_change": now["score"] - usual["score"],
        "hands_changed": usual_best not in now["sound"],
        "cost_of_not_adapting": now["losses"][now["options"].index(unadapted)] if unadapted else math.nan,
    }


@dataclass(frozen=True, kw_only=True)
class _ChangesInTheBestOption(StudyOfASample):
    """A row for each set of rules, or each table of opponents, with its changes from the first row."""

    each_value: ClassVar[str]  # words for the report, as in "The same hands at each table."

    def table(self, rows: pd.DataFrame) -> pd.DataFrame:
        (compared,) = self.compares
        usual = {row["number"]: row for row in rows.drop_duplicates("number").to_dict("records")}
        table = []
        for value, advised in rows.groupby(compared, sort=False):
            by_hand = pd.DataFrame(_changes(row, usual[row["number"]]) for row in advised.to_dict("records"))
            if not self.game.spec.bids_tricks:
                by_hand = by_hand.drop(columns=["best_call", "call_change"])
            row: dict[str, object] = {compared: value, "hands": len(by_hand)}
            for name, values in by_hand.astype(float).items():
                row |= {str(name): values.mean(), f"{name}_stderr": values.sem()}
            table.append(row)
        return pd.DataFrame(table)

    def conclusions(self, table: pd.DataFrame) -> list[str]:
        if len(table) < 3:
            return []
        (compared,), row = self.compares, table.iloc[1:].sort_values("hands_changed", kind="stable").iloc[-1]
        return [
            f"Compared with {self.shown(table[compared].iloc[0])}, {self.shown(row[compared])} changes the "
            f"best {self.decision} most often: in {percent(row['hands_changed'])} of hands."
        ]

    def section(self, table: pd.DataFrame) -> Document:
        document, first = Document(), table.iloc[0]
        document.say(
            f"The same {first['hands']:,} random hands {self.each_value}.",
            f"Changes are from {first[self.compares[0]]}.",
        )
        headings = {
            "score": "Score a deal",
            "score_change": "Change in score",
            "call_change": f"Change in the best {self.decision}",
            "hands_changed": f"Hands that need another {self.decision}",
            "cost_of_not_adapting": "Cost of choosing as before",
        }
        document.extend(
            comparison_section(
                self,
                table,
                compared=self.compares,
                headings={name: heading for name, heading in headings.items() if name in table},
                charted=["score_change", "call_change" if "call_change" in table else "cost_of_not_adapting"],
                percentages=["hands_changed"],
            )
        )
        return document


class HouseRules(_ChangesInTheBestOption):
    kind = "house-rules"
    compares = ("rules",)
    each_value = "under each set of rules"


class OpponentTables(_ChangesInTheBestOption):
    kind = "tables"
    compares = ("opponents",)
    each_value = "at each table"
