"""Reading the hands of a PBN file.

Each hand becomes a row, with the position at its first decision and what its player chose there.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from cbsim.errors import InputError, NotReviewable
from cbsim.formats.deals.checking import checked_record
from cbsim.formats.deals.pbn import PbnDeal, written_deal
from cbsim.formats.deals.trickster import note_on_unused_totals
from cbsim.formats.deals.written import note_on_other_rules
from cbsim.formats.hands.rows import PREVIEW_ROWS, HandRow, HandTable
from cbsim.games.registry import game_key, load_game
from cbsim.reading.lines import NumberedLines
from cbsim.reading.notes import Notes
from cbsim.reading.pbn import COMPASS, PLAYERS, pbn_games

_DEALER = PLAYERS - 1  # the seat that calls last
_COLUMNS = ("board", "direction", "seat", "hand")
# These columns are added only if the file's first rows have them.
_OPTIONAL_COLUMNS = ("game", "rules", "scores", "turned", "passing", "calls", "chosen")


def read_pbn_hands(lines: NumberedLines) -> HandTable:
    """Return a row for every hand that is shown. The column `direction` holds its compass point."""
    notes = Notes("games")
    rows = lines.as_progress(_rows(lines, notes))
    first = list(islice(rows, PREVIEW_ROWS))
    if not first:
        raise InputError("this PBN file shows no hands: none of its games has a Deal tag with cards.")
    more = [name for name in _OPTIONAL_COLUMNS if any(name in row.cells for row in first)]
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
    scores = "" if deal.is_bridge else _scores_before(deal, place, notes)
    for point, hand in deal.hands.items():
        seat = "" if deal.dealer is None else str(deal.seat_of(point) + 1)
        cells: dict[str, object] = {"board": board, "direction": COMPASS[point], "seat": seat, "hand": hand}
        if not deal.is_bridge:
            known = {"scores": scores, **_first_decision(deal, point, calls)}
            cells |= {name: value for name, value in known.items() if value}
        rows.append(HandRow(place, cells))
    if not deal.is_bridge and (other_rules := deal.options.others):
        notes.add(note_on_other_rules(other_rules), place)
    return rows


def _scores_before(deal: PbnDeal, place: str, notes: Notes) -> str:
    """Return the match totals before a deal as --scores takes them, if the file gives them and its game."""
    if not (deal.game and deal.game_scores):
        return ""
    try:
        written = written_deal(deal, lambda _, rules: load_game(deal.game, rules))
        record = checked_record(written)
    except InputError as cause:
        notes.add(note_on_unused_totals(cause), place)
        return ""
    for note in written.notes:
        notes.add(note, place)
    rules, standing = record.game.rules, written.standing
    totals = standing.totals[: rules.seating.sides] if standing and standing.in_match else ()
    return " ".join(f"{total / rules.scoring.unit:g}" for total in totals)


def _first_decision(deal: PbnDeal, point: int, calls: Sequence[str]) -> dict[str, str]:
    """Return the cells that say what a player knew at their first turn, and what they chose."""
    rules = " ".join(f"{name}={value}" for name, value in deal.options.rules.items())
    cells = {"game": deal.game, "rules": rules, "turned": deal.turned}
    if not calls:
        if deal.direction:
            given = (cards for (giver, _), cards in deal.moved_cards("cardspassed") if giver == point)
            cells |= {"passing": deal.direction, "chosen": next(given, "")}
        return cells
    seat = deal.seat_of(point)
    others_passed = [call.lower() for call in calls[:_DEALER]] == ["pass"] * _DEALER
    if seat == _DEALER and others_passed and game_key(deal.game) == "pinochle":
        # The dealer is stuck with the lowest bid, so their first real choice is the trump suit.
        cells |= {"calls": " ".join(calls[:PLAYERS]), "chosen": deal.trump}
    elif seat < len(calls):
        cells |= {"calls": " ".join(calls[:seat]), "chosen": calls[seat]}
    elif seat == len(calls) and re.fullmatch(r"(?i)pass|nil|\d+", calls[-1]):
        # The auction stops at this player's turn, and its last call is not one that would have ended it.
        cells["calls"] = " ".join(calls)
    return cells
