"""Spades. `rules.py` opens with how it is played, and `cbsim.games` says what each file holds."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cbsim.games.game import GameDefinition


def definition() -> "GameDefinition":
    """Return the game's classes. They are imported here so that `rules.py` can be used without numba."""
    from cbsim.games.bidding.vocabulary import BiddingVocabulary
    from cbsim.games.game import GameDefinition
    from cbsim.games.spades.inference import SpadesInference
    from cbsim.games.spades.kernel import SpadesKernel
    from cbsim.games.spades.phases import SpadesPhases
    from cbsim.games.spades.rules import SpadesRules
    from cbsim.games.spades.text import SpadesText

    return GameDefinition(
        SpadesRules, SpadesKernel, SpadesInference, SpadesText, SpadesPhases, vocabulary=BiddingVocabulary
    )
