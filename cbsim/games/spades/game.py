"""The classes that make up Spades."""

from cbsim.games.game import GameDefinition
from cbsim.games.spades.inference import SpadesInference
from cbsim.games.spades.kernel import SpadesKernel
from cbsim.games.spades.phases import SpadesPhases
from cbsim.games.spades.rules import SpadesRules
from cbsim.games.spades.text import SpadesText

DEFINITION = GameDefinition(SpadesRules, SpadesKernel, SpadesInference, SpadesText, SpadesPhases)
