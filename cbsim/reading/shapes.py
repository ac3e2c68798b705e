"""Checking the shape of parsed JSON or TOML against a `msgspec.Struct`.

msgspec does the checking. Its messages are written for programmers, so we take just the field at fault.
"""

import re
from typing import TypeVar

import msgspec

T = TypeVar("T")


class ShapeError(ValueError):
    """A field is missing, unknown or of the wrong type. Each reader words this for its own users."""

    def __init__(self, problem: str, field: str) -> None:
        super().__init__(f"{problem}: {field}")
        self.problem = problem  # "missing", "unknown" or "wrong"
        self.field = field  # empty if the whole value is of the wrong type


def with_shape(value: object, shape: type[T]) -> T:
    """Return a parsed value as a struct, or raise `ShapeError` for the first field at fault."""
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        if named := re.match(
            r"Object (?:contains )?(missing|unknown) .*?field `(.*?)`( - at .*)?$", str(error), re.DOTALL
        ):
            raise ShapeError(named[1], named[2]) from None
        path = re.findall(r"\.(\w+)", str(error).partition(" - at ")[2])
        raise ShapeError("wrong", path[-1] if path else "") from None
    except UnicodeError:  # JSON can hold half of a surrogate pair, which msgspec cannot encode
        raise ShapeError("wrong", "") from None
