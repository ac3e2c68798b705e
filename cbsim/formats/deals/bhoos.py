"""Reading the match logs of the Bhoos Call Break tournament.

A log lists bids and hands by chair, a number that a player keeps for the whole match.
"""

from collections.abc import Iterator, Mapping
from functools import partial
from itertools import takewhile
from typing import Annotated, Any

import msgspec

from cbsim.formats.bhoos import BHOOS_GAME, BHOOS_RULES, CHAIRS, read_bhoos_cards
from cbsim.formats.deals.records import distinct_names
from cbsim.formats.deals.written import DealInFile, GameChooser, WrittenDeal, chairs_by_seat
from cbsim.formats.notation.actions import read_calls
from cbsim.reading.shapes import with_shape
from cbsim.rules.match import Standing


class _Trick(msgspec.Struct):
    cards: list[str | None]


class _Round(msgspec.Struct):
    """One deal. If a bot failed during it, the lists stop early or have a null from there on."""

    dealer: int | float | str
    bids: list[int | float | str | None] = []
    actions: list[_Trick] = []
    cards: list[list[str]] = []


class _Log(msgspec.Struct):
    players: Annotated[list[Any], msgspec.Meta(min_length=CHAIRS)]
    rounds: list[Any]  # each is checked only when it is read, so that an error can name its round


def is_bhoos_log(value: Mapping[str, Any]) -> bool:
    return isinstance(value.get("rounds"), list)  # in one of cbsim's records, this key is a number


def bhoos_deals(value: Mapping[str, Any]) -> Iterator[DealInFile]:
    log = with_shape(value, _Log)
    for index in range(len(log.rounds)):
        yield DealInFile(f"round {index + 1}", partial(_read_round, log, index))


def _read_round(log: _Log, index: int, choose_game: GameChooser) -> WrittenDeal:
    game = choose_game(BHOOS_GAME, BHOOS_RULES)
    logged, seating = with_shape(log.rounds[index], _Round), game.rules.seating
    chairs = chairs_by_seat(logged.dealer, seating)
    names = distinct_names(list(map(str, log.players[:CHAIRS])))
    bids, hands = dict(enumerate(logged.bids)), dict(enumerate(logged.cards))
    calls = takewhile(bool, map(bids.get, chairs))
    cards = takewhile(bool, (card for trick in logged.actions for card in trick.cards))
    return WrittenDeal(
        game,
        players=tuple(names[chair] for chair in chairs),
        hands=tuple(read_bhoos_cards(hands.get(chair, [])) for chair in chairs),
        calls=read_calls(game, list(calls)),
        played=read_bhoos_cards(cards),
        gave=seating.hands(),
        standing=Standing.start(seating, index + 1, max(len(log.rounds), game.rules.match.length)),
    )
