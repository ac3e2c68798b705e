"""What a lead is worth under house rules."""

import pytest

import cbsim
from cbsim.games.match_odds import LEAST_RATIO, match_odds
from cbsim.games.registry import load_game
from tests.helpers import HAND, played_deals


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


def test_the_length_of_a_match_leaves_the_fitted_odds_as_they_are():
    assert match_odds(load_game("spades", "target=200")) == load_game("spades").rules.match.odds


def test_the_odds_follow_how_much_more_the_scores_swing():
    def variance_of_a_lead(game):
        scores = played_deals(game, ["strong"] * 4, 20_000).scores.astype(float)
        return ((scores - scores[:, [1, 2, 3, 0]]) ** 2).mean()

    usual, bold = load_game(), load_game(rules="min-call=4")
    swing = variance_of_a_lead(bold) / variance_of_a_lead(usual)
    assert swing > 1.5
    assert match_odds(bold).growth / match_odds(usual).growth == pytest.approx(swing, rel=0.1)


def test_a_match_in_which_the_scores_fall_is_taken_to_be_long_but_not_endless():
    game, fitted = load_game("spades", "min-bid=13"), load_game("spades").rules.match.odds
    assert played_deals(game, ["strong"] * 4, 100).scores.mean() < 0
    odds = match_odds(game)
    assert odds.growth / odds.floor == pytest.approx(fitted.growth / fitted.floor / LEAST_RATIO)
