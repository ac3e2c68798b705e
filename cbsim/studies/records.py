"""Deal records: one JSON object a line, each a whole deal."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from cbsim.cards import Card
from cbsim.games.base import Game
from cbsim.games.position import Standing

FORMAT = 1


@dataclass(frozen=True)
class Record:
    """Everything is by seat. A deal that was left unfinished has fewer calls or cards, and no scores."""

    game: Game
    players: tuple[str, ...]
    standing: Standing
    hands: tuple[tuple[Card, ...], ...]
    calls: tuple[str, ...]
    played: tuple[Card, ...]
    scores: tuple[int, ...] | None

    def line(self) -> str:
        unit = self.game.unit
        fields = {
            "format": FORMAT,
            "game": self.game.name,
            "rules": dict(self.game.rules.values),
            "players": self.players,
            "round": self.standing.round,
            "rounds": self.standing.rounds,
            "totals": [total / unit for total in self.standing.totals],
            "hands": [" ".join(hand) for hand in self.hands],
            "calls": self.calls,
            "played": " ".join(self.played),
            "scores": self.scores and [score / unit for score in self.scores],
        }
        return json.dumps(fields) + "\n"


def told_apart(names: Sequence[str]) -> tuple[str, ...]:
    """Players who share a name get their numbers."""
    return tuple(name if names.count(name) == 1 else f"{name} #{n}" for n, name in enumerate(names, 1))
