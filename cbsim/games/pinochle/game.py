"""The classes that make up Pinochle."""

from cbsim.games.game import GameDefinition
from cbsim.games.pinochle.inference import PinochleInference
from cbsim.games.pinochle.kernel import PinochleKernel
from cbsim.games.pinochle.phases import PinochlePhases
from cbsim.games.pinochle.rules import PinochleRules
from cbsim.games.pinochle.text import PinochleText

DEFINITION = GameDefinition(PinochleRules, PinochleKernel, PinochleInference, PinochleText, PinochlePhases)
