"""Call Break's house rules and presets."""

from cbsim.core.house_rules import HouseRule, Rulebook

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

_BHOOS = {"beat": "unless-trumped", "redeal": "no-spade-or-honour", "rounds": "5"}

RULEBOOK = Rulebook(
    house_rules=(
        HouseRule("beat", "always", _BEAT, "When you must beat the best card of the suit led"),
        HouseRule("ruff", "if-winning", _RUFF, "When you must play a spade if you cannot follow"),
        HouseRule("min-call", "1", range(1, 14), "The lowest call"),
        HouseRule("max-call", "8", range(1, 14), "The highest call"),
        HouseRule(
            "overtrick", "0.1", {"0.1": "a tenth", "0": "nothing"}, "What each trick over the call scores"
        ),
        HouseRule(
            "big-call-bonus",
            "off",
            {"off": "as any other", "on": "13"},
            "What a made call of 8 or more scores",
        ),
        HouseRule("spade-lead", "any", _SPADE_LEAD, "When a hand with other suits may lead a spade"),
        HouseRule("redeal", "never", _REDEAL, "When the cards are dealt again"),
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
)
