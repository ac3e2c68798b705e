"""Reading played deals from JSON: cbsim's records, and the game logs of the Bhoos tournament."""

import json
import re
from collections.abc import Iterator
from functools import partial
from itertools import takewhile
from typing import Annotated, Any

import msgspec

from cbsim.core.cards import SEATS, ZEROS
from cbsim.core.match import MOST_ROUNDS, Standing
from cbsim.core.numbers import read_count
from cbsim.errors import InputError
from cbsim.files import check_format
from cbsim.formats.bhoos import BHOOS_GAME, BHOOS_RULES, read_bhoos_cards
from cbsim.formats.cards import read_cards
from cbsim.formats.position import read_calls
from cbsim.formats.records import RECORD_FORMAT, distinct_names
from cbsim.formats.shapes import with_shape
from cbsim.formats.standing import read_bags, read_total
from cbsim.formats.written_deals import DealInFile, GameChooser, WrittenDeal, read_public_parts

_Number = int | float | str
_Cards = str | list[str]


class _Versioned(msgspec.Struct):
    format: Any


class _RecordKeys(msgspec.Struct):
    """Beside these, a record has the public parts of its game."""

    game: str
    rules: dict[str, Any]
    totals: list[_Number]
    round: _Number
    rounds: _Number | None
    players: list[Any]
    hands: list[_Cards]
    calls: list[_Number]
    played: _Cards
    bags: tuple[_Number, ...] = ZEROS
    passed: tuple[_Cards, ...] = ("",) * SEATS


class _LoggedTrick(msgspec.Struct):
    cards: list[str | None]


class _LoggedRound(msgspec.Struct):
    """One deal of a match log.

    Its lists go by chair, which a player keeps all match. Bids and cards end at a null where a bot failed.
    """

    dealer: _Number
    bids: Annotated[list[_Number | None], msgspec.Meta(min_length=SEATS)]
    actions: list[_LoggedTrick]
    cards: Annotated[list[list[str]], msgspec.Meta(min_length=SEATS)]


class _Log(msgspec.Struct):
    players: Annotated[list[Any], msgspec.Meta(min_length=SEATS)]
    rounds: list[Any]


def json_deals(text: str) -> Iterator[DealInFile]:
    """Yield the deals of any number of JSON values, each a record, a log, or a list of those."""
    for line, value in _json_values(text):
        for item in value if isinstance(value, list) else [value]:
            if isinstance(item, dict) and isinstance(item.get("rounds"), list):
                for index in range(len(item["rounds"])):
                    yield DealInFile(f"round {index + 1}", partial(_read_logged_round, item, index))
            else:
                yield DealInFile(f"line {line}", partial(_read_record, item))


def _json_values(text: str) -> Iterator[tuple[int, object]]:
    """Yield each value, with the line on which it starts."""
    decoder, value_start = json.JSONDecoder(), re.compile(r"[^\s,]")
    end, line = 0, 1
    while found := value_start.search(text, end):
        line += text.count("\n", end, found.start())
        try:
            value, end = decoder.raw_decode(text, found.start())
        except (ValueError, RecursionError) as error:
            raise InputError(
                f"line {getattr(error, 'lineno', line)} is not valid JSON. Was the file cut short?"
            ) from None
        yield line, value
        line += text.count("\n", found.start(), end)


def _read_record(value: Any, choose_game: GameChooser) -> WrittenDeal:
    check_format("this record", with_shape(value, _Versioned).format, RECORD_FORMAT)
    keys = with_shape(value, _RecordKeys)
    game = choose_game(keys.game, keys.rules)
    pack = game.spec.pack
    standing = Standing(
        totals=tuple(read_total(game.rules, total) for total in keys.totals),
        round=read_count(keys.round, "round", 1, MOST_ROUNDS),
        rounds=None if keys.rounds is None else read_count(keys.rounds, "rounds", 1, MOST_ROUNDS),
        bags=tuple(map(read_bags, keys.bags)),
    )
    return WrittenDeal(
        game,
        players=tuple(map(str, keys.players)),
        hands=tuple(read_cards(hand, "a hand", pack) for hand in keys.hands),
        calls=read_calls(game, keys.calls),
        played=read_cards(keys.played, "the cards played", pack),
        standing=standing,
        gave=tuple(read_cards(cards, "a pass", pack) for cards in keys.passed),
        public_parts=read_public_parts(game, value),
    )


def _read_logged_round(value: object, index: int, choose_game: GameChooser) -> WrittenDeal:
    game = choose_game(BHOOS_GAME, BHOOS_RULES)
    log = with_shape(value, _Log)
    logged = with_shape(log.rounds[index], _LoggedRound)
    dealer = read_count(logged.dealer, "the dealer", 0, SEATS - 1)
    chairs = [(dealer + 1 + seat) % SEATS for seat in range(SEATS)]
    names = distinct_names(list(map(str, log.players)))
    calls = takewhile(bool, (logged.bids[chair] for chair in chairs))
    cards = takewhile(bool, (card for trick in logged.actions for card in trick.cards))
    return WrittenDeal(
        game,
        players=tuple(names[chair] for chair in chairs),
        hands=tuple(read_bhoos_cards(logged.cards[chair]) for chair in chairs),
        calls=read_calls(game, list(calls)),
        played=read_bhoos_cards(cards),
        standing=Standing(round=index + 1, rounds=max(len(log.rounds), game.rules.match.length)),
    )
