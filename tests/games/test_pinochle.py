import json
from dataclasses import replace

import pytest

import cbsim
from cbsim.games.dealer import draw_deals, fresh_recipe
from cbsim.games.pinochle.meld import cards_shown
from cbsim.games.registry import load_game
from cbsim.kernel.buffers import read_rows
from cbsim.kernel.layout import POINTS
from cbsim.kernel.simd.rng import rng_stream
from cbsim.rules.card_notation import read_cards
from cbsim.rules.rules import new_state
from tests.helpers import (
    after_cards,
    assert_chance,
    dealt_suits,
    play_on,
    played_deals,
    sampled_hands,
    without_hands,
)
from tests.positions.asking import quick_advice

GAME = load_game("pinochle")
WON = {"game": "pinochle", "bids": "25,pass,pass,pass"}


def cards(text):
    return read_cards(text, "cards", GAME.rules.pack)


@pytest.mark.parametrize(
    ("hand", "bonus", "plain"),
    [
        ("H:ATKQJ", 15, 15),
        ("H:ATKKQQJ", 19, 19),
        ("H:AATTKKQQJJ", 150, 30),
        ("H:KQ99", 6, 6),
        ("H:KKQQ", 8, 8),
        ("S:KKQQ C:KQ9", 6, 6),
        ("S:Q D:J", 4, 4),
        ("S:QQ D:JJ", 30, 8),
        ("A.A.A.A", 10, 10),
        ("AA.AA.AA.AA", 100, 20),
        ("KK.KK.KK.KK", 80, 16),
        ("QQ.QQ.QQ.QQ", 60, 12),
        ("JJ.JJ.JJ.JJ", 40, 8),
        ("KQ.KQ.KQJ.KQ", 28, 28),  # the queen of spades serves in all three classes
    ],
)
def test_the_meld_table(hand, bonus, plain):
    assert GAME.rules.meld_points(cards(hand), "H") == bonus
    assert load_game("pinochle", "doubles=plain").rules.meld_points(cards(hand), "H") == plain
    assert sorted(cards_shown(cards(hand), "H")) == sorted(cards(hand.replace("C:KQ9", "C:KQ")))


def test_hands_match_the_exact_figures():
    deals = draw_deals(GAME, fresh_recipe(GAME), 0, 400_000, rng_stream("pinochle"))
    for seat in 0, 3:
        spades, hearts, diamonds, clubs = dealt_suits(deals)[seat]
        assert_chance(spades >> 6 & diamonds >> 4 & 1, 0.18571)
        assert_chance(spades >> 5 & diamonds >> 3 & 1, 0.00254)
        assert_chance((spades & hearts & diamonds & clubs) >> 12, 0.02762)
        assert_chance(hearts & 0x1550 == 0x1550, 0.00959)


@pytest.mark.parametrize("policy", ["random", "basic", "strong"])
def test_trick_points_always_total_25(policy):
    points = read_rows(played_deals(GAME, [policy] * 4, 3200).rows, POINTS, 4)
    assert set(points.sum(axis=1)) == {25}


@pytest.mark.parametrize(
    ("played", "hand", "legal"),
    [
        ("KS", "AS KS 9S", "AS"),
        ("KS", "KS 9S", "KS 9S"),  # matching is not beating
        ("KS 9H", "AS 9S", "AS 9S"),
        ("KS QH", "KH JH AD", "KH"),
        ("KS QH", "QH JH AD", "QH JH"),
        ("KS", "AD AD 9C", "AD 9C"),
    ],
)
def test_the_legal_cards_are_those_that_the_rules_allow(played, hand, legal):
    play = after_cards(without_hands(GAME).start_play("H").play, played)
    assert " ".join(play.legal(hand.split())) == legal and not play.would_win(played.split()[-1])


@pytest.mark.parametrize(
    ("won", "points", "scores"),
    [((6, 6), (10, 15), (-28, 19)), ((7, 5), (13, 12), (28, 16)), ((12, 0), (25, 0), (40, 0))],
)
def test_a_deal_is_scored(won, points, scores):
    deal = play_on(new_state(GAME.rules, [cards("H:ATKQJ"), cards("QS JD"), (), ()]), "28,pass,pass,pass,H")
    play = replace(deal.start_play("H").play, won=(*won, 0, 0), points=(*points, 0, 0))
    assert replace(deal, play=play).result().scores[:2] == scores


def test_the_dealer_takes_it_at_the_minimum_if_the_rest_pass():
    deal = play_on(without_hands(GAME), "pass,pass,pass")
    assert (deal.decision, GAME.text.contract(deal, None)) == ("trump", "seat 4 declares at 25")


@pytest.mark.parametrize("bids", [None, "25,pass,pass,pass"])
def test_the_return_keeps_a_double_pinochle(bids):
    advice = quick_advice("S:QQK H:JQKA C:Q D:JJQKTAA", game="pinochle", bids=bids, trump="D", deals=64)
    kept = advice.to_dict()["meld"]["D"]
    assert advice.to_dict()["decision"] == "return" and not {"QS", "JD"} & set(advice.best.split())
    assert {"name": "double pinochle", "cards": ("QS", "JD") * 2, "points": 30} in kept


def test_the_order_in_which_cards_are_typed_does_not_matter():
    hand = list(cards("S:QQK H:JQKA C:Q D:JJQKTAA"))
    one, other = (
        quick_advice(typed, game="pinochle", trump="D", only="KS JH QC", deals=200)
        for typed in (hand, hand[::-1])
    )
    assert one.options == other.options


def test_a_good_hand_is_worth_a_higher_bid_and_a_poor_one_passes():
    good, poor = (
        quick_advice(hand, game="pinochle", deals=500).to_dict()
        for hand in ("A.AATKQJ9.AT.AT", "J99.J99.Q99.J99")
    )
    assert good["best"] != "pass" and good["limit"] > 40 and len(good["options"]) == 10
    assert (poor["best"], poor["limit"]) == ("pass", None)


def test_shown_meld_fixes_those_cards_and_denies_any_more():
    parts = {"calls": WON["bids"], "trump": "H", "meld": "2:KS QS 3:none"}
    for hands in sampled_hands(GAME, "K9.AATKQJ.AT.AT", 200, **parts):
        assert (sorted(cards_shown(hands[1], "H")), cards_shown(hands[2], "H")) == (["KS", "QS"], ())


@pytest.mark.parametrize(
    ("hand", "flags", "cause"),
    [
        ("AAA.ATK.ATK.ATK", {}, "only two"),
        ("AA.ATKQ.ATK.ATK", {"bids": "24"}, "pass and 25 to 250"),
        ("AA.ATKQ.ATK.ATK", {"bids": "26,26"}, "pass and 27 to 250"),
        ("AA.ATKQ.ATK.ATK", {"bids": "26", "trump": "H"}, "three seats have passed"),
        ("AA.ATKQ.ATK.ATK", {"meld": "2:KS QS"}, "three seats have passed"),
        ("AA.ATKQ.ATK.ATK", {"seat": 2}, "seat 1's turn"),
        ("AA.ATKQ.ATK.ATK", {"trump": "H", "meld": "2:KS JS", **WON}, "scores nothing"),
        ("AA.ATKQ.ATK.ATK", {"trump": "H", "meld": "1:KH QH", **WON}, "also had meld"),
        ("AA.ATKQ.ATK.ATK", {"trump": "H", "meld": "2:AS AH AD AC", **WON}, "too few"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(hand, flags, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        quick_advice(hand, **{"game": "pinochle"} | flags)


def test_a_return_is_not_judged_where_the_cards_received_are_unknown(cli, tmp_path):
    lines = (
        "game: pinochle",
        "bids: 25 pass pass pass",
        "trump: D",
        "hand 1: A9.AAK9.ATKQ.JJ",
        "passed 1: 9S 9H JC",
    )
    (tmp_path / "deal").write_text("\n".join(lines))
    status, out, _ = cli("review", tmp_path / "deal", "--deals", 32, "--json")
    assert status == 0 and [each["decision"] for each in json.loads(out)["decisions"]] == ["bid", "trump"]


def test_counting_in_tens_gives_the_same_advice_ten_times_over():
    ones, tens = (
        quick_advice("KQ9.ATKQJ9.AJ.T", game="pinochle", rules=f"scale={scale}", bids=25 * scale, deals=200)
        for scale in (1, 10)
    )
    assert tens.best == ones.best + "0"
    assert tens.options[0].expected_score == pytest.approx(10 * ones.options[0].expected_score)
    assert load_game("pinochle", "scale=10").rules.match.target == 1500


def test_with_no_pass_the_play_follows_the_naming_of_trump():
    assert (
        quick_advice("KQ9.ATKQJ9.AJ.T", rules="pass-cards=0", trump="H", deals=32, **WON).to_dict()[
            "decision"
        ]
        == "card"
    )


def test_a_declarer_names_a_suit_with_a_marriage_or_is_set():
    def options(hand):
        return {
            each.option: each for each in quick_advice(hand, rules="marriage=on", deals=32, **WON).options
        }

    assert set(options("KQ9.ATKQJ9.AJ.T")) == {"S", "H"}
    assert options("AK9.AATTKJ.AJ.T")["concede"].expected_score == -25


@pytest.mark.parametrize(("rule", "keeps_meld"), [("trick", True), ("counter", False)])
def test_a_trick_with_no_points_may_not_save_the_meld(rule, keeps_meld):
    hands = tuple(map(cards, ["AATTKKQQJJ99...", ".AATTKKQQJJ99..", "..AATTKKQQJJ99.", "...AATTKKQQJJ99"]))
    rules = load_game("pinochle", f"pass-cards=0 save-meld={rule}").rules
    deal = play_on(new_state(rules, hands), "25,pass,pass,pass,S")
    ended = replace(deal, play=replace(deal.play, won=(11, 1, 0, 0), points=(25, 0, 0, 0)))
    assert ended.result().scores[1] == 8 * keeps_meld


def test_a_stuck_dealer_that_named_trump_was_dealt_its_marriage():
    game = load_game("pinochle", "marriage=on")
    position = {"bids": "pass,pass,pass", "trump": "H", "seat": 1, "played": "AS"}
    for hands in sampled_hands(game, "AJ9.AT9.KJ9.TQ9", 512, **position):
        assert {"KH", "QH"} <= {*hands[1], *hands[3]}


def test_a_target_that_is_given_is_kept_at_any_scale():
    house = load_game("pinochle", "scale=10 target=150").rules.house
    assert house["target"] == load_game("pinochle", str(house)).rules.house["target"] == "150"
