"""Euchre's words."""

from collections.abc import Mapping

from cbsim.games.euchre.rules import EuchreRules, lone_defender, maker_of, making_call
from cbsim.games.text import Remarks, Text
from cbsim.phrases import phrase
from cbsim.rules.actions import DEFEND_ALONE, PASS, Action, Decision
from cbsim.rules.cards import suit_named
from cbsim.rules.position import Position
from cbsim.rules.rules import State

_SHORT_FORMS = {"p": "pass", "up": "order", "assist": "order", "": "order"}  # the last is for a bare "alone"


class EuchreText(Text[EuchreRules]):
    event_headings = ("March", "Euchred", "Euchre them")
    made_clause, attempted_clause = "your side scores as the makers", "your side names trump"
    event_clauses = ("your side takes all five tricks", "your side is euchred", "your side euchres them")
    distribution_title = "Your side's tricks"

    def action_name(self, decision: Decision, written: str) -> str:
        if not written:
            return written
        call = written.removesuffix("alone").rstrip("-_ ")
        call = suit_named(call) or _SHORT_FORMS.get(call, call)
        return f"{call}-alone" if written.endswith("alone") else call

    def instruction(self, decision: Decision, action: Action) -> str:
        return "defend alone" if action == DEFEND_ALONE else super().instruction(decision, action)

    def remarks(self, position: Position, state: State, losses: Mapping[Action, float]) -> Remarks:
        if self.rules.needs_trump and state.legal_actions() == (PASS,):
            rule = self.rules.house.setting("need-trump")
            return Remarks(
                [phrase("Under {} there is no choice: you hold no card of a suit on offer.", rule)]
            )
        return Remarks()

    def contract(self, state: State, me: int | None) -> str | None:
        if not state.trump:
            return None
        defender, name_of = lone_defender(state), self.rules.seating.name_of
        against = "" if defender is None else f", against {name_of(defender, me)} alone"
        alone = " alone" if making_call(state).alone else ""
        return f"made by {name_of(maker_of(state), me)}{alone}{against}"
