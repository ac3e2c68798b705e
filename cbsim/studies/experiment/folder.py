"""An experiment's folder: its manifest, and the finished jobs from which a broken run resumes."""

import io
import json
import re
import shutil
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cbsim import __version__
from cbsim.engine.pool import Progress
from cbsim.errors import InputError
from cbsim.files import check_format, read_text, write_atomically
from cbsim.games.policies import read_policy
from cbsim.studies.batch.sinks import write_csv
from cbsim.studies.experiment.claims import judge
from cbsim.studies.experiment.spec import Spec
from cbsim.studies.kinds.base import Rows
from cbsim.studies.kinds.registry import table_of
from cbsim.studies.workers import run_jobs

FORMAT = 1
MANIFEST, TABLES, PARTS = "manifest.json", "tables.json", ".parts"
# Results depend on these alone, so a run may go on after the spec's words or claims have been edited.
DECISIVE = ("package_version", "seed", "studies", "weights")


def _manifest(spec: Spec) -> dict[str, Any]:
    weights, studies = {}, []
    for study in spec.studies:
        for game, name in product(study.games, study.players + study.opponents):
            if learned := read_policy(game, name).weights:
                weights[f"{name} under {game.rules}"] = learned.digest
        grid = {
            key: value
            for key, value in vars(study).items()
            if key not in ("games", "title", "about", "seed") and (value or key != "position")
        }
        studies.append(grid | {"rules": [dict(game.rules.values) for game in study.games]})
    manifest = {"format": FORMAT, "package_version": __version__, "seed": spec.seed, "weights": weights}
    manifest |= {"spec": spec.written, "studies": studies, "complete": False, "files": []}
    return dict(json.loads(json.dumps(manifest, default=str)))


def read_manifest(folder: Path) -> dict[str, Any] | None:
    path = folder / MANIFEST
    if not path.exists():
        return None
    try:
        manifest = dict(json.loads(read_text(path, 16 << 20)))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged. Choose another folder with --out, or add --force.") from None
    check_format(path, manifest.get("format"), FORMAT)
    return manifest


def _plain(table: pd.DataFrame) -> dict[str, list[object]]:
    table = table.replace([np.inf], np.nan)
    return {
        str(name): column.astype(object).where(column.notna(), None).tolist()
        for name, column in table.items()
    }


def _csv(table: pd.DataFrame) -> bytes:
    columns, file = _plain(table), io.BytesIO()
    rows = (dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True))
    write_csv(file, dict.fromkeys(columns, float), rows)
    return file.getvalue()


class Folder:
    def __init__(self, path: Path, spec: Spec, force: bool) -> None:
        """Take over the folder if it is empty or holds this same experiment."""
        self.path, self._spec, self._manifest = path, spec, _manifest(spec)
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file. Name a folder with --out.")
        try:
            found = read_manifest(path)
        except InputError:
            if not force:
                raise
            found = None
        way_out = "Choose another folder with --out, or add --force to replace them."
        if not force and found is None and any(not file.name.startswith(".") for file in path.glob("*")):
            raise InputError(f"{path} holds files that are not this experiment's. {way_out}")
        self._finished = self._saved(path / TABLES) if found and found.get("complete") and not force else None
        if found and self._finished:
            # Finished results open under any later version, and go on saying what made them.
            self._manifest |= {key: found.get(key) for key in ("package_version", "weights")}
        if found and not force:
            for key in DECISIVE:
                if found.get(key) != self._manifest[key]:
                    raise InputError(
                        f"{path} holds results that differ in their {key.replace('_', ' ')}. {way_out}"
                    )
        self._old_files = [
            name for name in (found or {}).get("files") or [] if re.fullmatch(r"\w[\w.-]*", str(name))
        ]
        if not self._finished:
            path.mkdir(parents=True, exist_ok=True)
            if force or found is None:
                self._clear_parts()
            self._write_manifest(files=self._old_files)

    @property
    def made_by(self) -> str:
        return str(self._manifest["package_version"])

    def _write_manifest(self, **changes: object) -> None:
        write_atomically(self.path / MANIFEST, json.dumps(self._manifest | changes, indent=1) + "\n")

    def _clear_parts(self) -> None:
        shutil.rmtree(self.path / PARTS, ignore_errors=True)

    def _saved(self, part: Path) -> Rows | None:
        try:
            return list(json.loads(part.read_bytes()))
        except (OSError, ValueError, TypeError):
            return None

    def tables(
        self, threads: int, scheduler: str | None, progress: Progress | None
    ) -> dict[str, pd.DataFrame]:
        """Each study's table, and the verdicts on any claims. Only jobs that are not yet done are run."""
        if self._finished:
            tables = {
                table["name"]: pd.DataFrame(table["columns"]).fillna(np.nan).infer_objects()
                for table in self._finished
            }
        else:
            tables = self._run(threads, scheduler, progress)
        if self._spec.claims:
            tables["claims"] = pd.DataFrame(
                [judge(claim, tables[claim.study]) for claim in self._spec.claims]
            )
        return tables

    def _run(self, threads: int, scheduler: str | None, progress: Progress | None) -> dict[str, pd.DataFrame]:
        spec, folder = self._spec, self.path / PARTS
        folder.mkdir(exist_ok=True)
        parts = [
            [folder / f"{study.name}.{n}.json" for n in range(len(jobs))]
            for study, jobs in zip(spec.studies, spec.jobs, strict=True)
        ]
        every = [
            pair
            for paths, jobs in zip(parts, spec.jobs, strict=True)
            for pair in zip(paths, jobs, strict=True)
        ]
        to_do = {part: job for part, job in every if self._saved(part) is None}
        results = zip(run_jobs(to_do.values(), threads, scheduler), to_do, strict=True)
        for done, (rows, part) in enumerate(results, len(every) - len(to_do) + 1):
            write_atomically(part, json.dumps(rows))
            if progress:
                progress(done, len(every))
        return {
            study.name: table_of(study, [row for part in paths for row in self._saved(part) or []])
            for study, paths in zip(spec.studies, parts, strict=True)
        }

    def publish(self, tables: Mapping[str, pd.DataFrame], report: Mapping[str, bytes | str]) -> None:
        """The manifest goes last, so a folder that says it is complete is."""
        whole = [{"name": study.name, "columns": _plain(tables[study.name])} for study in self._spec.studies]
        files = {
            TABLES: json.dumps(whole),
            **{f"{name}.csv": _csv(table) for name, table in tables.items()},
            **report,
        }
        for name, content in files.items():
            write_atomically(self.path / name, content)
        for name in set(self._old_files) - set(files) - {MANIFEST}:
            (self.path / name).unlink(missing_ok=True)
        self._write_manifest(complete=True, files=list(files))
        self._clear_parts()
        for draft in self.path.glob(".*.part"):
            draft.unlink()
