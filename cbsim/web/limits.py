"""What a request may ask for: built-in players only, and bounded effort."""

import re
from collections.abc import Iterable

from cbsim.advice.request import Request
from cbsim.errors import InputError
from cbsim.games.named_policies import POLICY_NAMES, opponent_names, policy_file
from cbsim.words import listed, quoted

MOST_PLAYOUTS = 20_000_000  # ten times the usual


def check_built_in(opponents: str | list[str] | None, me: str | None = None) -> None:
    """Refuse any policy but a built-in one, given as --opponents and --me take them."""
    mine = [me] if me else []
    # Anything like a path is refused first, since even to look for one may reach another machine.
    for text in *mine, *([opponents] if isinstance(opponents, str) else opponents or ()):
        if not re.fullmatch(r"[\w ,.:=+-]*", text, re.ASCII):
            raise not_built_in(text)
    for name in *mine, *opponent_names(opponents or None):
        if policy_file(name) is not None:
            raise not_built_in(name)


def not_built_in(name: str, choices: Iterable[str] = POLICY_NAMES) -> InputError:
    return InputError(f"{quoted(name)} is not a built-in player. Choose {listed(choices, 'or')}.")


def check_effort(request: Request) -> None:
    most = MOST_PLAYOUTS // len(request.question.equivalent_actions)
    if (request.settings.deals or 0) > most:
        raise InputError(
            f"a request may take {MOST_PLAYOUTS:,} playouts, so here deals can be {most:,} at most. "
            "The command line has no such limit."
        )
