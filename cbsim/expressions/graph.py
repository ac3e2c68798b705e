"""Reading a finished graph of terms: its order, its bounds, its parts and the rows that it needs."""

import operator
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from cbsim.expressions.terms import TRUE, Bounds, Term, bounds_rule, equal
from cbsim.kernel.interpreter import Op


def in_order(terms: Iterable[Term], is_leaf: Callable[[Term], bool] = lambda term: False) -> list[Term]:
    """Return these terms and all that they are made of, once each, with every operand before its user."""
    done: dict[Term, None] = {}
    waiting = list(terms)[::-1]
    while waiting:  # a graph can be deeper than Python's recursion allows
        term = waiting[-1]
        if needed := [each for each in (() if is_leaf(term) else term.operands) if each not in done]:
            waiting += needed[::-1]
        else:
            done[waiting.pop()] = None
    return list(done)


def bounds_given(term: Term, known: Callable[[Term], Bounds | None]) -> Bounds:
    """Return a term's bounds, given tighter ones for some of its parts. `known` gives None for the others."""
    given: dict[Term, Bounds | None] = {}

    def is_known(part: Term) -> bool:
        if part not in given:
            given[part] = known(part)
        return given[part] is not None

    found: dict[Term, Bounds] = {}
    for part in in_order([term], is_known):
        rule = bounds_rule(part.op, part.operands)
        if is_known(part) or not rule:
            found[part] = given[part] or (float(part.low), float(part.high))
            continue
        operands: Any = [found[each] for each in part.operands]
        if any(each.is_large for each in (part, *part.operands)):  # 32-bit floats are exact for the rest
            operands = [(np.float64(low), np.float64(high)) for low, high in operands]
        found[part] = rule(*operands)
    return found[term]


def conjuncts(mask: Term) -> list[Term]:
    """Split a mask into the masks that must all hold for it to hold."""

    def is_whole(term: Term) -> bool:
        return not (term.op is Op.AND and all(each.is_mask for each in term.operands))

    return [term for term in in_order([mask], is_whole) if is_whole(term) and term is not TRUE]


def cases_of(mask: Term) -> list[Term]:
    """Split a mask into masks of which at least one must hold for it to hold, as the parts of an `or` do."""
    is_negated = mask.op is Op.XOR and mask.operands[1] is TRUE
    test = mask.operands[0] if is_negated else mask
    parts: Sequence[Term] = ()
    if mask.op is Op.OR and all(each.is_mask for each in mask.operands):
        parts = mask.operands
    elif test.op is Op.LESS or mask.op is Op.EQUAL:
        compare = equal if test.op is Op.EQUAL else operator.ge if is_negated else operator.lt
        # The greatest of some numbers is one of them, and so is the least. So one of them passes the test.
        a, b = test.operands
        if a.op in (Op.MAXIMUM, Op.MINIMUM):
            parts = [compare(each, b) for each in a.operands]
        elif b.op in (Op.MAXIMUM, Op.MINIMUM):
            parts = [compare(a, each) for each in b.operands]
    return [case for part in parts for case in cases_of(part)] or [mask]


def deal_rows_in(term: Term) -> set[int]:
    """Return the rows of the deal on which a term depends."""
    return {part.row for part in in_order([term]) if part.op is Op.LOAD_DEAL}
