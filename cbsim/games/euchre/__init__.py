"""Euchre. `rules.py` opens with how it is played, and `cbsim.games` says what each file holds."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cbsim.games.game import GameDefinition


def definition() -> "GameDefinition":
    """Return the game's classes. They are imported here so that `rules.py` can be used without numba."""
    from cbsim.games.euchre.inference import EuchreInference
    from cbsim.games.euchre.kernel import EuchreKernel
    from cbsim.games.euchre.phases import EuchrePhases
    from cbsim.games.euchre.rules import EuchreRules
    from cbsim.games.euchre.text import EuchreText
    from cbsim.games.euchre.vocabulary import EuchreVocabulary
    from cbsim.games.game import GameDefinition

    return GameDefinition(
        EuchreRules, EuchreKernel, EuchreInference, EuchreText, EuchrePhases, vocabulary=EuchreVocabulary
    )
