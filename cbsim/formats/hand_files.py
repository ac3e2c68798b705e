"""Reading a file of hands as a stream of rows, in whichever format it is."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from cbsim.errors import InputError
from cbsim.formats.csv_hands import is_skipped, read_text_table, without_opening_comments
from cbsim.formats.file_kinds import PARQUET, WORKBOOK, binary_kind, is_pbn, refuse_unread_text
from cbsim.formats.hand_rows import HandTable, hand_in
from cbsim.formats.json_hands import read_json_document, read_json_lines
from cbsim.formats.lines import NumberedLines, previewed
from cbsim.formats.pbn_hands import read_pbn_hands
from cbsim.formats.sheet_hands import read_parquet, read_workbook
from cbsim.formats.text_files import text_of, with_sample
from cbsim.rules.cards import RANKS

WAY_OUT = "Save the hands as CSV, PBN, JSON or an .xlsx workbook."


def read_hand_table(stream: BinaryIO) -> HandTable:
    buffered = with_sample(stream)
    if read := {WORKBOOK: read_workbook, PARQUET: read_parquet}.get(binary_kind(buffered.peek()) or ""):
        return read(buffered if buffered.seekable() else io.BytesIO(buffered.read()))
    return hands_in_text(text_of(buffered, WAY_OUT))


def hands_in_text(text: Iterable[str]) -> HandTable:
    """Start reading a text, whose first lines tell PBN, JSON, a table and a list of hands apart."""
    preview, pieces = previewed(text)
    content = [line.strip() for line in preview if not is_skipped(line)]
    if not content:
        raise InputError("there are no hands: the input is empty, or begins with nothing but comments.")
    refuse_unread_text(preview, WAY_OUT)
    if is_pbn(preview):
        return read_pbn_hands(NumberedLines(pieces))
    if _is_one_json_document(content):
        return read_json_document(without_opening_comments(preview, pieces))
    if any(line.startswith("{") and '"' in line for line in content[:5]):
        return read_json_lines(NumberedLines(pieces))
    return read_text_table(preview, NumberedLines(pieces))


def _is_one_json_document(content: Sequence[str]) -> bool:
    """Return whether these lines begin an array or an indented object, and not a hand's list of cards."""
    if content[0].startswith("{"):
        return not content[0].endswith(("}", "},")) and not "".join(content[1:2]).startswith("{")
    if not re.match(r'\[\s*($|[]{["])', content[0]):
        return False
    hand = hand_in(content[0])
    return not (hand and len(hand) <= len(RANKS)) and not re.match(r'\[\s*"[^"]{,3}"', content[0])
