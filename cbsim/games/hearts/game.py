"""The classes that make up Hearts."""

from cbsim.games.game import GameDefinition
from cbsim.games.hearts.inference import HeartsInference
from cbsim.games.hearts.kernel import HeartsKernel
from cbsim.games.hearts.rules import HeartsRules
from cbsim.games.hearts.text import HeartsText

DEFINITION = GameDefinition(HeartsRules, HeartsKernel, HeartsInference, HeartsText)
