"""The one way that results are written, so that no signal, full disk, locked file or other run loses any.

A file is written as a draft beside its name, as `advice.partial.csv` for `advice.csv`, and takes that name
only once it is whole and on disk. An error says, in a note, what was kept and how to go on.
"""

import errno
import io
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, redirect_stdout, suppress
from contextvars import ContextVar
from itertools import count, takewhile
from pathlib import Path
from typing import Any, BinaryIO, Self, cast

from cbsim.errors import InputError
from cbsim.plumbing.locks import InUse, reserved
from cbsim.plumbing.signals import uninterrupted

_standard_output: ContextVar[BinaryIO | None] = ContextVar("standard_output", default=None)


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


def is_standard_output(path: Path) -> bool:
    return path.as_posix() in ("-", "/dev/stdout", "/dev/fd/1")


def is_stream(path: Path) -> bool:
    """Return whether a path is standard output, a device or a pipe, which is never replaced."""
    return is_standard_output(path) or (path.exists() and not path.is_file())


def is_terminal(path: Path) -> bool:
    """Return whether what is saved to a name would appear on the user's terminal."""
    return is_standard_output(path) and (_standard_output.get() or sys.stdout).isatty()


@contextmanager
def only_results_on_standard_output() -> Iterator[None]:
    """Send everything that is printed to standard error, except what is saved to the name `-`."""
    token = _standard_output.set(sys.stdout.buffer)
    try:
        with redirect_stdout(sys.stderr):
            yield
    finally:
        _standard_output.reset(token)


def refuse_standard_output(path: Path, what: str) -> None:
    """Refuse the name `-` for something that is saved again and again, and so needs a place on disk."""
    if is_standard_output(path):
        raise InputError(f"{what} is saved many times, so it cannot go to standard output. Give it a name.")


class OutputFile:
    """A file that is written once or many times, and never over a change that someone else has made."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._as_found = _last_change(path)

    def write(self, data: bytes | str) -> None:
        """Write the file whole, or leave it as it was."""
        with uninterrupted():
            with self._writing(keep_unfinished=False, in_place_if_new=False) as file:
                file.write(data.encode() if isinstance(data, str) else data)
            self._as_found = _last_change(self.path)

    def saving(self, *, in_place_if_new: bool = False) -> AbstractContextManager[BinaryIO]:
        """Open the file for results that come bit by bit. If the block fails, what was written is kept.

        With `in_place_if_new`, a file that replaces nothing has its own name from the start.
        """
        return self._writing(keep_unfinished=True, in_place_if_new=in_place_if_new)

    def _writing(self, keep_unfinished: bool, in_place_if_new: bool) -> AbstractContextManager[BinaryIO]:
        if is_stream(self.path):
            return _open_stream(self.path)
        return _drafting(self.path, self._as_found, keep_unfinished, in_place_if_new)


@contextmanager
def reserve_output(path: Path, replace: bool = False) -> Iterator[OutputFile]:
    """Take a name for a run's results, and keep other runs from it until the block ends.

    It refuses, before any work is done, a name that cannot be written or that another run has. Unless
    `replace` is true, it also refuses a file that holds something.
    """
    with ExitStack() as stack:
        with naming_what_cannot_be_written(path):
            if path.is_dir() and not is_standard_output(path):
                raise InputError(f"{path} is a folder. Name a file.")
            if not is_stream(path):
                if not path.parent.is_dir():
                    raise InputError(f"cannot write {path}: there is no folder {path.parent}.")
                stack.enter_context(reserved(path))
                if not replace:
                    refuse_to_replace(path)
                _try_writing(path)
        yield OutputFile(path)


def refuse_to_replace(path: Path) -> None:
    if _holds_something(path):
        raise InputError(f"{path} already exists. Choose another name, or add --force to replace it.")


@contextmanager
def naming_what_cannot_be_written(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write under a name into an `InputError`. A full disk is not one."""
    try:
        yield
    except PermissionError:
        raise InputError(
            f"cannot write {path}: it or its folder is read-only, or another program has it open. "
            "Close that, or choose another name."
        ) from None
    except (OSError, ValueError) as error:
        if isinstance(error, InputError) or getattr(error, "errno", None) == errno.ENOSPC:
            raise
        raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}.") from None


def _try_writing(path: Path) -> None:
    if path.exists():
        path.open("ab").close()
    with _new_draft(_followed(path)) as draft:
        draft.close()
        Path(draft.name).unlink()


def write_atomically(path: Path, data: bytes | str) -> None:
    """Write a file whole, or leave it as it was."""
    OutputFile(path).write(data)


@contextmanager
def _open_stream(path: Path) -> Iterator[BinaryIO]:
    if not is_standard_output(path):
        with path.open("wb") as stream:
            yield stream
        return
    if not (output := _standard_output.get() or getattr(sys.stdout, "buffer", None)):
        raise InputError("standard output takes only text here, as it does in a notebook. Name a file.")
    yield output
    output.flush()


@contextmanager
def _drafting(
    path: Path, as_found: tuple[int, int] | None, keep_unfinished: bool, in_place_if_new: bool
) -> Iterator[BinaryIO]:
    """Open a draft, which takes this name if the block ends well. A link is followed, and a mode is kept."""
    target = _followed(path)
    in_place = in_place_if_new and not _holds_something(target)
    with WholeWrites(str(target), "w") if in_place else _new_draft(target) as file:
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


@contextmanager
def _new_draft(target: Path) -> Iterator[WholeWrites]:
    """Create a draft under the first free name, which no other run can take until the block ends."""
    for name in _draft_names(target):
        with ExitStack() as stack:
            try:
                stack.enter_context(reserved(name))
                file = stack.enter_context(WholeWrites.created_like(name, target, "x"))
            except (InUse, FileExistsError):
                continue
            yield file
            return


def _clear_earlier_drafts(target: Path, draft: Path, newest: Path) -> None:
    """Delete those drafts of earlier runs that hold nothing which the newest file does not."""
    for earlier in list(takewhile(lambda name: name == draft or name.exists(), _draft_names(target))):
        with suppress(OSError, InUse), reserved(earlier):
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
    return numbered(marked(path, "partial"))


def numbered(path: Path) -> Iterator[Path]:
    """Yield a name, and then others like it: game.jsonl, game-2.jsonl, game-3.jsonl and so on."""
    return (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))


def marked(path: Path, word: str) -> Path:
    """Return a name with a word before its ending, as in report.edited.md."""
    return path.with_name(f"{path.stem}.{word}{path.suffix}")


def unused_path(path: Path) -> Path:
    """Return this path, or the first numbered one like it that does not exist."""
    return next(name for name in numbered(path) if not os.path.lexists(name))


def checkpoint_for(out: Path) -> Path:
    """Return the name of the file from which a stopped run that was writing `out` goes on."""
    return out.with_name(out.name + ".checkpoint")
