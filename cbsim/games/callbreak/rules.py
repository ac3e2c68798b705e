"""Call Break.

Four players hold thirteen cards each, spades are trumps, and there are no partners. From the first seat, each
calls the tricks that it expects to take, and the first seat then leads.

A seat must follow suit, and beat the best card of that suit if it can. When void, it must play a spade that
would take the trick if it has one, and may otherwise play anything. The highest spade wins, or else the
highest card of the suit led.

A call that is made scores itself, and a tenth for each trick over. A call that is missed is lost. Scores are
kept in tenths. `house_rules.py` lists what tables vary.
"""

from dataclasses import replace

from cbsim.games.bidding.rules import BiddingRules
from cbsim.games.callbreak.house_rules import BIG_CALL, RULEBOOK
from cbsim.rules.actions import Decision, bid_of
from cbsim.rules.cards import SEATS, ZEROS
from cbsim.rules.house_rules import HouseRules
from cbsim.rules.match import Match, MatchOdds, Setup
from cbsim.rules.rules import GameSpec
from cbsim.rules.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE, DealResult, Scoring
from cbsim.rules.state import State
from cbsim.rules.trick_rules import (
    BEAT_ALWAYS,
    BEAT_NEVER,
    BEAT_UNLESS_TRUMPED,
    LEAD_ANY,
    LEAD_BROKEN,
    LEAD_NOT_FIRST,
    RUFF_ALWAYS,
    RUFF_IF_WINNING,
    RUFF_OPTIONAL,
    TrickRules,
)

HAND_SIZE = 13
TENTHS = 10
USUAL_BIG_CALL_POINTS = 13
NO_BONUS = -1
REDEALT, WINS_MATCH = FIRST_GAME_EVENT, FIRST_GAME_EVENT << 1

_BEAT = {"always": BEAT_ALWAYS, "unless-trumped": BEAT_UNLESS_TRUMPED, "never": BEAT_NEVER}
_RUFF = {"if-winning": RUFF_IF_WINNING, "always": RUFF_ALWAYS, "optional": RUFF_OPTIONAL}
_LEAD = {"any": LEAD_ANY, "not-first": LEAD_NOT_FIRST, "broken": LEAD_BROKEN}


class CallBreakRules(BiddingRules):
    spec = GameSpec(
        "callbreak",
        "Call Break",
        RULEBOOK,
        decisions=(Decision.CALL,),
        parts=("calls",),
        bids_tricks=True,
        bold_strangers=True,
    )

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        super().__init__(house, setup)
        limit = 0 if house["overtrick-limit"] == "off" else int(house["overtrick-limit"])
        self.trick_rules = TrickRules(
            HAND_SIZE,
            beat=_BEAT[house["beat"]],
            ruff=_RUFF[house["ruff"]],
            trump_lead=_LEAD[house["spade-lead"]],
            overtrick_limit=limit,
            ducking=limit > 0,
        )
        self.bids = tuple(map(bid_of, range(int(house["min-call"]), int(house["max-call"]) + 1)))
        self.least_total = int(house["min-total"])
        self.loses_shortfall = house["miss"] == "shortfall"
        self.overtrick_score = 1 if house["overtrick"] == "0.1" else 0
        bonus = str(USUAL_BIG_CALL_POINTS) if house.is_on("big-call-bonus") else house["big-call-bonus"]
        self.big_call_score = TENTHS * int(bonus) if bonus.isdigit() else NO_BONUS
        winning_event = WINS_MATCH if bonus == "wins" else 0
        self.match = Match(
            int(house["rounds"]), MatchOdds(floor=0.2, growth=2.04), winning_event=winning_event
        )
        self.scoring = Scoring(
            stake=1,
            strong_loses=0.02,
            largest_prize=max(self.big_call_score, 0) / TENTHS,
            unit=TENTHS,
            objective="score",
            events=("redeal", "wins_match") if self.least_total or winning_event else (),
            redeal_event=REDEALT if self.least_total else 0,
        )
        # What every hand must have, or the cards are dealt again.
        self.needs_spade = house["redeal"] != "never"
        self.needs_honour = house["redeal"] == "no-spade-or-honour"

    def may_be_redealt(self, state: State) -> bool:
        to_come = (SEATS - len(state.calls)) * self.bids[0].amount
        return sum(call.amount for call in state.calls) + to_come < self.least_total

    def end_auction(self, state: State) -> State:
        is_too_low = self.may_be_redealt(state)
        return replace(state, phase=None, mover=0) if is_too_low else super().end_auction(state)

    def result(self, state: State) -> DealResult:
        if not state.play:
            return DealResult(ZEROS, (REDEALT,) * SEATS)
        seats = [(call.amount, tricks) for call, tricks in zip(state.calls, state.play.won, strict=True)]
        return DealResult(
            scores=tuple(self.score(call, tricks) for call, tricks in seats),
            events=tuple(self._events(call, tricks) for call, tricks in seats),
        )

    def _events(self, call: int, tricks: int) -> int:
        if not self.trick_rules.makes(call, tricks):
            return ATTEMPTED
        return ATTEMPTED | MADE | (self.match.winning_event if call >= BIG_CALL else 0)

    def score(self, call: int, tricks: int) -> int:
        if not self.trick_rules.makes(call, tricks):
            return -TENTHS * (max(call - tricks, 0) if self.loses_shortfall else call)
        if call >= BIG_CALL and self.big_call_score != NO_BONUS:
            return self.big_call_score
        return TENTHS * call + self.overtrick_score * (tricks - call)
