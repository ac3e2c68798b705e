"""What an arena found."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.answer import finite
from cbsim.advice.sums import estimate
from cbsim.cards import SEATS
from cbsim.games.base import Game
from cbsim.studies.duplicate import CALL, MADE, SCORE, TRICKS, Outcomes

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1


@dataclass(frozen=True)
class Performance:
    """One player's results, a deal; `win` is its share of the matches. The fields are the JSON's keys."""

    name: str
    mean_score: float
    margin: float
    margin_stderr: float
    mean_call: float
    mean_tricks: float
    make: float
    win: float


@dataclass(frozen=True, repr=False)
class ArenaResult:
    """See `table` and `to_dict`."""

    _game: Game
    players: tuple[Performance, ...]
    deals: int  # each was played four times
    seed: int
    warnings: list[str]

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(map(asdict, self.players))

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "game": self._game.name,
            "rules": dict(self._game.rules.values),
            "seed": self.seed,
            "deals": self.deals,
            "players": [finite(asdict(player)) for player in self.players],
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        margins = ", ".join(f"{player.name} {player.margin:+.2f}" for player in self.players)
        return f"<ArenaResult: {margins}, from {self.deals:,} deals>"


def sums_of(outcomes: Outcomes) -> NDArray[np.float64]:
    """Sums over the matches, as [measure, player]. The match, with its replays, is the unit of error."""
    score, tricks, made, call = (outcomes[kind].sum(axis=(0, 2)) for kind in (SCORE, TRICKS, MADE, CALL))
    margin = (SEATS * score - score.sum(axis=1, keepdims=True)).astype(np.float64)
    totals = outcomes[SCORE].sum(axis=2)
    first = totals == totals.max(axis=2, keepdims=True)
    wins = (first * 12 // first.sum(axis=2, keepdims=True)).sum(axis=0)  # in twelfths, to stay exact
    by_match = [np.ones_like(score), score, margin, margin**2, call, tricks, made, wins]
    return np.array([measure.sum(axis=0) for measure in by_match], np.float64)


def result_of(
    game: Game, names: Sequence[str], sums: NDArray[np.float64], seed: int, warnings: list[str]
) -> ArenaResult:
    rounds, players = int(game.rules["rounds"]), []
    for name, (matches, score, margin, squares, call, tricks, made, wins) in zip(
        names, sums.T.tolist(), strict=True
    ):
        plays, scale = matches * rounds * SEATS, rounds * SEATS * (SEATS - 1) * game.unit
        mean, stderr = estimate(matches, matches, margin, margin, squares)
        players.append(
            Performance(
                name,
                mean_score=score / plays / game.unit,
                margin=mean / scale,
                margin_stderr=stderr / scale,
                mean_call=call / plays,
                mean_tricks=tricks / plays,
                make=made / plays,
                win=wins / 12 / SEATS / matches,
            )
        )
    return ArenaResult(game, tuple(players), int(sums[0, 0]) * rounds, seed, warnings)
