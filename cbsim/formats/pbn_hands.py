"""Reading the hands of a PBN file, each with the position in which it first had to decide."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from cbsim.core.cards import SEATS
from cbsim.errors import InputError, NotReviewable
from cbsim.formats.hand_rows import PREVIEW_ROWS, HandRow, HandTable
from cbsim.formats.notes import Notes
from cbsim.formats.pbn import pbn_games
from cbsim.formats.pbn_deals import COMPASS, PbnDeal
from cbsim.formats.text_files import NumberedLines
from cbsim.formats.written_deals import note_on_other_rules

_COLUMNS = ("board", "direction", "seat", "hand")
_WHERE_GIVEN = ("game", "rules", "turned", "passing", "calls", "chosen")


def read_pbn_hands(lines: NumberedLines) -> HandTable:
    """Return a row for every hand that is shown. Its direction is a compass point, not Hearts' pass."""
    notes = Notes("games")
    rows = _rows(lines, notes)
    first = list(islice(rows, PREVIEW_ROWS))
    if not first:
        raise InputError("this PBN file shows no hands: none of its games has a Deal tag with cards.")
    more = [name for name in _WHERE_GIVEN if any(name in row.cells for row in first)]
    return HandTable([*_COLUMNS, *more], chain(first, rows), notes, rules_give_way=True)


def _rows(lines: NumberedLines, notes: Notes) -> Iterator[HandRow]:
    for game in pbn_games(lines):
        place, board = f"line {game.line}", ""
        try:
            board = game.value("board")
            if game.value("deal"):
                yield from _rows_of_deal(PbnDeal(game), place, board, notes)
            elif {"deal", "dealer", "auction"}.intersection(game.tags):
                notes.add("this game shows no cards, so it is left out. A blank line ends a game.", place)
        except InputError as error:
            hand = game.tags["deal"][0].value if "deal" in game.tags else ""
            yield HandRow(place, {"board": board, "hand": hand}, str(error))


def _rows_of_deal(deal: PbnDeal, place: str, board: str, notes: Notes) -> list[HandRow]:
    if not deal.is_bridge:
        deal.check_game()
    rows, calls = [], [] if deal.is_bridge else deal.calls
    try:
        if calls:
            deal.check_first_caller()
    except NotReviewable as cause:
        notes.add(f"{cause} So the auction is not used.", place)
        calls = []
    for point, hand in deal.hands.items():
        seat = "" if deal.dealer is None else str(deal.seat_of(point) + 1)
        cells: dict[str, object] = {"board": board, "direction": COMPASS[point], "seat": seat, "hand": hand}
        if not deal.is_bridge:
            cells |= {name: value for name, value in _first_decision(deal, point, calls).items() if value}
        rows.append(HandRow(place, cells))
    if not deal.is_bridge and (other_rules := deal.options[1]):
        notes.add(note_on_other_rules(other_rules), place)
    return rows


def _first_decision(deal: PbnDeal, point: int, calls: Sequence[str]) -> dict[str, str]:
    """Return the cells that say what a player knew at their first turn, and what they chose."""
    rules = " ".join(f"{name}={value}" for name, value in deal.options[0].items())
    cells = {"game": deal.game, "rules": rules, "turned": deal.turned}
    seat = deal.seat_of(point) if calls else SEATS
    if seat < min(len(calls), SEATS):
        cells |= {"calls": " ".join(calls[:seat]), "chosen": calls[seat]}
    elif seat == len(calls) < SEATS and re.fullmatch(r"(?i)pass|nil|\d+", calls[-1]):  # it is their turn
        cells["calls"] = " ".join(calls)
    elif not calls and deal.direction:
        given = (cards for (giver, _), cards in deal.moved_cards("cardspassed") if giver == point)
        cells |= {"passing": deal.direction, "chosen": next(given, "")}
    return cells
