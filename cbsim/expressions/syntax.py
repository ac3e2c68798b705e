"""`Expression`: a user's text, parsed and held to the few kinds of syntax that the language has.

Python's own parser makes the tree, and nothing is ever evaluated by Python. `compiler.py` walks the tree and
looks each name up in a table of its own, so an expression has no way to reach a module, a file or the
network.
"""

import ast
import re
from dataclasses import dataclass, field

from cbsim.errors import InputError, check_length
from cbsim.words import quoted

LONGEST_EXPRESSION = 2000  # characters
DEEPEST_EXPRESSION = 100  # levels of nesting, where each term of a sum is one more
_SHOWN_AROUND_A_FAULT = 25  # characters to either side

_ALLOWED = (
    *(ast.Constant, ast.Name, ast.Attribute, ast.Call, ast.IfExp, ast.BoolOp, ast.Compare),
    *(ast.BinOp, ast.UnaryOp),
)
_ALLOWED_OPERATORS = (
    *(ast.Add, ast.Sub, ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.USub, ast.UAdd, ast.Not),
    *(ast.And, ast.Or, ast.Eq, ast.NotEq, ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.In, ast.NotIn),
)
_IN_PLACE_OF = {
    ast.BitAnd: "Write and in place of &.",
    ast.BitOr: "Write or in place of |.",
    ast.Invert: "Write not in place of ~.",
    ast.Pow: "For a power, multiply.",
    ast.Is: "Write == in place of is.",
    ast.IsNot: "Write != in place of is not.",
    ast.Tuple: "Join conditions with and, or with or.",
}
_WHAT_IS_ALLOWED = "Use names, numbers, + - * / // %, comparisons, and, or, not, and x if c else y."
# Slips that Python's parser would report less helpfully, or would let through.
_SLIPS = {
    r"=[<>]": "write <= or >=, with the = last",
    r"(?<![=!<>:])=(?!=)": "write == to compare",
    r"&&": "write and in place of &&",
    r"\|\|": "write or in place of ||",
    r"!(?!=)": "write not in place of !",
    r"\b(AND|OR|NOT|IN|IF|ELSE)\b": "and, or, not, in, if and else are written in lower case",
    r"(?i)(?<![\w.])(\d|10)[shdc]\b": 'cards go in quotes, as in "9H" in next',
    r"#": "an expression cannot hold a comment",
}
# What word processors and phones put in place of plain characters. Each is one for one, so places stay put.
_PLAIN = str.maketrans("“”‘’−–×\N{NO-BREAK SPACE}\n\r\t", "\"\"''--*    ")


@dataclass(frozen=True)
class Expression:
    """Make one with `parse`."""

    text: str
    tree: ast.expr = field(compare=False, repr=False)

    def error(self, node: ast.expr, cause: InputError | str) -> InputError:
        """Return the error for a fault in one part of the expression, with its place."""
        start = node.col_offset  # in bytes
        if isinstance(node, ast.Attribute) and node.end_col_offset:
            start = node.end_col_offset - len(node.attr.encode())
        return _error_at(self.text, len(self.text.encode()[:start].decode(errors="ignore")), cause)

    def mentions(self, name: str) -> bool:
        return any(name_in(node) == name for node in ast.walk(self.tree))


def name_in(node: ast.AST) -> str | None:
    """Return a name in lower case, or None if the node is anything else."""
    return node.id.lower() if isinstance(node, ast.Name) else None


def _error_at(text: str, place: int, cause: InputError | str) -> InputError:
    start, end = max(place - _SHOWN_AROUND_A_FAULT, 0), place + _SHOWN_AROUND_A_FAULT
    excerpt = "..." * (start > 0) + text[start:end] + "..." * (end < len(text))
    error = cause if isinstance(cause, InputError) else InputError(cause)
    return error.at(f"at character {place + 1} of {quoted(excerpt)}")


def parse(written: object) -> Expression:
    """Parse an expression, or refuse it with the place and the cause. Its names are not yet checked."""
    check_length(str(written), "an expression", LONGEST_EXPRESSION)
    text = str(written).translate(_PLAIN).strip()
    if not text:
        raise InputError("an expression is empty. Write one such as spades >= 5.")
    for place, character in enumerate(text):
        if character == "\\" or not character.isprintable():
            raise _error_at(text, place, f"an expression cannot hold {quoted(character)}.")
    outside_quotes = re.sub(r"\"[^\"]*\"|'[^']*'", lambda quote: " " * len(quote[0]), text)
    for pattern, cause in _SLIPS.items():
        if slip := re.search(pattern, outside_quotes):
            raise _error_at(text, slip.start(), f"{cause}.")
    too_deep = InputError(f"an expression nests more than {DEEPEST_EXPRESSION} deep. Write it more simply.")
    try:
        tree = ast.parse(re.sub(r"(?i)\btop-(?=[a-z])", "top_", text), mode="eval").body
    except SyntaxError as error:
        if "nested" in error.msg:
            raise too_deep from None
        place = min((error.offset or len(text) + 1) - 1, len(text))
        cause = "it stops too soon" if place == len(text) else re.split(r"\.? \(det|\. ", error.msg)[0]
        raise _error_at(text, place, f"{cause}.") from None
    except ValueError:  # a character that Python cannot even encode
        raise _error_at(text, 0, "this is not an expression.") from None
    except (RecursionError, MemoryError):
        raise too_deep from None
    expression, level = Expression(text, tree), [tree]
    for _ in range(DEEPEST_EXPRESSION):
        for node in level:
            _check_syntax(expression, node)
        level = [
            child for node in level for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)
        ]
    if level:
        raise too_deep
    return expression


def _check_syntax(expression: Expression, node: ast.expr) -> None:
    operators = [getattr(node, "op", None), *getattr(node, "ops", ())]
    refused = next((each for each in operators if each and not isinstance(each, _ALLOWED_OPERATORS)), None)
    if refused or not isinstance(node, _ALLOWED) or getattr(node, "keywords", None):
        way_out = _IN_PLACE_OF.get(type(refused or node), _WHAT_IS_ALLOWED)
        raise expression.error(node, f"this is not allowed in an expression. {way_out}")
    if isinstance(node, ast.Constant) and not isinstance(node.value, int | float | str):
        raise expression.error(node, f"this is not a number. {_WHAT_IS_ALLOWED}")


def split_at_commas(text: str) -> list[str]:
    """Split a list of expressions, at the commas that are outside any brackets or quotes."""
    pieces, depth = [""], 0
    for token in re.findall(r"\"[^\"]*\"|'[^']*'|.", text, re.DOTALL):
        depth += (token == "(") - (token == ")")
        if token == "," and not depth:
            pieces.append("")
        else:
            pieces[-1] += token
    return [piece.strip() for piece in pieces]


def all_conditions(*conditions: str | None) -> str | None:
    """Return one condition that holds where all of these do, or None if there are none."""
    given = list(filter(None, conditions))
    return " and ".join(f"({each})" for each in given) if len(given) > 1 else next(iter(given), None)
