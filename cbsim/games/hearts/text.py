"""Hearts' words."""

from cbsim.core.state import State
from cbsim.games.hearts.rules import HeartsRules
from cbsim.games.text import Text


class HeartsText(Text[HeartsRules]):
    made_heading = "Clean"
    event_headings = ("Any moon", "Your moon")
    made_clause = "you get away clean"
    event_clauses = ("somebody shoots the moon", "you shoot the moon")
    distribution_title = "Points taken"
    most_listed = 10

    def setup_phrase(self) -> str | None:
        return f"passing {self.rules.direction}" if self.rules.pass_distance else "no pass"

    def announcements(self, state: State, me: int) -> list[str]:
        return [f"The pass goes {self.rules.direction}." if self.rules.pass_distance else "There is no pass."]
