"""Reading JSON of any length and layout as a stream of values.

This wraps the standard library's decoder. A streaming parser such as ijson gives no line numbers, keeps the
last of two equal keys in silence, and refuses the NaN that Python writes and commas between top-level values.
"""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from cbsim.errors import InputError
from cbsim.words import quoted

LARGEST_VALUE = 64 << 20  # in characters
LEAST_READ = 4096  # we read at least this many characters at a time, so that short lines cost little

_PART_OF_A_TOKEN = re.compile(r"[\w.+\\-]*")
_NEXT_TOKEN = re.compile(r"[^\s,]")


class CutShort(InputError):
    """The file ends inside a value, as it does when a disk fills or a download breaks off."""


def _with_distinct_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    keys: dict[str, Any] = {}
    for key, value in pairs:
        if keys.setdefault(key, value) != value:
            raise InputError(f"the key {quoted(key)} is given twice. Keep one.")
    return keys


# NaN and Infinity, which are not JSON but which Python writes, are read as null.
DECODER = json.JSONDecoder(object_pairs_hook=_with_distinct_keys, parse_constant=lambda _: None)


def json_values(pieces: Iterable[str]) -> Iterator[tuple[str, object]]:
    """Yield each value's place, such as "line 3", and the value. A top-level array is given item by item."""
    window = _Window(iter(pieces))
    item = None  # inside a top-level array, the number of items so far
    while token := window.next_token():
        if token == "[" and item is None:
            item = 0
            window.skip(1)
        elif token == "]" and item is not None:
            item = None
            window.skip(1)
        elif item is None:
            yield f"line {window.line}", window.value()
        else:
            item += 1
            yield f"item {item}", window.value()
    if item is not None:
        raise CutShort(f"the file is cut short after item {item}: its array is not closed.")


class _Window:
    """The text that has been read but not yet decoded."""

    def __init__(self, pieces: Iterator[str]) -> None:
        self._pieces = pieces
        self._text, self._at = "", 0
        self.line = 1

    def skip(self, characters: int) -> None:
        self.line += self._text.count("\n", self._at, self._at + characters)
        self._at += characters

    def next_token(self) -> str:
        """Move to the next token, and return its first character, or nothing at the end of the file."""
        while not (found := _NEXT_TOKEN.search(self._text, self._at)):
            self.skip(len(self._text) - self._at)
            if not self._grow():
                return ""
        self.skip(found.start() - self._at)
        return found[0]

    def value(self) -> object:
        """Decode the next value, reading more text until it is whole."""
        while True:
            try:
                value, end = DECODER.raw_decode(self._text, self._at)
            except json.JSONDecodeError as error:
                # A fault on the last line may only mean that we have not read the whole value yet. One on an
                # earlier line is real, since no token spans lines. A crash can pad a file with zero bytes.
                rest = self._text[error.pos :].rstrip("\0 \t\r\n")
                line = self.line + self._text.count("\n", self._at, error.pos)
                if "\n" not in rest and self._grow():
                    continue
                ends_early = error.msg.startswith("Unterminated") or _PART_OF_A_TOKEN.fullmatch(rest)
                # If another record follows, the damage is in the middle of the file and not at its end.
                # We get here then because a line that stops after a colon takes the next line as its value.
                if ends_early and "\n{" not in self._text[self._at :]:
                    raise CutShort(
                        f"the value from line {self.line} is not valid JSON. Was the file cut short?"
                    ) from None
                start = f", in the value from line {self.line}" if line > self.line else ""
                raise InputError(
                    f"line {line} is not valid JSON{start}: {error.msg.lower().removesuffix(' at')}."
                ) from None
            except InputError as error:
                raise error.at(f"the value from line {self.line}") from None
            except (ValueError, RecursionError):
                raise InputError(
                    f"line {self.line} is not valid JSON: it is nested too deeply, or has too long a number."
                ) from None
            else:
                self.skip(end - self._at)
                return value

    def _grow(self) -> bool:
        """Read more text, and return whether there was any.

        A value is decoded from its start after each read. Doubling the text keeps the total time linear.
        """
        parts = [self._text[self._at :]]
        if len(parts[0]) > LARGEST_VALUE:
            raise InputError(
                f"the value from line {self.line} is over the limit of {LARGEST_VALUE >> 20} MB."
            )
        wanted = max(len(parts[0]), LEAST_READ)
        for piece in self._pieces:
            parts.append(piece)
            wanted -= len(piece)
            if wanted < 0:
                break
        self._text, self._at = "".join(parts), 0
        return len(parts) > 1
