"""Pinochle's house rules and presets."""

from collections.abc import Mapping

from cbsim.errors import InputError
from cbsim.rules.house_rules import HouseRule, Rulebook, switch_rule, target_rule

USUAL_MINIMUM, USUAL_TARGET = 25, 150
HIGHEST_MINIMUM, HIGHEST_TARGET = 100, 1000  # at a scale of 1

_PASS_CARDS = {"3": "three", "4": "four", "0": "none"}
_DOUBLES = {"bonus": "its own higher value", "plain": "two singles"}
_SCALE = {"1": "ones, with 25 in the tricks", "10": "tens, with 250 in the tricks"}
_SAVE_MELD = {"trick": "a trick", "counter": "a point"}


def _defaults_to_scale(chosen: Mapping[str, str]) -> dict[str, str]:
    """Return the lowest bid and the target in the table's own points."""
    scale = int(chosen.get("scale", 1))
    return {"min-bid": str(scale * USUAL_MINIMUM), "target": str(scale * USUAL_TARGET)}


def _check(values: Mapping[str, str]) -> None:
    scale, minimum = int(values["scale"]), int(values["min-bid"])
    for name, most in ("min-bid", HIGHEST_MINIMUM), ("target", HIGHEST_TARGET):
        if int(values[name]) > scale * most:
            raise InputError(
                f"{name} must be from 1 to {most:,}, not {values[name]}. "
                "To count in tens, add --rule scale=10."
            )
    if scale > 1 and (minimum % scale or minimum < HIGHEST_MINIMUM):
        raise InputError(
            f"with scale=10, bids go in tens from 100 up, such as 250, so min-bid={minimum} is not one."
        )


RULEBOOK = Rulebook(
    (
        HouseRule(
            "min-bid",
            str(USUAL_MINIMUM),
            range(1, 10 * HIGHEST_MINIMUM + 1),
            "The lowest bid; over 100 only with scale=10",
            common=(20, 15),
        ),
        HouseRule("pass-cards", "3", _PASS_CARDS, "The cards passed each way"),
        switch_rule("marriage", "The declarer needs a marriage in trump, and is set without one"),
        HouseRule("doubles", "bonus", _DOUBLES, "What a double meld scores"),
        HouseRule("save-meld", "trick", _SAVE_MELD, "What a side must take to keep its meld"),
        HouseRule("scale", "1", _SCALE, "What bids, meld and scores are counted in"),
        target_rule(USUAL_TARGET, 10 * HIGHEST_TARGET),
    ),
    presets={"standard": {}, "app": {"pass-cards": "4"}},
    always_stored=("min-bid", "pass-cards", "doubles", "target"),
    check=_check,
    defaults_under=_defaults_to_scale,
)
