"""Whist's words."""

from cbsim.games.text import Text
from cbsim.games.whist.rules import WhistRules


class WhistText(Text[WhistRules]):
    made_heading = "Odd trick"
    distribution_title = "Your side's tricks"
