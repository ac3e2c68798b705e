"""The classes that make up Spades."""

from cbsim.games.bidding.inference import BiddingInference
from cbsim.games.game import GameDefinition
from cbsim.games.spades.kernel import SpadesKernel
from cbsim.games.spades.rules import SpadesRules
from cbsim.games.spades.text import SpadesText

DEFINITION = GameDefinition(SpadesRules, SpadesKernel, BiddingInference, SpadesText)
