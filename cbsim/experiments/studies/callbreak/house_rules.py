"""What each set of rules does to the best call and its score, beside the first set, on the same hands."""

import pandas as pd

from cbsim.experiments.studies.base import Study, StudyKind
from cbsim.experiments.studies.callbreak.sample import sample_jobs


def changes_in_the_best_call(advice: pd.DataFrame, axis: str) -> pd.DataFrame:
    """Return a row for each value of a column of `sample_jobs`, which compares it with the first."""

    def best_of(calls: pd.DataFrame) -> pd.DataFrame:
        return calls.drop_duplicates("number").set_index("number")  # each hand's best call is listed first

    usual = best_of(advice)
    rows = []
    for value, calls in advice.groupby(axis, sort=False):
        best = best_of(calls)
        nearest_legal = usual["call"].clip(calls["call"].min(), calls["call"].max())
        # Each hand's row for the call that is best under the first value.
        kept = calls[calls["call"] == calls["number"].map(nearest_legal)].set_index("number")
        figures = {
            "best_call": best["call"],
            "call_change": best["call"] - usual["call"],
            "score": best["score"],
            "score_change": best["score"] - usual["score"],
            "hands_changed": (~kept["sound"] | (nearest_legal != usual["call"])).astype(float),
            "cost_of_not_adapting": kept["loss"],
        }
        row: dict[str, object] = {axis: value, "hands": len(best)}
        for name, values in figures.items():
            row |= {name: values.mean(), f"{name}_stderr": values.sem()}
        rows.append(row)
    return pd.DataFrame(rows)


def _table(study: Study, advice: pd.DataFrame) -> pd.DataFrame:
    return changes_in_the_best_call(advice, "rules")


KIND = StudyKind(sample_jobs, 1000, ("rules", "sample"), _table, "callbreak")
