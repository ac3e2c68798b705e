"""`cbsim.experiment`: run a spec, and write its folder and report."""

import os
from pathlib import Path

import pandas as pd

from cbsim.engine.pool import Progress
from cbsim.notation.numbers import read_threads
from cbsim.report.document import Document
from cbsim.report.sections import SECTIONS, add_table
from cbsim.studies.experiment.folder import Folder, read_manifest
from cbsim.studies.experiment.spec import Spec, read_spec


def folder_for(spec: Path, out: str | os.PathLike[str] | None) -> Path:
    return spec.parent / spec.stem if out is None else Path(out)


def experiment(
    spec: str | os.PathLike[str],
    *,
    out: str | os.PathLike[str] | None = None,
    force: bool = False,
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> dict[str, pd.DataFrame]:
    """Run or resume an experiment, and return its tables by name. The keywords are the command's flags."""
    path, cores = folder_for(Path(spec), out), read_threads(threads)
    earlier = None if force else read_manifest(path)
    checked = read_spec(Path(spec), seed, deals, earlier and earlier.get("seed"))
    folder = Folder(path, checked, force)
    tables = folder.tables(cores, scheduler, progress)
    folder.publish(tables, _report(checked, tables, folder.made_by).files())
    return tables


def _report(spec: Spec, tables: dict[str, pd.DataFrame], version: str) -> Document:
    document = Document(spec.title)
    document.text(spec.about)
    if spec.claims:
        document.heading("Verdicts")
        columns = {
            "claim": "Claim",
            "verdict": "Verdict",
            "measured": "Measured",
            "effect": "Effect",
            "holds_if": "Holds if",
        }
        add_table(document, tables["claims"], columns)
    for study in spec.studies:
        if study.title or len(spec.studies) > 1:
            document.heading(study.title or study.name)
        document.text(study.about)
        SECTIONS[study.kind](document, study, tables[study.name])
    document.text(
        f"Made by cbsim {version} with seed {spec.seed}. Each ± is a 95% interval. "
        "It covers the luck of the "
        "deals, and not how far real players differ from these."
    )
    return document
