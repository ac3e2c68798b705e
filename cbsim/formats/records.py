"""Deal records: one JSON object a line, each a whole deal."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from cbsim.games.game import Game
from cbsim.rules.actions import names_of
from cbsim.rules.cards import NO_CARDS, SEATS, Card, hands_with, without
from cbsim.rules.state import Melds, State

if TYPE_CHECKING:
    from cbsim.games.tables.views import TableViews

RECORD_FORMAT = 1
YOU = "you"  # the user's name, in the records that cbsim makes for them


@dataclass(frozen=True)
class Record:
    """One checked deal.

    Everything is by seat. A deal that was left unfinished has fewer actions, and no scores.
    """

    game: Game  # with this deal's setup
    players: tuple[str, ...]
    state: State  # has the deal, calls and exchanges. Its play may be empty, so read the cards from `played`.
    played: tuple[Card, ...]
    scores: tuple[int, ...] | None
    # Seats that changed cards by a rule which cbsim lacks. Their hands are as they were afterwards.
    swapped: tuple[int, ...] = ()
    # The meld that each seat showed, where that was noted at a real table. Players can overlook some.
    meld: Melds = ()

    def line(self) -> str:
        spec, rules, state, standing = self.game.spec, self.game.rules, self.state, self.state.standing
        unit = rules.scoring.unit
        own_parts = {"bags": standing.bags, **state.public_parts}
        keys = {
            "format": RECORD_FORMAT,
            "game": spec.name,
            "rules": dict(rules.house.stored),
            "players": self.players,
            "round": standing.round,
            "rounds": standing.rounds,
            "totals": [total / unit for total in standing.totals],
            "hands": [" ".join(hand) for hand in state.dealt],
            "calls": names_of(state.calls),
            **{name: value for name, value in own_parts.items() if name in rules.parts},
        }
        if any(state.gave):
            keys["passed"] = [" ".join(cards) for cards in state.gave]
        if self.meld:
            keys["meld"] = [None if cards is None else " ".join(cards) for cards in self.meld]
        keys["played"] = " ".join(self.played)
        keys["scores"] = None if self.scores is None else [score / unit for score in self.scores]
        return json.dumps(keys) + "\n"


def as_scored(state: State, meld: Melds) -> State:
    """Return a deal that is over, with each seat holding the cards that it is scored on.

    Those are the cards that it played. Where its meld was noted, they are just the ones that it showed.
    """
    hands = tuple(map(state.play.played_by, range(SEATS))) if state.play else state.dealt
    for seat, shown in enumerate(meld):
        if shown is not None and not without(shown, hands[seat]):  # or else it was noted wrongly
            hands = hands_with(seat, shown, hands)
    return replace(state, dealt=hands, gave=NO_CARDS, got=NO_CARDS)


def record_of(game: Game, players: Sequence[str], state: State) -> Record:
    """Return the record of a deal that went through the plain rules."""
    scores = None if state.decision else state.result().scores
    return Record(game, tuple(players), state, state.play.cards if state.play else (), scores)


def record_at(views: "TableViews", table: int, players: Sequence[str]) -> Record:
    """Return the record of the deal that a table has finished."""
    game, scores = views.tables.game, views.tables.batch.deal(table).scores
    return Record(game, tuple(players), views.before_play(table), views.cards_played(table), scores)


def player_named(written: str) -> str:
    """Return a name in one form, however its accents were typed and whatever an export padded it with."""
    return unicodedata.normalize("NFC", written).strip("\0").strip()


def distinct_names(names: Sequence[str]) -> tuple[str, ...]:
    """Return players' names, with a number added to any that are shared."""
    return tuple(name if names.count(name) == 1 else f"{name} #{n}" for n, name in enumerate(names, 1))
