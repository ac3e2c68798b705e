"""What an arena found."""

import operator
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from cbsim.games.game import Game
from cbsim.games.scoresheet import Array, Outcomes
from cbsim.plumbing.statistics import Moments, without_infinities
from cbsim.rules.cards import SEATS
from cbsim.rules.match import WHOLE_WIN, Match
from cbsim.rules.rules import Rules
from cbsim.rules.scoring import MARGIN_SCALE, scaled_margins

if TYPE_CHECKING:
    import pandas as pd

ARENA_FORMAT = 1
FEW_MATCHES = 30  # with fewer, an error is itself rough


@dataclass(frozen=True)
class Performance:
    """One player's averages per deal, and as `win` its share of the matches. The fields are JSON keys."""

    name: str
    mean_score: float
    margin: float
    margin_stderr: float
    mean_call: float | None
    mean_tricks: float
    make: float
    win: float


@dataclass(frozen=True, repr=False)
class ArenaFigures:
    """The results of a duplicate arena, with one `Performance` for each player."""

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
            "format": ARENA_FORMAT,
            "game": self._game.spec.name,
            "rules": dict(self._game.rules.house.values),
            "seed": self.seed,
            "deals": self.deals,
            "matches": self.matches,
            "players": [without_infinities(asdict(player)) for player in self.players],
            "warnings": self.warnings,
        }


@dataclass(frozen=True)
class ArenaSums:
    """Sums over duplicate matches. A match, with its replays, is one sample."""

    margin: tuple[Moments, ...]  # by player; of whole numbers, so the order of adding does not matter
    totals: Outcomes  # [player]

    @classmethod
    def of(cls, rules: Rules, outcomes: Outcomes) -> "ArenaSums":
        by_match = outcomes.map(lambda values: values.sum(axis=(0, 2)))
        margin = scaled_margins(by_match.scores, rules.trick_rules)
        return cls(
            tuple(Moments.of(margin[:, player], by_match.played[:, player]) for player in range(SEATS)),
            by_match.map(lambda values: values.sum(axis=0)),
        )

    def __add__(self, other: "ArenaSums") -> "ArenaSums":
        return ArenaSums(
            tuple(map(operator.add, self.margin, other.margin)),
            Outcomes._make(map(operator.add, self.totals, other.totals)),
        )

    @property
    def matches(self) -> int:
        return int(self.margin[0].samples)

    def performance(self, rules: Rules, player: int, name: str) -> Performance:
        margin, totals = self.margin[player].estimate(), self.totals
        scale = MARGIN_SCALE * rules.scoring.unit

        def per_deal(values: Array) -> float:
            return float(values[player] / totals.played[player])

        return Performance(
            name,
            mean_score=per_deal(totals.scores) / rules.scoring.unit,
            margin=margin.mean / scale,
            margin_stderr=margin.stderr / scale,
            mean_call=per_deal(totals.bids) if rules.spec.bids_tricks else None,
            mean_tricks=per_deal(totals.tricks),
            make=float(totals.made[player] / max(totals.attempted[player], 1)),
            win=float(totals.wins[player] / WHOLE_WIN / SEATS / self.matches),
        )

    @property
    def deals(self) -> int:
        return round(float(self.totals.played[0]) / SEATS)


def warnings_about_matches(match: Match, finished: int, planned: int) -> list[str]:
    warnings = []
    if finished < planned:
        warnings.append(f"stopped after {finished * match.length:,} of {planned * match.length:,} deals.")
    if finished < FEW_MATCHES:
        warnings.append(
            f"with fewer than {FEW_MATCHES * match.length} deals, the errors are themselves rough."
        )
    return warnings
