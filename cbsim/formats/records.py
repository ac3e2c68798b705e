"""Deal records: one JSON object a line, each a whole deal."""

import json
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from cbsim.games.game import Game
from cbsim.rules.actions import EXCHANGE_DECISIONS, Decision, give_cards, name_trump, names_of
from cbsim.rules.cards import NO_CARDS, SEATS, Card, hands_with, without
from cbsim.rules.deal_log import DealLog
from cbsim.rules.state import Melds, State

if TYPE_CHECKING:
    from cbsim.games.tables.views import TableViews

RECORD_FORMAT = 1
YOU = "you"  # the user's name, in the records that cbsim makes for them


class Record:
    """One deal, with its game and the names of its players by seat."""

    def __init__(self, game: Game, players: Sequence[str], log: Any, *old: Any, **named: Any) -> None:
        self.game, self.players = game, tuple(players)
        if isinstance(log, State):
            named |= dict(zip(("played", "scores", "swapped", "meld"), old, strict=False))
            log = _log_of(log, named["played"], named.get("swapped", ()), named.get("meld", ()))
        self.log: DealLog = log
        self._scores: tuple[int, ...] | None = named.get("scores")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.line() == other.line()

    @property
    def scores(self) -> tuple[int, ...] | None:
        return self._scores or (self.log.result().scores if self.log.is_over else None)

    @property
    def state(self) -> State:
        return self.log.state

    @property
    def played(self) -> tuple[Card, ...]:
        return self.log.played

    @property
    def meld(self) -> Melds:
        return self.log.meld

    @property
    def swapped(self) -> tuple[int, ...]:
        return self.log.swapped

    def line(self) -> str:
        spec, rules, state = self.game.spec, self.game.rules, self.log.before_play.state
        standing = state.standing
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
            melds = (*self.meld, *[None] * (rules.seating.size - len(self.meld)))
            keys["meld"] = [None if cards is None else " ".join(cards) for cards in melds]
        keys["played"] = " ".join(self.played)
        keys["scores"] = None if self.scores is None else [score / unit for score in self.scores]
        return json.dumps(keys) + "\n"


def _log_of(end: State, played: Sequence[Card], swapped: tuple[int, ...], meld: Melds) -> DealLog:
    log = DealLog.dealt(end.rules, end.dealt, end.turned, end.standing)
    try:
        log = log.after_calls(names_of(end.calls))
    except ValueError:
        return DealLog(end, meld=meld)
    if end.play or any(end.gave):
        log = log.after_unspoken_actions()
    if log.state.decision is Decision.TRUMP and end.trump:
        log = log.after(name_trump(end.trump))
    while log.state.decision in EXCHANGE_DECISIONS and (end.play or any(end.gave[log.state.to_move :])):
        log = log.after(give_cards(end.gave[log.state.to_move]))
    leader = end.play.opening_leader if end.play else None
    log = replace(log, leader=leader, received=end.got, swapped=swapped, meld=meld)
    is_same = log.state.gave == end.gave and not (end.play and end.play.earlier_tricks)
    return log.after_cards(played) if is_same else DealLog(end, meld=meld)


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
