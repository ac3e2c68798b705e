"""Whist's words."""

from cbsim.games.text import Text
from cbsim.games.whist.rules import WhistRules


class WhistText(Text[WhistRules]):
    made_heading = "Odd trick"
    made_clause = "your side takes the odd trick"
    distribution_title = "Your side's tricks"
