"""From the flags of a position, as a user wrote them, to a `Position`."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from cbsim.advice.scores import read_standing
from cbsim.cards import SEATS, Card, Pack
from cbsim.errors import InputError, quoted
from cbsim.games.base import Game
from cbsim.games.deal import PARTINGS
from cbsim.games.position import Position
from cbsim.notation.cards import Cards, read_cards, read_hand, read_suit
from cbsim.notation.numbers import read_list, read_seat

Known = str | Iterable[str] | Mapping[Any, Cards]  # '3:"AS KS"', or {3: "AS KS"}

EVERY_GAME = ("seat", "played", "known", "scores", "round")
FLAGS = (
    *EVERY_GAME,
    "calls",
    "turned",
    "trump",
    "direction",
    "passed",
    "received",
    "discarded",
    "meld",
    "bags",
)


def read_position(game: Game, hand: Cards, **flags: Any) -> Position:
    """The keywords are among `FLAGS`."""
    given = {
        name: value
        for name, value in flags.items()
        if value is not None and str(value) not in ("", "()", "[]")
    }
    for name in given:
        if name not in (*EVERY_GAME, *game.flags):
            raise InputError(f"{game.title} has no use for --{name}. Leave it out, or choose another --game.")
    pack = game.pack

    def cards(name: str) -> tuple[Card, ...]:
        return read_cards(_flat(given.get(name, "")), f"the cards {name}", pack)

    return Position(
        read_hand(hand, pack),
        read_seat(given["seat"]) if "seat" in given else None,
        read_calls(game, given.get("calls", ())),
        read_standing(game, flags.get("scores"), given.get("round"), given.get("bags")),
        cards("played"),
        tuple(cards or () for cards in _by_seat(given.get("known", ()), "known", pack)),
        turned=read_card(given["turned"], "turned", pack) if "turned" in given else None,
        trump=read_suit(given["trump"]) if "trump" in given else None,
        direction=str(given["direction"]).strip().lower() if "direction" in given else None,
        passed=cards("passed"),
        received=cards("received"),
        discarded=read_card(given["discarded"], "discarded", pack) if "discarded" in given else None,
        meld=_by_seat(given.get("meld", ()), "meld", pack),
    )


def read_card(written: Cards, what: str, pack: Pack) -> Card:
    cards = read_cards(written, f"the card {what}", pack)
    if len(cards) != 1:
        raise InputError(f"one card is {what}, not {len(cards)}.")
    return cards[0]


def _flat(cards: Cards) -> Cards:
    """Tricks may be given as lists of their own."""
    if isinstance(cards, list | tuple):
        return [" ".join(map(str, part)) if isinstance(part, list | tuple) else part for part in cards]
    return cards


def _by_seat(written: Known, what: str, pack: Pack) -> tuple[tuple[Card, ...] | None, ...]:
    """None for a seat that is not mentioned."""
    if isinstance(written, Mapping):
        pairs = list(written.items())
    else:
        text = written if isinstance(written, str) else " ".join(read_list(written))
        before, *parts = re.split(r"(?:^|[\s,;])(\d|dealer)\s*[:=]", text.lower())
        if before.strip():
            raise InputError(f'{what} cards are written with their seat, as 3:"AS KS", not {quoted(text)}.')
        pairs = list(zip(parts[::2], parts[1::2], strict=True))
    by_seat: list[tuple[Card, ...] | None] = [None] * SEATS
    for number, cards in pairs:
        seat, none = read_seat(number), str(cards).strip(" \"',;").lower() in ("-", "none")
        by_seat[seat] = (by_seat[seat] or ()) + read_cards("" if none else cards, f"the {what} cards", pack)
    return tuple(by_seat)


def read_calls(game: Game, written: object, decision: str = "call") -> tuple[str, ...]:
    if isinstance(written, str):
        written = re.sub(r"(?i)(?<=\w) alone", "-alone", written)
    return tuple(read_word(game, decision, call) for call in read_list(written))


def read_word(game: Game, decision: str, written: object) -> str:
    """An option that is not made of cards, as the game writes it. A spreadsheet may have made 4 into 4.0."""
    text = unicodedata.normalize("NFKC", str(written)).strip().lower()
    number = re.fullmatch(r"\d{1,9}(\.\d*)?(e[-+]?\d{1,2})?", text)
    return game.read_option(decision, f"{float(text):g}" if number else text)


def read_options(game: Game, decision: str, written: object, legal: Sequence[str]) -> list[str]:
    """One or more options, with cards in any spelling. The caller refuses what cannot be read."""
    if decision != "card" and decision not in PARTINGS:
        return list(read_calls(game, written, decision))
    size, groups = len(legal[0].split()), [written] if isinstance(written, str) else read_list(written)
    with suppress(InputError):
        # A card may be in several passes, so commas split them before the pack's copies are counted.
        parts = [part for group in groups for part in (re.split("[,;]", group) if size > 1 else [group])]
        cards = [card for part in parts for card in read_cards(part, "an option", game.pack)]
        return [" ".join(game.pack.in_order(cards[n : n + size])) for n in range(0, len(cards), size)]
    return [str(group) for group in groups]
