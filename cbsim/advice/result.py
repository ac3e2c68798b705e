"""`cbsim.Advice`: what `advise` returns. It wraps an `Evaluation`, and names actions as users type them."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.figures import ActionStatistics
from cbsim.advice.show.documents import advice_document, brief_document
from cbsim.advice.show.example_deals import examples_document
from cbsim.advice.show.plan import steps_after
from cbsim.advice.show.reasons import reasons_of, summary_of
from cbsim.advice.why.explain import Explanation
from cbsim.plumbing.statistics import without_infinities
from cbsim.present.document import Document
from cbsim.present.markdown import notebook_html
from cbsim.rules.actions import Action, names_of

if TYPE_CHECKING:
    import pandas as pd

    from cbsim.present.charts import Chart


@dataclass(frozen=True, kw_only=True)
class AdvisedOption(ActionStatistics):
    """An option's figures, and how to go on after it."""

    plan: list[str]  # the steps that follow it. It is empty where the policy's own play is as good


class Advice:
    """The options of a position, best first. See `best`, `table`, `too_close` and `to_dict`."""

    def __init__(
        self, evaluation: Evaluation, explanation: Explanation | None = None, shows_examples: bool = False
    ) -> None:
        self._evaluation, self._explanation, self._shows_examples = evaluation, explanation, shows_examples
        self.objective = evaluation.objective
        # The options that the search could not separate from the best.
        self.too_close = list(names_of(evaluation.too_close))
        # Each of our cards' chance of winning a trick, after the best option.
        self.card_wins = dict(evaluation.card_wins)
        # Each unseen card's chance of being with each seat, starting from seat 1.
        self.holders = dict(evaluation.holders)
        # In Hearts' card play, each seat's chance of going for the moon, starting from seat 1.
        self.shooting = moon.chances if (moon := evaluation.shooting) else []
        self.me, self.opponents, self.seed = evaluation.me, evaluation.opponents, evaluation.seed
        # How many independent, equally likely deals would give the same precision.
        self.effective_deals = evaluation.effective_deals
        self.playouts, self.seconds = evaluation.playouts, evaluation.seconds
        self.warnings = evaluation.warnings

    @property
    def best(self) -> str:
        return str(self._evaluation.best)

    @cached_property
    def options(self) -> tuple[AdvisedOption, ...]:
        """Every option, best first. Their plans are put into words only now, since that takes playouts."""
        return tuple(map(self._option, self._evaluation.statistics))

    def _option(self, action: Action) -> AdvisedOption:
        evaluation = self._evaluation
        return AdvisedOption(**vars(evaluation.statistics[action]), plan=steps_after(evaluation, action))

    def _listed_options(self) -> list[dict[str, Any]]:
        return [self._option(action).to_dict() for action in self._evaluation.listed]

    @property
    def tables(self) -> list[dict[str, Any]]:
        """How the best option fares at other kinds of table."""
        return list(self._evaluation.to_dict()["tables"])

    @property
    def why(self) -> dict[str, Any] | None:
        """The explanation, if `why` or `versus` asked for one."""
        return _why_dict(self._explanation) if self._explanation else None

    @property
    def table(self) -> "pd.DataFrame":
        """The options as a pandas table, best first."""
        import pandas as pd

        return pd.DataFrame(self._listed_options())

    def to_dict(self) -> dict[str, Any]:
        """Return what `cbsim advise --json` prints."""
        options = list(map(without_infinities, self._listed_options()))
        keys = self._evaluation.to_dict() | {"options": options, "planned": self._evaluation.planned}
        return keys | ({"why": self.why} if self._explanation else {})

    def plot(self) -> "Chart":
        """Return the chart of `cbsim advise --plot`, as a matplotlib figure."""
        from cbsim.advice.show.hand_chart import hand_chart  # matplotlib is slow to import

        return hand_chart(self._evaluation)

    def _repr_html_(self) -> str:
        return notebook_html(with_examples(self, document_of(self)))

    def __repr__(self) -> str:
        return f"<Advice: {self._evaluation.question.decision} {self.best}, from {self.playouts:,} playouts>"


def document_of(advice: Advice, rows: int | None = None) -> Document:
    """Return the whole answer or, given how many rows its table of options may have, the brief one."""
    if rows:
        return brief_document(advice._evaluation, advice._explanation, rows)
    return advice_document(advice._evaluation, advice._explanation)


def with_examples(advice: Advice, document: Document) -> Document:
    """Add the typical deals to an answer, if they were asked for."""
    if advice._shows_examples and advice._explanation:
        document.gap()
        document.extend(examples_document(advice._explanation))
    return document


def _why_dict(explanation: Explanation) -> dict[str, Any]:
    """Return an explanation as the JSON has it, under `why`."""
    keys: dict[str, Any] = {
        "versus": None if explanation.versus is None else str(explanation.versus),
        "ideas": [str(claim.idea) for claim in explanation.ideas],
        "summary": list(map(str, summary_of(explanation).sentences)),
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
