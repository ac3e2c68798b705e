"""`Compiler`: walks an expression's tree, and turns each part into a value made of terms.

A test of cards, such as `card.master and card.rank > 11`, is compiled once for each kind of card that it can
tell apart, with that card's facts as constants. Most of it then simplifies away, and what is left is a few
operations on whole suits.
"""

import ast
import math
import operator
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from itertools import product
from typing import NamedTuple

from cbsim.errors import InputError, unknown
from cbsim.expressions.graph import bounds_given
from cbsim.expressions.hands import SLOTS, CardGroup, Hand, Trump
from cbsim.expressions.scope import HOLDERS, Scope, suit_word
from cbsim.expressions.syntax import Expression, name_in
from cbsim.expressions.terms import (
    LARGEST_WIDE,
    TRUE,
    ZERO,
    Term,
    TooLarge,
    all_of,
    as_term,
    equal,
    is_nonzero,
    total,
    where,
)
from cbsim.expressions.values import Number, Value, Word
from cbsim.rules.card_notation import read_cards
from cbsim.rules.cards import SUIT_SHIFT, SUITS, WHOLE_SUIT, suit_named
from cbsim.rules.ranking import TRUMP
from cbsim.words import listed, quoted

_ARITHMETIC: dict[type, Callable[[Number, Number], Number]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}
_COMPARISONS: dict[type, Callable[[Number, Number], Term]] = {
    ast.Eq: Number.equals,
    ast.NotEq: lambda a, b: ~a.equals(b),
    ast.Lt: Number.less_than,
    ast.GtE: lambda a, b: ~a.less_than(b),
    ast.Gt: lambda a, b: b.less_than(a),
    ast.LtE: lambda a, b: ~b.less_than(a),
}
_FUNCTIONS = "min", "max", "abs", "round", "count"
_MARKS = "wins", "master"  # the facts about a card that differ within its suit, and from deal to deal
_MOST_DIGITS = 6  # to which `round` rounds


class _Card(NamedTuple):
    """A kind of card, for which a test is being compiled."""

    hand: Hand
    code: int
    marks: Mapping[str, bool]


class _Place(NamedTuple):
    """What surrounds a part of an expression."""

    guard: Term = TRUE  # a mask of the deals in which Python would work this part out at all
    card: _Card | None = None

    def when(self, mask: Term) -> "_Place":
        return self._replace(guard=self.guard & mask)


_ANYWHERE = _Place()


class Compiler:
    """Compiles one expression in one scope. Any fault is an `InputError` that gives its place."""

    def __init__(self, expression: Expression, scope: Scope) -> None:
        self._expression, self._scope = expression, scope
        self._counts: dict[ast.expr, Number] = {}  # so that a count inside a test is compiled only once
        self._blamed: InputError | None = None

    def value(self) -> Value:
        return self._value(self._expression.tree, _ANYWHERE)

    def mask(self) -> Term:
        """Return a mask of the deals in which the expression is true."""
        return self._number(self._expression.tree, _ANYWHERE).holds

    def card_groups(self, hand: Hand, guard: Term = TRUE) -> list[CardGroup]:
        """Return the cards for which the expression is true. `guard` masks the deals where that is asked."""
        return self._card_groups(self._expression.tree, hand, guard)

    def choice(
        self, of_option: Callable[[str], Term], of_number: Callable[[Number], Term], guard: Term
    ) -> Term:
        """Return the move that the expression chooses, given functions that convert its possible values."""

        def chosen(node: ast.expr, place: _Place) -> Term:
            if isinstance(node, ast.IfExp):
                test = self._number(node.test, place).holds
                return where(
                    test, chosen(node.body, place.when(test)), chosen(node.orelse, place.when(~test))
                )
            with self._blaming(node):
                text = _text_in(node)
                return of_number(self._number(node, place)) if text is None else of_option(text)

        return chosen(self._expression.tree, _Place(guard))

    @contextmanager
    def _blaming(self, node: ast.expr) -> Iterator[None]:
        """Give an error this node's place, unless it already has that of a part within."""
        try:
            yield
        except TooLarge:
            self._blamed = self._expression.error(
                node, f"this could exceed {LARGEST_WIDE:.0e}, or have too many digits."
            )
            raise self._blamed from None
        except InputError as error:
            if error is not self._blamed:
                self._blamed = self._expression.error(node, InputError(error.cause))
            raise self._blamed from None

    def _number(self, node: ast.expr, place: _Place) -> Number:
        value = self._value(node, place)
        if isinstance(value, Number):
            return value
        with self._blaming(node):
            raise InputError(f'this is a word, and not a number. Compare it, as in == "{value.words[0]}".')

    def _value(self, node: ast.expr, place: _Place) -> Value:
        with self._blaming(node):
            match node:
                case ast.Constant(str(text)):
                    raise InputError(f'{quoted(text)} is not a number. For a card, write "AS" in next.')
                case ast.Constant(bool(flag)):
                    return Number.truth(as_term(-flag))
                case ast.Constant(int() | float() as number):
                    if abs(number) > LARGEST_WIDE or not math.isfinite(number):
                        raise TooLarge
                    return Number.of(Fraction(str(number)))
                case ast.Name():
                    return self._scope.value(None, node.id.lower())
                case ast.Attribute() if name_in(node.value) == "card":
                    return self._card_fact(node.attr.lower(), place.card)
                case ast.Attribute():
                    return self._scope.value(self._holder(node.value), node.attr.lower())
                case ast.UnaryOp(ast.Not()):
                    return Number.truth(~self._number(node.operand, place).holds)
                case ast.UnaryOp():
                    operand = self._number(node.operand, place)
                    return -operand if isinstance(node.op, ast.USub) else operand
                case ast.BinOp():
                    return self._arithmetic(node, place)
                case ast.BoolOp():
                    return self._and_or(node, place)
                case ast.Compare():
                    return Number.truth(self._comparison(node, place))
                case ast.IfExp():
                    test = self._number(node.test, place).holds
                    yes, no = (
                        self._number(node.body, place.when(test)),
                        self._number(node.orelse, place.when(~test)),
                    )
                    return yes.if_else(test, no)
                case _:
                    assert isinstance(node, ast.Call)  # `parse` allows nothing else
                    return self._call(node, place)

    def _holder(self, node: ast.expr) -> str:
        with self._blaming(node):
            if (name := name_in(node)) is None:
                raise InputError("a seat belongs here, such as me, next or them.")
            if name not in HOLDERS:
                raise unknown("seat", name, HOLDERS)
            return name

    def _arithmetic(self, node: ast.BinOp, place: _Place) -> Number:
        left, right = self._number(node.left, place), self._number(node.right, place)
        divisor = right.numerator
        if isinstance(node.op, ast.Div | ast.FloorDiv | ast.Mod) and divisor.low <= 0 <= divisor.high:
            if_zero = {divisor: (0.0, 0.0), right.holds: (0.0, 0.0), ~right.holds: (-1.0, -1.0)}
            may_be_reached, _ = bounds_given(place.guard, if_zero.get)
            if may_be_reached:
                with self._blaming(node.right):
                    raise InputError(
                        "this could be 0, and so cannot divide. Write x / y if y else 0, or x / max(y, 1)."
                    )
        return _ARITHMETIC[type(node.op)](left, right)

    def _and_or(self, node: ast.BoolOp, place: _Place) -> Number:
        """As in Python, the result is the operand that settles the matter, or else the last."""
        result = self._number(node.values[0], place)
        for operand in node.values[1:]:
            goes_on = result.holds if isinstance(node.op, ast.And) else ~result.holds
            following = self._number(operand, place.when(goes_on))
            if result.is_truth and following.is_truth:
                join = operator.and_ if isinstance(node.op, ast.And) else operator.or_
                result = Number.truth(join(result.holds, following.holds))
            else:
                result = following.if_else(goes_on, result)
        return result

    def _comparison(self, node: ast.Compare, place: _Place) -> Term:
        if any(isinstance(op, ast.In | ast.NotIn) for op in node.ops):
            text = _text_in(node.left)
            if text is None or len(node.ops) > 1:
                raise InputError(
                    'in goes between cards in quotes and a seat, as in "AS KS" in next. '
                    "In a shell, put single quotes round the whole."
                )
            holds = self._holds_all(self._holder(node.comparators[0]), self._cards(node.left, text))
            return holds if isinstance(node.ops[0], ast.In) else ~holds
        holds, left = TRUE, self._comparable(node.left, place)
        for op, operand in zip(node.ops, node.comparators, strict=True):
            right = self._comparable(operand, place.when(holds))
            if isinstance(left, Number) and isinstance(right, Number):
                holds &= _COMPARISONS[type(op)](left, right)
            else:
                with self._blaming(operand):
                    holds &= _compare_words(op, left, right)
            left = right
        return holds

    def _comparable(self, node: ast.expr, place: _Place) -> Value | str:
        text = _text_in(node)
        return self._value(node, place) if text is None else text

    def _cards(self, node: ast.expr, text: str) -> Sequence[str]:
        with self._blaming(node):
            if not (cards := read_cards(text, "an expression", self._scope.rules.pack)):
                raise InputError('name a card between the quotes, such as "AS".')
            return cards

    def _count(self, holder: str, cards: Sequence[str]) -> Term:
        return total(hand.count(cards) for hand in self._scope.hands(holder))

    def _holds_all(self, holder: str, cards: Sequence[str]) -> Term:
        if self._scope.rules.pack.copies == 1:
            return self._count(holder, cards) >= len(cards)
        return all_of(self._count(holder, [card]) >= copies for card, copies in Counter(cards).items())

    def _call(self, node: ast.Call, place: _Place) -> Number:
        function, holder = name_in(node.func), "me"
        if isinstance(node.func, ast.Attribute) and node.func.attr.lower() == "count":
            function, holder = "count", self._holder(node.func.value)
        if function not in _FUNCTIONS:
            raise unknown("function", function or getattr(node.func, "attr", ""), _FUNCTIONS)
        if function == "count":
            if node not in self._counts:
                self._counts[node] = self._count_call(node, holder, place)
            return self._counts[node]
        match function, [self._number(each, place) for each in node.args]:
            case "min" | "max", [_, _, *_] as numbers:
                return reduce(lambda a, b: a.extreme(b, largest=function == "max"), numbers)
            case "abs", [number]:
                return abs(number)
            case "round", [number]:
                return number.rounded()
            case "round", [number, digits] if (
                digits.floor.is_constant and abs(digits.floor.low) <= _MOST_DIGITS
            ):
                return number.rounded(digits.floor.low)
        takes = {"abs": "one number", "round": f"a number, and perhaps up to {_MOST_DIGITS} decimal places"}
        raise InputError(f"{function} takes {takes.get(function, 'two numbers or more')}.")

    def _count_call(self, node: ast.Call, holder: str, place: _Place) -> Number:
        if len(node.args) == 1 and (text := _text_in(node.args[0])) is not None:
            return Number(self._count(holder, self._cards(node.args[0], text)))
        if len(node.args) != 1 or not (facts := _card_facts_in(node.args[0])):
            raise InputError(
                'count takes cards, as in count("AS KS"), or a test, as in count(card.rank > 11).'
            )
        hands, guard = (
            self._scope.hands(holder, with_trump="trump" in facts),
            TRUE if place.card else place.guard,
        )
        number = Number(
            total(hand.count_groups(self._card_groups(node.args[0], hand, guard)) for hand in hands)
        )
        self._scope.check("trump", number)
        return number

    def _card_groups(self, test: ast.expr, hand: Hand, guard: Term) -> list[CardGroup]:
        facts = _card_facts_in(test)
        marks = [name for name in _MARKS if name in facts and self._scope.marks(name, TRUMP) is not None]
        by_rank = bool(facts & {"rank", "points", "above", "touches"})
        groups = []
        for slot in SLOTS:
            codes = hand.codes_in(slot)
            kinds = [[code] for code in codes] if by_rank else [codes]
            for values in product((False, True), repeat=len(marks)):
                marked = dict(zip(marks, values, strict=True))
                among = all_of(self._marked(name, slot, value) for name, value in marked.items())
                by_mask: dict[Term, list[int]] = {}
                for kind in kinds:
                    passes = self._number(test, _Place(guard, _Card(hand, kind[0], marked))).holds
                    by_mask.setdefault(passes, []).extend(kind)
                groups += [CardGroup(*each, among) for each in by_mask.items() if each[0] is not ZERO]
        return groups

    def _marked(self, name: str, slot: int, holds: bool) -> Term:
        bits = self._scope.marks(name, slot)
        assert bits is not None
        return bits if holds else ~bits

    def _card_fact(self, name: str, card: _Card | None) -> Value:
        if card is None:
            raise InputError(
                "card is for a test of cards: a rule's cards, or one such as count(card.rank > 11)."
            )
        hand, slot = card.hand, card.code >> SUIT_SHIFT
        higher = [code for code in hand.codes_in(slot) if code > card.code]
        lower = [code for code in hand.codes_in(slot) if code < card.code]
        facts: dict[str, Callable[[], Value]] = {
            "rank": lambda: Number.of(hand.rank_of(card.code)),
            "above": lambda: Number(hand.count_codes(higher)),
            "touches": lambda: Number.truth(is_nonzero(hand.count_codes(lower[-1:]))),
            "top": lambda: Number(hand.top_rank(slot)),
            "suit": lambda: suit_word(Trump(hand.trump.suit ^ slot)),
            "trump": lambda: Number.truth(as_term(-(hand.trump.exists and slot == TRUMP))),
            "length": lambda: Number(hand.length(slot)),
            "points": lambda: Number.of(_points_of(card.code, self._scope)),
            **self._scope.suit_facts(slot),
        }
        if name in card.marks:
            return Number.truth(as_term(-card.marks[name]))
        if name in facts:
            return facts[name]()
        if name in _MARKS:
            raise InputError(f"card.{name} is for a strategy's rules of play: lead, follow and discard.")
        in_play = [each for each in _MARKS if self._scope.marks(each, slot) is not None]
        raise unknown("fact about a card", name, [*facts, *in_play])


def _text_in(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _card_facts_in(test: ast.expr) -> set[str]:
    """Return the facts about a card that a test names, such as "rank"."""
    attributes = (node for node in ast.walk(test) if isinstance(node, ast.Attribute))
    return {node.attr.lower() for node in attributes if name_in(node.value) == "card"}


def _points_of(code: int, scope: Scope) -> int:
    rules = scope.rules.trick_rules
    counters = rules.trump_counters if code >> SUIT_SHIFT == TRUMP else rules.side_counters
    points = rules.big_counter_points if code == rules.big_counter else bool(code & WHOLE_SUIT & counters)
    return int(points * scope.rules.scoring.point_value)


def _compare_words(op: ast.cmpop, left: Value | str, right: Value | str) -> Term:
    word, other = (left, right) if isinstance(left, Word) else (right, left)
    if not isinstance(word, Word):
        raise InputError('a number cannot be compared with text. For a card, write "AS" in next.')
    if isinstance(other, str):
        spelt = (suit_named(other) if SUITS[0] in word.words else None) or other.strip().lower()
        if spelt not in word.words:
            raise unknown("word", other, word.words)
        other = Word(as_term(word.words.index(spelt)), word.words)
    if not (isinstance(other, Word) and other.words == word.words and isinstance(op, ast.Eq | ast.NotEq)):
        choices = listed((f'"{each}"' for each in word.words), "or")
        raise InputError(f"a word can only be == or != to another of its kind, such as {choices}.")
    return equal(word.index, other.index) if isinstance(op, ast.Eq) else ~equal(word.index, other.index)
