"""Whist's words."""

from cbsim.games.text import Text
from cbsim.games.whist.rules import WhistRules
from cbsim.rules.cards import NO_SUIT, SUIT_NAMES
from cbsim.rules.rules import State


class WhistText(Text[WhistRules]):
    made_heading = "Odd trick"
    made_clause = "your side takes the odd trick"
    distribution_title = "Your side's tricks"

    def setup_phrase(self) -> str | None:
        trump = self.rules.fixed_trump
        return trump and ("no trumps" if trump == NO_SUIT else f"{SUIT_NAMES[trump]} are trumps")

    def announcements(self, state: State, me: int) -> list[str]:
        phrase = self.setup_phrase()
        return [f"{phrase.capitalize()}."] if phrase else []
