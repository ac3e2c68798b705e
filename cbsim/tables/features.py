"""The features of a table's observation: their names, and the fields of the rows that hold them.

Trained bots depend on these, so for a game and its rules their names and order never change. A feature must
also be in `view_features.py`, which works out the same values in plain Python.
"""

from collections.abc import Iterator, Sequence

from cbsim.games.game import Game
from cbsim.kernel.layout import SEATS
from cbsim.rules.actions import EXCHANGE_DECISIONS, ActionKind
from cbsim.rules.cards import SUIT_SHIFT, SUITS, WHOLE_SUIT
from cbsim.tables import layout
from cbsim.tables.actions import TableActions
from cbsim.tables.batch import kinds_of_deal
from cbsim.tables.observe import Field

# Two ways to name the seats in turn order: starting from the one that is asked, and from the first to play.
PLAYERS = "me", "next", "across", "previous"
SEAT_NAMES = "first", "second", "third", "dealer"

_Features = Iterator[tuple[str, Field]]


def features_of(game: Game, space: TableActions) -> dict[str, Field]:
    """Return the features by name, leaving out those that would always be 0 in this game."""
    return dict([*_card_features(game, space), *_other_features(game, space)])


def _card_features(game: Game, space: TableActions) -> _Features:
    def cards(name: str, row: int, stride: int = 0, turns: int = 0) -> _Features:
        most = (1 << game.rules.pack.copies) - 1
        for card, unit in zip(space.cards, space.card_codes.units.tolist(), strict=True):
            shift = (unit & WHOLE_SUIT).bit_length() - 1
            yield f"{name}:{card}", Field(row + (unit >> SUIT_SHIFT), shift, most, stride, turns)

    rules = game.rules
    yield from cards("hand", layout.HELD)
    for turns, player in enumerate(PLAYERS):
        yield from cards(f"played:{player}", layout.PLAYED, 4, turns)
    yield from cards("trick", layout.TRICK)
    yield from cards("winning", layout.WINNING_CARD)
    if any(deal.rules.turned_from is not None for deal in kinds_of_deal(game)):
        yield from cards("turned", layout.TURNED)
    if set(rules.decisions) & set(EXCHANGE_DECISIONS):
        yield from cards("passed", layout.GAVE, 4)
        yield from cards("received", layout.RECEIVED)
    for turns, player in enumerate(PLAYERS if "meld" in rules.parts else ()):
        yield from cards(f"meld:{player}", layout.MELD, 4, turns)


def _bits(name: str, labels: Sequence[object], row: int, stride: int = 0, turns: int = 0) -> _Features:
    """Yield a feature for each bit of a row."""
    return ((f"{name}:{label}", Field(row, bit, 1, stride, turns)) for bit, label in enumerate(labels))


def _by_player(name: str, row: int, first: int = 0) -> _Features:
    """Yield a feature for each seat's row, in turn order from the seat that is asked."""
    return ((f"{name}:{PLAYERS[turns]}", Field(row, stride=1, turns=turns)) for turns in range(first, SEATS))


def _other_features(game: Game, space: TableActions) -> _Features:
    rules, deals = game.rules, kinds_of_deal(game)
    for decision in rules.every_decision:
        yield f"decision:{decision}", Field(layout.DECISION_BIT, layout.DECISIONS.index(decision), 1)
    yield from _bits("seat", SEAT_NAMES, layout.SEAT_BIT)
    yield from _bits("trump", SUITS, layout.TRUMP)
    if any(deal.rules.trick_rules.pass_distance for deal in deals):
        yield from _bits("passes-to", PLAYERS, layout.DIRECTION)
    if space.calls:
        yield from _by_player("calls", layout.CALLS)
    if any(call.kind is ActionKind.BID for call in space.calls):
        yield from _by_player("bid", layout.BID)
    for turns, player in enumerate(PLAYERS):
        yield from _bits(f"called:{player}", space.words, layout.CALLED, 1, turns)
    yield from _bits("led", SUITS, layout.LED)
    yield from _by_player("winner", layout.WINNING, first=1)
    for turns, player in enumerate(PLAYERS):
        yield from _bits(f"void:{player}", SUITS, layout.VOIDS, 1, turns)
    yield from _by_player("won", layout.WON)
    if rules.trick_rules.has_points:
        yield from _by_player("points", layout.POINTS)
    yield from _by_player("total", layout.TOTAL)
    if rules.scoring.has_bags:
        yield from _by_player("bags", layout.BAGS)
    yield "round", Field(layout.ROUND)
