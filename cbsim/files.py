"""Reading users' files within limits, and writing them so that nothing is ever half written or lost."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from cbsim.errors import InputError, quoted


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
    if path.exists() and not replace:
        raise InputError(f"{path} already exists. Choose another name, or add --force to replace it.")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}.")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes this name only once it is whole and on disk."""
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
        draft.replace(path)
    except OSError as error:
        error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, data: bytes | str) -> None:
    with replacing(path) as file:
        file.write(data.encode() if isinstance(data, str) else data)
