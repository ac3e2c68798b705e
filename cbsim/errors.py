"""The exceptions that cbsim raises on purpose.

An error about the user's input holds three things apart: its cause, the field at fault, and the remedy. Each
front end can then name a setting in its own way. The command line says `--round 5`, and the page points to
the box that is labelled Round. A warning can name a setting in the same way, if it is a `Phrase` that holds a
`Setting` or a `Remedy`.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

from cbsim.phrases import Phrase, phrase, pieces_of
from cbsim.words import listed, quoted

MOST_CHOICES = 30  # the most valid names that an error lists
_EXTRAS = {"cluster": '"dask[distributed]"', "parquet": "pyarrow", "rl": "pettingzoo"}
HOUSE_RULE = "rules."  # the start of the field of one house rule, as in "rules.max-call"


class Setting(NamedTuple):
    """Something that a user can set, with a value if one is meant.

    In a phrase it reads as it is typed: `phrase("{} is too high.", Setting("rules.min-call", "5"))` is
    "min-call=5 is too high." In a `Remedy` it reads as a flag.
    """

    field: str  # a keyword such as "round" or "game", or a house rule such as "rules.max-call"
    value: str | None = None

    @property
    def house_rule(self) -> str | None:
        return self.field.removeprefix(HOUSE_RULE) if self.field.startswith(HOUSE_RULE) else None

    def __str__(self) -> str:
        name = self.house_rule or self.field
        return name if self.value is None else f"{name}={self.value}"


# A function that writes settings as one front end shows them, such as `as_flags` for the command line.
Spelling = Callable[[tuple[Setting, ...]], str]


def as_flags(settings: tuple[Setting, ...]) -> str:
    """Write settings as they are typed on the command line."""
    return " ".join(
        f"--rule {each}" if each.house_rule else f"--{each.field} {each.value or ''}".rstrip()
        for each in settings
    )


class Remedy:
    """How to put an error or a warning right: a sentence, and the settings that go in place of its `{}`.

    For example, `Remedy("Say which, as in {}.", Setting("round", "5"))`. The page drops a remedy whose
    settings are not on its forms, so the error's cause must make sense alone.
    """

    def __init__(self, sentence: str, *settings: Setting) -> None:
        self.sentence, self.settings = sentence, settings

    def worded(self, spelling: Spelling = as_flags) -> str:
        return self.sentence.replace("{}", spelling(self.settings), 1)

    def __str__(self) -> str:
        return self.worded()


class InputError(ValueError):
    """The input cannot be understood, or describes something impossible. The message names the cause.

    `field` is the keyword at fault, if one is known. `remedy` holds any settings that would put it right.
    A cause that speaks of settings is a `Phrase`.
    """

    def __init__(self, cause: str, field: str | None = None, remedy: Remedy | None = None) -> None:
        super().__init__(cause)
        self.cause, self.field, self.remedy = cause, field, remedy

    @property
    def message(self) -> Phrase:
        """The cause and then the remedy."""
        return phrase("{} {}", self.cause, self.remedy) if self.remedy else Phrase(self.cause)

    @property
    def pieces(self) -> tuple[object, ...]:
        """The message's pieces, so that an error can be put into a `phrase` and keep its settings."""
        return self.message.pieces

    def __str__(self) -> str:
        return str(self.message)

    def at(self, place: str) -> Self:
        """Return this error with the place where it arose, such as "deal 3", before its cause."""
        # Not `copy.copy`: once Dask is imported, that gives an exception which shares this one's attributes.
        cause = phrase("{}: {}", place, self.cause)
        placed = type(self).__new__(type(self), cause)
        vars(placed).update(vars(self), cause=cause)
        if hasattr(self, "__notes__"):
            placed.__notes__ = list(self.__notes__)
        return placed


def worded(message: str | InputError, spelling: Spelling) -> str:
    """Return an error or a warning, with the settings of its remedy written as one front end writes them."""
    return "".join(
        piece.worded(spelling) if isinstance(piece, Remedy) else str(piece) for piece in pieces_of(message)
    )


@contextmanager
def reading(field: str) -> Iterator[None]:
    """Blame this field for any error in the block that does not already name one."""
    try:
        yield
    except InputError as error:
        error.field = error.field or field
        raise


class AgainstTheRules(InputError):
    """The input breaks these house rules, and other house rules might allow it."""

    # A house rule and a value for it, if the input points to one: a call of 9 suggests ("max-call", "9").
    worth_trying: tuple[str, str] | None = None


class UnknownName(InputError):
    """A name is not among the choices."""

    has_near_miss = False  # true if one choice is so like the name that the message suggests it


class NoDealFits(InputError):
    """No deal was found that fits a condition, or that the rules would let stand."""


class NotReviewable(InputError):
    """A deal has nothing to judge, or follows a rule that cbsim lacks. Others in its file may be fine."""


class PlayerError(RuntimeError):
    """A player broke the rules, ran out of time or died. `partial` is the result of the finished deals."""

    partial: object = None


class Notice(UserWarning):
    """A warning that is issued through Python's `warnings`, because there is no result to hold it.

    Most warnings are in the `warnings` of the result that they are about. The command line prints both kinds.
    """


def carry_partial_result(stop: BaseException, result: object) -> None:
    """Attach the result of the work done so far, as `partial`, to the exception that stopped a run."""
    vars(stop)["partial"] = result


def partial_result(stop: BaseException) -> Any:
    """Return the result of the work that was finished before this exception, or None."""
    return getattr(stop, "partial", None)


def check_length(text: str, what: str, limit: int) -> None:
    """Refuse a text that is longer than `limit`. `what` names it in the error, as in "the hand"."""
    if len(text) > limit:
        raise InputError(f"{what} runs to {len(text):,} characters; the limit is {limit:,}.")


def missing_extra(need: str, extra: str) -> InputError:
    """Return the error for a feature whose optional packages are not installed."""
    return InputError(
        f'{need} needs the {extra} extra. In the cbsim folder, run: pip install ".[{extra}]"; '
        f"or anywhere: pip install {_EXTRAS[extra]}"
    )


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """Return the error for a name that is not among the choices, with the nearest one if any is near."""
    import difflib

    choices = list(choices)
    near = difflib.get_close_matches(str(name)[:60].lower(), choices, n=1)
    offered = choices if len(choices) <= MOST_CHOICES else [*choices[:MOST_CHOICES], "another"]
    way_out = f"Did you mean {near[0]}?" if near else f"Choose {listed(offered, 'or')}."
    error = UnknownName(f"unknown {kind} {quoted(name)}. {way_out}")
    error.has_near_miss = bool(near)
    return error
