"""Spades' house rules and presets."""

import math
from collections.abc import Mapping

from cbsim.errors import InputError
from cbsim.rules.house_rules import HouseRule, Rulebook, switch_rule, target_rule

BLIND_DEFICIT = 100  # how far behind a side must be to bid blind
WIDEST_LEAD = 10_400  # in one deal. Three times as much, with the tricks, must fit the kernel's 16 bits.

_SPADE_LEAD = {"broken": "once one has been played on another suit", "any": "at any time"}


def _check(values: Mapping[str, str]) -> None:
    if values["blind-nil"] == "on" and values["nil"] == "off":
        raise InputError("blind-nil=on needs nil=on, since a blind nil is a nil. Set both on, or both off.")
    nil, limit, penalty = (int(values[name]) for name in ("nil-value", "bag-limit", "bag-penalty"))
    # Two blind nils may fail against two that are made, beside a penalty for every few of 13 bags.
    if 6 * nil + penalty * (math.ceil(13 / limit) + 2) > WIDEST_LEAD:
        raise InputError(
            f"bag-limit={limit} with bag-penalty={penalty} and nil-value={nil} could cost more in one deal "
            "than cbsim can count. Raise the limit, or lower the others."
        )


RULEBOOK = Rulebook(
    (
        switch_rule("nil", "A bid of 0 wins or loses the nil value by itself"),
        switch_rule(
            "blind-nil", f"A side {BLIND_DEFICIT} or more behind may bid nil unseen, for twice as much"
        ),
        HouseRule("nil-value", "100", range(1001), "What a nil wins or loses"),
        HouseRule("bag-limit", "10", range(1, 101), "The bags that bring a penalty"),
        HouseRule("bag-penalty", "100", range(1001), "What those bags cost"),
        HouseRule("min-bid", "0", range(14), "The least that a side may bid, unless it has a nil"),
        HouseRule("spade-lead", "broken", _SPADE_LEAD, "When a spade may be led"),
        switch_rule("ten-for-200", "A side's made bid of 10 or more scores 200"),
        switch_rule("partners", "The seats that face each other bid and score together", default="on"),
        target_rule(500, 2000),
    ),
    presets={"standard": {}, "nil": {"nil": "on"}, "app": {"nil": "on", "blind-nil": "on"}},
    always_stored=("nil", "target"),
    check=_check,
)
