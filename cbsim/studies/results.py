"""What an arena found."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.answer import finite
from cbsim.advice.sums import Estimate
from cbsim.cards import SEATS
from cbsim.games.base import Game
from cbsim.games.match import TWELFTHS
from cbsim.studies.duplicate import CALL, CALLED, MADE, PLAYED, SCORE, TRICKS, WON, Outcomes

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
    mean_call: float | None
    mean_tricks: float
    make: float
    win: float


@dataclass(frozen=True, repr=False)
class ArenaResult:
    """See `table` and `to_dict`."""

    _game: Game
    players: tuple[Performance, ...]
    deals: int  # each was played four times
    matches: int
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
            "matches": self.matches,
            "players": [finite(asdict(player)) for player in self.players],
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        margins = ", ".join(f"{player.name} {player.margin:+.2f}" for player in self.players)
        return f"<ArenaResult: {margins}, from {self.deals:,} deals>"


def margins_of(game: Game, scores: NDArray[Any]) -> NDArray[np.float64]:
    """From scores in the game's units, by seat on the last axis: each lead over the opponents' mean."""
    rules = game.trick_rules
    others = (
        (SEATS - 1) * np.roll(scores, 1, axis=-1)
        if rules.partners
        else scores.sum(axis=-1, keepdims=True) - scores
    )
    return np.asarray(
        ((SEATS - 1) * scores - others) / ((-1 if rules.low_wins else 1) * (SEATS - 1) * game.unit) + 0.0
    )


def ratio_sums(amounts: NDArray[Any], plays: NDArray[Any]) -> NDArray[np.float64]:
    """From each match's amount and number of plays, on the first axis: the sums that `ratio` needs."""
    amounts, plays = np.broadcast_arrays(amounts.astype(np.float64), plays.astype(np.float64))
    parts = np.ones_like(plays), plays, plays * plays, amounts, amounts * plays, amounts * amounts
    return np.array([part.sum(axis=0) for part in parts])


def ratio(sums: Sequence[float]) -> Estimate:
    """The mean amount for a play. The match, with its replays, is the unit of error."""
    matches, plays, squares, amount, product, amount_squares = sums
    mean = amount / plays if plays else 0.0
    spread = max(amount_squares - 2 * mean * product + mean * mean * squares, 0)
    return Estimate(
        mean, math.sqrt(spread * matches / (matches - 1)) / plays if matches > 1 and plays else math.inf
    )


def sums_of(game: Game, outcomes: Outcomes) -> NDArray[np.float64]:
    """Sums over the matches, as [measure, player]. The first is their number, and the second the plays."""
    by_match = outcomes.sum(axis=(1, 3))
    return np.concatenate(
        [ratio_sums(margins_of(game, by_match[SCORE]), by_match[PLAYED]), by_match.sum(axis=1)]
    )


def result_of(
    game: Game, names: Sequence[str], sums: NDArray[np.float64], seed: int, warnings: list[str]
) -> ArenaResult:
    players = []
    for name, own in zip(names, sums.T.tolist(), strict=True):
        matches, plays, margin, totals = own[0], own[1], ratio(own[: -WON - 1]), own[-WON - 1 :]
        players.append(
            Performance(
                name,
                mean_score=totals[SCORE] / plays / game.unit,
                margin=margin.mean,
                margin_stderr=margin.stderr,
                mean_call=totals[CALL] / plays if game.trick_calls else None,
                mean_tricks=totals[TRICKS] / plays,
                make=totals[MADE] / max(totals[CALLED], 1),
                win=totals[WON] / TWELFTHS / SEATS / matches,
            )
        )
    return ArenaResult(game, tuple(players), round(sums[1, 0] / SEATS), int(sums[0, 0]), seed, warnings)
