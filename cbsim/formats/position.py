"""Reading the parts of a position as a user wrote them."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from cbsim.errors import InputError
from cbsim.formats.actions import read_calls
from cbsim.formats.cards import Cards, read_cards, read_hand, read_played, read_suit
from cbsim.formats.standing import read_standing
from cbsim.games.game import Game
from cbsim.rules.cards import NO_SUIT, SEATS, SUITS, Card, Pack, suit_named
from cbsim.rules.numbers import read_count, read_list, read_seat
from cbsim.rules.position import PARTS, Notation, Position
from cbsim.rules.state import Melds
from cbsim.words import quoted

CardsBySeat = str | Iterable[str] | Mapping[Any, Cards]  # '3:"AS KS"', or {3: "AS KS"}
LARGEST_COUNT = 999  # of tricks or points. The ending says whether so many can be.
_NO_TRUMPS = re.compile(r"(?i)none|nt|n|no[-_ ]?trumps?")


def read_position(game: Game, hand: Cards, **written: Any) -> Position:
    """Return the position that a hand and some parts describe. Keywords are names or aliases in `PARTS`."""
    for part in PARTS.values():
        if part.alias and written.get(part.alias) is not None:
            if written.get(part.name) is not None:
                raise InputError(f"{part.name} and {part.alias} are two names for one thing. Give one.")
            written[part.name] = written.pop(part.alias)
    given = {
        name: value
        for name, value in written.items()
        if value is not None and str(value) not in ("", "()", "[]", "{}")
    }
    for name in given:
        if not (PARTS[name].every_game or name in game.spec.parts):
            raise InputError(
                f"{game.spec.title} has no use for --{name}. Leave it out, or choose another --game."
            )
    # Blank scores are refused and not ignored, since without scores the objective is another one.
    return Position(
        read_hand(hand, game.spec.pack),
        standing=read_standing(game.rules, written.get("scores"), given.get("round"), given.get("bags")),
        **{
            name: read_part(game, name, value)
            for name, value in given.items()
            if PARTS[name].notation is not Notation.STANDING
        },
    )


def read_part(game: Game, name: str, written: Any) -> Any:
    """Return the value of one part, as `Position` holds it. `read_standing` reads the parts of a standing."""
    pack = game.spec.pack
    match PARTS[name].notation:
        case Notation.SEAT:
            return read_seat(written)
        case Notation.CALLS:
            return read_calls(game, written)
        case Notation.CARD:
            return _read_card(written, name, pack)
        case Notation.CARDS:
            return read_cards(_flattened(written), f"the cards {name}", pack)
        case Notation.PLAYED:
            return read_played(_flattened(written), pack)
        case Notation.COUNTS:
            return _read_counts(game, written, name)
        case Notation.SUITS_BY_SEAT:
            return _read_suits_by_seat(written)
        case Notation.CARDS_BY_SEAT:
            return tuple(cards or () for cards in _read_cards_by_seat(written, name, pack))
        case Notation.MELDS:
            return _read_cards_by_seat(written, name, pack)
        case Notation.SUIT:
            return NO_SUIT if _NO_TRUMPS.fullmatch(str(written).strip()) else read_suit(written)
        case _:
            return str(written).strip().lower()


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


def _read_counts(game: Game, written: object, what: str) -> tuple[int, ...]:
    items, partners = read_list(written), game.rules.trick_rules.partners
    if len(items) != SEATS and not (partners and len(items) == SEATS // 2):
        by_side = ", or two by side with seats 1 and 3 first" if partners else ""
        raise InputError(f"{what} needs four numbers by seat, as 3,2,1,3{by_side}, not {quoted(written)}.")
    return tuple(read_count(item, f"each number in {what}", 0, LARGEST_COUNT) for item in items)


def _by_seat(written: CardsBySeat, form: str) -> list[tuple[int, Any]]:
    """Return each seat that is mentioned, with what is written for it. `form` says how to write that."""
    if isinstance(written, Mapping):
        pairs = list(written.items())
    else:
        text = written if isinstance(written, str) else " ".join(read_list(written))
        before, *pieces = re.split(r"(?:^|[\s,;])(\d|dealer)\s*[:=]", text.lower())
        if before.strip():
            raise InputError(f"{form}, not {quoted(text)}.")
        pairs = list(zip(pieces[::2], pieces[1::2], strict=True))
    return [(read_seat(number), value) for number, value in pairs]


def _read_suits_by_seat(written: CardsBySeat) -> tuple[str, ...]:
    by_seat: list[set[str]] = [set() for _ in range(SEATS)]
    for seat, suits in _by_seat(written, "a void is written with its seat, as 2:H"):
        for word in read_list(suits) or [""]:
            is_several = re.fullmatch("(?i)[shdc♠♥♦♣]{2,4}", word)
            by_seat[seat].update(map(read_suit, word if is_several else [word]))
    return tuple("".join(filter(suits.__contains__, SUITS)) for suits in by_seat)


def _read_cards_by_seat(written: CardsBySeat, what: str, pack: Pack) -> Melds:
    """Return each seat's cards, or None for a seat that is not mentioned."""
    by_seat: list[tuple[Card, ...] | None] = [None] * SEATS
    for seat, cards in _by_seat(written, f'{what} cards are written with their seat, as 3:"AS KS"'):
        text = str(cards).strip(" \"',;").lower()
        says_none = text in ("-", "none", "0")
        if text.isdigit() and not says_none:
            raise InputError(
                f"give the {what} as its cards, such as KH QH, and not as the number {quoted(text)}."
            )
        by_seat[seat] = (by_seat[seat] or ()) + (
            () if says_none else read_cards(cards, f"the {what} cards", pack)
        )
    return tuple(by_seat)
