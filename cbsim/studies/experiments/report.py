"""An experiment's report: its conclusions, its claims' verdicts, each study's section and any cheat sheet."""

import pandas as pd

from cbsim import __version__
from cbsim.present.document import Document
from cbsim.present.markdown import SHEET
from cbsim.studies.experiments.claims import CLAIMS_TABLE
from cbsim.studies.experiments.spec import Spec
from cbsim.studies.experiments.tables import Tables
from cbsim.studies.kinds.sections import table_section
from cbsim.words import listed

_OPENINGS = {
    "holds": ("This holds", "These hold"),
    "does not hold": ("This does not hold", "These do not hold"),
    "unclear": ("This is too close to tell", "These are too close to tell"),
}
_CLAIM_HEADINGS = {
    "claim": "Claim",
    "verdict": "Verdict",
    "measured": "Measured",
    "effect": "Effect",
    "holds_if": "Holds if",
}


def experiment_report(spec: Spec, tables: Tables) -> Document:
    document = Document(spec.title)
    conclusions = [sentence for study in spec.studies for sentence in study.conclusions(tables[study.name])]
    for sentence in _claim_sentences(tables[CLAIMS_TABLE]) if spec.claims else ():
        document.say(sentence)
    document.say(*conclusions)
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
    with document.part(SHEET):
        for study in spec.studies:
            document.extend(study.sheet(tables[study.name]))
    return document


def _claim_sentences(claims: pd.DataFrame) -> list[str]:
    """Return a sentence for the claims that hold, one for those that do not, and one for the unclear."""
    sentences = []
    for verdict, (for_one, for_several) in _OPENINGS.items():
        said = [
            f"“{claim.strip().removesuffix('.')}”" for claim in claims[claims["verdict"] == verdict]["claim"]
        ]
        if said:
            sentences.append(f"{for_several if len(said) > 1 else for_one}: {listed(said)}.")
    return sentences
