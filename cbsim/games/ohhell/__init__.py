"""Oh Hell. `rules.py` opens with how it is played, and `cbsim.games` says what each file holds."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cbsim.games.game import GameDefinition


def definition() -> "GameDefinition":
    """Return the game's classes. They are imported here so that `rules.py` can be used without numba."""
    from cbsim.games.bidding.phases import BiddingPhases
    from cbsim.games.bidding.vocabulary import BiddingVocabulary
    from cbsim.games.game import GameDefinition
    from cbsim.games.ohhell.inference import OhHellInference
    from cbsim.games.ohhell.kernel import OhHellKernel
    from cbsim.games.ohhell.rules import OhHellRules
    from cbsim.games.ohhell.text import OhHellText

    return GameDefinition(
        OhHellRules, OhHellKernel, OhHellInference, OhHellText, BiddingPhases, vocabulary=BiddingVocabulary
    )
