"""`Term`: a whole number that the interpreter can work out in every deal, as a node of a graph.

Terms are built with operators, much as `Lanes` are used in compiled code, and `program.py` then turns them
into instructions. As there, a comparison gives a *mask*: -1 where it holds, and 0 where it does not.

Building a term simplifies it. Whatever is the same in every deal becomes a constant, and two terms that are
built alike are one object, so a program works out each only once. Every term also knows the least and the
most that it can be. That shows which terms fit 16 bits, and which hands cannot meet a condition.
"""

import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from threading import Lock
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import numpy as np

from cbsim.kernel.interpreter import Op

SMALLEST, LARGEST = -0x8000, 0x7FFF  # in a 16-bit lane
# Wide registers hold whole numbers exactly, and divide them exactly, up to several times this.
LARGEST_WIDE = 10**15

Bounds = tuple[Any, Any]  # the least and the most: two numbers, or two arrays of them


class TooLarge(ArithmeticError):
    """A term could exceed `LARGEST_WIDE`."""


class Count(NamedTuple):
    """Labels a term as the number of these cards that a seat was dealt."""

    turn: int  # how many turns after the asking seat that seat is
    cards: int  # a mask


@dataclass(frozen=True, eq=False)
class Term:
    """Build these only with the operators and functions of this module. `==` is identity: see `equal`."""

    op: Op | None  # None for a constant
    operands: tuple["Term", ...]
    low: int
    high: int
    row: int = 0  # that it loads
    label: Count | None = None

    @property
    def is_constant(self) -> bool:
        return self.op is None

    @property
    def is_mask(self) -> bool:
        return self.low >= -1 and self.high <= 0

    @property
    def is_large(self) -> bool:
        """Whether it may not fit 16 bits."""
        return self.low < SMALLEST or self.high > LARGEST

    def __bool__(self) -> bool:
        raise TypeError("a term differs from deal to deal, so Python cannot branch on it. Use `where`")

    def __add__(self, other: "Operand") -> "Term":
        return _sum(self, as_term(other))

    def __sub__(self, other: "Operand") -> "Term":
        return _difference(self, as_term(other))

    def __rsub__(self, other: int) -> "Term":
        return _difference(as_term(other), self)

    def __neg__(self) -> "Term":
        return 0 - self

    def __mul__(self, other: "Operand") -> "Term":
        return _combined(Op.MULTIPLY, self, as_term(other), neutral=ONE, absorbing=ZERO)

    def __floordiv__(self, other: "Operand") -> "Term":
        """Divide and round down. The divisor must be positive."""
        return self if as_term(other) is ONE else _apply(Op.WIDE_DIVIDE, self, as_term(other))

    def __and__(self, other: "Operand") -> "Term":
        return self if self is other else _combined(Op.AND, self, as_term(other), TRUE, absorbing=ZERO)

    def __or__(self, other: "Operand") -> "Term":
        return self if self is other else _combined(Op.OR, self, as_term(other), ZERO, absorbing=TRUE)

    def __xor__(self, other: "Operand") -> "Term":
        other = as_term(other)
        if self.op is Op.XOR and self.operands[1].is_constant and other.is_constant and not self.label:
            return self.operands[0] ^ (self.operands[1].low ^ other.low)
        return _combined(Op.XOR, self, other, neutral=ZERO)

    def __invert__(self) -> "Term":
        return self ^ -1

    def __lshift__(self, other: "Operand") -> "Term":
        return self if as_term(other) is ZERO else _apply(Op.SHIFT_LEFT, self, as_term(other))

    def __rshift__(self, other: "Operand") -> "Term":
        return self if as_term(other) is ZERO else _apply(Op.SHIFT_RIGHT, self, as_term(other))

    def __lt__(self, other: "Operand") -> "Term":
        other = as_term(other)
        if self is other:
            return ZERO
        if self.is_large or other.is_large:  # wide registers have no comparisons
            return maximum(minimum(self - other, 0), -1)
        return _apply(Op.LESS, self, other)

    def __gt__(self, other: "Operand") -> "Term":
        return as_term(other) < self

    def __le__(self, other: "Operand") -> "Term":
        return ~(self > other)

    def __ge__(self, other: "Operand") -> "Term":
        return ~(self < other)

    __radd__, __rmul__, __rand__, __ror__, __rxor__ = __add__, __mul__, __and__, __or__, __xor__


Operand = Term | int

_terms: WeakValueDictionary[tuple[object, ...], Term] = WeakValueDictionary()
_lock = Lock()


def _term(
    op: Op | None, operands: tuple[Term, ...], low: int, high: int, row: int = 0, label: Count | None = None
) -> Term:
    if max(-low, high) > LARGEST_WIDE:
        raise TooLarge
    key = (None, (), low, low, 0, None) if low == high else (op, operands, low, high, row, label)
    with _lock:
        if (term := _terms.get(key)) is None:
            term = _terms[key] = Term(*key)
    return term


def as_term(value: Operand) -> Term:
    return value if isinstance(value, Term) else _term(None, (), int(value), int(value))


ZERO, ONE, TRUE = map(as_term, (0, 1, -1))


def deal_row(row: int, low: int = SMALLEST, high: int = LARGEST) -> Term:
    """Return one of the rows that `kernel/layout.py` lists, given the least and the most that it holds."""
    return _term(Op.LOAD_DEAL, (), low, high, row)


def seen_row(row: int, low: int = SMALLEST, high: int = LARGEST) -> Term:
    """Return a row of the table during the play, or of the observation before it."""
    return _term(Op.LOAD_SEEN, (), low, high, row)


def narrowed(term: Term, low: int, high: int, label: Count | None = None) -> Term:
    """Return a term with tighter bounds, which the caller knows to hold, and perhaps a label."""
    low, high = max(low, term.low), min(high, term.high)
    return (
        term if term.is_constant else _term(term.op, term.operands, low, high, term.row, label or term.label)
    )


# Bounds. These work on arrays too, so that many kinds of hand can be judged at once.


def _extremes(values: Sequence[Any]) -> Bounds:
    return reduce(np.minimum, values), reduce(np.maximum, values)


def _comparison(may_hold: Any, must_hold: Any) -> Bounds:
    return np.float32(-1) * may_hold, np.float32(-1) * must_hold


def _bounds_of_where(mask: Bounds, yes: Bounds, no: Bounds) -> Bounds:
    may_hold, may_fail = mask[0] < 0, mask[1] >= 0
    low = np.minimum(np.where(may_hold, yes[0], np.inf), np.where(may_fail, no[0], np.inf))
    return low, np.maximum(np.where(may_hold, yes[1], -np.inf), np.where(may_fail, no[1], -np.inf))


_BOUNDS: dict[Op | None, Callable[..., Bounds]] = {
    Op.ADD: lambda a, b: (a[0] + b[0], a[1] + b[1]),
    Op.SUBTRACT: lambda a, b: (a[0] - b[1], a[1] - b[0]),
    Op.MULTIPLY: lambda a, b: _extremes([x * y for x in a for y in b]),
    Op.WIDE_DIVIDE: lambda a, b: _extremes([x // y for x in a for y in b]),
    Op.MINIMUM: lambda a, b: (np.minimum(a[0], b[0]), np.minimum(a[1], b[1])),
    Op.MAXIMUM: lambda a, b: (np.maximum(a[0], b[0]), np.maximum(a[1], b[1])),
    Op.LESS: lambda a, b: _comparison(a[0] < b[1], a[1] < b[0]),
    Op.EQUAL: lambda a, b: _comparison((a[0] <= b[1]) & (b[0] <= a[1]), (a[0] == b[1]) & (b[0] == a[1])),
    Op.WHERE: _bounds_of_where,
}
# A mask that holds is -1, so "and" takes the greater of two, and "or" the lesser.
_BOUNDS_OF_MASKS: dict[Op | None, Callable[..., Bounds]] = {
    Op.AND: _BOUNDS[Op.MAXIMUM],
    Op.OR: _BOUNDS[Op.MINIMUM],
    Op.XOR: lambda a, b: _comparison((a[0] != b[1]) | (b[0] != a[1]), (a[1] < b[0]) | (b[1] < a[0])),
}


def bounds_rule(op: Op | None, operands: Sequence[Term]) -> Callable[..., Bounds] | None:
    """Return the function that gives an operation's bounds from those of its operands, if there is one."""
    are_masks = all(each.is_mask for each in operands)
    return _BOUNDS.get(op) or (_BOUNDS_OF_MASKS.get(op) if are_masks else None)


def _in_16_bits(number: int) -> int:
    return (number - SMALLEST) % 0x10000 + SMALLEST


_ON_BITS: dict[Op, Callable[..., int]] = {
    Op.AND: operator.and_,
    Op.OR: operator.or_,
    Op.XOR: operator.xor,
    Op.SHIFT_LEFT: lambda a, b: _in_16_bits(a << (b & 15)),
    Op.SHIFT_RIGHT: lambda a, b: a >> (b & 15),
    Op.POPCOUNT: lambda a, b: (a & b & 0xFFFF).bit_count(),
    Op.UP_TO: lambda a: _in_16_bits((1 << (a & 0xFFFF).bit_length()) - 1),
}


def _bounds_of_bits(op: Op, operands: Sequence[Term]) -> tuple[int, int]:
    """Return the bounds of an operation on bits, which are loose unless its operands are constants."""
    if all(each.is_constant for each in operands):
        return (_ON_BITS[op](*(each.low for each in operands)),) * 2
    highs = [each.high for each in operands if each.low >= 0]
    if op is Op.POPCOUNT:
        return 0, min((each.low & 0xFFFF).bit_count() if each.is_constant else 16 for each in operands)
    if op is Op.AND and highs:
        return 0, min(highs)
    if op is Op.SHIFT_RIGHT and len(highs) == 2:
        return 0, highs[0] >> (operands[1].low if operands[1].high < 16 else 0)
    if op is not Op.SHIFT_LEFT and len(highs) == len(operands):
        return 0, (1 << max(highs).bit_length()) - 1
    return SMALLEST, LARGEST


def _apply(op: Op, *operands: Term) -> Term:
    if rule := bounds_rule(op, operands):
        low, high = map(int, rule(*((float(each.low), float(each.high)) for each in operands)))
    else:
        low, high = _bounds_of_bits(op, operands)
    return _term(op, operands, low, high)


# Building terms.


def _combined(op: Op, a: Term, b: Term, neutral: Term, absorbing: Term | None = None) -> Term:
    """Apply an operation whose operands may come in either order. A constant goes second."""
    a, b = (b, a) if a.is_constant else (a, b)
    for one, other in (a, b), (b, a):
        if one is neutral or one is absorbing:
            return other if one is neutral else one
    return _apply(op, a, b)


def negation_of(term: Term) -> Term | None:
    """Return x if this term is -x. A comparison that counts as a number is minus its mask."""
    return (
        term.operands[1] if term.op is Op.SUBTRACT and term.operands[0] is ZERO and not term.label else None
    )


def _sum(a: Term, b: Term) -> Term:
    if (negated := negation_of(b)) is not None:
        return a - negated
    return _combined(Op.ADD, a, b, neutral=ZERO)


def _difference(a: Term, b: Term) -> Term:
    if (negated := negation_of(b)) is not None:
        return a + negated
    return a if b is ZERO else ZERO if a is b else _apply(Op.SUBTRACT, a, b)


def equal(a: Operand, b: Operand) -> Term:
    a, b = as_term(a), as_term(b)
    if a is b:
        return TRUE
    if a.is_large or b.is_large:
        return ~(a < b) & ~(b < a)
    if b is ZERO and (mask := negation_of(a)) is not None and mask.is_mask:
        return ~mask
    return _apply(Op.EQUAL, a, b)


def is_nonzero(term: Term) -> Term:
    return ~equal(term, 0)


def where(mask: Term, yes: Operand, no: Operand) -> Term:
    yes, no = as_term(yes), as_term(no)
    if mask.is_constant or yes is no:
        return yes if mask is TRUE else no
    if yes.is_large or no.is_large:  # wide registers cannot select
        return narrowed(no + (no - yes) * mask, min(yes.low, no.low), max(yes.high, no.high))
    return _apply(Op.WHERE, mask, yes, no)


def minimum(*terms: Operand) -> Term:
    return reduce(
        lambda a, b: a if a is b or a.high <= b.low else _apply(Op.MINIMUM, a, b), map(as_term, terms)
    )


def maximum(*terms: Operand) -> Term:
    return reduce(
        lambda a, b: a if a is b or a.low >= b.high else _apply(Op.MAXIMUM, a, b), map(as_term, terms)
    )


def total(terms: Iterable[Operand]) -> Term:
    return reduce(operator.add, terms, ZERO)


def any_of(terms: Iterable[Term]) -> Term:
    """Return the bits that any of the terms has. For masks, that is whether any holds."""
    return reduce(operator.or_, terms, ZERO)


def all_of(masks: Iterable[Term]) -> Term:
    return reduce(operator.and_, masks, TRUE)


def popcount(cards: Term, among: Operand = -1) -> Term:
    """Return how many bits a term has, counting only those that `among` has too."""
    return _apply(Op.POPCOUNT, cards, as_term(among))


def up_to(cards: Term) -> Term:
    """Return every rank up to and including the highest of these cards."""
    return _apply(Op.UP_TO, cards)


def lowest(cards: Term) -> Term:
    return cards & -narrowed(cards, 0, LARGEST)


def highest(cards: Term) -> Term:
    return up_to(cards) ^ (up_to(cards) >> 1)


def or_else(cards: Term, otherwise: Operand) -> Term:
    return where(is_nonzero(cards), cards, otherwise)


def pick(index: Term, option: Callable[[int], Operand]) -> Term:
    """Return `option(index)`, where the index is a small number that may differ from deal to deal."""
    picked = as_term(option(index.low))
    for value in range(index.low + 1, index.high + 1):
        picked = where(equal(index, value), option(value), picked)
    return picked
