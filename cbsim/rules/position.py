"""A position, which is what one seat knows, and the one schema of its parts.

The command line's flags, `batch`'s columns, an experiment's `position`, and the public parts of records and
typed deals all follow from the `Part`s declared here.
"""

from dataclasses import dataclass, field, fields
from enum import Enum, auto
from typing import Annotated, Any, NamedTuple

from cbsim.rules.cards import NO_CARDS, SEATS, Card, Hand, Hands
from cbsim.rules.match import Standing
from cbsim.rules.state import Melds


class Notation(Enum):
    """How a part is written. `formats/position.py` has a reader for each."""

    SEAT = auto()
    CALLS = auto()
    CARD = auto()
    CARDS = auto()
    PLAYED = auto()  # cards in order, of which a small one may be an x
    CARDS_BY_SEAT = auto()  # a seat that is not mentioned has none
    MELDS = auto()  # likewise, but a seat that is not mentioned is unknown
    SUIT = auto()  # or none
    SUITS_BY_SEAT = auto()
    COUNTS = auto()  # one for each seat, or with partners one for each side
    WORD = auto()
    STANDING = auto()  # one of the parts that together make a `Standing`


class Part(NamedTuple):
    """One thing that a user can say about a position."""

    name: str  # of its flag, keyword and column
    notation: Notation
    metavar: str
    help: str
    alias: str | None = None
    repeatable: bool = False  # as a flag
    every_game: bool = False  # otherwise just those that list it in `GameSpec.parts`
    public: bool = False  # the whole table knows it, so records and typed deals state it once
    batch_flag: bool = False  # `batch` takes it as a flag, for rows that do not state it
    of_ending: bool = False  # it poses an ending, in place of the cards played


@dataclass(frozen=True)
class Position:
    """What a user or a player has said, read but not yet checked against the rules."""

    hand: Hand
    seat: Annotated[  # from 0; None where it was not given, or does not matter
        int | None,
        Part(
            "seat",
            Notation.SEAT,
            "1-4|dealer",
            "Your seat; 1 sits after the dealer. Default: as the position shows.",
            every_game=True,
        ),
    ] = None
    calls: Annotated[  # by name, since which action a name stands for depends on the calls before it
        tuple[str, ...],
        Part("calls", Notation.CALLS, "3,2", "The auction so far, from seat 1.", alias="bids"),
    ] = ()
    played: Annotated[
        tuple[Card, ...],
        Part(
            "played",
            Notation.PLAYED,
            "CARDS",
            "Every card played so far, in order. xH is a small heart that you did not note.",
            repeatable=True,
            every_game=True,
        ),
    ] = ()
    known: Annotated[
        Hands,
        Part(
            "known",
            Notation.CARDS_BY_SEAT,
            "SEAT:CARDS",
            "Cards known to be with another seat.",
            repeatable=True,
            every_game=True,
        ),
    ] = NO_CARDS
    won: Annotated[
        tuple[int, ...],
        Part(
            "won",
            Notation.COUNTS,
            "3,2,1,3",
            "An ending, in place of --played: the tricks won, by seat.",
            every_game=True,
            of_ending=True,
        ),
    ] = ()
    unseen: Annotated[
        tuple[Card, ...],
        Part(
            "unseen",
            Notation.CARDS,
            "CARDS",
            "An ending: the cards in the other hands.",
            every_game=True,
            of_ending=True,
        ),
    ] = ()
    trick: Annotated[
        tuple[Card, ...],
        Part(
            "trick", Notation.CARDS, "CARDS", "An ending: the trick so far.", every_game=True, of_ending=True
        ),
    ] = ()
    void: Annotated[
        tuple[str, ...],
        Part(
            "void",
            Notation.SUITS_BY_SEAT,
            "SEAT:SUITS",
            "An ending: the suits that a seat is out of.",
            repeatable=True,
            every_game=True,
            of_ending=True,
        ),
    ] = ("",) * SEATS
    points: Annotated[
        tuple[int, ...],
        Part(
            "points",
            Notation.COUNTS,
            "0,13,2,0",
            "An ending in Hearts or Pinochle: the points taken, by seat.",
            every_game=True,
            of_ending=True,
        ),
    ] = ()
    gone: Annotated[
        Hands,
        Part(
            "gone",
            Notation.CARDS_BY_SEAT,
            "SEAT:CARDS",
            "An ending: who took Hearts' jack, or held a Whist honour, if that has gone.",
            repeatable=True,
            every_game=True,
            of_ending=True,
        ),
    ] = NO_CARDS
    turned: Annotated[
        Card | None,
        Part(
            "turned",
            Notation.CARD,
            "CARD",
            "Whist, Oh Hell, Euchre: the card turned up.",
            public=True,
            batch_flag=True,
        ),
    ] = None
    direction: Annotated[
        str | None,
        Part(
            "direction",
            Notation.WORD,
            "left|right|across|none",
            "Hearts: the pass. Default: as the scores show, or the first deal's.",
            public=True,
            batch_flag=True,
        ),
    ] = None
    trump: Annotated[
        str | None,
        Part(
            "trump",
            Notation.SUIT,
            "SUIT",
            "Pinochle: the suit named. Whist with trump=rotating: this deal's, or none.",
            public=True,
        ),
    ] = None
    passed: Annotated[
        tuple[Card, ...],
        Part("passed", Notation.CARDS, "CARDS", "Hearts, Pinochle: the cards that you gave away."),
    ] = ()
    received: Annotated[
        tuple[Card, ...],
        Part("received", Notation.CARDS, "CARDS", "Hearts, Pinochle: the cards that came to you."),
    ] = ()
    discarded: Annotated[
        Card | None, Part("discarded", Notation.CARD, "CARD", "Euchre: your discard as dealer.")
    ] = None
    meld: Annotated[
        Melds,
        Part(
            "meld",
            Notation.MELDS,
            "SEAT:CARDS",
            "Pinochle: all that a seat showed, or none.",
            repeatable=True,
        ),
    ] = (None,) * SEATS
    standing: Annotated[
        Standing,
        Part(
            "bags",
            Notation.STANDING,
            "7,2",
            "Spades: the bags carried, written as --scores is. Default: as the scores show.",
        ),
        Part(
            "scores",
            Notation.STANDING,
            "4.1,-3,2,3",
            "The match so far, by seat or side; or me=,next=,across=,prev= or us=,them=.",
            every_game=True,
        ),
        Part(
            "round",
            Notation.STANDING,
            "4/5",
            "Where the match stands. Default with --scores: the last round, or in Oh Hell as the hand shows.",
            every_game=True,
        ),
    ] = field(default_factory=Standing)
    # Who led the first trick. A player's view knows this, but users number the seats so that it goes unsaid.
    leader: int | None = None

    @property
    def me(self) -> int:
        """The asking seat, or the first where it does not matter."""
        return self.seat or 0

    @property
    def is_ending(self) -> bool:
        """Whether the position is posed as it stands, without the cards that led to it."""
        return bool(self.won or self.unseen or self.trick or any(self.void) or self.points or any(self.gone))

    @property
    def play_has_begun(self) -> bool:
        return bool(self.played) or self.is_ending

    @property
    def public_parts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in PUBLIC_PARTS}


PARTS: dict[str, Part] = {
    part.name: part for declared in fields(Position) for part in getattr(declared.type, "__metadata__", ())
}
PART_NAMES = tuple(name for part in PARTS.values() for name in (part.name, part.alias) if name)
PUBLIC_PARTS = tuple(name for name, part in PARTS.items() if part.public)
ENDING_PARTS = tuple(name for name, part in PARTS.items() if part.of_ending)
