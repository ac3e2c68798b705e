"""The values that an expression can have: numbers, and words such as a suit.

A number is an exact fraction of two terms, so 4.1 - 4 is just 0.1, as a player expects. The denominator is
nearly always a constant, and most often 1, and then it costs the program nothing.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Self

from cbsim.expressions.terms import ONE, Operand, Term, as_term, equal, is_nonzero, maximum, minimum, where


@dataclass(frozen=True)
class Number:
    numerator: Term
    denominator: Term = ONE  # always positive
    is_truth: bool = False  # it is 1 for true or 0 for false, so its mean is a chance

    @classmethod
    def of(cls, value: Fraction | Operand, unit: int = 1) -> Self:
        """Return a constant, or a term that counts in parts of which `unit` make 1."""
        if isinstance(value, Term):
            return cls(value, as_term(unit))
        exact = Fraction(value, unit)
        return cls(as_term(exact.numerator), as_term(exact.denominator))

    @classmethod
    def truth(cls, mask: Term) -> Self:
        return cls(-mask, is_truth=True)

    @property
    def holds(self) -> Term:
        """A mask of the deals in which it is true, which as in Python means not zero."""
        return is_nonzero(self.numerator)

    @property
    def floor(self) -> Term:
        return self.numerator // self.denominator

    def _over_one_denominator(self, other: "Number") -> tuple[Term, Term, Term]:
        """Return both numerators, and the denominator that they then share."""
        mine, theirs = self.denominator, other.denominator
        if mine is theirs:
            return self.numerator, other.numerator, mine
        if mine.is_constant and theirs.is_constant:
            common = math.lcm(mine.low, theirs.low)
            scaled = self.numerator * (common // mine.low), other.numerator * (common // theirs.low)
            return *scaled, as_term(common)
        return self.numerator * theirs, other.numerator * mine, mine * theirs

    def __add__(self, other: "Number") -> "Number":
        a, b, denominator = self._over_one_denominator(other)
        return Number(a + b, denominator)

    def __neg__(self) -> "Number":
        return Number(-self.numerator, self.denominator)

    def __sub__(self, other: "Number") -> "Number":
        return self + -other

    def __mul__(self, other: "Number") -> "Number":
        return Number(self.numerator * other.numerator, self.denominator * other.denominator)

    def __truediv__(self, other: "Number") -> "Number":
        """Divide. Where the divisor is 0 the result means nothing, and the caller must not use it."""
        divisor, dividend = other.numerator, self.numerator * other.denominator
        size = maximum(divisor, -divisor, 1)
        return Number(where(divisor < 0, -dividend, dividend), self.denominator * size)

    def __floordiv__(self, other: "Number") -> "Number":
        return Number((self / other).floor)

    def __mod__(self, other: "Number") -> "Number":
        remainder = self - (self // other) * other
        if other.numerator.low > 0:  # say what is known of it, since bounds on a difference are loose
            return remainder.extreme(Number.of(0), largest=True).extreme(other, largest=False)
        return remainder

    def __abs__(self) -> "Number":
        return Number(maximum(self.numerator, -self.numerator, 0), self.denominator)

    def less_than(self, other: "Number") -> Term:
        a, b, _ = self._over_one_denominator(other)
        return a < b

    def equals(self, other: "Number") -> Term:
        a, b, _ = self._over_one_denominator(other)
        return equal(a, b)

    def extreme(self, other: "Number", largest: bool) -> "Number":
        """Return the larger of the two, or the smaller."""
        a, b, denominator = self._over_one_denominator(other)
        return Number((maximum if largest else minimum)(a, b), denominator, self.is_truth and other.is_truth)

    def if_else(self, mask: Term, other: "Number") -> "Number":
        """Return this number where the mask holds, and the other elsewhere."""
        if self.is_truth and other.is_truth:
            return Number.truth(where(mask, self.holds, other.holds))
        a, b, denominator = self._over_one_denominator(other)
        return Number(where(mask, a, b), denominator)

    def rounded(self, digits: int = 0) -> "Number":
        """Round as Python does, with a half going to the even neighbour."""
        step = Number.of(Fraction(10) ** -digits)
        steps = self / step
        raised = steps + Number.of(Fraction(1, 2))
        is_half = raised.equals(Number(raised.floor))
        is_odd = is_nonzero(raised.floor - raised.floor // 2 * 2)
        return Number(raised.floor + (is_half & is_odd)) * step  # a mask that holds is -1


@dataclass(frozen=True)
class Word:
    """One of a few words, such as the letter of a suit. It can only be compared, or shown."""

    index: Term
    words: Sequence[str]


Value = Number | Word
