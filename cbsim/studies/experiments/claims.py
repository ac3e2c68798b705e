"""A spec's claims, such as "calling one more pays": each gets a verdict from one figure of one study."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import msgspec
import pandas as pd

from cbsim.errors import InputError, unknown
from cbsim.formats.reading.shapes import ShapeError, with_shape
from cbsim.plumbing.statistics import Z_95
from cbsim.studies.experiments.tables import Tables
from cbsim.studies.kinds.running import run_study
from cbsim.studies.kinds.study import Study
from cbsim.words import quoted

CLAIMS_TABLE = "claims"  # the name of the table of verdicts, which no study may take


class _ClaimKeys(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    """The shape of a [[claim]]."""

    says: Any
    measured: Any = None
    study: Any = None
    where: dict[str, Any] = {}
    column: Any
    above: float | None = None
    below: float | None = None


@dataclass(frozen=True)
class Claim:
    """A checked claim: that one cell of a study's table is above a bound, or below it."""

    says: str
    measured: str  # what the figure is, in words
    study: str
    where: Mapping[str, object]  # column values that pick one row
    column: str
    side: str  # it holds if the figure is "above" or "below" the bound
    bound: float


def read_claim(table: Mapping[str, Any], studies: Sequence[str]) -> Claim:
    """Check a [[claim]], given the names of the spec's studies. By default it is about the first."""
    incomplete = InputError(
        "a claim needs the keys says and column, and a number for either above or below. "
        'Any key where is a table, such as where = { player = "strong" }.'
    )
    try:
        keys = with_shape(table, _ClaimKeys)
    except ShapeError as error:
        raise (
            unknown("key", error.field, _ClaimKeys.__struct_fields__)
            if error.problem == "unknown"
            else incomplete
        ) from None
    bounds = [
        (side, bound) for side, bound in (("above", keys.above), ("below", keys.below)) if bound is not None
    ]
    if len(bounds) != 1:
        raise incomplete
    study = studies[0] if keys.study is None else str(keys.study)
    if study not in studies:
        raise unknown("study", study, studies)
    measured = keys.column if keys.measured is None else keys.measured
    return Claim(str(keys.says), str(measured), study, keys.where, str(keys.column), *bounds[0])


def with_verdicts(claims: Sequence[Claim], tables: Tables) -> Tables:
    """Return the studies' tables, and after them a table of verdicts if there are any claims."""
    verdicts = [_verdict_on(claim, tables[claim.study]) for claim in claims]
    return tables | {CLAIMS_TABLE: pd.DataFrame(verdicts)} if verdicts else tables


def try_claims_in_advance(claims: Sequence[Claim], studies: Sequence[Study], threads: int) -> None:
    """Try each claim on a few deals, so that a mistake in one is refused before the run and not after it."""
    for study in studies:
        if about_it := [claim for claim in claims if claim.study == study.name]:
            table = run_study(study.pilot(), threads)
            for claim in about_it:
                if claim.where.keys() & study.found_by_playing:  # then so few deals may lack its row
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
    """Return a claim's row of the report. It holds, or fails, only if its whole 95% interval does."""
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
    clear_by = effect - claim.bound if claim.side == "above" else claim.bound - effect
    verdict = "unclear"
    if abs(clear_by) > Z_95 * stderr:
        verdict = "holds" if clear_by > 0 else "does not hold"
    return {
        "claim": claim.says,
        "verdict": verdict,
        "measured": claim.measured,
        "effect": effect,
        "effect_stderr": stderr,
        "holds_if": f"{claim.side} {claim.bound:g}",
    }
