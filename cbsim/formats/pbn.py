"""Reading the hands of a PBN file."""

import re
from collections.abc import Iterator, Mapping

from cbsim.core.cards import SEATS
from cbsim.formats.hand_rows import HandRow, HandTable, NumberedLines

COMPASS = ("N", "E", "S", "W")

_TAG = re.compile(r'\[\s*(\w+)\s+"([^"]*)"\s*\]')


def looks_like_pbn(line: str) -> bool:
    return bool(re.match(r'\[(Deal|Event|Board)\s+"', line, re.IGNORECASE))


def read_pbn(lines: NumberedLines) -> HandTable:
    """Return a row for every hand that is shown. Its direction is a compass point, not Hearts' pass."""
    return HandTable(["board", "direction", "seat", "hand"], _rows(lines), labels=("direction",))


def _rows(lines: NumberedLines) -> Iterator[HandRow]:
    tags: dict[str, str] = {}
    deal_line = 0
    for number, line in lines:
        if line.startswith(("%", ";")):
            continue
        for written_name, value in _TAG.findall(line):
            name = written_name.lower()
            # Tags come in any order, so a game is known to be over when one of its tags comes again.
            if name in tags and "deal" in tags:
                yield from _rows_of_deal(tags, deal_line)
                tags = {}
            if name in ("board", "dealer", "deal"):
                tags[name] = value.strip()
            if name == "deal":
                deal_line = number
    if "deal" in tags:
        yield from _rows_of_deal(tags, deal_line)


def _rows_of_deal(tags: Mapping[str, str], line: int) -> Iterator[HandRow]:
    board, dealer = tags.get("board", ""), tags.get("dealer", "").upper()
    first, _, hands = tags["deal"].upper().partition(":")
    if first not in COMPASS or len(hands.split()) != SEATS:
        yield HandRow(
            line, {"board": board, "hand": tags["deal"]}, "a PBN deal is a direction, a colon and four hands."
        )
        return
    for place, hand in enumerate(hands.split(), COMPASS.index(first)):
        if hand == "-":
            continue
        # Seat 1 is on the dealer's left.
        seat = str((place - COMPASS.index(dealer) - 1) % SEATS + 1) if dealer in COMPASS else ""
        yield HandRow(line, {"board": board, "direction": COMPASS[place % SEATS], "seat": seat, "hand": hand})
