"""Whist's plain rules, and the way to its compiled stages."""

from cbsim.cards import DEALER, suit_of
from cbsim.engine.deals import CALLED, MADE, Deals
from cbsim.engine.rules import SIDE_TRICKS, TrickRules
from cbsim.games.base import Game, Haul
from cbsim.games.deal import Deal, Result
from cbsim.games.house import Rulebook, Rules, target
from cbsim.games.match import Match, Odds
from cbsim.games.tricks import by_side
from cbsim.games.whist import kernel
from cbsim.games.whist.kernel import BOOK


class Whist(Game):
    name = "whist"
    title = "Whist"
    rulebook = Rulebook((target(5, 20),))
    turns_up = DEALER
    flags = ("turned",)
    stake = 0.7
    made = "Odd trick"
    haul = Haul("side_tricks", "Your side's tricks", 13)
    trick_rules = TrickRules(13, SIDE_TRICKS, partners=1)

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        goal = int(rules["target"])
        self.match = Match(2 * goal // 3 + 1, Odds(8.2, 0.24, deal=0.37), goal)

    def begin(self, deal: Deal) -> Deal:
        assert deal.turned
        return self.lead_off(deal, suit_of(deal.turned))

    def result(self, deal: Deal) -> Result:
        assert deal.play
        scores = tuple(max(tricks - BOOK, 0) for tricks in by_side(deal.play.won))
        return Result(scores, tuple(CALLED | MADE * bool(score) for score in scores))

    def arrange(self, deals: Deals) -> None:
        kernel.arrange(deals)

    def settle(self, deals: Deals) -> None:
        kernel.settle(deals)
