"""Sentences that remember which of their words name an option or a remedy.

The terminal writes an option as it is typed (`order-alone`) and a remedy with its flags. The page writes them
as its buttons and forms do ("Order it up, alone"). A `Phrase` keeps those pieces apart from the plain words,
so the page can spell them its own way without searching finished text, which may hold a user's own words.

A sentence that names no option and no remedy needs none of this: a plain string serves everywhere.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple, Self

from cbsim.rules.actions import Action
from cbsim.words import sentence_case

_LABELS = {"order": "order it up", "order-alone": "order it up, alone"}


class OptionName(NamedTuple):
    """The two ways to write an option."""

    typed: str  # as on the command line
    label: str  # as on a button


Piece = str | OptionName  # a string may be a `Message`, which holds its own settings
# Returns a `Message` with its settings named as the page's forms name them, and any other string as it is.
Reword = Callable[[str], str]


class Phrase(str):
    """Text made of pieces. As a string it reads as the terminal prints it.

    An f-string or `+` gives a plain string and so forgets the pieces. Combine phrases with the functions
    of this module instead.
    """

    pieces: tuple[Piece, ...]

    def __new__(cls, *pieces: Piece) -> Self:
        text = super().__new__(cls, "".join(map(_as_typed, pieces)))
        text.pieces = pieces
        return text


def _as_typed(piece: Piece) -> str:
    return piece.typed if isinstance(piece, OptionName) else piece


def _pieces_of(value: object) -> tuple[Piece, ...]:
    if isinstance(value, Phrase):
        return value.pieces
    if isinstance(value, Action):
        return option(value).pieces
    return (value if isinstance(value, str) else str(value),)


def option(action: Action | str) -> Phrase:
    """Return an option, given as an action or by its name, as a phrase."""
    name = str(action)
    return Phrase(OptionName(name, _LABELS.get(name, name.replace("-", " "))))


def phrase(template: str, *values: object) -> Phrase:
    """Put the values in place of the template's `{}`s. An `Action` among them is taken as an option.

    For example, `phrase("{} is better, by {}.", action, "0.3")`. Pass a user's text as a value, and never
    inside the template, where a `{}` of theirs would be taken for a gap.
    """
    first, *others = template.split("{}")
    pieces: list[Piece] = [first]
    for value, words in zip(values, others, strict=True):
        pieces += [*_pieces_of(value), words]
    return Phrase(*filter(None, pieces))


def joined(separator: str, values: Iterable[object]) -> Phrase:
    """Join values as `separator.join` would, keeping their pieces."""
    return Phrase(*[piece for value in values for piece in (separator, *_pieces_of(value))][1:])


def listing(values: Iterable[object], last: str = "and") -> Phrase:
    """Return the values as "a, b and c", keeping their pieces."""
    *others, final = values
    return joined(f" {last} ", [joined(", ", others), final] if others else [final])


def capitalised(text: str) -> Phrase:
    """Return text with its first letter in upper case, keeping its pieces."""
    first, *others = _pieces_of(text) or ("",)
    if isinstance(first, OptionName):
        return Phrase(OptionName(*map(sentence_case, first)), *others)
    return Phrase(first if first[:1].isupper() else sentence_case(first), *others)


def with_labels(text: str, reword: Reword) -> str:
    """Return text with each option as its button labels it, and each message reworded."""
    words = ""
    for piece in _pieces_of(text):
        if isinstance(piece, OptionName):
            starts_sentence = not words or words.endswith(". ")
            words += sentence_case(piece.label) if starts_sentence else piece.label
        else:
            words += reword(piece)
    return words
