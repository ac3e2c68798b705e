"""Pinochle. `rules.py` opens with how it is played, and `cbsim.games` says what each file holds."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cbsim.games.game import GameDefinition


def definition() -> "GameDefinition":
    """Return the game's classes. They are imported here so that `rules.py` can be used without numba."""
    from cbsim.games.game import GameDefinition
    from cbsim.games.pinochle.inference import PinochleInference
    from cbsim.games.pinochle.kernel import PinochleKernel
    from cbsim.games.pinochle.phases import PinochlePhases
    from cbsim.games.pinochle.rules import PinochleRules
    from cbsim.games.pinochle.text import PinochleText
    from cbsim.games.pinochle.vocabulary import PinochleVocabulary

    return GameDefinition(
        PinochleRules,
        PinochleKernel,
        PinochleInference,
        PinochleText,
        PinochlePhases,
        vocabulary=PinochleVocabulary,
    )
