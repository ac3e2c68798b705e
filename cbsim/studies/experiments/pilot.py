"""Trying a spec's claims on a few deals, so that a mistake in one is found before the run and not after."""

from dataclasses import replace

from cbsim.studies.experiments.claims import check_claim, check_columns
from cbsim.studies.experiments.spec import Spec
from cbsim.studies.kinds.registry import STUDY_KINDS, run_study

PILOT_DEALS, PILOT_SAMPLE = 32, 32


def check_claims_early(spec: Spec, threads: int) -> None:
    for study in spec.studies:
        if claims := [claim for claim in spec.claims if claim.study == study.name]:
            pilot = replace(
                study, deals=min(study.deals, PILOT_DEALS), sample=min(study.sample, PILOT_SAMPLE)
            )
            table = run_study(pilot, threads)
            for claim in claims:
                check_columns(claim, table)
                if not claim.where.keys() & STUDY_KINDS[study.kind].found_by_playing:
                    check_claim(claim, table)
