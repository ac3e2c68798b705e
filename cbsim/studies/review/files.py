"""Reading played deals: cbsim's records, Bhoos game logs, and a short typed form."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

from cbsim.advice.reading import read_calls, read_card
from cbsim.advice.scores import MOST_BAGS, MOST_ROUNDS, read_standing, read_total
from cbsim.cards import NO_CARDS, SEATS, Hands
from cbsim.errors import InputError, counted, unknown
from cbsim.files import check_format, read_text
from cbsim.games.base import Game
from cbsim.games.house import Changes
from cbsim.games.match import Standing
from cbsim.games.registry import find_game, if_it_applies, load_game
from cbsim.notation.cards import read_cards, read_suit
from cbsim.notation.numbers import read_count, read_seat
from cbsim.players.bhoos import read_bhoos_cards
from cbsim.studies.records import FORMAT, Record, told_apart
from cbsim.studies.review.checking import Written, checked

LARGEST_FILE = 64 << 20
SEAT_NAMES = tuple(f"seat {seat + 1}" for seat in range(SEATS))
TYPED_KEYS = (
    "game",
    "rules",
    "players",
    "hand",
    "calls",
    "played",
    "turned",
    "trump",
    "direction",
    "passed",
    "bags",
)
BY_SEAT = ("hand", "passed")
SYNONYMS = {
    "bids": "calls",
    "trick": "played",
    "tricks": "played",
    "seat": "hand",
    "returned": "passed",
    "discarded": "passed",
}

# The game to judge by, from the game and rules that the file states. Flags override the rules.
GameFor = Callable[[str | None, str | Mapping[str, object] | None], Game]


def read_deals_played(
    path: Path,
    game: str | None,
    rules: str | None,
    rule: Changes,
    only: int | None = None,
    usual: str | None = None,
) -> dict[int, Record]:
    """Every deal of the file, or just one, by number and checked against the rules.

    `rules` replace those that the file states, and the `usual` ones apply where it states none.
    """

    def game_for(name: str | None, stated: str | Mapping[str, object] | None) -> Game:
        name = name or game or "callbreak"
        for other in game, *(record.game.name for record in islice(records.values(), 1)):
            if other and find_game(other) is not find_game(name):
                raise InputError(f"this is a deal of {find_game(name).title}, not {find_game(other).title}.")
        return load_game(name, rules or stated or if_it_applies(name, usual), rule)

    text, records = read_text(path, LARGEST_FILE), dict[int, Record]()
    deals = _json_deals(text) if text.lstrip().startswith(("{", "[")) else _typed_deals(text)
    number = 0
    for number, (place, read) in enumerate(deals, 1):
        try:
            if only in (None, number):
                records[number] = checked(read(game_for))
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        except (KeyError, TypeError, IndexError, AttributeError, ValueError) as error:
            cause = f"it has no {error}" if isinstance(error, KeyError) else "a field has the wrong shape"
            raise InputError(f"{place} is not a deal that cbsim can read: {cause}.") from None
    if not records:
        raise InputError(
            f"{path} has {counted(number, 'deal')}" + (f", so no number {only}." if only else ".")
        )
    return records


Reader = tuple[str, Callable[[GameFor], Written]]  # where a deal is, and how to read it


def _json_deals(text: str) -> Iterator[Reader]:
    decoder, at, line = json.JSONDecoder(), 0, 1
    while found := re.compile(r"[^\s,]").search(text, at):
        line += text.count("\n", at, found.start())
        try:
            value, at = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"line {getattr(error, 'lineno', line)} is not valid JSON. Was the file cut short?"
            ) from None
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict) and isinstance(item.get("rounds"), list):
                yield from (
                    (f"round {n + 1}", partial(_bhoos_round, item, n)) for n in range(len(item["rounds"]))
                )
            else:
                yield f"line {line}", partial(_our_record, item)
        line += text.count("\n", found.start(), at)


def _our_record(fields: dict[str, Any], game_for: GameFor) -> Written:
    check_format("this record", fields["format"], FORMAT)
    game = game_for(str(fields["game"]), dict(fields["rules"]))
    standing = Standing(
        tuple(read_total(game, total) for total in fields["totals"]),
        read_count(fields["round"], "round", 1, MOST_ROUNDS),
        None if fields["rounds"] is None else read_count(fields["rounds"], "rounds", 1, MOST_ROUNDS),
        tuple(read_count(bags, "bags", 0, MOST_BAGS) for bags in fields.get("bags", Standing().bags)),
    )
    return Written(
        game,
        tuple(map(str, fields["players"])),
        tuple(read_cards(hand, "a hand", game.pack) for hand in fields["hands"]),
        read_calls(game, list(fields["calls"])),
        read_cards(fields["played"], "the cards played", game.pack),
        standing,
        passed=tuple(read_cards(cards, "a pass", game.pack) for cards in fields.get("passed", NO_CARDS)),
        **_terms(game, fields),
    )


def _terms(game: Game, fields: Mapping[str, Any]) -> dict[str, Any]:
    turned, trump, direction = map(fields.get, ("turned", "trump", "direction"))
    return {
        "turned": read_card(turned, "turned", game.pack) if turned else None,
        "trump": read_suit(trump) if trump else None,
        "direction": str(direction).lower() if direction else None,
    }


def _bhoos_round(log: dict[str, Any], index: int, game_for: GameFor) -> Written:
    """A log goes by chair, and stops at a null where a bot failed."""
    game, fields = game_for("callbreak", "bhoos"), log["rounds"][index]
    dealer = read_count(fields["dealer"], "the dealer", 0, SEATS - 1)
    chairs = [(dealer + 1 + seat) % SEATS for seat in range(SEATS)]
    calls = takewhile(bool, (fields["bids"][chair] for chair in chairs))
    cards = takewhile(bool, (card for trick in fields["actions"] for card in trick["cards"]))
    return Written(
        game,
        tuple(told_apart(list(map(str, log["players"])))[chair] for chair in chairs),
        tuple(read_bhoos_cards(fields["cards"][chair]) for chair in chairs),
        read_calls(game, list(calls)),
        read_bhoos_cards(list(cards)),
        Standing(round=index + 1, rounds=max(len(log["rounds"]), game.match.length)),
    )


def _typed_deals(text: str) -> Iterator[Reader]:
    """A deal ends at a line of dashes, or where its cards are followed by a heading or by a key that it has.

    The game and its rules carry on to later deals.
    """
    keys: dict[str, str] = {}
    first = 0
    for number, written in enumerate([*text.splitlines(), "---"], 1):
        line = written.partition("#")[0].strip()
        keyed = re.fullmatch(r"(?![SHDC]:)([a-z]+)\s?(\d*|dealer)\s*[:=](.*)", line, re.IGNORECASE)
        key, seat, value = keyed.groups() if keyed else ("played", "", re.sub(r"^\d+[.:)]\s", "", line))
        key, seat = SYNONYMS.get(key.lower(), key.lower()), seat or "4" * (key.lower() == "discarded")
        if key not in TYPED_KEYS:
            raise InputError(f"line {number}: {unknown('key', key, TYPED_KEYS)}")
        ruled_off, name = bool(re.fullmatch("-{3,}", line)), key + seat * (key in BY_SEAT)
        afresh = (
            key not in ("played", *BY_SEAT)
            and "played" in keys
            and (name in keys or (key in ("players", "rules", "game") and "calls" in keys))
        )
        if first and (ruled_off or afresh):
            yield f"the deal from line {first}", partial(_typed_deal, keys)
            keys, first = {name: keys[name] for name in keys.keys() & {"game", "rules"}}, 0
        if line and not ruled_off:
            first = first or number
            if name in keys and key not in ("played", "game", "rules"):
                raise InputError(f"line {number}: this deal already has its {key}. Put --- between deals.")
            keys[name] = f"{keys.get(name, '')} {value}" if key == "played" else value.strip()


def _typed_deal(keys: dict[str, str], game_for: GameFor) -> Written:
    game = game_for(keys.get("game"), keys.get("rules"))
    if "calls" not in keys and "calls" in game.flags:
        raise InputError(f"it needs a line with the {game.first_decision}s, such as calls: 3 2 3 4.")

    def by_seat(kind: str) -> Hands:
        if kind in keys:
            raise InputError(f"say whose cards they are, as in {kind} 4: AH 4H ...")
        lines = {read_seat(key[len(kind) :]): cards for key, cards in keys.items() if key.startswith(kind)}
        return tuple(read_cards(lines.get(seat, ""), "a hand", game.pack) for seat in range(SEATS))

    if "bags" in keys and "bags" not in game.flags:
        raise InputError(f"{game.title} has no use for bags.")
    standing, names = read_standing(game, None, None, keys.get("bags")), keys.get("players", "")
    if standing.from_me:
        raise InputError("give the bags by side, as in bags: 7 2.")
    return Written(
        game,
        tuple(re.split(r"\s*[,;]\s*" if re.search("[,;]", names) else r"\s+", names))
        if names
        else SEAT_NAMES,
        by_seat("hand"),
        read_calls(game, keys.get("calls", "")),
        read_cards(keys.get("played", ""), "the cards played", game.pack),
        standing,
        passed=by_seat("passed"),
        **_terms(game, keys),
    )
