"""Finishing an experiment that was begun when `strong` had the weights that are now `strong-1`."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from cbsim.experiments.spec import Spec
from cbsim.experiments.studies.base import Job, JobRows, Study
from cbsim.experiments.studies.registry import STUDY_KINDS
from cbsim.games.named_policies import as_first_strong


def with_first_strong(spec: Spec) -> Spec:
    """Return a spec whose jobs seat `strong-1` for `strong`, and still call it `strong` in their rows."""
    return replace(spec, jobs=tuple(map(_jobs_with_first_strong, spec.studies)))


def _jobs_with_first_strong(study: Study) -> tuple[Job, ...]:
    players, opponents = (tuple(map(as_first_strong, names)) for names in (study.players, study.opponents))
    as_written = dict(zip(players + opponents, study.players + study.opponents, strict=True))
    jobs = STUDY_KINDS[study.kind].jobs(replace(study, players=players, opponents=opponents))
    return tuple(partial(_renamed_rows, job, as_written) for job in jobs)


def _renamed_rows(job: Job, names: Mapping[str, str]) -> JobRows:
    return [
        {column: names.get(cell, cell) if isinstance(cell, str) else cell for column, cell in row.items()}
        for row in job()
    ]
