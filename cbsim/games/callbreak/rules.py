"""Call Break.

Four players hold thirteen cards each, spades are trumps, and there are no partners. From the first seat, each
calls the tricks that it expects to take, and the first seat then leads.

A seat must follow suit, and beat the best card of that suit if it can. When void, it must play a spade that
would take the trick if it has one, and may otherwise play anything. The highest spade wins, or else the
highest card of the suit led.

A seat that makes its call scores the call, and a tenth for each trick over. One that falls short loses the
call. Scores are kept in tenths. `RULEBOOK` lists the house rules.
"""

from collections.abc import Mapping
from dataclasses import replace

from cbsim.games.bidding.rules import BiddingRules
from cbsim.rules.actions import Decision, bid_of
from cbsim.rules.house_rules import HouseRule, HouseRules, Rulebook, conflict
from cbsim.rules.match import Match, MatchOdds, Setup
from cbsim.rules.rules import GameSpec, State
from cbsim.rules.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE, DealResult, Scoring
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
NO_BONUS = -1  # in place of `big_call_score`, since a table may set that to 0
REDEALT, WINS_MATCH = FIRST_GAME_EVENT, FIRST_GAME_EVENT << 1

# What the values of three house rules mean to `TrickRules`.
_BEAT_OPTIONS = {"always": BEAT_ALWAYS, "unless-trumped": BEAT_UNLESS_TRUMPED, "never": BEAT_NEVER}
_RUFF_OPTIONS = {"if-winning": RUFF_IF_WINNING, "always": RUFF_ALWAYS, "optional": RUFF_OPTIONAL}
_LEAD_OPTIONS = {"any": LEAD_ANY, "not-first": LEAD_NOT_FIRST, "broken": LEAD_BROKEN}

# The house rules and presets.

BIG_CALL = 8  # the lowest call that earns `big-call-bonus`

_BEAT = {
    "always": "even when the trick has been trumped",
    "unless-trumped": "any card of the suit will do once the trick is trumped",
    "never": "any card of the suit will do",
}
_RUFF = {
    "if-winning": "only if it would take the trick",
    "always": "even if it loses, and a winning one if held",
    "optional": "never",
}
_SPADE_LEAD = {
    "any": "at any time",
    "not-first": "after the first trick",
    "broken": "once one has been played",
}
_REDEAL = {
    "never": "never",
    "no-spade": "any hand has no spade",
    "no-spade-or-honour": "any hand has no spade, or no A, K, Q or J",
}
_MISS = {"call": "the call", "shortfall": "only the tricks that it fell short by"}
_BIG_CALL = {"off": "as any other", "on": "13", "wins": "as any other, and it wins the match"}

# The rules of the Bhoos bot tournament of 2022.
_BHOOS = {"beat": "unless-trumped", "redeal": "no-spade-or-honour", "rounds": "5"}


def _check(values: Mapping[str, str]) -> None:
    lowest, highest, total = (int(values[name]) for name in ("min-call", "max-call", "min-total"))
    if lowest > highest:
        raise conflict("{} is above {}: no call is legal.", values, "min-call", "max-call")
    if total > CallBreakRules.players * highest:
        raise conflict(
            "{} is more than four calls of {}: no deal would stand.", values, "min-total", "max-call"
        )
    if values["big-call-bonus"] not in ("off", "on") and highest < BIG_CALL:
        template = f"{{}} is for a call of {BIG_CALL} or more, which {{}} forbids."
        raise conflict(template, values, "big-call-bonus", "max-call")


RULEBOOK = Rulebook(
    house_rules=(
        HouseRule("beat", "always", _BEAT, "When you must beat the best card of the suit led"),
        HouseRule("ruff", "if-winning", _RUFF, "When you must play a spade if you cannot follow"),
        HouseRule("min-call", "1", range(1, 14), "The lowest call", common=(1,)),
        HouseRule("max-call", "8", range(1, 14), "The highest call", common=(13,)),
        HouseRule(
            "overtrick", "0.1", {"0.1": "a tenth", "0": "nothing"}, "What each trick over the call scores"
        ),
        HouseRule(
            "overtrick-limit",
            "off",
            {"off": "no limit"},
            "The tricks over a call that miss it",
            range(1, 13),
        ),
        HouseRule("miss", "call", _MISS, "What a missed call loses"),
        HouseRule("big-call-bonus", "off", _BIG_CALL, "What a made call of 8 or more scores", range(1001)),
        HouseRule("spade-lead", "any", _SPADE_LEAD, "When a hand with other suits may lead a spade"),
        HouseRule("redeal", "never", _REDEAL, "When the cards are dealt again"),
        HouseRule(
            "min-total", "0", range(53), "The least that the calls may add up to, or there is a redeal"
        ),
        HouseRule("rounds", "1", range(1, 1001), "The deals in a match"),
    ),
    presets={
        "standard": {},
        "bhoos": _BHOOS,
        "app": _BHOOS,
        "call-bridge": {
            "beat": "never",
            "min-call": "2",
            "max-call": "12",
            "overtrick": "0",
            "big-call-bonus": "on",
        },
    },
    check=_check,
)


class CallBreakRules(BiddingRules):
    spec = GameSpec(
        "callbreak",
        "Call Break",
        RULEBOOK,
        decisions=(Decision.CALL,),
        parts=("calls",),
        bids_tricks=True,
        bold_strangers=True,
        clockwise=False,
    )

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        super().__init__(house, setup)
        limit = 0 if house["overtrick-limit"] == "off" else int(house["overtrick-limit"])
        self.trick_rules = TrickRules(
            HAND_SIZE,
            beat=_BEAT_OPTIONS[house["beat"]],
            ruff=_RUFF_OPTIONS[house["ruff"]],
            trump_lead=_LEAD_OPTIONS[house["spade-lead"]],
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
        to_come = (self.seating.size - len(state.calls)) * self.bids[0].amount
        return sum(call.amount for call in state.calls) + to_come < self.least_total

    def end_auction(self, state: State) -> State:
        is_too_low = self.may_be_redealt(state)
        return replace(state, phase=None, mover=0) if is_too_low else super().end_auction(state)

    def result(self, state: State) -> DealResult:
        if not state.play:
            return DealResult(self.seating.each(0), self.seating.each(REDEALT))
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
