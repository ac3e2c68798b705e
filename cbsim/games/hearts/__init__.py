"""Hearts. `rules.py` opens with how it is played, and `cbsim.games` says what each file holds."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cbsim.games.game import GameDefinition


def definition() -> "GameDefinition":
    """Return the game's classes. They are imported here so that `rules.py` can be used without numba."""
    from cbsim.games.game import GameDefinition
    from cbsim.games.hearts.inference import HeartsInference
    from cbsim.games.hearts.kernel import HeartsKernel
    from cbsim.games.hearts.rules import HeartsRules
    from cbsim.games.hearts.text import HeartsText
    from cbsim.games.hearts.vocabulary import HeartsVocabulary

    return GameDefinition(HeartsRules, HeartsKernel, HeartsInference, HeartsText, vocabulary=HeartsVocabulary)
