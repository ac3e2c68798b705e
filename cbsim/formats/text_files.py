"""Turning a user's file into lines of text."""

import io
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

import charset_normalizer

from cbsim.errors import InputError
from cbsim.files import read_bytes

LONGEST_LINE = 1_000_000
# Left to choose among every code page, the library would often misread a file that has a single accent.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# The encoding is judged from this much. A pipe gets less, so that its first rows are answered as they come.
SAMPLE_OF_FILE, SAMPLE_OF_PIPE = 4 << 20, 32 << 10

_NOT_TEXT = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"\x1f\x8b", b"%PDF")


def read_text(path: Path, limit: int) -> str:
    return "".join(lines_of(io.BytesIO(read_bytes(path, limit))))


def lines_of(stream: BinaryIO) -> Iterator[str]:
    """Yield a text file's lines, whatever its encoding and line ends, without reading all of it first."""
    size = SAMPLE_OF_FILE if stream.seekable() else SAMPLE_OF_PIPE
    buffered = io.BufferedReader(cast(io.RawIOBase, stream), size)
    sample = buffered.peek()
    if sample.startswith(_NOT_TEXT):
        raise InputError("this is a workbook or another binary file, not text. Save it as CSV.")
    match = charset_normalizer.from_bytes(
        _whole_characters(sample) if len(sample) == size else sample,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError("this is not text in an encoding that cbsim reads. Save it as UTF-8.")
    text = io.TextIOWrapper(buffered, match.encoding)
    try:
        for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
            if len(line) > LONGEST_LINE:
                raise InputError(f"line {number} is longer than the limit of {LONGEST_LINE:,} characters.")
            yield line.lstrip("\ufeff").rstrip("\x1a")  # marks left by joining files, and by DOS
    except UnicodeError:
        raise InputError(
            f"this text begins as {match.encoding}, and then is not. Save all of it as UTF-8."
        ) from None


def _whole_characters(sample: bytes) -> bytes:
    """Shorten a sample that was cut from a longer file, so that it does not end inside a character."""
    end = len(sample)
    while end and sample[end - 1] >= 0x80:
        end -= 4
    return sample[:end]
