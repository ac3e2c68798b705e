"""The classes that make up Oh Hell."""

from cbsim.games.bidding.phases import BiddingPhases
from cbsim.games.game import GameDefinition
from cbsim.games.ohhell.inference import OhHellInference
from cbsim.games.ohhell.kernel import OhHellKernel
from cbsim.games.ohhell.rules import OhHellRules
from cbsim.games.ohhell.text import OhHellText

DEFINITION = GameDefinition(OhHellRules, OhHellKernel, OhHellInference, OhHellText, BiddingPhases)
