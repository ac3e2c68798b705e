"""An experiment's report: the verdicts on its claims, and then each study's own section."""

from cbsim import __version__
from cbsim.present.document import Document
from cbsim.studies.experiments.claims import CLAIMS_TABLE
from cbsim.studies.experiments.spec import Spec
from cbsim.studies.experiments.tables import Tables
from cbsim.studies.kinds.sections import table_section

_CLAIM_HEADINGS = {
    "claim": "Claim",
    "verdict": "Verdict",
    "measured": "Measured",
    "effect": "Effect",
    "holds_if": "Holds if",
}


def experiment_report(spec: Spec, tables: Tables) -> Document:
    document = Document(spec.title)
    document.say(spec.about)
    if spec.claims:
        document.heading("Verdicts")
        document.say("A claim holds, or does not, only if the whole 95% interval of its effect says so.")
        document.extend(table_section(tables[CLAIMS_TABLE], _CLAIM_HEADINGS))
    for study in spec.studies:
        if study.title or len(spec.studies) > 1:
            document.heading(study.title or study.name)
        document.say(study.about)
        document.extend(study.section(tables[study.name]))
    document.say(
        f"Made by cbsim {__version__} with seed {spec.seed}. Each ± is one standard error.",
        "It covers the luck of the deals, and not how far real players differ from these.",
    )
    return document
