"""The classes that make up Euchre."""

from cbsim.games.euchre.inference import EuchreInference
from cbsim.games.euchre.kernel import EuchreKernel
from cbsim.games.euchre.phases import EuchrePhases
from cbsim.games.euchre.rules import EuchreRules
from cbsim.games.euchre.text import EuchreText
from cbsim.games.game import GameDefinition

DEFINITION = GameDefinition(EuchreRules, EuchreKernel, EuchreInference, EuchreText, EuchrePhases)
