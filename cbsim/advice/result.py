"""`cbsim.Advice`: what `advise` returns. It wraps an `Evaluation`, and names actions as users type them."""

import json
from typing import TYPE_CHECKING, Any

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.show.documents import advice_document
from cbsim.advice.show.reasons import reasons_of
from cbsim.advice.why.explain import Explanation
from cbsim.plumbing.statistics import without_infinities
from cbsim.present.document import Document
from cbsim.present.markdown import notebook_html
from cbsim.rules.actions import names_of

if TYPE_CHECKING:
    import pandas as pd

    from cbsim.present.charts import Chart


class Advice:
    """The options of a position, best first. See `best`, `table`, `too_close` and `to_dict`."""

    def __init__(self, evaluation: Evaluation, explanation: Explanation | None = None) -> None:
        self._evaluation, self._explanation = evaluation, explanation
        self.objective = evaluation.objective
        self.options = tuple(evaluation.statistics.values())
        # The options that the search could not separate from the best.
        self.too_close = list(names_of(evaluation.too_close))
        # Each of our cards' chance of winning a trick, after the best option.
        self.card_wins = dict(evaluation.card_wins)
        # Each unseen card's chance of being with each seat, starting from seat 1.
        self.holders = dict(evaluation.holders)
        self.me, self.opponents, self.seed = evaluation.me, evaluation.opponents, evaluation.seed
        # How many independent, equally likely deals would give the same precision.
        self.effective_deals = evaluation.effective_deals
        self.playouts, self.seconds = evaluation.playouts, evaluation.seconds
        self.warnings = evaluation.warnings

    @property
    def best(self) -> str:
        return self.options[0].option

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
