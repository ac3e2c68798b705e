"""What each set of rules does to the best call and its score, beside the first set, on the same hands."""

import pandas as pd

from cbsim.studies.kinds.base import Study, StudyKind
from cbsim.studies.kinds.callbreak.sample import changes_in_the_best_call, sample_jobs


def _table(study: Study, advice: pd.DataFrame) -> pd.DataFrame:
    return changes_in_the_best_call(advice, "rules")


KIND = StudyKind(sample_jobs, 1000, ("rules", "sample"), _table, "callbreak")
