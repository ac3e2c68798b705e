"""The classes that make up Call Break."""

from cbsim.games.callbreak.inference import CallBreakInference
from cbsim.games.callbreak.kernel import CallBreakKernel
from cbsim.games.callbreak.phases import CallBreakPhases
from cbsim.games.callbreak.rules import CallBreakRules
from cbsim.games.callbreak.text import CallBreakText
from cbsim.games.game import GameDefinition

DEFINITION = GameDefinition(
    CallBreakRules, CallBreakKernel, CallBreakInference, CallBreakText, CallBreakPhases
)
