"""Recognising the format of a file of hands, and starting the right reader on it."""

import io
import re
from collections.abc import Iterable, Sequence
from typing import BinaryIO

from cbsim.errors import InputError
from cbsim.formats.hands.json_tables import read_json_document, read_json_lines
from cbsim.formats.hands.pbn import read_pbn_hands
from cbsim.formats.hands.rows import HandTable, hand_in
from cbsim.formats.hands.sheets import read_parquet, read_workbook
from cbsim.formats.hands.text_tables import read_text_table
from cbsim.reading.kinds import PARQUET, WORKBOOK, binary_kind, is_pbn, refuse_unread_text
from cbsim.reading.lines import NumberedLines, is_skipped, previewed, without_opening_comments
from cbsim.reading.text import text_of, with_sample
from cbsim.rules.cards import RANKS

_FORMATS_READ = "Save the hands as CSV, PBN, JSON or an .xlsx workbook."


def read_hand_table(stream: BinaryIO) -> HandTable:
    buffered = with_sample(stream)
    if read := {WORKBOOK: read_workbook, PARQUET: read_parquet}.get(binary_kind(buffered.peek()) or ""):
        # Their readers need to seek, so a pipe is first read into memory.
        return read(buffered if buffered.seekable() else io.BytesIO(buffered.read()))
    return hands_in_text(text_of(buffered, _FORMATS_READ))


def hands_in_text(text: Iterable[str]) -> HandTable:
    """Start reading a text. Its first lines show whether it is PBN, JSON, a table or a list of hands."""
    preview, pieces = previewed(text)
    content = [line.strip() for line in preview if not is_skipped(line)]
    if not content:
        raise InputError("there are no hands: the input is empty, or begins with nothing but comments.")
    refuse_unread_text(preview, _FORMATS_READ)
    if is_pbn(preview):
        return read_pbn_hands(NumberedLines(pieces))
    if _is_one_json_document(content):
        return read_json_document(without_opening_comments(preview, pieces))
    if any(line.startswith("{") and '"' in line for line in content[:5]):
        return read_json_lines(NumberedLines(pieces))
    return read_text_table(preview, NumberedLines(pieces))


def _is_one_json_document(content: Sequence[str]) -> bool:
    """Return whether these lines begin a JSON array, or a JSON object that spans several lines.

    A line such as ["AS", "KH", ...] is one hand in a list of hands, and so does not count.
    """
    if content[0].startswith("{"):
        return not content[0].endswith(("}", "},")) and not "".join(content[1:2]).startswith("{")
    if not re.match(r'\[\s*($|[]{["])', content[0]):
        return False
    # The line is a hand if it reads as one, or if its first item is as short as a card.
    hand = hand_in(content[0])
    return not (hand and len(hand) <= len(RANKS)) and not re.match(r'\[\s*"[^"]{,3}"', content[0])
