"""What a request may ask for: built-in players only, and bounded effort."""

import re

from cbsim.api.advise import Request
from cbsim.errors import InputError
from cbsim.games.named_policies import POLICY_NAMES, opponent_names, policy_file
from cbsim.words import listed, quoted

MOST_PLAYOUTS = 20_000_000  # ten times the usual


def check_built_in(*written: str | list[str] | None) -> None:
    """Refuse any policy but a built-in one, given as --me or --opponents takes it."""
    for each in filter(None, written):
        texts = [each] if isinstance(each, str) else each
        # Anything like a path is refused first, since even to look for one may reach another machine.
        strange = [text for text in texts if not re.fullmatch(r"[\w ,.:=+-]*", text, re.ASCII)]
        for name in strange or opponent_names(each):
            if strange or policy_file(name) is not None:
                raise InputError(
                    f"{quoted(name)} is not a built-in player. Choose {listed(POLICY_NAMES, 'or')}."
                )


def check_effort(request: Request) -> None:
    most = MOST_PLAYOUTS // len(request.question.equivalent_actions)
    if (request.settings.deals or 0) > most:
        raise InputError(
            f"a request may take {MOST_PLAYOUTS:,} playouts, so here deals can be {most:,} at most. "
            "The command line has no such limit."
        )
