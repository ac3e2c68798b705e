"""Deal records: one JSON object a line, each a whole deal."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from cbsim.cards import Card
from cbsim.games.base import Game
from cbsim.games.deal import Deal

FORMAT = 1


@dataclass(frozen=True)
class Record:
    """Everything is by seat. A deal that was left unfinished has fewer moves, and no scores."""

    game: Game  # as it was in this deal
    players: tuple[str, ...]
    deal: Deal  # for all that came before the play
    played: tuple[Card, ...]
    scores: tuple[int, ...] | None

    def line(self) -> str:
        game, deal, standing = self.game, self.deal, self.deal.standing
        own = {"bags": standing.bags, "turned": deal.turned, "direction": game.direction, "trump": deal.trump}
        fields = {
            "format": FORMAT,
            "game": game.name,
            "rules": dict(game.rules.values),
            "players": self.players,
            "round": standing.round,
            "rounds": standing.rounds,
            "totals": [total / game.unit for total in standing.totals],
            "hands": [" ".join(hand) for hand in deal.dealt],
            "calls": deal.calls,
            **{key: value for key, value in own.items() if key in game.flags},
            **({"passed": [" ".join(cards) for cards in deal.gave]} if any(deal.gave) else {}),
            "played": " ".join(self.played),
            "scores": self.scores and [score / game.unit for score in self.scores],
        }
        return json.dumps(fields) + "\n"


def record_of(game: Game, players: Sequence[str], deal: Deal) -> Record:
    """Of a deal that went through the plain rules."""
    scores = None if deal.decision else game.result(deal).scores
    return Record(game, tuple(players), deal, deal.play.cards if deal.play else (), scores)


def told_apart(names: Sequence[str]) -> tuple[str, ...]:
    """Players who share a name get their numbers."""
    return tuple(name if names.count(name) == 1 else f"{name} #{n}" for n, name in enumerate(names, 1))
