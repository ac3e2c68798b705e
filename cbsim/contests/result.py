"""What the results of an arena and a ladder share: their JSON, their tables, and their chart of bars."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

import numpy as np

from cbsim.games.game import Game
from cbsim.plumbing.statistics import without_infinities
from cbsim.present.document import Document
from cbsim.present.markdown import notebook_html
from cbsim.rules.match import Match
from cbsim.strategies.firings import Firing

if TYPE_CHECKING:
    import pandas as pd
    from _typeshed import DataclassInstance

    from cbsim.present.charts import Chart

RowT = TypeVar("RowT", bound="DataclassInstance")

FEW_MATCHES = 30  # with fewer samples than this, a standard error is itself only a rough estimate


@dataclass(frozen=True, repr=False)
class ContestResult(ABC, Generic[RowT]):
    """The figures of a contest, with one row for each player."""

    _FORMAT: ClassVar[int]  # the version of its JSON

    _game: Game
    players: tuple[RowT, ...]
    deals: int  # not counting their replays
    matches: int
    seed: int
    where: str | None
    warnings: list[str]
    firings: Sequence[Firing]  # how often each rule fired, for the players that are strategies

    @property
    def table(self) -> "pd.DataFrame":
        """The players' figures, as a pandas table."""
        import pandas as pd

        return pd.DataFrame(map(asdict, self.players))

    def to_dict(self) -> dict[str, Any]:
        """Return what `--json` prints."""
        return {
            "format": self._FORMAT,
            "game": self._game.spec.name,
            "rules": dict(self._game.rules.house.values),
            "seed": self.seed,
            "deals": self.deals,
            "matches": self.matches,
            **({"where": self.where} if self.where else {}),
            **self._figures(),
            **({"firings": as_json(self.firings)} if self.firings else {}),
            "warnings": self.warnings,
        }

    def _figures(self) -> dict[str, Any]:
        return {"players": as_json(self.players)}

    @property
    def _condition_sentence(self) -> str:
        return f"Only deals where {self.where}, with seat 1 as me." if self.where else ""

    @abstractmethod
    def _document(self) -> Document:
        """Lay the result out for the terminal or a notebook."""

    def _repr_html_(self) -> str:
        return notebook_html(self._document())

    def _chart(
        self, title: str, note: str, height: float, bars: Sequence[tuple[str, float, float]], confidence: str
    ) -> "Chart":
        """Draw a bar for each player, given its name, its points a deal, and the radius of their interval."""
        from cbsim.present.charts import BLUE, GREY, draw_bars, new_figure, tidy

        figure = new_figure(7.5, height, title, f"{self._game}; {note}; seed {self.seed}.")
        axes, (names, values, radii) = figure.subplots(), zip(*bars, strict=True)
        errors = [(radius, radius) for radius in np.nan_to_num(radii, posinf=0)]
        draw_bars(axes, list(names), list(values), [BLUE] * len(names), errors)
        axes.axvline(0, color=GREY, linewidth=0.8)
        tidy(axes, f"Points a deal, with {confidence} intervals", grid="x")
        figure.table = self.table
        return figure


def contest_document(result: ContestResult[Any]) -> Document:
    """Return an arena's or a ladder's result, laid out for any renderer."""
    return result._document()


def as_json(rows: Sequence["DataclassInstance"]) -> list[dict[str, Any]]:
    return [without_infinities(asdict(row)) for row in rows]


def warnings_about_matches(match: Match, finished: int, planned: int) -> list[str]:
    """Return any warnings that a contest was stopped early, or was too short for its errors to be trusted."""
    warnings = []
    if finished < planned:
        warnings.append(f"stopped after {finished * match.length:,} of {planned * match.length:,} deals.")
    if finished < FEW_MATCHES:
        warnings.append(
            f"with fewer than {FEW_MATCHES * match.length} deals, the errors are themselves rough."
        )
    return warnings
