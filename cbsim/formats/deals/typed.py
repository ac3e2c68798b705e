"""Reading played deals that a person typed: lines such as `calls: 3 2 3 4`, and then the cards.

docs/practice.md describes the format.
"""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import chain
from typing import NamedTuple

from cbsim.errors import InputError, NotReviewable, Setting, check_length, unknown, worded
from cbsim.formats.deals.written import (
    DealInFile,
    GameChooser,
    WrittenDeal,
    read_public_parts,
    wrong_number_of_players,
)
from cbsim.formats.notation.actions import read_calls
from cbsim.formats.notation.standing import read_standing
from cbsim.reading.lines import NumberedLines
from cbsim.rules.card_notation import LONGEST_TEXT, read_cards
from cbsim.rules.cards import Hands
from cbsim.rules.numbers import read_seat
from cbsim.rules.position import PUBLIC_PARTS
from cbsim.rules.rules import Rules
from cbsim.rules.seating import Seating
from cbsim.words import quoted

_KEYS = ("game", "rules", "players", "hand", "calls", "played", *PUBLIC_PARTS, "passed", "bags", "totals")
_KEYS_WITH_SEAT = ("hand", "passed")
_KEYS_THAT_CARRY_ON = ("game", "rules")  # these apply to the later deals of the file too
_SYNONYMS = {
    "bids": "calls",
    "trick": "played",
    "tricks": "played",
    "seat": "hand",
    "returned": "passed",
    "discarded": "passed",
}
# A line such as "H: A 4" is a suit of a hand, and not a key.
_KEYED_LINE = re.compile(r"(?![SHDC]:)([a-z]+)\s?(\d*|dealer)\s*[:=](.*)", re.IGNORECASE)


class _Line(NamedTuple):
    key: str
    name: str  # the key, followed by its seat if it takes one, as in "hand4"
    value: str


def typed_deals(lines: NumberedLines) -> Iterator[DealInFile]:
    """Yield each deal. A deal ends at a line of dashes, or where the next deal's keys follow its cards."""
    values: dict[str, str] = {}
    first_line = 0  # where the deal that is being read began, or 0 between deals
    # A phone's notes app may end lines with characters such as U+2028, which only `splitlines` knows.
    every_line = ((number, part) for number, line in lines for part in line.strip().splitlines() if part)
    for number, written in chain(every_line, [(0, "---")]):
        content = _without_comment(written)
        check_length(content, f"line {number}", LONGEST_TEXT)
        line = _read_line(content, number)
        ruled_off = bool(re.fullmatch("-{3,}", content))
        if first_line and (ruled_off or _starts_another_deal(line, values)):
            yield DealInFile(f"the deal from line {first_line}", partial(_read_deal, values))
            values = {name: value for name, value in values.items() if name in _KEYS_THAT_CARRY_ON}
            first_line = 0
        if ruled_off or not content:
            continue
        first_line = first_line or number
        if line.key == "played":
            values["played"] = f"{values.get('played', '')} {line.value}"
            if len(values["played"]) > LONGEST_TEXT:
                raise InputError(
                    f"by line {number}, the deal from line {first_line} has far too many cards. "
                    "Put --- between deals."
                )
        elif line.name in values and line.key not in _KEYS_THAT_CARRY_ON:
            raise InputError(f"line {number}: this deal already has its {line.key}. Put --- between deals.")
        else:
            values[line.name] = line.value.strip()


def _without_comment(line: str) -> str:
    """Return a line without its # comment. A # in a player's name, as in Table #2 or C#, is kept."""
    has_names = re.match(r"\s*players\s*[:=]", line, re.IGNORECASE)
    return re.split(r"(?<![,;:=])\s#(?!\d)" if has_names else "#", line, maxsplit=1)[0].strip()


def _read_line(content: str, number: int) -> _Line:
    """Split a line into its key and value. A line with no key is more of the cards played."""
    keyed = _KEYED_LINE.fullmatch(content)
    if not keyed:
        return _Line("played", "played", re.sub(r"^\d+[.:)]\s", "", content))  # drop a trick's number
    word, seat, value = keyed[1].lower(), keyed[2], keyed[3]
    key = _SYNONYMS.get(word, word)
    if key not in _KEYS:
        raise unknown("key", key, _KEYS).at(f"line {number}")
    if word == "discarded" and not seat:
        seat = "dealer"
    return _Line(key, key + seat if key in _KEYS_WITH_SEAT else key, value)


def _starts_another_deal(line: _Line, values: Mapping[str, str]) -> bool:
    """Return whether a keyed line that follows a deal's cards belongs to the next deal."""
    if "played" not in values or line.key in ("played", *_KEYS_WITH_SEAT):
        return False
    return line.name in values or (line.key in ("players", "rules", "game") and "calls" in values)


def _read_deal(values: Mapping[str, str], choose_game: GameChooser) -> WrittenDeal:
    game = choose_game(values.get("game"), values.get("rules"))
    spec, rules = game.spec, game.rules
    last_seat = max((int(name[-1]) for name in values if re.fullmatch("hand[1-9]", name)), default=0)
    if last_seat > rules.seating.size:
        raise wrong_number_of_players(last_seat, rules.seating, f"it has a hand {last_seat}, so ")
    if "calls" not in values and "calls" in spec.parts:
        raise InputError(f"it needs a line with the {spec.first_decision}s, such as calls: 3 2 3 4.")
    if "bags" in values and "bags" not in spec.parts:
        raise InputError(f"{spec.title} has no use for bags.")
    try:
        standing = read_standing(game.rules, values.get("totals"), None, values.get("bags"))
    except InputError as error:
        if error.field != "bags":
            raise
        raise InputError(worded(error, _as_typed_lines)) from None
    if standing.bags_start_with_me or standing.totals_start_with_me:
        raise InputError("give the bags and totals by side, as in bags: 7 2, or without partners by seat.")
    return WrittenDeal(
        game,
        players=_read_names(values.get("players", ""), rules.seating),
        hands=_cards_by_seat(values, "hand", rules),
        calls=read_calls(game, values.get("calls", "")),
        played=read_cards(values.get("played", ""), "the cards played", rules.pack),
        standing=standing,
        gave=_cards_by_seat(values, "passed", rules),
        public_parts=read_public_parts(game, values),
    )


def _as_typed_lines(settings: tuple[Setting, ...]) -> str:
    """Write settings as lines of a typed deal, since it is the file that has to give them."""
    return " ".join(f"{each.field}: {each.value}" for each in settings)


def _read_names(names: str, seating: Seating) -> tuple[str, ...]:
    if not names:
        return tuple(f"seat {seat + 1}" for seat in seating.seats)
    separator = "[,;]" if re.search("[,;]", names) else " (?!#)"  # "Table #2" is one name
    players = tuple(name.strip() for name in re.split(separator, " ".join(names.split())))
    if len(players) != seating.size:
        raise NotReviewable(
            f"it needs {seating.size} players, split by commas, but {quoted(names)} names {len(players)}."
        )
    return players


def _cards_by_seat(values: Mapping[str, str], key: str, rules: Rules) -> Hands:
    """Read the lines such as `hand 4:` or `passed 2:` that start with this key."""
    if key in values:
        raise InputError(f"say whose cards they are, as in {key} 4: AH 4H ...")
    by_seat: dict[int, str] = {}
    for name, cards in values.items():
        if name.startswith(key):
            seat = read_seat(name.removeprefix(key), rules.seating)
            if seat in by_seat:  # once by its number, and once as the dealer
                raise InputError(
                    f"it has two lines for {key} {seat + 1}. Keep one, or put --- between deals."
                )
            by_seat[seat] = cards
    return tuple(read_cards(by_seat.get(seat, ""), "a hand", rules.pack) for seat in rules.seating.seats)
