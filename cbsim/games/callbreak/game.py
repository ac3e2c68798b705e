"""Call Break's plain rules, and the way to its compiled stages."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS, Card, in_order
from cbsim.engine.deals import Deals
from cbsim.engine.lanes import Rows
from cbsim.engine.policy import Lineup
from cbsim.engine.rules import TrickRules
from cbsim.engine.standings import odds_behind
from cbsim.errors import InputError
from cbsim.games.base import Deal, Game
from cbsim.games.callbreak import house
from cbsim.games.callbreak.kernel import auction, call_model, scoring
from cbsim.games.callbreak.questions import call_question, card_question
from cbsim.games.house import Rules
from cbsim.games.position import Position, Question
from cbsim.games.tricks import Play

HAND_SIZE = 13

# The duty to beat changes good play more than any other rule, so it picks the preset whose weights are used.
TRAINED_ON = {"always": "standard", "unless-trumped": "bhoos", "never": "call-bridge"}

# In points: the most likely fit to self-play matches, from benches/match_odds.py.
SPREAD, SPREAD_GROWTH = 1.48, 0.5


class CallBreak(Game):
    name = "callbreak"
    title = "Call Break"
    rulebook = house.RULEBOOK
    unit = 10
    objective = "score"
    call_inputs = 2 * call_model.SEAT_PAIRS, 2 * call_model.SUIT_PAIRS

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.trick_rules = TrickRules(
            beat=list(house.BEAT).index(rules["beat"]),
            ruff=list(house.RUFF).index(rules["ruff"]),
            trump_lead=list(house.SPADE_LEAD).index(rules["spade-lead"]),
            tricks=HAND_SIZE,
        )
        self._lowest, self._highest = int(rules["min-call"]), int(rules["max-call"])
        if self._lowest > self._highest:
            raise InputError(f"min-call={self._lowest} is above max-call={self._highest}: no call is legal.")
        self.calls = tuple(map(str, range(self._lowest, self._highest + 1)))
        self.shipped_weights = Path(__file__).with_name("weights") / f"{TRAINED_ON[rules['beat']]}.npz"
        self._overtrick = int(rules["overtrick"] == "0.1")
        self._bonus = rules["big-call-bonus"] == "on"

    def start(self, hands: Sequence[Sequence[Card]]) -> Deal:
        return Deal(tuple(map(in_order, hands)), (), Play(self.trick_rules, trump="S"))

    def options(self, deal: Deal) -> tuple[str, ...]:
        return self.calls if len(deal.calls) < SEATS else deal.play.legal(deal.held(deal.to_move))

    def apply(self, deal: Deal, option: str) -> Deal:
        if len(deal.calls) < SEATS:
            return replace(deal, calls=(*deal.calls, option))
        return replace(deal, play=deal.play.after(option))

    def score(self, deal: Deal) -> tuple[int, ...]:
        return tuple(map(self._score, map(int, deal.calls), deal.play.won))

    def _score(self, call: int, tricks: int) -> int:
        if tricks < call:
            return -10 * call
        if self._bonus and call >= 8:
            return 130
        return 10 * call + self._overtrick * (tricks - call)

    def ask(self, position: Position) -> Question:
        self.check_calls(position.calls)
        start = self.start([()] * SEATS).play
        if len(position.calls) < SEATS:
            return call_question(position, start, self.calls, self.rules["redeal"])
        return card_question(position, start, self.rules["redeal"])

    def match_odds(self, rounds_to_come: int) -> NDArray[np.int64]:
        return odds_behind(self.unit * SPREAD * rounds_to_come**SPREAD_GROWTH)

    def screen(self, deals: Deals) -> None:
        if self.rules["redeal"] != "never":
            auction.screen(deals, self.rules["redeal"] == "no-spade-or-honour")

    def prepare(self, deals: Deals, lineup: Lineup, rng: Rows, called: int) -> None:
        auction.call(deals, lineup, rng, called, SEATS, self._lowest, self._highest, False)

    def reckon(self, deals: Deals, lineup: Lineup, rng: Rows, first: int, end: int) -> None:
        auction.call(deals, lineup, rng, first, end, self._lowest, self._highest, True)

    def observe_call(self, deals: Deals, seat: int, work: Deals) -> None:
        call_model.observe(deals, seat, work)

    def settle(self, deals: Deals) -> None:
        scoring.score(deals, self._overtrick, self._bonus)
