"""A spec's claims, such as "calling one more pays": each gets a verdict from one figure of one study."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec
import pandas as pd

from cbsim.errors import InputError, unknown
from cbsim.plumbing.statistics import Z_95
from cbsim.reading.shapes import ShapeError, with_shape
from cbsim.studies.experiments.tables import Tables
from cbsim.studies.kinds.running import run_study
from cbsim.studies.kinds.study import Study
from cbsim.words import quoted

CLAIMS_TABLE = "claims"  # the name of the table of verdicts, which no study may take


class Claim(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """A spec's [[claim]]: that one cell of a study's table is above a bound, or below it."""

    says: Any  # the claim, in words
    measured: Any = None  # what the figure is, in words. By default, the name of its column
    study: Any = None
    where: dict[str, Any] = {}  # column values that pick one row
    column: Any
    above: float | None = None
    below: float | None = None


def read_claim(table: Mapping[str, Any], studies: Sequence[str]) -> Claim:
    """Check a [[claim]], given the names of the spec's studies. By default it is about the first."""
    incomplete = InputError(
        "a claim needs the keys says and column, and a number for either above or below. "
        'To pick a row, add a table such as where = { player = "strong" }.'
    )
    try:
        claim = with_shape(table, Claim)
    except ShapeError as error:
        if error.problem == "unknown":
            raise unknown("key", error.field, Claim.__struct_fields__) from None
        raise incomplete from None
    if (claim.above is None) == (claim.below is None):
        raise incomplete
    claim.says, claim.column = str(claim.says), str(claim.column)
    claim.study = studies[0] if claim.study is None else str(claim.study)
    if claim.study not in studies:
        raise unknown("study", claim.study, studies)
    return claim


def with_verdicts(claims: Sequence[Claim], tables: Tables) -> Tables:
    """Return the studies' tables, and after them a table of verdicts if there are any claims."""
    verdicts = [_verdict_on(claim, tables[claim.study]) for claim in claims]
    return tables | {CLAIMS_TABLE: pd.DataFrame(verdicts)} if verdicts else tables


def try_claims_in_advance(claims: Sequence[Claim], studies: Sequence[Study], threads: int) -> None:
    """Try each claim on a few deals, so that a mistake in one is refused before the run and not after it."""
    for study in studies:
        if about_it := [claim for claim in claims if claim.study == study.name]:
            table = run_study(study.trial(), threads)
            for claim in about_it:
                if any(map(study.is_random_column, claim.where)):  # its row may not turn up in so few deals
                    _check_columns(claim, table)
                else:
                    _verdict_on(claim, table)


def _check_columns(claim: Claim, table: pd.DataFrame) -> None:
    with_errors = [name for name in table.columns if f"{name}_stderr" in table]
    if claim.column not in with_errors:
        raise unknown("column", claim.column, with_errors)
    for name in claim.where:
        if name not in table:
            raise unknown("column", name, table.columns)


def _verdict_on(claim: Claim, table: pd.DataFrame) -> dict[str, object]:
    """Return a claim's row of the report. It is unclear if the figure's 95% interval includes the bound."""
    _check_columns(claim, table)
    for name, value in claim.where.items():
        if str(value) not in (values := table[name].astype(str)).tolist():
            raise unknown(name, value, values.unique()).at(f"in the claim {quoted(claim.says)}")
        table = table[values == str(value)]
    if len(table) != 1:
        raise InputError(
            f"the claim {quoted(claim.says)} must pick one row of {claim.study}, but picks {len(table)}."
        )
    effect, stderr = float(table[claim.column].iloc[0]), float(table[f"{claim.column}_stderr"].iloc[0])
    side, bound = ("below", claim.below or 0.0) if claim.above is None else ("above", claim.above)
    clear_by = effect - bound if side == "above" else bound - effect
    verdict = "unclear"
    if abs(clear_by) > Z_95 * stderr:
        verdict = "holds" if clear_by > 0 else "does not hold"
    return {
        "claim": claim.says,
        "verdict": verdict,
        "measured": claim.column if claim.measured is None else str(claim.measured),
        "effect": effect,
        "effect_stderr": stderr,
        "holds_if": f"{side} {bound:g}",
    }
