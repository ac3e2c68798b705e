"""`Phrase`: text that remembers the values that were put into it.

The terminal writes an option as it is typed (`order-alone`) and a setting as a flag (`--round 5`). The page
writes them as its buttons and forms do ("Order it up, alone"). A phrase keeps such values apart from the
plain words, so the page can spell them its own way without searching finished text, which may hold a user's
own words. The values that it spells are an `Action`, and the `Setting` and `Remedy` of `cbsim.errors`.

A sentence that names none of those needs none of this: a plain string serves everywhere.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from cbsim.words import sentence_case


class Phrase(str):
    """A string that reads as the terminal prints it, and also keeps the `pieces` that it was made from.

    `+` and the functions of this module keep the pieces. An f-string or `str.join` forgets them.
    """

    pieces: tuple[object, ...]

    def __new__(cls, *values: object) -> Self:
        text = super().__new__(cls, "".join(map(str, values)))
        text.pieces = tuple(piece for value in values for piece in pieces_of(value))
        return text

    def __add__(self, other: str) -> "Phrase":
        return Phrase(self, other)

    def __radd__(self, other: str) -> "Phrase":
        return Phrase(other, self)


@dataclass(frozen=True)
class OptionName:
    """An option that is known only by the name that a user types for it, and not as an `Action`."""

    name: str

    def __str__(self) -> str:
        return self.name


def pieces_of(value: object) -> tuple[object, ...]:
    """Return the pieces of a phrase or of an `InputError`. Any other value is one piece."""
    return getattr(value, "pieces", (value,))


def phrase(template: str, *values: object) -> Phrase:
    """Put the values in place of the template's `{}`s, as in `phrase("{} is better, by {}.", action, "0.3")`.

    Pass a user's text as a value, and never in the template, where a `{}` of theirs would be taken for a gap.
    """
    first, *others = template.split("{}")
    return Phrase(first, *(each for pair in zip(values, others, strict=True) for each in pair))


def option(action: object) -> Phrase:
    """Mark an option's name, such as "order-alone", so that the page spells it as it would the `Action`."""
    return Phrase(OptionName(str(action)))


def joined(separator: str, values: Iterable[object]) -> Phrase:
    """Join values as `separator.join` would, keeping their pieces."""
    return Phrase(*[each for value in values for each in (separator, value)][1:])


def capitalised(text: object) -> Phrase:
    """Return text with its first letter in upper case, keeping its pieces."""
    first, *others = [piece for piece in pieces_of(text) if piece != ""] or [""]
    capital = Phrase(sentence_case(str(text)))
    capital.pieces = (sentence_case(first) if isinstance(first, str) else first, *others)
    return capital
