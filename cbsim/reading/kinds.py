"""Recognising a file's format from how it begins.

Most formats here are ones that cbsim does not read. Recognising them lets an error say "this is a PDF
document", where a reader would only complain about the first line.
"""

import re
from collections.abc import Iterable, Sequence

from cbsim.errors import InputError

WORKBOOK, PARQUET = "a workbook", "a Parquet table"

# The first pattern that matches is taken. Most documents are zip archives, and are told apart by the names of
# the files inside.
_ZIP = rb"PK\x03\x04.*?"
_BINARY_KINDS = {
    _ZIP + rb"header\.npy": "a file of weights",
    _ZIP + rb"(word/|opendocument\.text)": "a word processor's document",
    _ZIP + rb"Index/\w+\.iwa": "an Apple Numbers or Pages document",
    _ZIP + rb"(xl/|opendocument\.spreadsheet|\[Content_Types\])": WORKBOOK,
    rb"PK\x03\x04": "a zip archive",
    rb"\xd0\xcf\x11\xe0": WORKBOOK,
    rb"PAR1": PARQUET,
    rb"\x1f\x8b": "a gzip archive",
    rb"%PDF": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb"SQLite format": "an SQLite database",
    rb".{0,8}Euchre (Game|Match) Notation": "Euchre Game Notation in its binary form",
}
# These must match at the very start of the text, since a comment or a cell could quote any of them.
_UNREAD_TEXT_KINDS = {
    r"\{\\rtf": "a rich text document",
    r"<(\?xml|!doctype|html)": "an XML or HTML document",
    r'(\[\w+ "[^"\n]*"\]\s*)*?\[White "': "a chess game in PGN",
    r"(\w\w\|[^|]*\|\s*)*?md\|[1-4][SHDC]": "a bridge record in LIN",
    r"% ?RB[NX]\b|([A-Z] .*\n)*?H [NESW][:;]": "a bridge record in RBN",
}
# PBN has a version line, a line that is just one tag, or one of the standard's own tags near a line's start.
_PBN = re.compile(
    r'^% ?P[BT]N\b|^\[\w+ "[^"\n]*"\]$|'
    r"^(?:[ \t]*|\{[^{}]*\}[ \t]*|\[.*\][ \t]{0,9})\[\s*"
    r'(?:Event|Site|Date|Board|West|North|East|South|Dealer|Deal|GameCode)\s*"',
    re.IGNORECASE | re.MULTILINE,
)


def binary_kind(sample: bytes) -> str | None:
    """Return the kind of binary file that begins with these bytes, or None if the file may be text."""
    for pattern, kind in _BINARY_KINDS.items():
        if re.match(pattern, sample, re.DOTALL):
            return kind
    return None


def not_read(kind: str, way_out: str) -> InputError:
    """Return the error for a file of the wrong kind. `way_out` is a sentence that says what to do instead."""
    return InputError(f"this is {kind}, which is not read here. {way_out}")


def refuse_code_fence(lines: Iterable[str], of_file: str = "") -> None:
    """Refuse text that was copied from a chat or a web page with its Markdown code fence.

    `of_file` follows the line's number in the error, as in " of spec.toml".
    """
    for number, line in enumerate(lines, 1):
        if line.lstrip().startswith(("```", "~~~")):
            raise InputError(
                f"line {number}{of_file} is a Markdown code fence. Keep only what is between the two fences."
            )
        if '"' in line:  # a quoted cell or value may have a fence of its own
            return


def refuse_unread_text(preview: Sequence[str], way_out: str) -> None:
    """Refuse a text whose first lines show a format that cbsim recognises but has no reader for."""
    text = "".join(preview).lstrip()
    for pattern, kind in _UNREAD_TEXT_KINDS.items():
        if re.match(pattern, text, re.IGNORECASE):
            raise not_read(kind, way_out)
    if not is_pbn(preview):  # the PBN reader skips a fence, like any text between its games
        refuse_code_fence(preview)


def is_pbn(preview: Sequence[str]) -> bool:
    return bool(_PBN.search("".join(preview)))
