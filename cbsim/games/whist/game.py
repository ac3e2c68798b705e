"""The classes that make up Whist."""

from cbsim.games.game import GameDefinition
from cbsim.games.whist.inference import WhistInference
from cbsim.games.whist.kernel import WhistKernel
from cbsim.games.whist.rules import WhistRules
from cbsim.games.whist.text import WhistText

DEFINITION = GameDefinition(WhistRules, WhistKernel, WhistInference, WhistText)
