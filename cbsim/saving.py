"""The one way that results are written, so that no signal, full disk, locked file or rerun loses any.

A file is written as a draft beside its name, as `advice.partial.csv` for `advice.csv`, and takes that name
only once it is whole and on disk. An error says, in a note, what was kept and how to go on.
"""

import errno
import io
import os
import shutil
import stat
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import count, takewhile
from pathlib import Path
from typing import Any, BinaryIO, Self, cast

from cbsim.errors import InputError
from cbsim.signals import uninterrupted


class NotReplaced(OSError):
    """The results are whole, but could not take the name that was asked for. They are in `kept`."""

    kept: Path


class WholeWrites(io.FileIO):
    """An unbuffered file to which each write is made whole or not at all, so that a full disk cuts no row."""

    @classmethod
    def created_like(cls, path: Path, like: Path, how: str) -> Self:
        """Open a file with the mode of another, so that what is meant for a private file stays private."""
        if not like.exists():
            return cls(str(path), how)
        mode = stat.S_IMODE(like.stat().st_mode)
        file = cls(str(path), how, opener=lambda name, flags: os.open(name, flags, mode))
        with suppress(OSError):  # some disks have no modes
            path.chmod(mode)  # which the umask may have narrowed
        return file

    def write(self, data: Any) -> int:
        start, left = self.tell(), memoryview(data).cast("B")
        try:
            while left:
                left = left[super().write(left) :]
        except OSError as error:
            self.truncate(self.seek(start))
            error.filename = str(self.name)
            raise
        return self.tell() - start


def is_stream(path: Path) -> bool:
    """Return whether a path is a device or a pipe, which is written to and never replaced."""
    return path.exists() and not path.is_file()


def check_output(path: Path, replace: bool = False) -> None:
    """Refuse, before any work is done, a path that cannot be written or that holds something already."""
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a file.")
        if is_stream(path):
            return
        if _holds_something(path) and not replace:
            raise InputError(f"{path} already exists. Choose another name, or add --force to replace it.")
        if not path.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}.")
        if path.exists():
            path.open("ab").close()
        with _new_draft(_followed(path)) as draft:
            pass
        Path(draft.name).unlink()
    except PermissionError:
        raise InputError(
            f"cannot write {path}: it or its folder is read-only, or another program has it open. "
            "Close that, or choose another name."
        ) from None
    except (OSError, ValueError) as error:
        if isinstance(error, InputError) or getattr(error, "errno", None) == errno.ENOSPC:
            raise
        raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}.") from None


class OutputFile:
    """A file that is written whole, once or many times, and never over someone else's change."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._as_found = _last_change(path)

    def write(self, data: bytes | str) -> None:
        with uninterrupted():
            with _drafting(self.path, self._as_found) as file:
                file.write(data.encode() if isinstance(data, str) else data)
            self._as_found = _last_change(self.path)


def write_atomically(path: Path, data: bytes | str) -> None:
    """Write a file whole, or leave it as it was."""
    OutputFile(path).write(data)


def saving(path: Path, *, in_place_if_new: bool = False) -> AbstractContextManager[BinaryIO]:
    """Open a file for results that come bit by bit. If the block fails, what has been written is kept.

    With `in_place_if_new`, a file that replaces nothing has its own name from the start.
    """
    return _drafting(path, _last_change(path), True, in_place_if_new)


@contextmanager
def _drafting(
    path: Path, as_found: tuple[int, int] | None, keep_unfinished: bool = False, in_place_if_new: bool = False
) -> Iterator[BinaryIO]:
    """Open a draft, which takes this name if the block ends well. A link is followed, and a mode is kept."""
    if is_stream(path):
        with path.open("wb") as stream:
            yield stream
        return
    target = _followed(path)
    in_place = in_place_if_new and not _holds_something(target)
    file = WholeWrites(str(target), "w") if in_place else _new_draft(target)
    draft = Path(file.name)
    try:
        with file:
            yield cast(BinaryIO, file)
            os.fsync(file.fileno())
    except BaseException as stop:
        if isinstance(stop, OSError) and stop.errno and stop.filename in (None, file.name):
            stop.filename = str(path)
        if keep_unfinished and _holds_something(draft):
            _clear_earlier_drafts(target, draft, draft)
            stop.add_note(f"What was finished is in {draft}.")
        elif not (in_place and as_found):
            draft.unlink(missing_ok=True)
        raise
    if not in_place:
        with uninterrupted():
            _put_in_place(draft, target, as_found)
            _clear_earlier_drafts(target, draft, target)


def _put_in_place(draft: Path, target: Path, as_found: tuple[int, int] | None) -> None:
    try:
        if _last_change(target) not in (as_found, None):
            raise OSError(errno.EEXIST, "it was changed during the run")
        if target.exists() and target.stat().st_nlink > 1:  # a rename would part it from its other names
            shutil.copyfile(draft, target)
            draft.unlink()
        else:
            draft.replace(target)
    except OSError as error:
        failure = NotReplaced(error.errno, f"cannot replace {target}: {error.strerror or error}")
        failure.kept = draft
        failure.add_note(f"The results are whole in {draft}. Rename that, once nothing has {target} open.")
        raise failure from None


def _new_draft(target: Path) -> WholeWrites:
    names = _draft_names(target)
    while True:
        with suppress(FileExistsError):
            return WholeWrites.created_like(next(names), target, "x")


def _clear_earlier_drafts(target: Path, draft: Path, newest: Path) -> None:
    """Delete those drafts of earlier runs that hold nothing which the newest file does not."""
    for earlier in list(takewhile(lambda name: name == draft or name.exists(), _draft_names(target))):
        with suppress(OSError):
            if earlier != draft and earlier.is_file() and _begins_with(newest, earlier):
                earlier.unlink()


def _begins_with(whole: Path, start: Path) -> bool:
    with whole.open("rb") as longer, start.open("rb") as shorter:
        return all(piece == longer.read(len(piece)) for piece in iter(lambda: shorter.read(1 << 20), b""))


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path)) if path.is_symlink() else path


def _holds_something(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _last_change(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_mtime_ns, path.stat().st_size) if path.exists() else None


def _draft_names(path: Path) -> Iterator[Path]:
    return _numbered(marked(path, "partial"))


def _numbered(path: Path) -> Iterator[Path]:
    return (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))


def marked(path: Path, word: str) -> Path:
    """Return a name with a word before its ending, as in report.edited.md."""
    return path.with_name(f"{path.stem}.{word}{path.suffix}")


def unused_path(path: Path) -> Path:
    """Return this path, or the first numbered one like it that does not exist."""
    return next(name for name in _numbered(path) if not name.exists())


def checkpoint_for(out: Path) -> Path:
    """Return the name of the file from which a stopped run that was writing `out` goes on."""
    return out.with_name(out.name + ".checkpoint")
