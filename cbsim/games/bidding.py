"""The games in which each seat in turn calls, once, the tricks that it will take."""

from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from cbsim.cards import SEATS, suit_of
from cbsim.engine.deals import MOVE, NIL, OPTION
from cbsim.games.base import Game
from cbsim.games.deal import Deal
from cbsim.games.position import Plan, Position, Question


class BiddingGame(Game):
    """The kernel's move is the number of tricks called."""

    flags: ClassVar[tuple[str, ...]] = ("calls",)
    steps = (0,) * SEATS

    def begin(self, deal: Deal) -> Deal:
        return replace(deal, stage=self.first_decision, trump=suit_of(deal.turned) if deal.turned else "S")

    def choices(self, deal: Deal) -> tuple[str, ...]:
        return self.trick_calls

    def after(self, deal: Deal, option: str) -> Deal:
        deal = replace(deal, calls=(*deal.calls, option), mover=deal.mover + 1)
        return self.lead_off(deal, deal.trump or "") if deal.mover == SEATS else deal

    def asker(self, position: Position, deal: Deal) -> int | None:
        """With no calls given, any seat may ask, and those before it call for themselves."""
        if deal.calls:
            return deal.to_move
        return position.seat if self.averages_seats else position.seat or 0

    def rivals(self, question: Question, instinct: str) -> Sequence[str]:
        return [call for call in question.options if abs(tricks_in(call) - tricks_in(instinct)) <= 1]

    def steps_in(self, deal: Deal) -> tuple[int, ...]:
        return (deal.mover,)

    def rows_for(self, deal: Deal, option: str) -> dict[int, int]:
        move = NIL if option == "nil" else int(option)
        return {MOVE + deal.mover: move, OPTION: move + 1}

    def option_in(self, deal: Deal, rows: Sequence[int]) -> str:
        return "nil" if rows[MOVE + deal.mover] == NIL else str(rows[MOVE + deal.mover])

    def plan(self, position: Position, deal: Deal, usual: Plan) -> Plan:
        then = usual.then if position.seat == deal.to_move else self.steps_in(deal) + usual.then
        return usual._replace(given={**usual.given, OPTION: 0}, then=() if deal.play else then)


def tricks_in(call: str) -> int:
    return 0 if call == "nil" else int(call)
