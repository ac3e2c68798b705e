"""From the flags of a position, as a user wrote them, to a `Position`."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any

from cbsim.cards import SEATS, Card
from cbsim.errors import InputError, quoted
from cbsim.games.base import Game
from cbsim.games.position import Position, Standing
from cbsim.notation.cards import Cards, read_cards, read_hand
from cbsim.notation.numbers import read_count, read_list, read_seat

Known = str | Iterable[str] | Mapping[Any, Cards]  # '3:"AS KS"', or {3: "AS KS"}

NEIGHBOURS = ("me", "next", "across", "prev")
LARGEST_TOTAL = 100_000
MOST_ROUNDS = 1000


def read_position(
    game: Game,
    hand: Cards,
    seat: object = None,
    calls: object = None,
    scores: object = None,
    round: object = None,
    played: Cards | None = None,
    known: Known | None = None,
) -> Position:
    return Position(
        read_hand(hand),
        None if seat is None else read_seat(seat),
        () if calls is None else tuple(map(read_option, read_list(calls))),
        None if scores is None and round is None else _read_standing(game, scores, round),
        () if played is None else read_cards(_flat(played), "the cards played"),
        _read_known(() if known is None else known),
    )


def _flat(cards: Cards) -> Cards:
    """Tricks may be given as lists of their own."""
    if isinstance(cards, list | tuple):
        return [" ".join(map(str, part)) if isinstance(part, list | tuple) else part for part in cards]
    return cards


def _read_known(known: Known) -> tuple[tuple[Card, ...], ...]:
    if isinstance(known, Mapping):
        pairs = list(known.items())
    else:
        text = known if isinstance(known, str) else " ".join(read_list(known))
        before, *parts = re.split(r"(?:^|[\s,;])(\d|dealer)\s*[:=]", text.lower())
        if before.strip():
            raise InputError(f'known cards are written with their seat, as 3:"AS KS", not {quoted(text)}.')
        pairs = list(zip(parts[::2], parts[1::2], strict=True))
    by_seat: list[tuple[Card, ...]] = [()] * SEATS
    for seat, cards in pairs:
        by_seat[read_seat(seat)] += read_cards(cards, "the known cards")
    return tuple(by_seat)


def read_option(written: object) -> str:
    """An option as the games write it. A spreadsheet may have made 4 into 4.0."""
    text = unicodedata.normalize("NFKC", str(written)).strip()
    return f"{float(text):g}" if re.fullmatch(r"\d{1,9}(\.\d*)?([eE][-+]?\d{1,2})?", text) else text


def read_options(written: object, decision: str) -> list[str]:
    """One or more options, with cards in any spelling. The caller refuses what cannot be read."""
    items = read_list(written)
    if decision == "card":
        with suppress(InputError):
            return list(read_cards(items, "an option"))
    return list(map(read_option, items))


def _read_standing(game: Game, scores: object, round: object) -> Standing:
    rounds = now = int(game.rules["rounds"])
    if round is not None:
        first, *length = re.split(r"/|of", str(round).lower(), maxsplit=1)
        now = read_count(first, "the round", 1, MOST_ROUNDS)
        if length:
            rounds = read_count(length[0], "the number of rounds", 1, MOST_ROUNDS)
        elif scores is None:
            rounds = max(rounds, now)  # with no scores, a bare round is little more than a label
        if now > rounds:
            raise InputError(
                f"round {now} is past the end of a match of {rounds}. Write it as, say, {now}/{max(now, 5)}."
            )
    if scores is None:
        return Standing(round=now, rounds=rounds, from_me=True)
    items = read_list(scores)
    by_name = dict(item.lower().split("=", 1) for item in items if "=" in item)
    if len(items) != SEATS or (by_name and set(by_name) != set(NEIGHBOURS)):
        raise InputError(
            f"scores needs four totals, by seat as 4.1,-3,2,3 "
            f"or as me=4.1,next=-3,across=2,prev=3, not {quoted(scores)}."
        )
    totals = [by_name[name] for name in NEIGHBOURS] if by_name else items
    return Standing(tuple(read_total(game, total) for total in totals), now, rounds, from_me=bool(by_name))


def read_total(game: Game, written: object) -> int:
    """Points, in the game's units. Float noise such as 4.199999999999999 is forgiven."""
    try:
        units = float(str(written)) * game.unit
    except ValueError:
        units = math.nan
    if not abs(units) <= LARGEST_TOTAL * game.unit:
        raise InputError(
            f"a score is a number from -{LARGEST_TOTAL:,} to {LARGEST_TOTAL:,}, not {quoted(written)}."
        )
    if abs(units - round(units)) > 1e-3:
        raise InputError(
            f"{game.title} scores go in steps of {1 / game.unit:g}, so {quoted(written)} cannot be one."
        )
    return round(units)
