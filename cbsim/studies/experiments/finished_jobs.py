"""The jobs that an experiment has finished, each in a file of its own, from which a stopped run goes on."""

import json
import re
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Any

from cbsim.plumbing.saving import write_atomically
from cbsim.studies.kinds.base import JobRows

USUAL_NAME = ".parts"
_JOB_FILE = re.compile(r"(.+)\.\d+(\.partial(-\d+)?)?\.json")


def saved_list(path: Path) -> list[Any] | None:
    """Return the list in a JSON file, or None if it is missing or damaged, and so has to be made again."""
    try:
        saved = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    return saved if isinstance(saved, list) else None


class FinishedJobs:
    """A folder of them. It deletes only the files of jobs, so anything else that is put there is safe."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def rows(self, study: str, number: int) -> JobRows | None:
        return saved_list(self.path / f"{study}.{number}.json")

    def save(self, study: str, number: int, rows: JobRows) -> None:
        self.path.mkdir(exist_ok=True)
        write_atomically(self.path / f"{study}.{number}.json", json.dumps(rows))

    def delete(self, studies: Collection[str]) -> int:
        """Delete these studies' jobs, and the folder if that leaves it empty. Return how many there were."""
        files = [
            file
            for file in self.path.glob("*.json")
            if (match := _JOB_FILE.fullmatch(file.name)) and match[1] in studies
        ]
        for file in files:
            file.unlink()
        with suppress(OSError):
            self.path.rmdir()
        return len(files)
