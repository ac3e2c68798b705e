"""Means over all of a study's jobs, with their standard errors.

A job cannot return a mean, since means cannot be added up. It returns sums, with `sum_columns`, and the
study's `table` turns all the jobs' sums into means with `means_by`.
"""

from collections.abc import Iterable, Mapping

import pandas as pd

from cbsim.plumbing.statistics import Moments


def sum_columns(figures: Mapping[str, Moments]) -> dict[str, float]:
    """Return cells for a job's row: each sum of each figure, in columns such as "margin 0"."""
    return {
        f"{figure} {index}": value
        for figure, moments in figures.items()
        for index, value in enumerate(vars(moments).values())
    }


def means_by(rows: pd.DataFrame, keys: list[str], figures: Iterable[str]) -> pd.DataFrame:
    """Return a table that is indexed by the columns `keys`, given jobs' rows that have `deals` and sums.

    It has the total of `deals`, and the columns FIGURE and FIGURE_stderr for each figure.
    """
    sums = rows.groupby(keys, sort=False).sum()
    table = sums[["deals"]].copy()
    for figure in figures:
        by_row = sums.filter(regex=f"^{figure} ").to_numpy().tolist()
        table[[figure, f"{figure}_stderr"]] = [Moments(*values).estimate() for values in by_row]
    return table
