"""Oh Hell's words."""

from collections.abc import Mapping

from cbsim.errors import Remedy
from cbsim.games.ohhell.rules import COMMON_RUNS, OhHellRules, hand_sizes
from cbsim.games.text import Remarks, Text
from cbsim.phrases import phrase
from cbsim.rules.actions import Action
from cbsim.rules.house_rules import rule_setting
from cbsim.rules.position import Position
from cbsim.rules.rules import State
from cbsim.words import counted


class OhHellText(Text[OhHellRules]):
    def setup_phrase(self) -> str | None:
        return "no trumps" if self.rules.turned_from is None else None

    def remarks(self, position: Position, state: State, losses: Mapping[Action, float]) -> Remarks:
        """If the user gave a match of another length than the rules', suggest the run of hands that fits."""
        rounds = position.standing.rounds
        if rounds == self.rules.match.length:
            return Remarks()
        runs = [run for run in COMMON_RUNS if len(hand_sizes(run)) == rounds]
        usual = counted(self.rules.match.length, "deal")
        remedies = (Remedy(f"For a match of {rounds}, add {{}}.", rule_setting("hands", run)) for run in runs)
        return Remarks([phrase("These rules have {}. {}", usual, remedy) for remedy in remedies])

    def announcements(self, state: State, me: int) -> list[str]:
        return ["No card is left to turn, so there are no trumps."] if self.setup_phrase() else []
