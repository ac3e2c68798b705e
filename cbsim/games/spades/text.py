"""Spades' words."""

from collections.abc import Mapping

from cbsim.core.actions import NIL, Action, Decision, bid_of
from cbsim.core.position import Position
from cbsim.core.state import State
from cbsim.games.spades.rules import SpadesRules
from cbsim.games.text import Remarks, Text


class SpadesText(Text[SpadesRules]):
    event_headings = ("Ten bags",)
    event_clauses = ("your side reaches ten bags",)
    distribution_title = "Your side's tricks"

    def action_name(self, decision: Decision, written: str) -> str:
        return str(NIL) if written == "0" and self.rules.allows_nil else written

    def announcements(self, state: State, me: int) -> list[str]:
        ours, theirs, *_ = state.standing.bags_from(me)
        return [f"Bags: your side has {ours}, and theirs {theirs}."]

    def remarks(self, position: Position, state: State, losses: Mapping[Action, float]) -> Remarks:
        """Warn a user who may be taking a bid of 0 for nil."""
        zero, best = bid_of(0), next(iter(losses))
        asked_for_by_name = zero in losses and len(losses) < len(self.rules.bids)
        if zero in (*state.calls, best) or asked_for_by_name:
            return Remarks(
                ["A bid of 0 is not nil under these rules: it only adds nothing. For nil, add --rules nil."]
            )
        return Remarks()
