"""What each kind of table does to the best call and its score, beside the first, on the same hands."""

import pandas as pd

from cbsim.studies.kinds.base import Study, StudyKind
from cbsim.studies.kinds.callbreak.sample import changes_in_the_best_call, sample_jobs


def _table(study: Study, advice: pd.DataFrame) -> pd.DataFrame:
    return changes_in_the_best_call(advice, "opponents")


KIND = StudyKind(sample_jobs, 1000, ("opponents", "sample"), _table, "callbreak")
