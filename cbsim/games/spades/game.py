"""Spades' plain rules, and the way to its compiled stages."""

from collections.abc import Mapping

from cbsim.cards import SEATS
from cbsim.engine.deals import CALLED, MADE, NIL, Deals
from cbsim.engine.rules import COUNTED_TRICKS, LEAD_RUFFED, TrickRules
from cbsim.engine.slate import Model, Option, ladder
from cbsim.games.base import Haul
from cbsim.games.bidding import BiddingGame
from cbsim.games.deal import Deal, Result
from cbsim.games.house import Rulebook, Rules, switch, target
from cbsim.games.match import Match, Odds
from cbsim.games.position import Question
from cbsim.games.spades import kernel
from cbsim.games.spades.kernel import BAG_LIMIT, BAG_PENALTY, NIL_STAKE, PENALISED

HAND_SIZE = 13


class Spades(BiddingGame):
    name = "spades"
    title = "Spades"
    rulebook = Rulebook(
        (switch("nil", "A bid of 0 wins or loses 100 by itself"), target(500, 2000)),
        {"standard": {}, "nil": {"nil": "on"}},
    )
    decisions = ("bid",)
    flags = ("calls", "bags")
    stake = 20
    carries_bags = True
    models = (Model("bid", 5, (*ladder(range(HAND_SIZE + 1)), Option(1))),)
    events = (("bag_penalty", "Ten bags"),)
    haul = Haul("side_tricks", "Your side's tricks", HAND_SIZE)
    trick_rules = TrickRules(HAND_SIZE, COUNTED_TRICKS, trump_lead=LEAD_RUFFED, partners=1)

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._nil, goal = rules["nil"] == "on", int(rules["target"])
        self.match = Match(goal // 50 + 1, Odds(1520, 18.7, bag=9.8), goal)
        self.trick_calls = ("nil" if self._nil else "0", *map(str, range(1, HAND_SIZE + 1)))
        self.trained_on = "nil" if self._nil else "standard"

    def result(self, deal: Deal) -> Result:
        assert deal.play
        scores, events, carried = [], [], []
        for seat in range(SEATS):
            pair = [(deal.calls[one], deal.play.won[one]) for one in (seat, seat ^ 2)]
            nils = [taken for call, taken in pair if call == "nil"]
            bid = sum(int(call) for call, _ in pair if call != "nil")
            over = sum(taken for call, taken in pair if call != "nil") - bid
            bags = max(over, 0) + sum(nils)
            penalties, left = divmod(deal.standing.bags[seat] + bags, BAG_LIMIT)
            score = (10 * bid if over >= 0 else -10 * bid) + bags - BAG_PENALTY * penalties
            scores.append(score + sum(-NIL_STAKE if taken else NIL_STAKE for taken in nils))
            made = not deal.play.won[seat] if deal.calls[seat] == "nil" else over >= 0
            events.append(CALLED | MADE * made | PENALISED * bool(penalties))
            carried.append(left)
        return Result(tuple(scores), tuple(events), tuple(carried))

    def read_option(self, decision: str, text: str) -> str:
        return "nil" if text == "0" and self._nil else text

    def remarks(self, question: Question, losses: Mapping[str, float]) -> tuple[list[str], dict[str, object]]:
        if "0" in (*question.deal.calls, next(iter(losses))) or (
            "0" in losses and len(losses) < len(self.trick_calls)
        ):
            return [
                "A bid of 0 is not nil under these rules: it only adds nothing. For nil, add --rules nil."
            ], {}
        return [], {}

    def present(self, deals: Deals, slates: Deals, step: int, view: int, thinking: bool) -> None:
        kernel.present(deals, slates, step, (1 << NIL) - 1 << self._nil, thinking)

    def arrange(self, deals: Deals) -> None:
        kernel.arrange(deals)

    def settle(self, deals: Deals) -> None:
        kernel.settle(deals)
