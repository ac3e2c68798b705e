import json
from dataclasses import replace
from pathlib import Path

import pytest

import cbsim
from cbsim.games.registry import load_game
from cbsim.rules.match import Standing
from cbsim.rules.rules import new_state
from tests.helpers import HAND, after_cards, legal_names, sampled_hands, without_hands
from tests.positions.asking import quick_advice


def no_pass(rules=None):
    return load_game("hearts", rules).for_round(4)


@pytest.mark.parametrize(
    ("played", "hand", "rules", "legal"),
    [
        ("", "AS 3C 2C", None, "2C"),
        ("2C", "QS 4H 2D", None, "2D"),
        ("2C", "QS 4H", None, "QS 4H"),
        ("2C 3C 4C 5C", "4H 2D", None, "2D"),
        ("2C 3C 4C 5C", "4H 2H", None, "4H 2H"),
        ("2C 3C 4C 5C 6C 7H 7C 8C", "4H 2D", None, "4H 2D"),  # any discarded heart breaks them
        ("2C 3C 4C 5C 6C QS 7C 8C", "4H 2D", None, "2D"),
        ("2C 3C 4C 5C 6C QS 7C 8C", "4H 2D", "queen-breaks=on", "4H 2D"),
    ],
)
def test_the_legal_cards_are_those_that_the_rules_allow(played, hand, rules, legal):
    play = after_cards(without_hands(no_pass(rules)).play, played)
    assert " ".join(play.legal(hand.split())) == legal


def test_the_two_of_clubs_opens_a_deal_with_no_pass():
    game = no_pass()
    deal = new_state(game.rules, [["AS"], ["KS"], ["2C", "QS"], ["JS"]])
    assert (game.rules.direction, deal.to_move, legal_names(deal)) == ("none", 2, ("2C",))


@pytest.mark.parametrize(
    ("points", "total", "rules", "scores"),
    [
        ((0, 9, 16, 1), 50, None, (0, 9, 16, 1)),
        ((26, 0, 0, 0), 26, None, (-26, 0, 0, 0)),
        ((26, 0, 0, 0), 25, None, (0, 26, 26, 26)),
        ((26, 0, 0, 0), 50, "moon=add", (0, 26, 26, 26)),
    ],
)
def test_a_deal_is_scored(points, total, rules, scores):
    game = no_pass(rules)
    deal = without_hands(game, None, Standing((total, 0, 0, 0)))
    assert replace(deal, play=replace(deal.play, points=points)).result().scores == scores


def test_every_pass_is_weighed_and_low_scores_rank_first():
    advice = quick_advice("AKQ.432.65432.32", game="hearts", objective="score", deals=300)
    assert len(advice.options) == 286 and len(advice.table) == 10 and "QS" in advice.best
    assert advice.table.expected_score.is_monotonic_increasing


def test_a_hand_of_winners_keeps_them_for_the_moon():
    best = quick_advice("AK.AKQJT98.A2.32", game="hearts", deals=300).options[0]
    assert best.extras["moon"] >= best.extras["own_moon"] > 0.5 and "A" not in best.option


@pytest.mark.parametrize(("direction", "seat"), [("left", 1), ("across", 2), ("right", 3)])
def test_passed_cards_are_with_the_seat_that_they_went_to(direction, seat):
    game = load_game("hearts")
    worlds = sampled_hands(game, HAND, 20, direction=direction, passed="AS KS KH", received="2C 4C 6C")
    assert all({"AS", "KS", "KH"} <= set(hands[seat]) for hands in worlds)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"direction": "lft"}, "Did you mean left"),
        ({"passed": "AS KS"}, "a pass is of 3"),
        ({"passed": "AH KS AS"}, "as it was after the pass"),
        ({"received": "AS KS JS"}, "must include"),
        ({"direction": "none", "passed": "AS KS JS"}, "no cards are passed"),
        ({"played": "4C"}, "opens with 2C"),
        ({"calls": "3"}, "no use for calls. Leave out --calls"),
        ({"scores": "1,2,3,4"}, "need your seat"),
        ({"round": "2"}, "played to a score"),
        ({"me": "strong:offset=1"}, "for a game in which numbers are bid"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(flags, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        quick_advice(HAND, game="hearts", **flags)


def test_the_moon_rule_reads_scores_given_from_your_own_seat():
    ask = {"game": "hearts", "only": "2D 3C 2C", "deals": 300}
    named = quick_advice("AK.AKQJT98.A2.32", scores="me=60,next=80,across=30,prev=40", **ask)
    assert named.options == quick_advice("AK.AKQJT98.A2.32", scores="60,80,30,40", seat=1, **ask).options
    assert named.options[0].expected_score < 0


def test_a_typed_deal_with_only_your_own_pass_is_judged_from_the_pass_on(cli, tmp_path):
    record = json.loads(
        (Path(__file__).parent.parent / "stored/records-1-hearts.jsonl").read_text().splitlines()[0]
    )
    lines = (
        "game: hearts",
        f"hand 2: {record['hands'][1]}",
        f"passed 2: {record['passed'][1]}",
        record["played"],
    )
    (tmp_path / "typed").write_text("\n".join(lines))
    (tmp_path / "whole").write_text(json.dumps(record))
    typed, whole = (
        json.loads(cli("review", tmp_path / file, "--seat", 2, "--deals", 32, "--json")[1])["decisions"]
        for file in ("typed", "whole")
    )
    assert typed[0]["decision"] == "pass"
    assert [verdict | {"player": ""} for verdict in typed] == [verdict | {"player": ""} for verdict in whole]


def test_points_may_be_allowed_on_the_first_trick():
    play = after_cards(without_hands(no_pass("first-trick-points=on")).play, "2C")
    assert play.legal(["QS", "4H", "2D"]) == ("QS", "4H", "2D")


def test_the_passes_go_round_in_the_order_given():
    game = load_game("hearts", "passes=across,none,across")
    assert [game.for_round(n).rules.direction for n in range(1, 6)] == [
        "across",
        "none",
        *["across"] * 2,
        "none",
    ]


def test_the_jack_is_taken_when_it_is_on_the_table_and_ducked_when_it_is_only_a_card():
    position = {
        "game": "hearts",
        "direction": "none",
        "seat": 3,
        "played": "2C 3C 4C AC 2D JD 3D",
        "deals": 2000,
    }
    hand = "K753.K84.A74.K6"
    advice = quick_advice(hand, rules="jack=on", **position)
    taken, *others = advice.options
    assert (taken.option, taken.extras["jack"]) == ("AD", 1) and not any(
        each.extras["jack"] for each in others
    )
    assert others[0].loss > 8 and "jack" not in quick_advice(hand, **position).options[0].extras
