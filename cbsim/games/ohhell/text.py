"""Oh Hell's words."""

from cbsim.core.state import State
from cbsim.games.ohhell.rules import OhHellRules
from cbsim.games.text import Text


class OhHellText(Text[OhHellRules]):
    def setup_phrase(self) -> str | None:
        return "no trumps" if self.rules.turned_from is None else None

    def announcements(self, state: State, me: int) -> list[str]:
        return ["No card is left to turn, so there are no trumps."] if self.setup_phrase() else []
