"""`cbsim.Advice`: what `advise` returns. It wraps an `Evaluation`, and names actions as users type them."""

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.figures import ActionStatistics
from cbsim.advice.show.documents import advice_document
from cbsim.advice.show.reasons import reasons_of
from cbsim.advice.why.explain import Explanation
from cbsim.plumbing.statistics import without_infinities
from cbsim.present.document import Document
from cbsim.present.markdown import notebook_html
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
    too_close: list[str]  # the options that the search could not separate from the best
    card_wins: dict[Card, float]  # each named card's chance of winning a trick, after the best option
    me: str
    opponents: str
    seed: int
    effective_deals: int  # how many independent, equally likely deals would give the same precision
    playouts: int
    seconds: float
    warnings: list[str]
    _explanation: Explanation | None = None

    @property
    def best(self) -> str:
        return self.options[0].option

    @property
    def holders(self) -> dict[Card, list[float]]:
        """Each unseen card's chance of being with each seat, starting from seat 1."""
        return dict(self._evaluation.holders)

    @property
    def tables(self) -> list[dict[str, Any]]:
        """How the best option fares at other kinds of table."""
        return list(self.to_dict()["tables"])

    @property
    def why(self) -> dict[str, Any] | None:
        """The explanation, if `why` or `versus` asked for one."""
        return _why_dict(self._explanation) if self._explanation else None

    @property
    def table(self) -> "pd.DataFrame":
        """The options as a pandas table, best first."""
        return self._evaluation.table()

    def to_dict(self) -> dict[str, Any]:
        """Return what `cbsim advise --json` prints."""
        return self._evaluation.to_dict() | ({"why": self.why} if self._explanation else {})

    def plot(self) -> "Chart":
        """Return the chart of `cbsim advise --plot`, as a matplotlib figure."""
        from cbsim.advice.show.hand_chart import hand_chart  # matplotlib is slow to import

        return hand_chart(self._evaluation)

    def _repr_html_(self) -> str:
        return notebook_html(document_of(self))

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


def document_of(advice: Advice) -> Document:
    """Return the answer as the terminal and the notebook show it."""
    return advice_document(advice._evaluation, advice._explanation)


def _why_dict(explanation: Explanation) -> dict[str, Any]:
    """Return an explanation as the JSON has it, under `why`."""
    keys: dict[str, Any] = {
        "versus": None if explanation.versus is None else str(explanation.versus),
        "reasons": list(map(str, reasons_of(explanation))),
        "cards": list(explanation.cards_that_matter),
        "examples": [
            json.loads(record.line()) for example in explanation.examples for record in example.records
        ],
    }
    if not explanation.evaluation.question.state.play:
        keys["flips"] = [
            without_infinities(
                {
                    "hand": str(flip.hand),
                    "out": [swap.old for swap in flip.swaps],
                    "in": [swap.new for swap in flip.swaps],
                    "better": keys["versus"],
                    "gain": flip.gain.mean,
                    "gain_stderr": flip.gain.stderr,
                }
            )
            for flip in explanation.flips or ()
        ]
    return keys
