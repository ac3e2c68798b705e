"""Reading users' files within limits, and writing them so that nothing is ever half written or lost."""

import codecs
import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import BinaryIO, cast

from cbsim.errors import InputError, quoted

LONGEST_LINE = 1_000_000

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}


def _as_windows_text(error: UnicodeError) -> tuple[str, int]:
    """Bytes that are not UTF-8 most likely came from a Western Windows program."""
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("cbsim-windows", _as_windows_text)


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


def read_text(path: Path, limit: int) -> str:
    return "".join(lines_of(io.BytesIO(read_bytes(path, limit))))


def lines_of(stream: BinaryIO) -> Iterator[str]:
    """A text file's lines, whatever its encoding and line ends."""
    buffered = io.BufferedReader(cast(io.RawIOBase, stream))
    head = buffered.peek(4)[:64]
    if head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1", b"\x1f\x8b", b"%PDF")):
        raise InputError("this is a workbook or another binary file, not text. Save it as CSV.")
    encoding = next((name for mark, name in _MARKS.items() if head.startswith(mark)), "utf-8-sig")
    if encoding == "utf-8-sig" and head.count(0) > len(head) // 4:
        encoding = "utf-16-be" if head[0] == 0 else "utf-16-le"
    text = io.TextIOWrapper(buffered, encoding, "cbsim-windows" if encoding == "utf-8-sig" else "replace")
    for number, line in enumerate(iter(lambda: text.readline(LONGEST_LINE + 1), ""), 1):
        if len(line) > LONGEST_LINE:
            raise InputError(f"line {number} is longer than the limit of {LONGEST_LINE:,} characters.")
        yield line.lstrip("\ufeff").rstrip("\x1a")  # marks left by joining files, and by DOS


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
    if path.is_file() and path.stat().st_size and not replace:
        raise InputError(f"{path} already exists. Choose another name, or add --force to replace it.")
    if not path.parent.is_dir():
        raise InputError(f"cannot write {path}: there is no folder {path.parent}.")


@contextmanager
def replacing(path: Path, final: Callable[[], Path] | None = None) -> Iterator[BinaryIO]:
    """A file that takes this name only once it is on disk; or another, if `final` then gives one."""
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


def unused(path: Path) -> Path:
    """This name, or the first like it that nothing has."""
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(name for name in names if not name.exists())


def write_atomically(path: Path, data: bytes | str) -> None:
    with replacing(path) as file:
        file.write(data.encode() if isinstance(data, str) else data)
