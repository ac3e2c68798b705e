"""Whist. `rules.py` opens with how it is played, and `cbsim.games` says what each file holds."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cbsim.games.game import GameDefinition


def definition() -> "GameDefinition":
    """Return the game's classes. They are imported here so that `rules.py` can be used without numba."""
    from cbsim.games.game import GameDefinition
    from cbsim.games.whist.inference import WhistInference
    from cbsim.games.whist.kernel import WhistKernel
    from cbsim.games.whist.rules import WhistRules
    from cbsim.games.whist.text import WhistText

    return GameDefinition(WhistRules, WhistKernel, WhistInference, WhistText)
