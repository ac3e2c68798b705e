"""Turning a user's file into text, a little at a time."""

import io
import tomllib
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, cast

import charset_normalizer

from cbsim.errors import InputError
from cbsim.files import read_bytes
from cbsim.formats.file_kinds import binary_kind, not_read

NumberedLines = Iterator[tuple[int, str]]

LONGEST_LINE = 1_000_000
# Left to choose among every code page, the library would often misread a file that has a single accent.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
# The encoding is judged from this much. A pipe gets less, so that its first rows are answered as they come.
SAMPLE_OF_FILE, SAMPLE_OF_PIPE = 4 << 20, 32 << 10
PREVIEW_LINES = 1000  # from which the kind of text is told


def read_text(path: Path, limit: int) -> str:
    return "".join(text_of(with_sample(io.BytesIO(read_bytes(path, limit)))))


def read_toml(path: Path, limit: int, way_out: str = "") -> dict[str, Any]:
    text = read_text(path, limit)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid TOML: {error}.{way_out}") from None


def with_sample(stream: BinaryIO) -> io.BufferedReader:
    """Return a stream whose `peek` shows how it begins."""
    return io.BufferedReader(cast(io.RawIOBase, stream), _sample_size(stream))


def _sample_size(stream: BinaryIO) -> int:
    return SAMPLE_OF_FILE if stream.seekable() else SAMPLE_OF_PIPE


def text_of(buffered: io.BufferedReader, way_out: str = "Save it as plain text.") -> Iterator[str]:
    """Yield a file's lines, whatever its encoding and line ends. An overlong line comes in several pieces."""
    sample, size = buffered.peek(), _sample_size(buffered)
    if kind := binary_kind(sample):
        raise not_read(kind, way_out)
    match = charset_normalizer.from_bytes(
        _whole_characters(sample) if len(sample) == size else sample,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError("this is not text in an encoding that cbsim reads. Save it as UTF-8.")
    text = io.TextIOWrapper(buffered, match.encoding)
    try:
        for piece in iter(lambda: text.readline(LONGEST_LINE + 1), ""):
            yield piece.lstrip("\ufeff").rstrip("\x1a")  # marks left by joining files, and by DOS
    except UnicodeError:
        raise InputError(
            f"this text begins as {match.encoding}, and then is not. Save all of it as UTF-8."
        ) from None


def previewed(pieces: Iterable[str]) -> tuple[list[str], Iterator[str]]:
    """Return the first lines of a text, and the whole of it."""
    rest, preview, length = iter(pieces), [], 0
    for piece in rest:
        preview.append(piece)
        length += len(piece)
        if len(preview) == PREVIEW_LINES or length > LONGEST_LINE:
            break
    return preview, chain(preview, rest)


def numbered_lines(pieces: Iterable[str]) -> NumberedLines:
    for number, line in enumerate(pieces, 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"line {number} is longer than the limit of {LONGEST_LINE:,} characters.")
        yield number, line


def _whole_characters(sample: bytes) -> bytes:
    """Shorten a sample that was cut from a longer file, so that it does not end inside a character."""
    end = len(sample)
    while end and sample[end - 1] >= 0x80:
        end -= 4
    return sample[:end]
