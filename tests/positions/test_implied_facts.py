"""What a position leaves unsaid is taken from the rest of it, or asked for, and never silently assumed."""

import json
from dataclasses import replace

import pytest
from hypothesis import given, settings

import cbsim
from cbsim.advice.request import read_request
from cbsim.advice.show.command import advice_command
from cbsim.formats.deals.files import DealFile
from cbsim.rules.match import Standing
from tests.helpers import HAND, games, played_deals, seeds, turns_of
from tests.positions.asking import question, quick_advice

TENTH_BAG_IS_NEAR = {
    "hand": "AD 2D",
    "game": "spades",
    "seat": 4,
    "bids": "3,3,3,2",
    "won": "6,5",
    "trick": "KD 3D 4D",
    "unseen": "3C 4C 5C",
    "deals": 500,
}


def test_a_spades_total_shows_its_bags():
    assert quick_advice(**TENTH_BAG_IS_NEAR, scores="us=448,them=300").best == "2D"
    assert quick_advice(**TENTH_BAG_IS_NEAR, scores="300,448").best == "2D"
    assert quick_advice(**TENTH_BAG_IS_NEAR, scores="us=448,them=300", bags="0,0").best == "AD"


@pytest.mark.parametrize(
    ("rules", "scores", "bags"),
    [
        ("standard", "448,-52", (8, 8, 8, 8)),
        ("bag-limit=5 bag-penalty=50", "448,303", (3, 3, 3, 3)),
        ("nil-value=25", "441,300", (1, 0, 1, 0)),  # without nil, its value moves no total
        ("partners=off", "41,52,63,74", (1, 2, 3, 4)),
        ("bag-limit=7", "0,0", (0, 0, 0, 0)),
    ],
)
def test_the_bags_in_a_total(rules, scores, bags):
    assert question(game="spades", rules=rules, scores=scores, seat=1).position.standing.bags == bags


@pytest.mark.parametrize("rules", ["bag-limit=7", "bag-limit=20", "bag-penalty=25", "nil nil-value=25"])
def test_bags_that_a_total_hides_are_asked_for(rules):
    with pytest.raises(cbsim.InputError, match="scores do not show the bags"):
        question(game="spades", rules=rules, scores="448,300")
    assert question(game="spades", rules=rules, scores="448,300", bags="2,0").position.standing.bags[0] == 2


@settings(max_examples=25)
@given(games("spades"), seeds)
def test_the_bags_read_from_a_total_are_those_that_the_match_brought(game, seed):
    batch, standing = (
        played_deals(game, ["basic", "random"] * 2, 32, seed),
        Standing.start(game.rules.seating, rounds=None),
    )
    for lane in range(6):
        result = game.rules.result(replace(turns_of(game, batch, lane)[-1][0], standing=standing))
        standing = Standing(
            tuple(map(sum, zip(standing.totals, result.scores, strict=True))), bags=result.bags
        )
        for total, bags in zip(standing.totals, standing.bags, strict=True):
            assert (
                game.rules.scoring.bags_shown_by(total) in (bags, None) or not game.rules.scoring.bag_penalty
            )


def test_a_command_that_gives_scores_gives_even_no_bags():
    asked = read_request(HAND, game="spades", scores="448,300", bags="0,0")
    assert "--bags us=0,them=0" in advice_command(asked.question, asked.settings)


@pytest.mark.parametrize(
    ("hand", "rules", "scores", "round"),
    [
        ("AS", None, "70,80,60,90", 12),
        ("AS 9S KH 4D 2C", None, "50,40,60,45", 8),
        ("AS 9S KH 4D 2C", None, "90,100,80,110", 16),
        ("AS 9S KH 4D 2C", "hands=7-1", "3,2,4,14", 3),
        ("Q9753.A4.KQ7.64", None, "0,0,0,0", 1),
        ("Q9753.A4.KQ7.64", None, "150,140,160,130", 23),
    ],
)
def test_the_round_of_oh_hell_follows_from_the_hand(hand, rules, scores, round):
    position = question(hand, game="ohhell", rules=rules, turned="2D", scores=scores).position
    assert position.standing.round == round


def test_an_early_deal_of_oh_hell_is_not_taken_for_the_last():
    advice = quick_advice("AS 9S KH 4D 2C", game="ohhell", turned="3S", scores="30,60,50,45", deals=500)
    assert 0.02 < advice.options[0].win < 0.25 and "round 8, and not 16" in advice.to_dict()["assumed"][0]


def test_a_round_that_is_in_doubt_or_does_not_fit_is_refused():
    position = {"hand": "AS 9S KH 4D 2C", "game": "ohhell", "turned": "3S", "scores": "70,70,75,80"}
    with pytest.raises(cbsim.InputError, match="could be round 8 or round 16"):
        question(**position)
    with pytest.raises(cbsim.InputError, match="round 23 deals 12 cards, but the hand has 5"):
        question(**position, round=23)


@pytest.mark.parametrize(
    ("position", "direction"),
    [
        ({"scores": "10,6,5,5"}, "right"),
        ({"scores": "20,16,11,5"}, "across"),
        ({"scores": "20,16,11,5", "direction": "left"}, "left"),
        ({"scores": "0,26,26,26"}, "right"),  # one moon, and not three deals
        ({"scores": "26,26,26,0", "played": "2C", "hand": "Q9753.A4.KQ7.643", "seat": 2}, "right"),
        ({"scores": "30,26,11,11", "played": "2C", "hand": "Q9753.A4.KQ7.643", "seat": 2}, "none"),
        ({"scores": "-5,11,5,5", "rule": "jack=on"}, "right"),
        ({"scores": "10,6,5,5", "rule": "passes=across,left"}, "left"),
        ({"scores": "10,6,5,6"}, "left"),  # no count of deals gives these
    ],
)
def test_the_direction_of_a_hearts_pass_follows_from_the_scores(position, direction):
    assert question(game="hearts", **{"seat": 1} | position).game.rules.direction == direction


def test_the_answer_says_which_deal_of_hearts_it_took():
    def said(scores):
        return question(game="hearts", seat=1, scores=scores).guesses[0]

    assert "deal 6" in said("20,20,20,18")  # deal 4 has no pass, and no moon can have added to three seats
    assert "do not show which deal" in said("20,20,20,19")


def test_the_answer_says_that_it_took_a_call_break_deal_for_the_last():
    position = {"rules": "app", "seat": 1, "scores": "4,3,2,1"}
    assert question(**position).guesses == ["No round is given, so this is taken for the last of 5."]
    assert not question(**position, round=5).guesses


def test_rounds_that_are_close_together_are_not_told_apart_by_the_totals():
    with pytest.raises(cbsim.InputError, match="could be round 11 or round 13"):
        question("9S 8H", game="ohhell", turned="7S", scores="81,76,83,88")


@pytest.mark.parametrize("totals", ["100 120 130 140", "75 80 80 70"])
def test_a_deal_of_oh_hell_with_totals_is_reviewed_whatever_round_it_names(totals, tmp_path):
    path = tmp_path / "deal"
    path.write_text(f"game: ohhell\ntotals: {totals}\nturned: 2S\ncalls: 0 1 1 1\nhand 1: AS KS QS\n")
    ((_, record),) = DealFile(path)
    assert record.state.standing.round in (10, 14)
    assert cbsim.review(path, deals=200).table["grade"].tolist()[0] == "blunder"
    path.write_text(json.dumps(json.loads(record.line()) | {"round": 23, "rounds": 23}))
    assert cbsim.review(path, deals=200).table["grade"].tolist()[0] == "blunder"


def test_follow_asks_for_a_rotating_trump_and_names_no_round_before_the_hand_shows_it(cli, typing):
    typing()
    status, _, err = cli("follow", "--game=whist", "--rule=trump=rotating", "--seat=1", "--scores=3,2")
    assert status == 2 and "give this deal's trump" in err
    typing("AS 9S KH 4D 2C")
    _, out, _ = cli("follow", "--game=ohhell", "--seat=1", "--scores=50,40,60,45")
    assert "Deal 8 of 23" in out and "Deal 23" not in out


def test_a_side_one_short_of_game_scores_no_honours():
    def score(scores):
        position = {"game": "whist", "rule": "honours=on", "turned": "2S", "seat": 1, "only": "AS"}
        return quick_advice(
            "AKQJ.432.432.432", **position, scores=scores, deals=500, objective="score"
        ).options[0]

    level, one_short, they_are_short = map(score, ("us=0,them=0", "us=4,them=0", "us=0,them=4"))
    assert (
        level.expected_score == they_are_short.expected_score == pytest.approx(one_short.expected_score + 4)
    )
    assert one_short.win < 0.95


@pytest.mark.parametrize("rules", ["standard", "nil"])
@pytest.mark.parametrize("opponents", ["mixed", "strong", "basic"])
def test_partner_never_bids_the_side_past_thirteen(rules, opponents):
    position = {"game": "spades", "rules": rules, "seat": 1, "only": 13, "opponents": opponents}
    assert quick_advice("AKQJT98765432...", **position, deals=500).options[0].make == 1


def test_spades_may_be_led_at_once_only_under_the_rule():
    position = {"game": "spades", "bids": "3,3,3,3", "seat": 1}
    assert "QS" not in map(str, question(**position).actions)
    assert "QS" in map(str, question(**position, rule="spade-lead=any").actions)
    with pytest.raises(cbsim.InputError, match="spade-lead=any"):
        question(**position | {"seat": 2}, played="KS")


def test_a_bid_that_partners_would_leave_too_low_is_raised():
    """With no bids given, partner bids in each world. Under min-bid=13 the side must then bid them all."""
    advice = quick_advice(HAND, game="spades", rule="min-bid=13", seat=3, only="0,1", deals=500)
    assert all(option.expected_score < -125 for option in advice.options)
    assert "raised wherever min-bid" in advice.to_dict()["assumed"][0]
