"""A position: what one seat knows when it asks for advice.

A position is a hand and some **parts**, such as the calls so far or the card that was turned up. Each part is
declared once, here. From that declaration follow its command-line flag, its keyword of `advise`, its column
in `batch`, its key in an experiment's spec and in the page's requests, and how an answer repeats it.

To add a part:

1. Give `Position` a field that is declared with `_part`, and give `PartKeywords` a line for it.
2. If only some games have it, name it in their `GameSpec.parts`, and read it in their `Inference`.
3. If all do, mark it `every_game`, and read it in `positions/`. If it says who holds which cards, as `known`
   does, `positions/__init__.py` lists the files that it passes through.
4. If no `Notation` fits it, add one here, and teach `formats/notation/position.py` to read and write it.

`formats/notation/position.py` reads and writes the parts, and `positions/` checks them against the rules.
"""

# ruff: noqa: RUF009  (`_part` returns a dataclass field, so it is no shared default)

import functools
import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from enum import Enum, auto
from typing import Any, NamedTuple, ParamSpec, TypedDict, TypeVar

from cbsim.rules.cards import Card, Hand, Hands, Melds
from cbsim.rules.match import Standing
from cbsim.rules.rules import Rules

P = ParamSpec("P")
R = TypeVar("R")


class Notation(Enum):
    """How a user writes a part. `read_part` and `write_parts` handle each of these."""

    SEAT = auto()
    CALLS = auto()
    CARD = auto()
    CARDS = auto()
    PLAYED = auto()  # cards in the order played, of which a small one may be an x
    CARDS_BY_SEAT = auto()  # a seat that is not mentioned has no cards
    MELDS = auto()  # cards by seat too, but a seat that is not mentioned is unknown
    SUIT = auto()  # or "none"
    SUITS_BY_SEAT = auto()
    COUNTS = auto()  # one for each seat, or with partners one for each side
    WORD = auto()
    EXPRESSION = auto()
    STANDING = auto()  # one of the parts that are read together into a `Standing`


# The notations that hold one value, which is None if the part is not given. The others hold a tuple.
_SINGLE_VALUES = Notation.SEAT, Notation.CARD, Notation.SUIT, Notation.WORD, Notation.EXPRESSION
# The notations that hold a value for every seat, each with the value of a seat that is not mentioned.
_UNMENTIONED = {Notation.CARDS_BY_SEAT: (), Notation.MELDS: None, Notation.SUITS_BY_SEAT: ""}


class Part(NamedTuple):
    """One thing that a user can say about a position."""

    notation: Notation
    metavar: str  # what --help shows after the flag
    help: str
    name: str = ""  # of its flag, keyword and column. `PARTS` fills this in from the field's name
    # How an answer repeats it, with {value} and, if it is given by seat, {seat}. The parts that have no echo
    # are those that the answer's own summary of the position shows.
    echo: str | None = None
    alias: str | None = None
    repeatable: bool = False  # its flag may be given several times
    every_game: bool = False  # otherwise it is only for games that list it in `GameSpec.parts`
    public: bool = False  # the whole table knows it, so a file of deals states it once for each deal
    batch_flag: bool = False  # `batch` also takes it as a flag, for rows that do not state it
    of_ending: bool = False  # it describes an ending: the last tricks, without the cards that came before

    @property
    def is_by_seat(self) -> bool:
        return self.notation in _UNMENTIONED


def _part(notation: Notation, metavar: str, help: str, **options: Any) -> Any:
    """Declare a field of `Position` as a part. The arguments are those of `Part`."""
    part = Part(notation, metavar, help, **options)
    return field(default=None if notation in _SINGLE_VALUES else (), metadata={"part": part})


def _ending_part(notation: Notation, metavar: str, help: str, repeatable: bool = False) -> Any:
    return _part(notation, metavar, help, repeatable=repeatable, every_game=True, of_ending=True)


@dataclass(frozen=True)
class Position:
    """What a user or a player has said, read but not yet checked against the rules.

    Make one with `new_position`, which gives the parts that go by seat an entry for each seat at the table.
    """

    hand: Hand
    # The seat counts from 0. It is None where it was not given, or does not matter.
    seat: int | None = _part(
        Notation.SEAT,
        "1-4|dealer",
        "Your seat; 1 sits after the dealer. Default: as the position shows.",
        every_game=True,
    )
    # Calls are kept by name, since which action a name stands for depends on the calls before it.
    calls: tuple[str, ...] = _part(Notation.CALLS, "3,2", "The auction so far, from seat 1.", alias="bids")
    played: tuple[Card, ...] = _part(
        Notation.PLAYED,
        "CARDS",
        "Every card played so far, in order. xH is a small heart that you did not note.",
        repeatable=True,
        every_game=True,
    )
    known: Hands = _part(
        Notation.CARDS_BY_SEAT,
        "SEAT:CARDS",
        "Cards known to be with another seat, as in 3:AS or left:AS.",
        echo="{seat} has {value}",
        repeatable=True,
        every_game=True,
    )
    # A condition is kept as text, since what it means depends on the rest of the position.
    where: str | None = _part(
        Notation.EXPRESSION,
        "EXPR",
        "Only deals that fit this condition, such as 'next.hearts == 0 and \"AS\" in across'.",
        echo="Only deals where {value}",
        every_game=True,
        batch_flag=True,
    )

    won: tuple[int, ...] = _ending_part(
        Notation.COUNTS, "3,2,1,3", "An ending, in place of --played: the tricks won, by seat."
    )
    unseen: tuple[Card, ...] = _ending_part(
        Notation.CARDS, "CARDS", "An ending: the cards in the other hands."
    )
    trick: tuple[Card, ...] = _ending_part(Notation.CARDS, "CARDS", "An ending: the trick so far.")
    # A void may be given in any position, but `batch` reads a column of that name only beside an ending's.
    void: tuple[str, ...] = _ending_part(
        Notation.SUITS_BY_SEAT,
        "SEAT:SUITS",
        "Suits that a seat is out of, as in 2:H or next:HD.",
        repeatable=True,
    )
    points: tuple[int, ...] = _ending_part(
        Notation.COUNTS, "0,13,2,0", "An ending in Hearts or Pinochle: the points taken, by seat."
    )
    gone: Hands = _ending_part(
        Notation.CARDS_BY_SEAT,
        "SEAT:CARDS",
        "An ending: who took Hearts' jack, or held a Whist honour, if that has gone.",
        repeatable=True,
    )

    turned: Card | None = _part(
        Notation.CARD, "CARD", "Whist, Oh Hell, Euchre: the card turned up.", public=True, batch_flag=True
    )
    direction: str | None = _part(
        Notation.WORD,
        "left|right|across|none",
        "Hearts: the pass. Default: as the scores show, or the first deal's.",
        public=True,
        batch_flag=True,
    )
    trump: str | None = _part(
        Notation.SUIT,
        "SUIT",
        "Pinochle: the suit named. Whist with trump=rotating: this deal's, or none.",
        public=True,
    )
    passed: tuple[Card, ...] = _part(
        Notation.CARDS, "CARDS", "Hearts, Pinochle: the cards that you gave away.", echo="You passed {value}"
    )
    received: tuple[Card, ...] = _part(
        Notation.CARDS, "CARDS", "Hearts, Pinochle: the cards that came to you.", echo="You received {value}"
    )
    discarded: Card | None = _part(
        Notation.CARD, "CARD", "Euchre: your discard as dealer.", echo="You discarded {value}"
    )
    meld: Melds = _part(
        Notation.MELDS,
        "SEAT:CARDS",
        "Pinochle: all that a seat showed, or none.",
        echo="{seat} showed {value}",
        repeatable=True,
    )

    standing: Standing = field(kw_only=True)  # read from the three `_STANDING_PARTS` together
    # The seat that led to the first trick. Only a player's `View` sets this. Users never need to: where the
    # rules do not fix the leader, as in Hearts, they count the seats from whoever led.
    leader: int | None = None

    @property
    def me(self) -> int:
        """The user's seat, or seat 0 if none is given."""
        return self.seat or 0

    @property
    def is_ending(self) -> bool:
        """Whether the position is posed as it stands, without the cards that led to it."""
        return bool(self.won or self.unseen or self.trick or self.points or any(self.gone))

    @property
    def play_has_begun(self) -> bool:
        return bool(self.played) or self.is_ending

    @property
    def public_parts(self) -> dict[str, Any]:
        """The parts that the whole table knows, by name. One that was not given is None."""
        return {name: getattr(self, name) for name in PUBLIC_PARTS}


_STANDING_PARTS = {
    "bags": Part(
        Notation.STANDING,
        "7,2",
        "Spades: the bags carried, written as --scores is. Default: as the scores show.",
    ),
    "scores": Part(
        Notation.STANDING,
        "4.1,-3,2,3",
        "The match so far, by seat or side; or me=,next=,across=,prev= or us=,them=.",
        every_game=True,
    ),
    "round": Part(
        Notation.STANDING,
        "4/5",
        "Where the match stands. Default with --scores: the last round, or in Oh Hell as the hand shows.",
        every_game=True,
    ),
}
_FIELD_PARTS = {each.name: each.metadata["part"] for each in fields(Position) if each.metadata}
PARTS: dict[str, Part] = {
    name: part._replace(name=name) for name, part in (_FIELD_PARTS | _STANDING_PARTS).items()
}
PART_NAMES = tuple(name for part in PARTS.values() for name in (part.name, part.alias) if name)
PUBLIC_PARTS = tuple(name for name, part in PARTS.items() if part.public)
ENDING_PARTS = tuple(name for name, part in PARTS.items() if part.of_ending)


def new_position(rules: Rules, hand: Hand, **parts: Any) -> Position:
    """Return a position at this game's table. The keywords are fields of `Position`."""
    unmentioned: dict[str, Any] = {
        name: rules.seating.each(_UNMENTIONED[part.notation])
        for name, part in PARTS.items()
        if part.is_by_seat
    }
    return Position(hand, **{**unmentioned, "standing": Standing.start(rules.seating), **parts})


# What a caller may pass for a part, before it is read.
Cards = str | Iterable[str]  # "AS KS", or ["AS", "KS"]
CardsBySeat = str | Iterable[str] | Mapping[Any, Cards]  # '3:"AS KS"', or {3: "AS KS"}
Items = str | Iterable[float | str]  # "3,2", or [3, 2]


class PartKeywords(TypedDict, total=False):
    """The parts as keywords of a function such as `advise`, for editors and type checkers."""

    seat: int | str | None
    calls: Items | None
    bids: Items | None
    played: Cards | None
    known: CardsBySeat | None
    where: str | None
    won: Items | None
    unseen: Cards | None
    trick: Cards | None
    void: CardsBySeat | None
    points: Items | None
    gone: CardsBySeat | None
    turned: str | None
    trump: str | None
    direction: str | None
    passed: Cards | None
    received: Cards | None
    discarded: str | None
    meld: CardsBySeat | None
    bags: Items | Mapping[str, int] | None
    scores: Items | Mapping[str, float] | None
    round: int | str | None


def listing_parts(function: Callable[P, R]) -> Callable[P, R]:
    """Decorate a function that ends in `**parts`, so that it behaves as if it had spelt out each keyword.

    `help` and `inspect.signature` then list the parts, and any other keyword is a `TypeError`.
    """
    signature = inspect.signature(function)
    *named, _ = signature.parameters.values()
    parts = [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
        for name, annotation in PartKeywords.__annotations__.items()
    ]
    signature = signature.replace(parameters=[*named, *parts])

    @functools.wraps(function)
    def checked(*arguments: P.args, **keywords: P.kwargs) -> R:
        for name in keywords:
            if name not in signature.parameters:
                raise TypeError(f"{function.__name__}() got an unexpected keyword argument {name!r}")
        return function(*arguments, **keywords)

    vars(checked)["__signature__"] = signature
    return checked
