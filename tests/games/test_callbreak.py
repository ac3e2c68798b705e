import json

import pytest

import cbsim
from cbsim import InputError
from cbsim.games.registry import load_game
from cbsim.games.shipped_weights import shipped_weights_path
from tests.helpers import HAND, after_cards, without_hands
from tests.positions.asking import quick_advice


def legal(played, hand, *rule):
    game = load_game(rule=rule)
    play = after_cards(without_hands(game).start_play("S").play, played)
    return " ".join(play.legal(hand.split()))


@pytest.mark.parametrize(
    ("played", "hand", "rule", "cards"),
    [
        ("4H", "KH 2H 3S", "beat=always", "KH"),
        ("4H", "KH 2H 3S", "beat=never", "KH 2H"),
        ("AH", "KH 2H 3S", "beat=always", "KH 2H"),
        ("9D TD QD", "KD 8D", "beat=always", "KD"),
        ("5H 2S", "KH 3H AS", "beat=always", "KH"),
        ("5H 2S", "KH 3H AS", "beat=unless-trumped", "KH 3H"),
        ("7S", "9S 2S AH", "beat=unless-trumped", "9S"),
        ("5H", "3S 9S 2D", "ruff=if-winning", "3S 9S"),
        ("5H", "3S 9S 2D", "ruff=optional", "3S 9S 2D"),
        ("6C JS TS", "9S QS 2D", "ruff=if-winning", "QS"),
        ("5H KS", "3S 2D", "ruff=if-winning", "3S 2D"),
        ("5H KS", "3S 2D", "ruff=always", "3S"),
        ("5H KS", "AS 3S 2D", "ruff=always", "AS"),
        ("", "3S 2D", "spade-lead=any", "3S 2D"),
        ("", "3S 2D", "spade-lead=not-first", "2D"),
        ("", "3S 2S", "spade-lead=not-first", "3S 2S"),
        ("2H 3H 4H 5H", "3S 2D", "spade-lead=not-first", "3S 2D"),
        ("2H 3H 4H 5H", "3S 2D", "spade-lead=broken", "2D"),
        ("2H 3H 4H 5S", "3S 2D", "spade-lead=broken", "3S 2D"),
    ],
)
def test_the_legal_cards_are_those_that_the_rules_allow(played, hand, rule, cards):
    assert legal(played, hand, rule) == cards


@pytest.mark.parametrize(
    ("rules", "call", "tricks", "tenths"),
    [
        ("standard", 4, 6, 42),
        ("standard", 6, 5, -60),
        ("standard", 8, 9, 81),
        ("call-bridge", 4, 6, 40),
        ("call-bridge", 8, 9, 130),
        ("call-bridge", 8, 7, -80),
    ],
)
def test_a_deal_is_scored(rules, call, tricks, tenths):
    assert load_game(rules=rules).rules.score(call, tricks) == tenths


def test_house_rules_may_be_python_values():
    rules = load_game(rules={"big_call_bonus": True, "overtrick": 0.0, "MAX-CALL": 13}).rules.house
    assert (rules["big-call-bonus"], rules["overtrick"], rules["max-call"]) == ("on", "0", "13")


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        (["baet=never"], "Did you mean beat"),
        (["beat=sometimes"], "always, unless-trumped or never"),
        (["beat"], "NAME=VALUE"),
        (["beat=never", "beat=always"], "both never and always"),
        (["min-call=9"], "above max-call=8"),
        (["max-call=14"], "from 1 to 13"),
        (["rounds=0"], "from 1 to 1,000"),
    ],
)
def test_bad_house_rules_are_named(rule, cause):
    with pytest.raises(InputError, match=cause):
        load_game(rule=rule)


def test_the_remedy_for_a_refusal_is_one_that_works():
    with pytest.raises(InputError, match="allowed without --rule max-call=6"):
        quick_advice("...", rule=["max-call=6"], calls="7")


@pytest.mark.parametrize(
    ("rules", "call", "tricks", "tenths"),
    [
        ("miss=shortfall", 6, 4, -20),
        ("miss=shortfall", 4, 6, 42),
        ("big-call-bonus=16", 8, 10, 160),
        ("big-call-bonus=16", 7, 10, 73),
        ("big-call-bonus=wins", 8, 9, 81),
        ("overtrick-limit=3", 2, 4, 22),
        ("overtrick-limit=3", 2, 5, -20),
        ("overtrick-limit=3 miss=shortfall", 2, 5, 0),
    ],
)
def test_scores_under_house_rules(rules, call, tricks, tenths):
    assert load_game(rules=rules).rules.score(call, tricks) == tenths


def test_a_redeal_on_low_calls_is_worth_an_average_deal():
    table = {"rules": "min-total=9", "opponents": "strong"}
    advice = quick_advice("5432.432.432.432", calls="2,2,3", only="1,2", deals=20_000, **table)
    redealt, played = advice.options
    average = cbsim.arena(["strong"] * 4, rules=table["rules"], deals=20_000).players[0].mean_score
    assert (redealt.option, redealt.extras["redeal"], played.extras["redeal"]) == ("1", 1, 0)
    assert redealt.expected_score == pytest.approx(average, abs=0.1)


def test_a_deal_with_low_calls_does_not_count_in_a_match(tmp_path):
    cbsim.arena(["basic"] * 4, rules="min-total=11 rounds=2", deals=20, save=tmp_path / "deals")
    records = list(map(json.loads, (tmp_path / "deals").read_text().splitlines()))
    stands = [sum(map(int, each["calls"])) >= 11 for each in records]
    assert stands == [bool(each["played"]) for each in records] and sum(stands) == 4 * 20 < len(records)


def test_a_made_big_call_wins_the_match_from_any_score():
    position = {"calls": "1,1,1", "scores": "30,30,30,0", "round": "2/5", "only": "7,8", "deals": 500}
    best, other = quick_advice("AKQJT987.A2.32.2", rules="big-call-bonus=wins", **position).options
    assert (best.option, best.win) == ("8", 1) and other.win < 0.05


def test_an_overtrick_limit_has_the_call_played_for_exactly():
    def best(rules):
        return quick_advice(HAND, rules=rules, opponents="strong", deals=4000).options[0]

    usual, limited = best(None), best("overtrick-limit=1")
    assert limited.make == pytest.approx(limited.tricks[int(limited.option)])
    assert limited.make > max(usual.tricks)


@pytest.mark.parametrize("preset", ["standard", "bhoos", "call-bridge"])
def test_where_a_call_must_be_exact_strong_is_clearly_ahead_of_basic(preset):
    rules = f"{preset} overtrick-limit=1"
    strong = cbsim.arena(["strong", "basic", "basic", "basic"], rules=rules, deals=2000).players[0]
    assert strong.margin > 10 * strong.margin_stderr


def test_only_the_shipped_weights_call_higher_for_a_rule_that_they_were_not_trained_for():
    own_file = str(shipped_weights_path(load_game()))
    usual, limited = (
        cbsim.arena([own_file, "basic", "strong", "strong"], rules=rules, deals=2000).players
        for rules in (None, "overtrick-limit=2 miss=shortfall")
    )
    assert [each.mean_call for each in limited[:2]] == pytest.approx(
        [each.mean_call for each in usual[:2]], abs=0.1
    )
    assert limited[2].mean_call > usual[2].mean_call + 0.5


def test_a_redeal_is_not_counted_as_a_miss_with_no_tricks():
    usual, often_redealt = (
        cbsim.advise(HAND, rules=rules, only="3,4", deals=2000, why=True) for rules in (None, "min-total=12")
    )
    assert often_redealt.options[0].extras["redeal"] > 0.3
    for each in often_redealt.options:
        (same,) = (other for other in usual.options if other.option == each.option)
        assert (each.make, each.mean_tricks) == pytest.approx((same.make, same.mean_tricks), abs=0.06)
    assert "-4.0 when it fails" in " ".join(often_redealt.why["reasons"])


def test_calls_that_already_reach_a_high_total_are_advised_on():
    advice = quick_advice(HAND, rules="min-total=20", calls="7,6,6", opponents="strong", deals=100)
    assert not any(option.extras["redeal"] for option in advice.options)


def test_a_call_that_is_always_dealt_again_is_explained_and_drawn():
    advice = cbsim.advise(HAND, rules="min-total=9", calls="1,1,1", only="1,8", deals=200, why=True)
    assert "1 has the cards dealt again." in advice.why["reasons"]
    assert "100% are dealt again" in advice.plot().axes[1].get_title()
