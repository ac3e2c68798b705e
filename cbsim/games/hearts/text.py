"""Hearts' words."""

from cbsim.games.hearts.rules import BONUS_CARD, HeartsRules
from cbsim.games.text import Text
from cbsim.rules.rules import State


class HeartsText(Text[HeartsRules]):
    made_heading = "Clean"
    made_clause = "you get away clean"
    most_listed = 10

    def __init__(self, rules: HeartsRules) -> None:
        super().__init__(rules)
        events = len(rules.scoring.events)
        self.event_headings = ("Any moon", "Your moon", "Jack")[:events]
        clauses = "somebody shoots the moon", "you shoot the moon", f"you take {BONUS_CARD}"
        self.event_clauses = clauses[:events]
        self.distribution_title = "Penalty points taken" if rules.trick_rules.bonus_card else "Points taken"

    def setup_phrase(self) -> str | None:
        return f"passing {self.rules.direction}" if self.rules.pass_distance else "no pass"

    def announcements(self, state: State, me: int) -> list[str]:
        return [f"The pass goes {self.rules.direction}." if self.rules.pass_distance else "There is no pass."]
