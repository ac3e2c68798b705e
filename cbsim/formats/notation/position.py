"""Reading the parts of a position as a user wrote them, and writing them out again.

A part is one fact that `advise` takes, such as the calls or the turned card. `rules/position.py` declares
them, each with a `Notation` that says how it is written. A new part needs code here only for a new notation.
"""

import functools
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import cycle, islice
from typing import Any

from cbsim.errors import InputError, Remedy, Setting, reading
from cbsim.expressions.syntax import parse
from cbsim.formats.notation.actions import read_calls
from cbsim.formats.notation.standing import read_standing
from cbsim.games.game import Game
from cbsim.phrases import phrase
from cbsim.positions.replay import seat_of_user
from cbsim.rules.card_notation import read_cards, read_hand, read_played, read_suit
from cbsim.rules.cards import NO_SUIT, SUITS, Card, Melds, Pack, suit_named
from cbsim.rules.numbers import read_count, read_list, read_seat, spelt
from cbsim.rules.position import PARTS, Cards, CardsBySeat, Notation, Part, Position, new_position
from cbsim.rules.rules import Rules
from cbsim.rules.seating import OTHER_WORDS, Seating
from cbsim.words import listed, quoted

LARGEST_COUNT = 999  # of tricks or points. `positions/ending.py` checks them against the game.
_NO_TRUMPS = re.compile(r"(?i)none|nt|n|no[-_ ]?trumps?")

OwnSeat = Callable[[], int | None]  # gives the user's seat, where there is a user


def read_position(game: Game, hand: Cards, **written: Any) -> Position:
    """Return the position that a hand and some parts describe. Keywords are names or aliases in `PARTS`.

    An error carries the name of the part at fault as its `field`.
    """
    for part in PARTS.values():
        if part.alias and written.get(part.alias) is not None:
            if written.get(part.name) is not None:
                raise InputError(
                    f"{part.name} and {part.alias} are two names for one thing. Give one.", part.name
                )
            written[part.name] = written.pop(part.alias)
    given = {
        name: value
        for name, value in written.items()
        if value is not None and str(value) not in ("", "()", "[]", "{}")
    }
    for name in given:
        if not (PARTS[name].every_game or name in game.spec.parts):
            cause = phrase("{} has no use for {}.", game.spec.title, Setting(name))
            raise InputError(cause, name, Remedy("Leave out {}, or choose another game.", Setting(name)))
    with reading("hand"):
        cards = read_hand(hand, game.rules.pack)
    # Blank scores are refused and not ignored, since leaving the scores out changes the default objective.
    standing = read_standing(game.rules, written.get("scores"), given.get("round"), given.get("bags"))
    given = {name: value for name, value in given.items() if PARTS[name].notation is not Notation.STANDING}
    parts = {
        name: read_part(game, name, value) for name, value in given.items() if not PARTS[name].is_by_seat
    }
    position = new_position(game.rules, cards, standing=standing, **parts)
    # A word such as "next" needs the user's own seat, which may have to be worked out from the other parts.
    own_seat = functools.cache(lambda: seat_of_user(game, position))
    by_seat = {
        name: read_part(game, name, value, own_seat) for name, value in given.items() if name not in parts
    }
    return replace(position, **by_seat)


def read_part(game: Game, name: str, written: Any, own_seat: OwnSeat = lambda: None) -> Any:
    """Return the value of one part, as `Position` holds it. `read_standing` reads the parts of a standing."""
    rules = game.rules
    with reading(name):
        match PARTS[name].notation:
            case Notation.SEAT:
                return read_seat(written, rules.seating)
            case Notation.CALLS:
                return read_calls(game, written)
            case Notation.CARD:
                return _read_card(written, name, rules.pack)
            case Notation.CARDS:
                return read_cards(_flattened(written), f"the cards {name}", rules.pack)
            case Notation.PLAYED:
                return read_played(_flattened(written), rules.pack)
            case Notation.COUNTS:
                return _read_counts(written, name, rules.seating)
            case Notation.SUITS_BY_SEAT:
                return _read_suits_by_seat(written, rules.seating, own_seat)
            case Notation.CARDS_BY_SEAT:
                return tuple(cards or () for cards in _read_cards_by_seat(written, name, rules, own_seat))
            case Notation.MELDS:
                return _read_cards_by_seat(written, name, rules, own_seat)
            case Notation.SUIT:
                return NO_SUIT if _NO_TRUMPS.fullmatch(str(written).strip()) else read_suit(written)
            case Notation.EXPRESSION:
                return parse(written).text
            case _:
                return str(written).strip().lower()


def write_parts(game: Game, position: Position) -> Iterator[tuple[str, str]]:
    """Yield the name of each part that a position states, with text that `read_part` would read back.

    A part with a value for each seat is yielded once a seat, as its flag would be repeated. The user's own
    seat and the match's score are left to the caller, since how to give them depends on the question.
    """
    shared = (name for name, part in PARTS.items() if part.every_game and name != "seat")
    for name in (*game.rules.parts, *shared):
        part = PARTS[name]
        for seat, value in _stated_values(position, part):
            if seat is not None:
                yield name, f"{seat + 1}:{''.join(value) or 'none'}"
            elif part.notation is Notation.CARDS and not part.of_ending:  # a trick keeps the order of play
                yield name, _as_text(part, game.rules.pack.in_order(value))
            else:
                yield name, _as_text(part, value)


def echo_parts(game: Game, position: Position) -> list[str]:
    """Return lines that repeat what the user said, for each part that declares an `echo`.

    Lines that begin with "You" are joined into one sentence, which comes last.
    """
    lines = [
        part.echo.format(
            seat=game.rules.seating.name_of(seat or 0, position.seat).capitalize(),
            value=_as_text(part, value) or f"no {name}",
        )
        for name, part in PARTS.items()
        if part.echo
        for seat, value in _stated_values(position, part)
    ]
    own = [line.removeprefix("You ") for line in lines if line.startswith("You ")]
    others = [line for line in lines if not line.startswith("You ")]
    return [*others, f"You {listed(own)}"] if own else others


def _stated_values(position: Position, part: Part) -> list[tuple[int | None, Any]]:
    """Return what a position says of one part: a value for each seat mentioned, or one value with no seat."""
    if part.notation is Notation.STANDING:
        return []
    value = getattr(position, part.name)
    if not part.is_by_seat:
        return [] if value in (None, ()) else [(None, value)]
    # A seat that showed no meld differs from one that is not mentioned.
    counts_empty = part.notation is Notation.MELDS
    return [(seat, each) for seat, each in enumerate(value) if each or (counts_empty and each is not None)]


def _as_text(part: Part, value: Any) -> str:
    if part.notation is Notation.SEAT:
        return str(value + 1)
    separator = "," if part.notation in (Notation.CALLS, Notation.COUNTS) else " "
    return value if isinstance(value, str) else separator.join(map(str, value))


def _read_card(written: Cards, what: str, pack: Pack) -> Card:
    if suit := suit_named(str(written)):
        raise InputError(f"give the card that was {what}, such as 9{suit}, and not just its suit.")
    cards = read_cards(written, f"the card {what}", pack)
    if len(cards) != 1:
        raise InputError(f"one card is {what}, not {len(cards)}.")
    return cards[0]


def _flattened(cards: Cards) -> Cards:
    """Join up cards that are given as a list for each trick."""
    if isinstance(cards, list | tuple):
        return [" ".join(map(str, item)) if isinstance(item, list | tuple) else item for item in cards]
    return cards


def _read_counts(written: object, what: str, seating: Seating) -> tuple[int, ...]:
    items = read_list(written)
    if len(items) not in (seating.size, seating.sides):
        example = ",".join(islice(cycle("321"), seating.size))
        first_side = listed(seat + 1 for seat in seating.side_of(0))
        by_side = (
            f", or {spelt(seating.sides)} by side with seats {first_side} first" if seating.partners else ""
        )
        needed = f"{spelt(seating.size)} numbers by seat, as {example}{by_side}"
        raise InputError(f"{what} needs {needed}, not {quoted(written)}.")
    return tuple(read_count(item, f"each number in {what}", 0, LARGEST_COUNT) for item in items)


def _by_seat(written: CardsBySeat, form: str, seating: Seating, own_seat: OwnSeat) -> list[tuple[int, Any]]:
    """Return each seat that is mentioned, with what is written for it.

    `form` says how the text should look, and begins the error message if it does not start with a seat.
    """
    if isinstance(written, Mapping):
        pairs = list(written.items())
    else:
        text = written if isinstance(written, str) else " ".join(read_list(written))
        words = "dealer", "partner", *seating.turns_by_word, *OTHER_WORDS
        before, *pieces = re.split(rf"(?:^|[\s,;])(\d|{'|'.join(words)})\s*[:=]", text.lower())
        if before.strip():
            raise InputError(f"{form}, not {quoted(text)}.")
        pairs = list(zip(pieces[::2], pieces[1::2], strict=True))
    me = own_seat() if any(str(seat).strip().isalpha() for seat, _ in pairs) else None
    return [(read_seat(seat, seating, me), value) for seat, value in pairs]


def _read_suits_by_seat(written: CardsBySeat, seating: Seating, own_seat: OwnSeat) -> tuple[str, ...]:
    by_seat: list[set[str]] = [set() for _ in seating.seats]
    for seat, suits in _by_seat(
        written, "a void is written with its seat, as 2:H or next:H", seating, own_seat
    ):
        for word in read_list(suits) or [""]:
            is_several = re.fullmatch("(?i)[shdc♠♥♦♣]{2,4}", word)
            by_seat[seat].update(map(read_suit, word if is_several else [word]))
    return tuple("".join(filter(suits.__contains__, SUITS)) for suits in by_seat)


def _read_cards_by_seat(written: CardsBySeat, what: str, rules: Rules, own_seat: OwnSeat) -> Melds:
    """Return each seat's cards, or None for a seat that is not mentioned."""
    by_seat: list[tuple[Card, ...] | None] = [None] * rules.seating.size
    for seat, cards in _by_seat(
        written, f'{what} cards are written with their seat, as 3:"AS KS" or next:AS', rules.seating, own_seat
    ):
        text = str(cards).strip(" \"',;").lower()
        says_none = text in ("-", "none", "0")
        if text.isdigit() and not says_none:
            raise InputError(
                f"give the {what} as its cards, such as KH QH, and not as the number {quoted(text)}."
            )
        by_seat[seat] = (by_seat[seat] or ()) + (
            () if says_none else read_cards(cards, f"the {what} cards", rules.pack)
        )
    return tuple(by_seat)
