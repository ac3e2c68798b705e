"""`cbsim.Advice`: the public face of an `Evaluation`, with actions given by name."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cbsim.advice.search.evaluation import ActionStatistics, Evaluation
from cbsim.advice.why.explain import Explanation
from cbsim.advice.why.summary import why_to_dict
from cbsim.rules.actions import names_of
from cbsim.rules.cards import Card

if TYPE_CHECKING:
    import pandas as pd

    from cbsim.present.charts import Chart


@dataclass(frozen=True, repr=False)
class Advice:
    """The options of a position, best first. See `best`, `table`, `too_close` and `to_dict`."""

    _evaluation: Evaluation
    objective: str
    options: tuple[ActionStatistics, ...]
    too_close: list[str]
    card_wins: dict[Card, float]  # each named card's chance of winning a trick, after the best option
    me: str
    opponents: str
    seed: int
    effective_deals: int  # what the best option's weighted deals are worth in unweighted ones
    playouts: int
    seconds: float
    warnings: list[str]
    _explanation: Explanation | None = None

    @property
    def best(self) -> str:
        return self.options[0].option

    @property
    def holders(self) -> dict[Card, list[float]]:
        """Each unseen card's chance of being with seats 1 to 4."""
        return dict(self._evaluation.holders)

    @property
    def tables(self) -> list[dict[str, Any]]:
        """How the best option fares at other kinds of table."""
        return list(self.to_dict()["tables"])

    @property
    def why(self) -> dict[str, Any] | None:
        """The explanation, if `why` or `versus` asked for one."""
        return why_to_dict(self._explanation) if self._explanation else None

    @property
    def table(self) -> "pd.DataFrame":
        return self._evaluation.table()

    def to_dict(self) -> dict[str, Any]:
        """Return what `cbsim advise --json` prints."""
        return self._evaluation.to_dict() | ({"why": self.why} if self._explanation else {})

    def plot(self) -> "Chart":
        """Return the chart of `cbsim advise --plot`, as a matplotlib figure."""
        from cbsim.advice.show.hand_chart import hand_chart

        return hand_chart(self._evaluation)

    def _repr_html_(self) -> str:
        from cbsim.advice.show.notebook import advice_html

        return advice_html(self._evaluation, self._explanation)

    def __repr__(self) -> str:
        return f"<Advice: {self._evaluation.question.decision} {self.best}, from {self.playouts:,} playouts>"


def advice_of(evaluation: Evaluation, explanation: Explanation | None = None) -> Advice:
    return Advice(
        evaluation,
        objective=evaluation.objective,
        options=tuple(evaluation.statistics.values()),
        too_close=list(names_of(evaluation.too_close)),
        card_wins=dict(evaluation.card_wins),
        me=evaluation.me,
        opponents=evaluation.opponents,
        seed=evaluation.seed,
        effective_deals=evaluation.effective_deals,
        playouts=evaluation.playouts,
        seconds=evaluation.seconds,
        warnings=evaluation.warnings,
        _explanation=explanation,
    )


def findings_of(advice: Advice) -> tuple[Evaluation, Explanation | None]:
    """Return what lies behind the public face, for cbsim's own pages."""
    return advice._evaluation, advice._explanation
