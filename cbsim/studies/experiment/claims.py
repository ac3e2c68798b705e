"""Claims that a spec puts to the test, each against one figure of one study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from cbsim.errors import InputError, quoted, unknown

Z = 1.96  # standard errors to either side of a 95% interval
KEYS = ("says", "measured", "study", "where", "column", "above", "below")


@dataclass(frozen=True)
class Claim:
    says: str
    measured: str  # what the figure is, in words
    study: str
    where: Mapping[str, object]
    column: str
    side: str  # it holds if the figure is "above" or "below"
    bound: float


def read_claim(keys: Mapping[str, Any], studies: Sequence[str]) -> Claim:
    for key in keys.keys() - KEYS:
        raise unknown("key", key, KEYS)
    sides = [side for side in ("above", "below") if isinstance(keys.get(side), int | float)]
    if (
        "says" not in keys
        or "column" not in keys
        or len(sides) != 1
        or not isinstance(keys.get("where", {}), dict)
    ):
        raise InputError("a claim needs says, column, a table where, and a number for either above or below.")
    study, column = str(keys.get("study", studies[0])), str(keys["column"])
    if study not in studies:
        raise unknown("study", study, studies)
    return Claim(
        str(keys["says"]),
        str(keys.get("measured", column)),
        study,
        keys.get("where", {}),
        column,
        sides[0],
        keys[sides[0]],
    )


def judge(claim: Claim, table: pd.DataFrame) -> dict[str, object]:
    """A claim holds, or fails, only if its whole interval does."""
    with_errors = [name for name in table.columns if f"{name}_stderr" in table]
    if claim.column not in with_errors:
        raise unknown("column", claim.column, with_errors)
    for name, value in claim.where.items():
        if name not in table:
            raise unknown("column", name, table.columns)
        table = table[table[name].astype(str) == str(value)]
    if len(table) != 1:
        raise InputError(
            f"the claim {quoted(claim.says)} must pick one row of {claim.study}, but picks {len(table)}."
        )
    effect, error = float(table[claim.column].iloc[0]), float(table[f"{claim.column}_stderr"].iloc[0])
    clear_by = effect - claim.bound if claim.side == "above" else claim.bound - effect
    return {
        "claim": claim.says,
        "verdict": "holds"
        if clear_by > Z * error
        else "does not hold"
        if clear_by < -Z * error
        else "unclear",
        "measured": claim.measured,
        "effect": effect,
        "effect_stderr": error,
        "holds_if": f"{claim.side} {claim.bound:g}",
    }
