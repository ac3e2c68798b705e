"""Hearts' plain rules, and the way to its compiled stages."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

from cbsim.cards import FULL_PACK, SEATS
from cbsim.engine.deals import CALLED, MADE, WHOLE_SUIT, Deals
from cbsim.engine.rules import CARD_POINTS, LEAD_BROKEN, NO_TRUMPS, TrickRules
from cbsim.engine.slate import Model
from cbsim.errors import InputError, listed, unknown
from cbsim.games.base import Game, Haul
from cbsim.games.deal import UNSEEN, Deal, Result, for_seat, selections
from cbsim.games.hearts import kernel
from cbsim.games.hearts.kernel import ALL_POINTS, MOON, OWN_MOON, PASSED
from cbsim.games.house import HouseRule, Rulebook, Rules, switch, target
from cbsim.games.match import Match, Odds
from cbsim.games.position import Facts, Plan, Position
from cbsim.games.questions import check_pass
from cbsim.games.ranking import ranking

DIRECTIONS = {"left": 1, "right": 3, "across": 2, "none": 0}  # in the order of the deals: so many seats on
MOONS = {
    "subtract": "the shooter takes off 26, or with a score under 26 the others add it",
    "add": "the others add 26",
}
CODE = ranking(FULL_PACK, "H").code


class Hearts(Game):
    name = "hearts"
    title = "Hearts"
    rulebook = Rulebook(
        (
            switch("queen-breaks", "Hearts may be led once the queen of spades is played"),
            HouseRule("moon", "subtract", MOONS, "When one seat takes every point"),
            target(100, 1000),
        )
    )
    decisions = ("pass",)
    flags = ("direction", "passed", "received")
    stake = 2
    first_suit = "H"
    models = (Model("pass", 3),)
    made = "Clean"
    events = ("moon", "Any moon"), ("own_moon", "Your moon")
    haul = Haul("points", "Points taken", ALL_POINTS)

    def __init__(self, rules: Rules, direction: str = "left") -> None:
        super().__init__(rules)
        self.trick_rules = TrickRules(
            13,
            CARD_POINTS,
            ruff=NO_TRUMPS,
            trump_lead=LEAD_BROKEN,
            low_wins=1,
            opening=CODE["2C"],
            trump_counters=WHOLE_SUIT,
            prize=CODE["QS"],
            prize_points=13,
            prize_breaks=int(rules["queen-breaks"] == "on"),
        )
        goal = int(rules["target"])
        self.match = Match(goal // 9 + 1, Odds(71, 5.24), goal)
        self.direction, self._onward = direction, DIRECTIONS[direction]
        self.steps = (0,) * PASSED * SEATS * bool(self._onward)
        self._subtract = rules["moon"] == "subtract"

    def in_round(self, round: int) -> Self:
        return type(self)(self.rules, list(DIRECTIONS)[(round - 1) % len(DIRECTIONS)])

    def varied(self, size: int, direction: str | None) -> Self:
        if direction is not None and direction not in DIRECTIONS:
            raise unknown("direction", direction, DIRECTIONS)
        return type(self)(self.rules, direction or "left")

    def begin(self, deal: Deal) -> Deal:
        return replace(deal, stage="pass") if self._onward else self._open(deal)

    def _open(self, deal: Deal) -> Deal:
        return self.lead_off(
            deal, self.first_suit, next((seat for seat in range(SEATS) if "2C" in deal.hand(seat)), 0)
        )

    def choices(self, deal: Deal) -> tuple[str, ...]:
        return selections(self.held(deal), PASSED)

    def after(self, deal: Deal, option: str) -> Deal:
        """Nobody sees what it is given until all have passed."""
        deal = replace(deal.giving(option), mover=deal.mover + 1)
        if deal.mover < SEATS:
            return deal
        return self._open(replace(deal, got=tuple(deal.gave[seat - self._onward] for seat in range(SEATS))))

    def result(self, deal: Deal) -> Result:
        assert deal.play
        scores = points = deal.play.points
        if moon := ALL_POINTS in points:
            subtracts = self._subtract and deal.standing.totals[points.index(ALL_POINTS)] >= ALL_POINTS
            scores = tuple(-taken if subtracts else ALL_POINTS - taken for taken in points)
        events = (
            CALLED | MADE * (taken == ALL_POINTS * moon) | MOON * moon | OWN_MOON * (taken == ALL_POINTS)
            for taken in points
        )
        return Result(scores, tuple(events))

    def moves_after(self, position: Position, deal: Deal) -> Sequence[str]:
        if not self._onward:
            if position.passed or position.received:
                raise InputError("no cards are passed when the direction is none.")
            return ()
        check_pass(position, PASSED)
        begun = position.played or position.passed or position.received or position.leader is not None
        return [UNSEEN] * (SEATS if begun else position.seat or 0)

    def asker(self, position: Position, deal: Deal) -> int | None:
        return position.seat

    def facts(self, position: Position, deal: Deal) -> Facts:
        if not deal.play:
            return Facts()
        me, opener = position.seat or 0, (*deal.play.seats, deal.play.to_play)[0]
        if kept := [card for card in position.passed if card in position.hand.cards]:
            raise InputError(f"you passed {listed(kept)}, so give your hand as it was after the pass.")
        if (opener == me) != ("2C" in position.hand.cards) and not deal.play.cards:
            raise InputError(
                "seat 1 is the one that holds 2C and opens with it. Give the cards played so far."
            )
        known = for_seat(me, position.received, for_seat((me + self._onward) % SEATS, position.passed))
        if deal.play.cards and deal.play.cards[0] != "2C":
            raise InputError(f"the first trick opens with 2C, not {deal.play.cards[0]}.")
        return Facts(known)

    def steps_in(self, deal: Deal) -> tuple[int, ...]:
        return tuple(range(PASSED * deal.mover, PASSED * (deal.mover + 1)))

    def plan(self, position: Position, deal: Deal, usual: Plan) -> Plan:
        if deal.play:
            return usual
        return Plan(
            usual.given,
            once=tuple(step for step in range(len(self.steps)) if step not in self.steps_in(deal)),
        )

    def present(self, deals: Deals, slates: Deals, step: int, view: int, thinking: bool) -> None:
        kernel.present(deals, slates, step, self._onward, thinking)

    def arrange(self, deals: Deals) -> None:
        kernel.arrange(deals, self._onward)

    def settle(self, deals: Deals) -> None:
        kernel.settle(deals, self._subtract)
