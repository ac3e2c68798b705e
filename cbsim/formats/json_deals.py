"""Reading played deals from JSON: cbsim's records, the Bhoos tournament's logs, and Euchre Game Notation."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Annotated, Any

import msgspec

from cbsim.errors import InputError
from cbsim.formats.actions import read_calls
from cbsim.formats.bhoos import BHOOS_GAME, BHOOS_RULES, read_bhoos_cards
from cbsim.formats.cards import read_cards
from cbsim.formats.egn_deals import egn_deals, is_egn
from cbsim.formats.file_kinds import hands_and_not_deals
from cbsim.formats.json_values import json_values
from cbsim.formats.records import RECORD_FORMAT, distinct_names
from cbsim.formats.shapes import with_shape
from cbsim.formats.standing import bags_in_totals, read_bags, read_total
from cbsim.formats.written_deals import DealInFile, GameChooser, WrittenDeal, read_public_parts
from cbsim.games.game import Game
from cbsim.plumbing.files import check_format
from cbsim.rules.cards import NO_CARDS, SEATS, ZEROS
from cbsim.rules.match import MOST_ROUNDS, Standing
from cbsim.rules.numbers import read_count
from cbsim.rules.position import PUBLIC_PARTS
from cbsim.words import quoted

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
    bags: tuple[_Number, ...] | None = None
    passed: tuple[_Cards, ...] = ("",) * SEATS
    meld: tuple[_Cards | None, _Cards | None, _Cards | None, _Cards | None] | None = None
    scores: list[_Number] | None = None


_RECORD_KEYS = {"format", *_RecordKeys.__struct_fields__, *PUBLIC_PARTS}


class _LoggedTrick(msgspec.Struct):
    cards: list[str | None]


class _LoggedRound(msgspec.Struct):
    """One deal of a match log.

    Its lists go by chair, which a player keeps all match. Where a bot failed, they end early or at a null.
    """

    dealer: _Number
    bids: list[_Number | None] = []
    actions: list[_LoggedTrick] = []
    cards: list[list[str]] = []


class _Log(msgspec.Struct):
    players: Annotated[list[Any], msgspec.Meta(min_length=SEATS)]
    rounds: list[Any]


def json_deals(pieces: Iterable[str]) -> Iterator[DealInFile]:
    """Yield the deals of any number of JSON values, each a record, a log or a game of Euchre."""
    for place, value in json_values(pieces):
        if not isinstance(value, dict):
            yield DealInFile(place, partial(_read_record, value))
        elif is_egn(value):
            yield from egn_deals(value)
        elif isinstance(value.get("rounds"), list):
            log = with_shape(value, _Log)
            for index in range(len(log.rounds)):
                yield DealInFile(f"round {index + 1}", partial(_read_logged_round, log, index))
        elif "hand" in value and "hands" not in value:
            raise hands_and_not_deals()
        else:
            yield DealInFile(place, partial(_read_record, value))


def _read_record(value: Any, choose_game: GameChooser) -> WrittenDeal:
    check_format("this record", with_shape(value, _Versioned).format, RECORD_FORMAT)
    keys = with_shape(value, _RecordKeys)
    game = choose_game(keys.game, keys.rules)
    pack = game.spec.pack
    totals = tuple(read_total(game.rules, total) for total in keys.totals)
    if keys.bags is None and game.rules.scoring.has_bags and any(totals):
        bags = bags_in_totals(game.rules, totals)
    else:
        bags = tuple(read_bags(game.rules, each) for each in keys.bags or ZEROS)
    standing = Standing(
        totals=totals,
        round=read_count(keys.round, "round", 1, MOST_ROUNDS),
        rounds=None if keys.rounds is None else read_count(keys.rounds, "rounds", 1, MOST_ROUNDS),
        bags=bags,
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
        meld=tuple(
            None if cards is None else read_cards(cards, "a meld", pack)
            for cards in (keys.meld or () if "meld" in game.spec.parts else ())
        ),
        scores=_stated_scores(game, keys),
        notes=tuple(
            f"the key {quoted(key)} is not used. Did you mean {near[0]}?"
            for key in sorted(value.keys() - _RECORD_KEYS)
            if (
                near := difflib.get_close_matches(
                    key[:60].lower(), sorted(_RECORD_KEYS - value.keys()), cutoff=0.8
                )
            )
        ),
    )


def _stated_scores(game: Game, keys: _RecordKeys) -> tuple[int, ...] | None:
    """Return a record's scores, unless the user has chosen other rules than it was scored by."""
    with suppress(InputError):
        if game.spec.rulebook.choose(keys.rules).values != game.rules.house.values:
            return None
    return tuple(read_total(game.rules, score) for score in keys.scores) if keys.scores else None


def _read_logged_round(log: _Log, index: int, choose_game: GameChooser) -> WrittenDeal:
    game = choose_game(BHOOS_GAME, BHOOS_RULES)
    logged = with_shape(log.rounds[index], _LoggedRound)
    dealer = read_count(logged.dealer, "the dealer", 0, SEATS - 1)
    chairs = [(dealer + 1 + seat) % SEATS for seat in range(SEATS)]
    names = distinct_names(list(map(str, log.players[:SEATS])))
    bids, hands = [*logged.bids, *ZEROS], [*logged.cards, *NO_CARDS]
    calls = takewhile(bool, (bids[chair] for chair in chairs))
    cards = takewhile(bool, (card for trick in logged.actions for card in trick.cards))
    return WrittenDeal(
        game,
        players=tuple(names[chair] for chair in chairs),
        hands=tuple(read_bhoos_cards(hands[chair]) for chair in chairs),
        calls=read_calls(game, list(calls)),
        played=read_bhoos_cards(cards),
        standing=Standing(round=index + 1, rounds=max(len(log.rounds), game.rules.match.length)),
    )
