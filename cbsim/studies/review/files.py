"""Reading played deals: cbsim's records, Bhoos game logs, and a short typed form."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any

from cbsim.advice.reading import MOST_ROUNDS, read_option, read_total
from cbsim.cards import SEATS, cards_in, mask_of
from cbsim.errors import InputError, counted, quoted, unknown
from cbsim.files import check_format, read_text
from cbsim.games.base import Game
from cbsim.games.history import check_history, replay
from cbsim.games.house import Changes
from cbsim.games.position import Standing
from cbsim.games.registry import load_game
from cbsim.notation.cards import read_cards
from cbsim.notation.numbers import read_count, read_list, read_seat
from cbsim.players.bhoos import read_bhoos_cards
from cbsim.studies.records import FORMAT, Record, told_apart

LARGEST_FILE = 64 << 20
SEAT_NAMES = tuple(f"seat {seat + 1}" for seat in range(SEATS))
TYPED_KEYS = ("rules", "players", "hand", "calls", "played")

# The game to judge by, from the rules that the file states. Flags override those.
GameFor = Callable[[str | Mapping[str, object] | None], Game]


def read_deals_played(
    path: Path, game: str, rules: str | None, rule: Changes, only: int | None = None, usual: str | None = None
) -> dict[int, Record]:
    """Every deal of the file, or just one, by number and checked against the rules.

    `rules` replace those that the file states, and the `usual` ones apply where it states none.
    """

    def game_for(stated: str | Mapping[str, object] | None) -> Game:
        return load_game(game, rules or stated or usual, rule)

    text, records = read_text(path, LARGEST_FILE), {}
    deals = _json_deals(text) if text.lstrip().startswith(("{", "[")) else _typed_deals(text)
    number = 0
    for number, (place, read) in enumerate(deals, 1):
        try:
            if only in (None, number):
                records[number] = _checked(read(game_for))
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


Reader = tuple[str, Callable[[GameFor], Record]]  # where a deal is, and how to read it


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


def _our_record(fields: dict[str, Any], game_for: GameFor) -> Record:
    check_format("this record", fields["format"], FORMAT)
    game = game_for(dict(fields["rules"]))
    if fields["game"] != game.name:
        raise InputError(f"this is a deal of {quoted(fields['game'])}, not {game.name}.")
    now, rounds = (read_count(fields[key], key, 1, MOST_ROUNDS) for key in ("round", "rounds"))
    return Record(
        game,
        tuple(map(str, fields["players"])),
        Standing(tuple(read_total(game, total) for total in fields["totals"]), now, rounds),
        tuple(read_cards(hand, "a hand") for hand in fields["hands"]),
        tuple(map(read_option, fields["calls"])),
        read_cards(fields["played"], "the cards played"),
        None,
    )


def _bhoos_round(log: dict[str, Any], index: int, game_for: GameFor) -> Record:
    """A log goes by chair, and stops at a null where a bot failed."""
    game, fields = game_for("bhoos"), log["rounds"][index]
    dealer = read_count(fields["dealer"], "the dealer", 0, SEATS - 1)
    chairs = [(dealer + 1 + seat) % SEATS for seat in range(SEATS)]
    calls = takewhile(bool, (fields["bids"][chair] for chair in chairs))
    cards = takewhile(bool, (card for trick in fields["actions"] for card in trick["cards"]))
    return Record(
        game,
        tuple(told_apart(list(map(str, log["players"])))[chair] for chair in chairs),
        Standing(round=index + 1, rounds=max(len(log["rounds"]), int(game.rules["rounds"]))),
        tuple(read_bhoos_cards(fields["cards"][chair]) for chair in chairs),
        tuple(map(read_option, calls)),
        read_bhoos_cards(list(cards)),
        None,
    )


def _typed_deals(text: str) -> Iterator[Reader]:
    """A deal ends at a line of dashes, or where a key follows its cards. Rules carry on to later deals."""
    keys: dict[str, str] = {}
    first = 0
    for number, written in enumerate([*text.splitlines(), "---"], 1):
        line = written.partition("#")[0].strip()
        keyed = re.fullmatch(r"(?![SHDC]:)([a-z]+) ?(\d*|dealer)\s*[:=](.*)", line, re.IGNORECASE)
        key, seat, value = keyed.groups() if keyed else ("played", "", re.sub(r"^\d+[.:)]\s", "", line))
        key = {"bids": "calls", "trick": "played", "tricks": "played", "seat": "hand"}.get(
            key.lower(), key.lower()
        )
        if key not in TYPED_KEYS:
            raise InputError(f"line {number}: {unknown('key', key, TYPED_KEYS)}")
        ruled_off = bool(re.fullmatch("-{3,}", line))
        if first and (
            ruled_off or (key != "played" and "played" in keys and "calls" in keys and key != "hand")
        ):
            yield f"the deal from line {first}", partial(_typed_deal, keys)
            keys, first = {name: keys[name] for name in keys.keys() & {"rules"}}, 0
        if line and not ruled_off:
            name, first = key + seat * (key == "hand"), first or number
            if name in keys and key not in ("played", "rules"):
                raise InputError(f"line {number}: this deal already has its {key}. Put --- between deals.")
            keys[name] = f"{keys.get(name, '')} {value}" if key == "played" else value.strip()


def _typed_deal(keys: dict[str, str], game_for: GameFor) -> Record:
    if "calls" not in keys:
        raise InputError("it needs a line such as calls: 3 2 3 4.")
    if "hand" in keys:
        raise InputError("say whose hand it is, as in hand 4: AH 4H ...")
    hands = {
        read_seat(key[4:]): read_cards(cards, "a hand")
        for key, cards in keys.items()
        if key.startswith("hand")
    }
    names = re.split(
        r"\s*[,;]\s*" if re.search("[,;]", keys.get("players", "")) else r"\s+", keys.get("players", "")
    )
    return Record(
        game_for(keys.get("rules")),
        tuple(names) if "players" in keys else SEAT_NAMES,
        Standing(),
        tuple(hands.get(seat, ()) for seat in range(SEATS)),
        tuple(map(read_option, read_list(keys["calls"]))),
        read_cards(keys.get("played", ""), "the cards played"),
        None,
    )


def _checked(record: Record) -> Record:
    """With every hand that the play reveals filled in, and the scores if the deal was finished."""
    if any(len(by_seat) != SEATS for by_seat in (record.players, record.hands, record.standing.totals)):
        raise InputError("a deal has four players, four hands and four totals.")
    if record.played and len(record.calls) < SEATS:
        raise InputError(
            f"cards were played, but there {'is' if len(record.calls) == 1 else 'are'} only "
            f"{counted(len(record.calls), 'call')}."
        )

    known = list(map(mask_of, record.hands))

    def check(game: Game) -> Record:
        game.check_calls(record.calls)
        start, size = game.start(record.hands), game.trick_rules.tricks
        play, denials = replay(start.play, record.played)
        pinned, _ = check_history(play, denials, known, None)
        hands = tuple(cards_in(cards) if cards.bit_count() == size else () for cards in pinned)
        if not any(hands):
            raise InputError(
                f"no seat's {size} cards are known. Give the whole play, or a line such as hand 4: AH 4H ..."
            )
        scores = game.score(replace(start, calls=record.calls, play=play)) if play.over else None
        return replace(record, players=told_apart(record.players), hands=hands, scores=scores)

    return record.game.checked(check)
