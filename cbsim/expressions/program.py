"""Assembling terms into a program for `kernel/interpreter.py`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from cbsim.errors import InputError
from cbsim.expressions.graph import in_order
from cbsim.expressions.terms import Term
from cbsim.kernel.interpreter import COLUMNS, REGISTERS, WIDE_REGISTERS, Code, Op

_WIDE_FORMS = {
    Op.ADD: Op.WIDE_ADD,
    Op.SUBTRACT: Op.WIDE_SUBTRACT,
    Op.MULTIPLY: Op.WIDE_MULTIPLY,
    Op.MINIMUM: Op.WIDE_MINIMUM,
    Op.MAXIMUM: Op.WIDE_MAXIMUM,
    Op.WIDE_DIVIDE: Op.WIDE_DIVIDE,
}
_NO_ROWS: Mapping[int, Term] = {}


class _Operand(NamedTuple):
    source: int | None  # the index of the instruction that gives it, or None for a constant alone
    constant: int = 0  # which the interpreter XORs in


class _Instruction(NamedTuple):
    op: Op
    operands: Sequence[_Operand]
    target: int | None = None  # a row or a result; or None, for whichever register is free


def assemble(
    deal_rows: Mapping[int, Term] = _NO_ROWS,
    seen_rows: Mapping[int, Term] = _NO_ROWS,
    results: Mapping[int, Term] = _NO_ROWS,
) -> Code:
    """Return a program that writes terms in these rows, and adds others to these results.

    Every term is worked out from the rows as they were before any was written.
    """
    listing = _Listing()
    for number, term in results.items():
        listing.work_out(term)
        listing.instructions.append(_Instruction(Op.ADD_TO_RESULT, [listing.wide(term)], number))
    for term in *deal_rows.values(), *seen_rows.values():
        listing.work_out(term)
    for op, rows in (Op.STORE_DEAL, deal_rows), (Op.STORE_SEEN, seen_rows):
        listing.instructions += [_Instruction(op, [listing.narrow(term)], row) for row, term in rows.items()]
    return _with_registers(listing.instructions)


class _Listing:
    """Instructions so far, and where to find each term that they have worked out."""

    def __init__(self) -> None:
        self.instructions: list[_Instruction] = []
        self._narrow: dict[Term, _Operand] = {}
        self._wide: dict[Term, _Operand] = {}

    def _add(self, op: Op, *operands: _Operand) -> _Operand:
        self.instructions.append(_Instruction(op, operands))
        return _Operand(len(self.instructions) - 1)

    def _has(self, term: Term) -> bool:
        return term.op is None or term in self._narrow or term in self._wide

    def work_out(self, whole: Term) -> None:
        for term in in_order([whole], self._has):
            op, operands = term.op, term.operands
            if op is None or self._has(term):
                continue
            if op in (Op.LOAD_DEAL, Op.LOAD_SEEN):
                self._narrow[term] = self._add(op, _Operand(None, term.row))
            elif op is Op.XOR and operands[1].is_constant:  # this needs no instruction of its own
                source, constant = self.narrow(operands[0])
                self._narrow[term] = _Operand(source, constant ^ operands[1].low)
            elif op is Op.WIDE_DIVIDE or any(each.is_large for each in (term, *operands)):
                self._wide[term] = self._add(_WIDE_FORMS[op], *map(self.wide, operands))
            else:
                self._narrow[term] = self._add(op, *map(self.narrow, operands))

    def narrow(self, term: Term) -> _Operand:
        if term.is_constant:
            return _Operand(None, term.low)
        if term not in self._narrow:
            self._narrow[term] = self._add(Op.NARROW, self._wide[term])
        return self._narrow[term]

    def wide(self, term: Term) -> _Operand:
        """Return a term in a wide register. Those are few, so one that is made here is not kept."""
        if term in self._wide:
            return self._wide[term]
        return self._add(Op.WIDE_CONSTANT if term.is_constant else Op.WIDEN, self.narrow(term))


def _with_registers(instructions: Sequence[_Instruction]) -> Code:
    """Give each value a register until its last use, and return the finished code."""
    last_uses = {
        each.source: index for index, (_, operands, _) in enumerate(instructions) for each in operands
    }
    free = {False: list(range(REGISTERS - 1, 0, -1)), True: list(range(WIDE_REGISTERS - 1, -1, -1))}
    registers: dict[int | None, int] = {None: 0}
    code = np.zeros((len(instructions) + 1, COLUMNS), np.int64)  # the last stays zero, which is STOP
    for index, (op, operands, target) in enumerate(instructions):
        for source in dict.fromkeys(each.source for each in operands):
            if source is not None and last_uses[source] == index:
                free[instructions[source].op >= Op.WIDEN].append(registers[source])
        if target is None:
            if not free[op >= Op.WIDEN]:
                raise InputError(
                    "these expressions have too many parts for cbsim. Use fewer, or simpler ones."
                )
            target = registers[index] = free[op >= Op.WIDEN].pop()
        columns = [op, target, *(n for each in operands for n in (registers[each.source], each.constant))]
        code[index, : len(columns)] = columns
    return code
