"""Decoding a user's file into lines of text, as a stream, whatever its encoding and line ends."""

import io
import tomllib
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO, cast

from cbsim.errors import InputError, Notice
from cbsim.plumbing.files import encoding_of, read_bytes
from cbsim.reading.kinds import binary_kind, not_read, refuse_code_fence
from cbsim.reading.lines import LONGEST_LINE

# The encoding is judged from this many bytes. A pipe gets fewer, so that its first rows are answered sooner.
SAMPLE_OF_FILE, SAMPLE_OF_PIPE = 4 << 20, 32 << 10


def _warn(text: str) -> None:
    warnings.warn(text, Notice, stacklevel=2)


def read_text(path: Path, limit: int) -> str:
    """Return the whole text of a file that has at most `limit` bytes."""
    buffered = with_sample(io.BytesIO(read_bytes(path, limit)))
    try:
        return "".join(text_of(buffered, note=lambda text: _warn(f"{path}: {text}")))
    except InputError as error:
        raise error.at(str(path)) from None


def read_toml(path: Path, limit: int, way_out: str = "") -> dict[str, Any]:
    """Parse a TOML file of at most `limit` bytes. `way_out` is added to the message if it is not valid."""
    text = read_text(path, limit)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        refuse_code_fence(text.splitlines(), f" of {path}")
        if "\N{NO-BREAK SPACE}" in text:
            way_out = (
                " It has a no-break space, as text copied from a web page may. Type a plain space there."
            )
        raise InputError(f"{path} is not valid TOML: {error}.{way_out}") from None


def with_sample(stream: BinaryIO) -> io.BufferedReader:
    """Return the stream with a buffer so large that `peek` gives the sample that shows its encoding."""
    # A few bytes more than the sample tell chardet that the text goes on, perhaps inside a character.
    return io.BufferedReader(cast(io.RawIOBase, stream), _sample_size(stream) + 4)


def _sample_size(stream: BinaryIO) -> int:
    return SAMPLE_OF_FILE if stream.seekable() else SAMPLE_OF_PIPE


def text_of(
    buffered: io.BufferedReader, way_out: str = "Save it as plain text.", note: Callable[[str], None] = _warn
) -> Iterator[str]:
    """Yield a file's lines, whatever its encoding and line ends. An overlong line comes in several pieces.

    Pass the stream through `with_sample` first. `way_out` ends the error for a binary file. `note` is called
    with a warning if the text is read as Windows-1252, because other code pages look just the same.
    """
    sample = buffered.peek()
    if kind := binary_kind(sample):
        raise not_read(kind, way_out)
    encoding = encoding_of(sample, _sample_size(buffered))
    if encoding == "cp1252":
        note("the text is not UTF-8, so it is read as Windows-1252. If names look wrong, save it as UTF-8.")
    text = io.TextIOWrapper(buffered, encoding)
    try:
        for piece in iter(partial(text.readline, LONGEST_LINE + 1), ""):
            # Joining two files leaves a byte-order mark in the middle, and DOS ends a file with Ctrl-Z.
            yield piece.lstrip("\ufeff").rstrip("\x1a")
    except UnicodeError:
        raise InputError(f"some of this is not text in {text.encoding}. Save all of it as UTF-8.") from None
