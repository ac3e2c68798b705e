"""Call Break.

Four players hold thirteen cards each, spades are trumps, and there are no partners. From the first seat, each
calls the tricks that it expects to take, and the first seat then leads.

A seat must follow suit, and beat the best card of that suit if it can. When void, it must play a spade that
would take the trick if it has one, and may otherwise play anything. The highest spade wins, or else the
highest card of the suit led.

A call that is made scores itself, and a tenth for each trick over. A call that is missed is lost. Scores are
kept in tenths. `house_rules.py` lists what tables vary.
"""

from cbsim.core.actions import Decision, bid_of
from cbsim.core.house_rules import HouseRules
from cbsim.core.match import Match, MatchOdds, Setup
from cbsim.core.rules import GameSpec
from cbsim.core.scoring import ATTEMPTED, MADE, DealResult, Scoring
from cbsim.core.state import State
from cbsim.core.trick_rules import (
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
from cbsim.errors import InputError
from cbsim.games.bidding.rules import BiddingRules
from cbsim.games.callbreak.house_rules import RULEBOOK

HAND_SIZE = 13
TENTHS = 10
BIG_CALL, BIG_CALL_SCORE = 8, 13 * TENTHS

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
    scoring = Scoring(stake=1, strong_loses=0.02, unit=TENTHS, objective="score")

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        super().__init__(house, setup)
        self.trick_rules = TrickRules(
            HAND_SIZE,
            beat=_BEAT[house["beat"]],
            ruff=_RUFF[house["ruff"]],
            trump_lead=_LEAD[house["spade-lead"]],
        )
        self.match = Match(int(house["rounds"]), MatchOdds(floor=0.2, growth=2.04))
        lowest, highest = int(house["min-call"]), int(house["max-call"])
        if lowest > highest:
            raise InputError(f"min-call={lowest} is above max-call={highest}: no call is legal.")
        self.bids = tuple(map(bid_of, range(lowest, highest + 1)))
        self.overtrick_score = 1 if house["overtrick"] == "0.1" else 0
        self.big_call_bonus = house["big-call-bonus"] == "on"
        # What every hand must have, or the cards are dealt again.
        self.needs_spade = house["redeal"] != "never"
        self.needs_honour = house["redeal"] == "no-spade-or-honour"

    def result(self, state: State) -> DealResult:
        assert state.play
        seats = [(call.amount, tricks) for call, tricks in zip(state.calls, state.play.won, strict=True)]
        return DealResult(
            scores=tuple(self.score(call, tricks) for call, tricks in seats),
            events=tuple(ATTEMPTED | (MADE if tricks >= call else 0) for call, tricks in seats),
        )

    def score(self, call: int, tricks: int) -> int:
        if tricks < call:
            return -TENTHS * call
        if self.big_call_bonus and call >= BIG_CALL:
            return BIG_CALL_SCORE
        return TENTHS * call + self.overtrick_score * (tricks - call)
