"""The exceptions that cbsim raises on purpose."""

from collections.abc import Iterable

from cbsim.words import listed, quoted


class InputError(ValueError):
    """The input cannot be understood, or describes something impossible. The message names the cause."""


class AgainstTheRules(InputError):
    """The input breaks these house rules, and other house rules might allow it."""


class PlayerError(RuntimeError):
    """A player broke the rules, ran out of time or died. `partial` is the result of the finished deals."""

    partial: object = None


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, carrying the result of the work that was finished."""

    def __init__(self, partial: object) -> None:
        super().__init__()
        self.partial = partial


def missing_extra(need: str, extra: str) -> InputError:
    """Return the error for a feature whose optional packages are not installed."""
    return InputError(f'{need} needs the {extra} extra. In the cbsim folder, run: pip install ".[{extra}]"')


def unknown(kind: str, name: object, choices: Iterable[str]) -> InputError:
    """Return the error for a name that is not among the choices, with the nearest one if any is near."""
    import difflib

    choices = list(choices)
    near = difflib.get_close_matches(str(name)[:60].lower(), choices, n=1)
    way_out = f"Did you mean {near[0]}?" if near else f"Choose {listed(choices, 'or')}."
    return InputError(f"unknown {kind} {quoted(name)}. {way_out}")
