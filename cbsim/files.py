"""Reading users' files within limits, and writing them so that nothing is ever half written or lost."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO

from cbsim.errors import InputError
from cbsim.words import quoted


def open_input(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}.") from None


def read_bytes(path: Path, limit: int) -> bytes:
    with open_input(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit >> 20} MB.")
    return data


def check_format(source: object, version: object, newest: int) -> None:
    """Refuse a stored file whose format version is missing, or newer than this cbsim reads."""
    if not isinstance(version, int) or version < 1:
        raise InputError(f"{source} has no usable format version: it says {quoted(version)}.")
    if version > newest:
        raise InputError(
            f"{source} has format {version}, but this cbsim reads up to {newest}. Upgrade cbsim."
        )


def check_output(path: Path, replace: bool = False) -> None:
    """Refuse, before any work is done, a path that cannot be written or that holds something already."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    if path.is_file() and path.stat().st_size and not replace:
        raise InputError(f"{path} already exists. Choose another name, or add --force to replace it.")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}.")


@contextmanager
def replacing(path: Path, final: Callable[[], Path] | None = None) -> Iterator[BinaryIO]:
    """Open a draft that takes this name only once it is safely on disk.

    `final`, if given, is asked for the name at that moment instead.
    """
    if path.exists() and not path.is_file():  # a device or a pipe must be written to, not replaced
        with path.open("wb") as stream:
            yield stream
        return
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(final() if final else path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def unused_path(path: Path) -> Path:
    """Return this path, or the first numbered one like it that does not exist."""
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(name for name in names if not name.exists())


def write_atomically(path: Path, data: bytes | str) -> None:
    with replacing(path) as file:
        file.write(data.encode() if isinstance(data, str) else data)
