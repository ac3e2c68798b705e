"""Writing files so that no signal, full disk, locked file or second run can lose a result.

Every command saves through this module, and docs/saving.md states what it promises. A command calls
`reserve_output` before its work, and writes through the `OutputFile` that it gets.

A file is first written as a draft, such as `advice.partial.csv` for `advice.csv`, and is renamed only once it
is complete and on disk. If that fails, a note on the exception says what was kept. The name `-` stands for
standard output, which like a pipe or a device is written directly.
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

from cbsim.errors import InputError, Remedy, Setting
from cbsim.plumbing.locks import InUse, reserved
from cbsim.plumbing.signals import uninterrupted

# The real standard output, while `only_results_on_standard_output` has sent `sys.stdout` elsewhere.
_standard_output: ContextVar[BinaryIO | None] = ContextVar("standard_output", default=None)


class NotReplaced(OSError):
    """The results are complete, but their draft could not be renamed. They are in the file `kept`."""

    kept: Path


class WholeWrites(io.FileIO):
    """An unbuffered file in which each write is all or nothing, so that a full disk cuts no row short."""

    @classmethod
    def created_like(cls, path: Path, like: Path, how: str) -> Self:
        """Open a file with the permissions of `like`, so that the draft of a private file is private too.

        `how` is a mode of `open`, such as "x" or "a".
        """
        if not like.exists():
            return cls(str(path), how)
        mode = stat.S_IMODE(like.stat().st_mode)
        file = cls(str(path), how, opener=lambda name, flags: os.open(name, flags, mode))
        with suppress(OSError):  # some disks have no permissions
            path.chmod(mode)  # the umask may have narrowed them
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
    """Return whether a path is standard output, a device or a pipe. Those are written with no draft."""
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
    """A file that a run writes, once or many times.

    If anyone else changes it during the run, their version stays and ours is left in its draft.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._as_found = _last_change(path)

    def write(self, data: bytes | str) -> None:
        """Replace the file's content. If that fails, the file is left as it was."""
        with uninterrupted():
            with self._writing(keep_unfinished=False, in_place_if_new=False) as file:
                file.write(data.encode() if isinstance(data, str) else data)
            self._as_found = _last_change(self.path)

    def saving(self, *, in_place_if_new: bool = False) -> AbstractContextManager[BinaryIO]:
        """Open the file for results that come bit by bit. If the block fails, what was written is kept.

        With `in_place_if_new`, a file that replaces nothing is written under its own name, with no draft.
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
    """Refuse a name at which there is already a file, unless that is empty."""
    if _holds_something(path):
        remedy = Remedy("Choose another name, or add {} to replace it.", Setting("force"))
        raise InputError(f"{path} already exists.", remedy=remedy)


@contextmanager
def naming_what_cannot_be_written(path: Path) -> Iterator[None]:
    """Report a name that the system will not write to as an `InputError`. A full disk stays an `OSError`."""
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
    """Raise the error that writing would, and change nothing."""
    if path.exists():
        path.open("ab").close()
    with _new_draft(_followed(path)) as draft:
        draft.close()
        Path(draft.name).unlink()


def write_atomically(path: Path, data: bytes | str) -> None:
    """Write a file whose name, or folder, the run has already reserved. A failure leaves it as it was."""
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
    """Open a draft, which is renamed to `path` if the block succeeds. A link is followed, not replaced.

    `as_found` is the file's `_last_change` when the run began. If the block fails, the draft is deleted,
    unless `keep_unfinished` is true and it holds something.
    """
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
                stop.filename = str(path)  # the user knows this name, and not the draft's
            if keep_unfinished and _holds_something(draft):
                _clear_earlier_drafts(target, draft, draft)
                stop.add_note(f"What was finished is in {draft}.")
            elif not (in_place and as_found):  # an empty file that was there before the run stays
                draft.unlink(missing_ok=True)
            raise
        if not in_place:
            with uninterrupted():
                _put_in_place(draft, target, as_found)
                _clear_earlier_drafts(target, draft, target)


def _put_in_place(draft: Path, target: Path, as_found: tuple[int, int] | None) -> None:
    """Rename a finished draft. If the target is locked or has been changed, raise `NotReplaced`."""
    try:
        if _last_change(target) not in (as_found, None):
            raise OSError(errno.EEXIST, "it was changed during the run")
        if target.exists() and target.stat().st_nlink > 1:  # a rename would break its hard links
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
    """Delete the drafts that earlier runs left, where that loses nothing.

    `newest` is the file that this run wrote. An earlier draft goes only if `newest` begins with all of it.
    """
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
    """Return a file's time of modification and its size, or None if there is no such file."""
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
    """Return the name of the file from which a stopped run that was writing `out` can resume."""
    return out.with_name(out.name + ".checkpoint")
