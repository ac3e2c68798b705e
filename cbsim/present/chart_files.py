"""Saving a chart, which may replace another of cbsim's charts but never someone's own document.

A saved chart carries a seal: a digest of the rest of its bytes. A file whose seal fits was drawn by cbsim and
has not been touched since. A chart that someone has annotated or cropped is their work, and is kept.
"""

import hashlib
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from matplotlib.figure import Figure

from cbsim.errors import InputError
from cbsim.plumbing.files import read_bytes
from cbsim.plumbing.saving import is_standard_output, is_stream, refuse_to_replace, reserve_output
from cbsim.present.charts import CHART_FORMATS, rendered

LARGEST_CHART = 32 << 20
# Each format's closing marker. The seal goes just before its last occurrence, where it shifts none of the
# offsets stored in the file.
_LAST_PARTS = {"png": b"\0\0\0\0IEND", "svg": b"</svg>", "pdf": b"startxref"}


@contextmanager
def chart_file(path: Path, force: bool) -> Iterator[Callable[[Figure], None]]:
    """Check and reserve a chart's file before the work begins, and yield the function that saves it."""
    kind = "png" if is_standard_output(path) else path.suffix[1:].lower()
    if kind not in CHART_FORMATS:
        raise InputError(f"a chart's name ends in .png, .svg or .pdf, and {path} does not.")
    with reserve_output(path, replace=True) as file:
        if not (force or is_stream(path) or _is_sealed(path, kind)):
            refuse_to_replace(path)
        yield lambda figure: file.write(_sealed(rendered(figure, kind), kind))


def _seal(data: bytes, kind: str) -> bytes:
    """Return a comment, in the format's own syntax, that holds the digest of a chart's bytes."""
    words = f"cbsim chart {hashlib.sha256(data).hexdigest()[:16]}".encode()
    if kind == "png":
        text = b"Comment\0" + words
        return len(text).to_bytes(4) + b"tEXt" + text + zlib.crc32(b"tEXt" + text).to_bytes(4)
    return b"<!-- %b -->\n" % words if kind == "svg" else b"%% %b\n" % words


def _sealed(data: bytes, kind: str) -> bytes:
    place = data.rindex(_LAST_PARTS[kind])
    return data[:place] + _seal(data, kind) + data[place:]


def _is_sealed(path: Path, kind: str) -> bool:
    try:
        data = read_bytes(path, LARGEST_CHART)
        end = data.rindex(_LAST_PARTS[kind])
        return data == _sealed(data[: end - len(_seal(b"", kind))] + data[end:], kind)
    except ValueError:  # it is missing, too large, or not of this format
        return False
