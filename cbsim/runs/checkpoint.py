"""The file in which a run saves each job's result, so that the same command can resume after a stop.

A checkpoint is JSON Lines: a header, and then `[fingerprint, result]` for each finished job, in order. Every
version of cbsim recognises the header, but uses only the results that the very same code saved.
This module reads and writes the lines, and `runner.py` decides which of them can be used.
"""

import json
import os
from collections.abc import Generator, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from cbsim.errors import InputError
from cbsim.players.watched_files import FileDigests
from cbsim.plumbing.files import check_format, open_input
from cbsim.plumbing.saving import WholeWrites

CHECKPOINT_FORMAT = 1
_KIND = "batch checkpoint"  # the format's name, whichever command writes it
_HEADER = json.dumps({"kind": _KIND, "format": CHECKPOINT_FORMAT}).encode() + b"\n"
_LONGEST_HEADER = 1000  # bytes, so that a large file of the user's is not read whole


class Fingerprint(msgspec.Struct, frozen=True):
    """Digests of everything that a job's result depends on."""

    cbsim: str  # its code and built-in weights
    settings: str  # what all the jobs of a series share, such as the flags
    input: str  # the job's number and its own input, such as a row of a batch
    files: FileDigests  # the user's files that the job's players are made from, or have read


_OF_ANOTHER_VERSION = Fingerprint("", "", "", {})  # stands in for a fingerprint of another shape


class SavedJob(NamedTuple):
    """One line of a checkpoint."""

    fingerprint: Fingerprint
    result: Any  # as JSON gives it back
    end: int  # the offset in the file at which the line ends


class Checkpoint:
    """A checkpoint's file, which is created when the first result is added.

    The caller must keep other runs away from the name, with `plumbing.locks`.
    """

    def __init__(self, path: Path, like: Path | None = None, sync: bool = False) -> None:
        """Refuse the path if it holds a file that is not a checkpoint.

        A new file gets the permissions of the file `like`. With `sync`, each result is flushed to the disk
        as it is added, so that it survives a power cut. That is too slow for jobs of a few milliseconds.
        """
        self.path, self._like, self._sync = path, like or path, sync
        if self._size():
            self._check_header()

    def _size(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    def _check_header(self) -> None:
        header = None
        with suppress(ValueError), open_input(self.path) as file:
            header = json.loads(file.readline(_LONGEST_HEADER))
        if not isinstance(header, dict) or header.get("kind") != _KIND:
            raise InputError(
                f"{self.path} is not a checkpoint, and this run needs that name for its own. Move it."
            )
        check_format(self.path, header.get("format"), CHECKPOINT_FORMAT)

    def saved_jobs(self) -> Generator[SavedJob, None, None]:
        """Yield the saved jobs in order, up to the first line that is damaged or cut short."""
        if not self._size():
            return
        with self.path.open("rb") as file:
            end = len(file.readline())
            for line in file:
                try:
                    fingerprint, result = json.loads(line)
                except (ValueError, TypeError, RecursionError):
                    return
                if not line.endswith(b"\n"):
                    return
                end += len(line)
                yield SavedJob(_read_fingerprint(fingerprint), result, end)

    def drop_after(self, last_kept: SavedJob | None) -> None:
        """Remove every line after this job's. With None, remove the whole file."""
        if last_kept:
            os.truncate(self.path, last_kept.end)
        else:
            self.delete()

    def add(self, finished: Iterable[tuple[Fingerprint, object]]) -> None:
        """Append these results. If the disk fills, the file is left as it was."""
        # This uses the standard library, since msgspec would write an infinite standard error as null.
        lines = "".join(
            json.dumps([msgspec.structs.asdict(fingerprint), result]) + "\n"
            for fingerprint, result in finished
        )
        try:
            with WholeWrites.created_like(self.path, self._like, "a") as file:
                file.write((b"" if file.tell() else _HEADER) + lines.encode())
                if self._sync:
                    os.fsync(file.fileno())
        finally:
            if not self._size():
                self.delete()

    def delete(self) -> None:
        self.path.unlink(missing_ok=True)


def _read_fingerprint(saved: object) -> Fingerprint:
    try:
        return msgspec.convert(saved, Fingerprint)
    except msgspec.ValidationError:
        return _OF_ANOTHER_VERSION
