"""Call Break's house rules and presets."""

from collections.abc import Mapping

from cbsim.errors import InputError
from cbsim.rules.cards import SEATS
from cbsim.rules.house_rules import HouseRule, Rulebook

BIG_CALL = 8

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

_BHOOS = {"beat": "unless-trumped", "redeal": "no-spade-or-honour", "rounds": "5"}


def _check(values: Mapping[str, str]) -> None:
    lowest, highest, total = (int(values[name]) for name in ("min-call", "max-call", "min-total"))
    if lowest > highest:
        raise InputError(f"min-call={lowest} is above max-call={highest}: no call is legal.")
    if total > SEATS * highest:
        raise InputError(
            f"min-total={total} is more than four calls of max-call={highest}: no deal would stand."
        )
    if values["big-call-bonus"] not in ("off", "on") and highest < BIG_CALL:
        raise InputError(
            f"big-call-bonus={values['big-call-bonus']} is for a call of {BIG_CALL} or more, "
            f"which max-call={highest} forbids."
        )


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
            {"off": "no number"},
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
    always_stored=(
        *("beat", "ruff", "min-call", "max-call", "overtrick"),
        *("big-call-bonus", "spade-lead", "redeal", "rounds"),
    ),
    check=_check,
)
