"""Opening users' files, within limits."""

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
