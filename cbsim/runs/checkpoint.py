"""The rows that a batch or a dataset has so far, from which the same command goes on after any kind of stop.

A checkpoint is JSON Lines: a header, and then a line for each answer. A line is used again only for
the same question, flags, players' files and cbsim, so going on gives just what an unbroken run would.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any
from warnings import warn

from cbsim.errors import InputError, Notice
from cbsim.players.watched_files import FileDigests
from cbsim.plumbing.files import check_format, open_input
from cbsim.plumbing.locks import reserved
from cbsim.plumbing.saving import NotReplaced, WholeWrites
from cbsim.runs.digests import cbsim_digest, digest_of

CHECKPOINT_FORMAT = 1
_DIGESTS = 3  # in an answer's origin
_KIND = "batch checkpoint"
_HEADER = json.dumps({"kind": _KIND, "format": CHECKPOINT_FORMAT}).encode() + b"\n"


def origin_of(question: object, files: FileDigests) -> str:
    """Return all that an answer depends on, as three digests: cbsim, the players' files and the question."""
    return f"{cbsim_digest()} {digest_of(repr(files))} {digest_of(repr(question))}"


def _difference(saved: str, origin: str) -> str:
    """Return words for how a saved answer's origin differs. That of version 0.1.0 has fewer digests."""
    before, now = saved.split(), origin.split()
    if len(before) != _DIGESTS or before[0] != now[0]:
        return "by another version of cbsim"
    return "for other rows or flags" if before[2] != now[2] else "with other weights or profiles"


class Checkpoint:
    def __init__(self, path: Path, file: WholeWrites, saved: Iterator[bytes]) -> None:
        self.path, self._file, self._saved = path, file, saved
        self._used = len(_HEADER)  # in bytes

    def is_of_another_question(self, origin: str) -> bool:
        """Return whether the first answer is known to be to another question. Ask before any is taken."""
        line = next(self._saved, b"")
        self._saved = chain([line], self._saved)
        saved = _read_line(line)[0].split()
        return len(saved) == _DIGESTS and saved[-1] != origin.split()[-1]

    def saved_answer(self, origin: str) -> Any:
        """Return the next answer if it has this origin. Otherwise drop the rest, say why, and return None."""
        line = next(self._saved, b"")
        saved_origin, answer = _read_line(line)
        if saved_origin == origin:
            self._used += len(line)
            return answer
        if answer is not None:
            which = "the later" if self._used > len(_HEADER) else "the"
            warn(
                f"{which} answers in {self.path} were made {_difference(saved_origin, origin)}, "
                "so they are being made again.",
                Notice,
                stacklevel=1,
            )
        self._saved = iter(())
        self._file.truncate(self._used)
        return None

    def add(self, origin: str, answer: object) -> None:
        self._file.seek(0, os.SEEK_END)
        self._file.write(json.dumps([origin, answer]).encode() + b"\n")


def _read_line(line: bytes) -> tuple[str, object]:
    """Return a line's origin and answer. One that is damaged or cut short has neither."""
    try:
        origin, answer = json.loads(line)
    except (ValueError, TypeError, RecursionError):
        return "", None
    return (str(origin), answer) if line.endswith(b"\n") else ("", None)


@contextmanager
def open_checkpoint(path: Path, like: Path) -> Iterator[Checkpoint]:
    """Open a checkpoint with the mode of `like`. It is deleted once the results are whole."""
    with reserved(path), _opened(path, like) as checkpoint:
        yield checkpoint


@contextmanager
def _opened(path: Path, like: Path) -> Iterator[Checkpoint]:
    if path.exists() and path.stat().st_size:
        _check_header(path)
    try:
        with WholeWrites.created_like(path, like, "a") as file, path.open("rb") as saved:
            if not file.tell():
                file.write(_HEADER)
            saved.readline()
            yield Checkpoint(path, file, iter(saved))
    except BaseException as stop:
        if path.exists() and (isinstance(stop, NotReplaced) or path.stat().st_size <= len(_HEADER)):
            path.unlink()
        raise
    path.unlink()


def _check_header(path: Path) -> None:
    header = None
    with suppress(ValueError), open_input(path) as file:
        header = json.loads(file.readline(10 * len(_HEADER)))
    if not isinstance(header, dict) or header.get("kind") != _KIND:
        raise InputError(f"{path} is not a batch's checkpoint or a dataset's, and is in the way. Move it.")
    check_format(path, header.get("format"), CHECKPOINT_FORMAT)
