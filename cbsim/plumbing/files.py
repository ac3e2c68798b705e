"""Opening a user's file with a clear error if that fails, and finding its encoding and format version."""

from pathlib import Path
from typing import BinaryIO

from cbsim.errors import InputError
from cbsim.words import quoted

# With more code pages to choose from, chardet misreads up to a tenth of small Windows-1252 files.
ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]


def open_input(path: Path) -> BinaryIO:
    try:
        return path.open("rb")
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}.") from None


def read_bytes(path: Path, limit: int) -> bytes:
    """Return all of a file, or refuse one of more than `limit` bytes."""
    with open_input(path) as file:
        data = file.read(limit + 1)
    if len(data) > limit:
        raise InputError(f"{path} is larger than the limit of {limit >> 20} MB.")
    return data


def encoding_of(sample: bytes, most: int | None = None) -> str:
    """Return the encoding of the text that begins with these bytes, judged from at most `most` of them."""
    import chardet  # slow to import, and most commands read no file

    encoding = chardet.detect(
        sample, max_bytes=most or len(sample) + 1, include_encodings=ENCODINGS, compat_names=False
    )["encoding"]
    # A sample in plain ASCII is read as UTF-8, since the rest of the file may need that. If such a sample has
    # a control character, chardet answers None or Windows-1252.
    is_plain_ascii = encoding == "ascii" or (encoding == "cp1252" and sample.isascii())
    return encoding if encoding and not is_plain_ascii else "utf-8"


def check_format(source: object, version: object, newest: int) -> None:
    """Refuse a stored file whose format version is missing, or newer than this cbsim reads."""
    if not isinstance(version, int | float) or version < 1 or version % 1:  # R and pandas may write 1.0
        way_out = " Write the number without quotes." if isinstance(version, str) else ""
        raise InputError(f"{source} has no usable format version: it says {quoted(version)}.{way_out}")
    if version > newest:
        raise InputError(
            f"{source} has format {version}, but this cbsim reads up to {newest}. Upgrade cbsim."
        )
