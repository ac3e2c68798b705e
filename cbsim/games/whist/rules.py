"""Whist.

Two sides hold thirteen cards a seat. The dealer's last card is turned up, sets trump, and stays in the
dealer's hand. The first seat leads. Follow suit if able.

A side's first six tricks are its book, and each trick over that scores a point. The first side to 5 wins.
"""

from cbsim.core.cards import DEALER, side_totals, suit_of
from cbsim.core.house_rules import HouseRules, Rulebook, target_rule
from cbsim.core.match import Match, MatchOdds, Setup
from cbsim.core.rules import GameSpec, Rules
from cbsim.core.scoring import ATTEMPTED, MADE, DealResult, Distribution, Scoring
from cbsim.core.state import State
from cbsim.core.trick_rules import TrickRules

HAND_SIZE = 13
BOOK = 6


class WhistRules(Rules):
    spec = GameSpec("whist", "Whist", Rulebook((target_rule(5, 20),)), parts=("turned",), turned_from=DEALER)
    scoring = Scoring(stake=0.7, strong_loses=0.014, distribution=Distribution("side_tricks", HAND_SIZE))
    trick_rules = TrickRules(HAND_SIZE, partners=True)

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        super().__init__(house, setup)
        target = int(house["target"])
        self.match = Match(2 * target // 3 + 1, MatchOdds(floor=8.2, growth=0.24, deal=0.37), target)

    def begin(self, state: State) -> State:
        assert state.turned
        return state.start_play(suit_of(state.turned))

    def result(self, state: State) -> DealResult:
        assert state.play
        scores = tuple(max(tricks - BOOK, 0) for tricks in side_totals(state.play.won))
        return DealResult(scores, tuple(ATTEMPTED | (MADE if score else 0) for score in scores))
