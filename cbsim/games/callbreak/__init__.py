"""Call Break. `rules.py` opens with how it is played, and `cbsim.games` says what each file holds."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from cbsim.games.game import GameDefinition


def definition() -> "GameDefinition":
    """Return the game's classes. They are imported here so that `rules.py` can be used without numba."""
    from cbsim.games.bidding.vocabulary import BiddingVocabulary
    from cbsim.games.callbreak.inference import CallBreakInference
    from cbsim.games.callbreak.kernel import CallBreakKernel
    from cbsim.games.callbreak.phases import CallBreakPhases
    from cbsim.games.callbreak.rules import CallBreakRules
    from cbsim.games.callbreak.text import CallBreakText
    from cbsim.games.game import GameDefinition

    return GameDefinition(
        CallBreakRules,
        CallBreakKernel,
        CallBreakInference,
        CallBreakText,
        CallBreakPhases,
        vocabulary=BiddingVocabulary,
    )
