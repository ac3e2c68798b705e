"""`Condition` and `Measures`: questions about whole deals, as programs that can be run on a batch."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.expressions.compiler import Compiler
from cbsim.expressions.deal_scope import DealScope, depends_on_choices
from cbsim.expressions.graph import conjuncts
from cbsim.expressions.program import assemble
from cbsim.expressions.scope import Scope
from cbsim.expressions.syntax import parse
from cbsim.expressions.terms import LARGEST, TRUE, Term, all_of, deal_row
from cbsim.expressions.values import Number, Value, Word
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.interpreter import Code, run_program
from cbsim.kernel.layout import RANDOM_KEY, WEIGHT
from cbsim.kernel.simd.llvm import LANES

Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Filter:
    """A program that gives no weight to the deals in which a mask does not hold."""

    code: Code

    @classmethod
    def of(cls, mask: Term) -> "Filter":
        return cls(assemble({WEIGHT: deal_row(WEIGHT) & mask}))

    def apply(self, batch: DealBatch) -> DealBatch:
        run_program(self.code, batch.rows)
        return batch


def one_deal_in(times: Term) -> Term:
    """Return a mask that holds at random, in one deal out of so many."""
    return (Number(deal_row(RANDOM_KEY, 0, LARGEST)) % Number(times)).equals(Number.of(0))


class Condition(NamedTuple):
    """A user's `where`, ready for dealing. `positions/conditions.py` makes one, and its recipe."""

    text: str
    on_cards: Filter  # the part that can be judged as soon as the cards are dealt
    on_recipe: Filter  # the same, and also anything of the position that the recipe leaves to chance
    on_choices: Filter | None  # the rest, if any, which needs the earlier calls or the whole deal
    kept: float  # the share of the recipe's deals that `on_recipe` keeps
    share: float  # the share of all the deals that it would keep, if they were dealt at random


def condition_masks(text: str, scope: DealScope) -> tuple[Term, Term]:
    """Return two masks that must both hold: one on the cards alone, and one on what the players then do."""
    parts = conjuncts(Compiler(parse(text), scope).mask())
    later = [part for part in parts if depends_on_choices(part)]
    return all_of(part for part in parts if part not in later), all_of(later) if later else TRUE


class Measure(NamedTuple):
    """What is known of one expression before any deal."""

    text: str
    is_truth: bool  # so its mean is a chance
    words: Sequence[str]  # if its values are the indices of these, and not numbers
    denominator: int | None  # of all its values, unless that differs from deal to deal

    def shown(self, number: float) -> str | float | int | bool:
        """Return one of its values as a user sees it."""
        if self.words:
            return self.words[int(number)]
        return bool(number) if self.is_truth else int(number) if number % 1 == 0 else float(number)


class Measures:
    """Some expressions, with one program that works them all out."""

    def __init__(self, texts: Sequence[str], values: Sequence[Value]) -> None:
        fractions = [
            (each.index, -TRUE) if isinstance(each, Word) else (each.numerator, each.denominator)
            for each in values
        ]
        self.each = [
            Measure(
                text,
                is_truth=not isinstance(value, Word) and value.is_truth,
                words=value.words if isinstance(value, Word) else (),
                denominator=denominator.low if denominator.is_constant else None,
            )
            for text, value, (_, denominator) in zip(texts, values, fractions, strict=True)
        ]
        # The results are all the numerators, and then any denominators that vary.
        terms = [top for top, _ in fractions] + [bottom for _, bottom in fractions if not bottom.is_constant]
        self.depend_on_choices = any(map(depends_on_choices, terms))
        self._code, self._results = assemble(results=dict(enumerate(terms))), len(terms)

    @classmethod
    def of(cls, written: Sequence[object], scope: Scope) -> "Measures":
        expressions = list(map(parse, written))
        return cls(
            [each.text for each in expressions], [Compiler(each, scope).value() for each in expressions]
        )

    def values(self, batch: DealBatch, seen: Buffer | None = None) -> Floats:
        """Return each one's value in each deal, as [expression, deal]. `seen` is as for `run_program`."""
        results = np.zeros((len(batch.rows), self._results, LANES))
        run_program(self._code, batch.rows, seen, results)
        by_result = results.transpose(1, 0, 2).reshape(self._results, -1)[:, : batch.size]
        values, varying = by_result[: len(self.each)], iter(by_result[len(self.each) :])
        for row, measure in zip(values, self.each, strict=True):
            if measure.denominator != 1:
                row /= measure.denominator or next(varying)
        return values
