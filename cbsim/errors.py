"""The exceptions that cbsim raises on purpose, and help with wording them."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """What was asked cannot be understood, or cannot be. The message names the cause."""


class AgainstTheRules(InputError):
    """Input that other house rules might allow."""


class PlayerError(RuntimeError):
    """A player broke the rules, ran out of time or died. `partial` is the result of the finished deals."""

    partial: object = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, carrying the result of the work that was finished."""

    def __init__(self, partial: object) -> None:
        super().__init__()
        self.partial = partial


def missing_extra(need: str, extra: str) -> InputError:
    return InputError(f'{need} needs the {extra} extra. In the cbsim folder, run: pip install ".[{extra}]"')


def quoted(value: object) -> str:
    """A user's text, safe to show on one line."""
    text = str(value)
    return repr(text if len(text) <= 60 else text[:57] + "...")


def listed(items: Iterable[object], last: str = "and") -> str:
    *others, final = map(str, items)
    return f"{', '.join(others)} {last} {final}" if others else final


def plural(noun: str) -> str:
    return noun + ("es" if noun.endswith(("s", "ch")) else "s")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun if number == 1 else plural(noun)}"


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """The error for a name that is not among the choices, with the nearest one if any is near."""
    choices = list(choices)
    near = difflib.get_close_matches(str(name)[:60].lower(), choices, n=1)
    way_out = f"Did you mean {near[0]}?" if near else f"Choose {listed(choices, 'or')}."
    return InputError(f"unknown {kind} {quoted(name)}. {way_out}")
