"""Deal records: a deal with its game and players, and cbsim's own format for saving one.

A file of records has one JSON object on each line. docs/files.md lists the keys. Users keep these files, so a
key is never renamed or given a new meaning without raising `RECORD_FORMAT`.
"""

import difflib
import json
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from cbsim.errors import InputError
from cbsim.formats.deals.written import GameChooser, WrittenDeal, read_public_parts
from cbsim.formats.notation.actions import read_calls
from cbsim.formats.notation.standing import bags_in_totals, read_bags, read_total
from cbsim.games.game import Game
from cbsim.plumbing.files import check_format
from cbsim.reading.shapes import with_shape
from cbsim.rules.actions import names_of
from cbsim.rules.card_notation import read_cards
from cbsim.rules.cards import Card
from cbsim.rules.deal_log import DealLog
from cbsim.rules.match import MOST_ROUNDS, Standing
from cbsim.rules.numbers import read_count
from cbsim.rules.position import PUBLIC_PARTS
from cbsim.rules.rules import State
from cbsim.words import quoted

RECORD_FORMAT = 1
YOU = "you"  # the user's name, in the records of their own games


@dataclass(frozen=True)
class Record:
    """A deal that the rules allow, with its game and the names of its players by seat.

    `scores` are by seat, in the game's units, or None if the deal is unfinished. Leave them out and they are
    worked out from the log. Giving them for a deal that the kernel has played saves replaying its cards.
    """

    game: Game  # as it is in this deal, whose hand size or trump may differ from the next deal's
    players: tuple[str, ...]
    log: DealLog
    scores: tuple[int, ...] | None = None

    def __post_init__(self) -> None:
        if self.scores is None and self.log.is_over:
            object.__setattr__(self, "scores", self.log.result().scores)

    @property
    def state(self) -> State:
        """The deal after its last action."""
        return self.log.state

    @property
    def played(self) -> tuple[Card, ...]:
        return self.log.played

    def line(self) -> str:
        """Return the record as a line of JSON, with its newline."""
        rules, state = self.game.rules, self.log.before_play.state
        standing, unit = state.standing, rules.scoring.unit
        parts_of_the_game = {"bags": standing.bags, **state.public_parts}
        keys = {
            "format": RECORD_FORMAT,
            "game": rules.spec.name,
            "rules": dict(rules.house.values),
            "players": self.players,
            "round": standing.round,
            "rounds": standing.rounds,
            "totals": [total / unit for total in standing.totals],
            # If we know what a seat passed but not what it received, the log counts both as dealt to it. A
            # reader would refuse so large a hand, so we leave it out, to be worked out from the play again.
            "hands": [
                " ".join(hand) if len(hand) <= rules.trick_rules.hand_size else "" for hand in state.dealt
            ],
            "calls": names_of(state.calls),
            **{name: value for name, value in parts_of_the_game.items() if name in rules.parts},
        }
        if any(state.gave):
            keys["passed"] = [" ".join(cards) for cards in state.gave]
        if self.log.meld:
            melds = (*self.log.meld, *rules.seating.each(None))[: rules.seating.size]
            keys["meld"] = [None if cards is None else " ".join(cards) for cards in melds]
        keys["played"] = " ".join(self.played)
        keys["scores"] = None if self.scores is None else [score / unit for score in self.scores]
        return json.dumps(keys) + "\n"


def player_named(written: str) -> str:
    """Return a name in one standard form, however its accents were typed and however it was padded."""
    return unicodedata.normalize("NFC", written).strip("\0").strip()


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    """Return players' names, with a number added to any that are shared, as in "basic #2"."""
    numbered = tuple(name if names.count(name) == 1 else f"{name} #{n}" for n, name in enumerate(names, 1))
    return numbered if len(set(numbered)) == len(names) else distinct_names(numbered)  # one was "basic #2"


def without_number(name: str) -> str:
    """Return a name without any number that `distinct_names` added, so "basic #2" is "basic"."""
    return re.sub(r"( #\d+)+$", "", name)


# A record that went through a spreadsheet or another program may have 3 as 3.0 or "3", and cards as a list.
_Number = int | float | str
_Cards = str | list[str]


class _Versioned(msgspec.Struct):
    """This is checked first, so that a newer format is refused as such and not for its shape."""

    format: Any


class _RecordKeys(msgspec.Struct):
    """A record's keys, other than its format and those in `PUBLIC_PARTS`."""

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
    passed: tuple[_Cards, ...] = ()
    meld: tuple[_Cards | None, ...] | None = None
    scores: list[_Number] | None = None


_EVERY_KEY = {"format", *_RecordKeys.__struct_fields__, *PUBLIC_PARTS}


def read_record(value: Any, choose_game: GameChooser) -> WrittenDeal:
    """Read the parsed JSON of a line that `Record.line` wrote."""
    check_format("this record", with_shape(value, _Versioned).format, RECORD_FORMAT)
    keys = with_shape(value, _RecordKeys)
    game = choose_game(keys.game, keys.rules)
    rules, pack = game.rules, game.rules.pack
    totals = tuple(read_total(rules, total) for total in keys.totals)
    standing = Standing(
        totals,
        read_count(keys.round, "round", 1, MOST_ROUNDS),
        None if keys.rounds is None else read_count(keys.rounds, "rounds", 1, MOST_ROUNDS),
        tuple(read_bags(rules, each) for each in keys.bags or ()) or bags_in_totals(rules, totals),
    )
    melds = keys.meld if keys.meld and "meld" in game.spec.parts else ()
    return WrittenDeal(
        game,
        players=tuple(map(str, keys.players)),
        hands=tuple(read_cards(hand, "a hand", pack) for hand in keys.hands),
        calls=read_calls(game, keys.calls),
        played=read_cards(keys.played, "the cards played", pack),
        gave=tuple(read_cards(cards, "a pass", pack) for cards in keys.passed) or rules.seating.hands(),
        standing=standing,
        public_parts=read_public_parts(game, value),
        meld=tuple(None if cards is None else read_cards(cards, "a meld", pack) for cards in melds),
        scores=_stated_scores(game, keys),
        notes=tuple(_notes_on_misspelt_keys(value)),
    )


def _stated_scores(game: Game, keys: _RecordKeys) -> tuple[int, ...] | None:
    """Return the scores that a record states, or None if it is being read under other house rules."""
    with suppress(InputError):
        if game.spec.rulebook.choose(keys.rules).values != game.rules.house.values:
            return None
    return tuple(read_total(game.rules, score) for score in keys.scores) if keys.scores else None


def _notes_on_misspelt_keys(record: Mapping[str, Any]) -> Iterator[str]:
    """Warn of an unknown key only if it is close to a missing one, since users may add keys of their own."""
    missing = sorted(_EVERY_KEY - record.keys())
    for key in sorted(record.keys() - _EVERY_KEY):
        if near := difflib.get_close_matches(key[:60].lower(), missing, cutoff=0.8):
            yield f"the key {quoted(key)} is not used. Did you mean {near[0]}?"
