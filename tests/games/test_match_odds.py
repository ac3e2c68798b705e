"""What a lead is worth under house rules."""

import pytest

import cbsim
from cbsim.games.match_odds import match_odds
from cbsim.games.registry import load_game
from tests.helpers import HAND, every_variant, loaded


def test_counting_in_tens_leaves_a_lead_worth_the_same():
    ones, tens = (match_odds(load_game("pinochle", f"scale={scale}")) for scale in (1, 10))
    assert (tens.floor, tens.growth) == pytest.approx((100 * ones.floor, 10 * ones.growth))


def test_a_lead_is_less_safe_where_scores_swing_more():
    position = {"calls": "3,2,3", "scores": "0,0,0,8", "round": "1/5", "opponents": "strong", "deals": 2000}
    usual, swinging = (
        cbsim.advise(HAND, rules=rules, only="4", **position).options[0]
        for rules in (None, "min-call=2 min-total=12")
    )
    assert swinging.expected_score > usual.expected_score - 0.1
    assert swinging.win < usual.win - 0.05


@every_variant
def test_any_rules_leave_a_match_in_doubt(variant):
    odds = match_odds(loaded(variant))
    assert odds.floor > 0 and odds.growth > 0
