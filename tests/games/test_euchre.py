import numpy as np
import pytest

import cbsim
from cbsim.games.registry import load_game
from tests.helpers import sampled_hands
from tests.positions.asking import quick_advice

GAME = load_game("euchre")


def advise(hand, deals=3000, **flags):
    return quick_advice(hand, game="euchre", deals=deals, **flags)


def worlds(hand, **flags):
    return sampled_hands(GAME, hand, 300, **flags)


def test_going_alone_against_the_right_bower_never_takes_five_tricks():
    (alone,) = advise("JD AH KH QH AS", turned="JH", only="order-alone").options
    assert alone.tricks[5] == alone.extras["march"] == 0 < alone.make


def test_the_five_top_trumps_go_alone_and_march():
    best = advise("JH JD AH KH QH", turned="9H", seat=2).options[0]
    assert (best.option, best.expected_score, best.extras["march"], best.extras["euchred"]) == (
        "order-alone",
        4,
        1,
        0,
    )


def test_the_left_bower_is_a_trump_in_following_suit_and_in_voids():
    position = {"turned": "9H", "calls": "order", "seat": 2}
    assert advise("JD AD AS KS 9C", played="AH", **position).table.option.tolist() == ["JD"]
    assert len(advise("JD AS KS 9C TC", played="AD", **position).options) == 5
    # Seat 2 is out of trumps, and seat 3 out of diamonds.
    layouts = worlds("JH AD AS KS 9C", turned="9H", calls="order", played="JH TC TH 9H AD 9D QC TD")
    assert not any("JD" in hands[1] for hands in layouts) and any("JD" in hands[2] for hands in layouts)


def test_a_picked_up_card_is_the_dealers_and_a_turned_down_one_nobodys():
    assert all("9H" in hands[3] for hands in worlds("JH AD AS KS 9C", turned="9H", calls="order", seat=1))
    assert not any(
        "9H" in hand
        for hands in worlds("JH AD AS KS 9C", turned="9H", calls="pass,pass,pass,pass,S")
        for hand in hands
    )


def test_only_the_dealer_knows_the_discard():
    position = {"turned": "9H", "calls": "order", "played": "AD 9D TD", "seat": 4}
    assert any("9C" in hand for hands in worlds("9H JH KD AS KS", **position) for hand in hands)
    assert not any(
        "9C" in hand for hands in worlds("9H JH KD AS KS", discarded="9C", **position) for hand in hands
    )


def test_earlier_passes_are_evidence():
    def right_bower_with_dealer(**flags):
        worlds = sampled_hands(GAME, "AS KS QS TC 9C", 4000, turned="AH", **flags)
        return np.mean(["JH" in hands[3] for hands in worlds])

    assert right_bower_with_dealer(calls="pass,pass,pass,pass") < 0.5 * right_bower_with_dealer()


def test_a_pass_is_worth_the_rest_of_the_auction():
    assert advise("JS JC AS KS AD", turned="9H").options[0].option == "pass"
    assert advise("JS JC AS KS AD", turned="9H", only="pass").options[0].make > 0.1
    (last,) = advise("9S TC QD 9C TD", turned="9H", calls=["pass"] * 7, only="pass").options
    assert (last.expected_score, last.expected_margin, last.tricks[0]) == (0, 0, 1)


def test_the_dealer_discards_one_of_the_first_five_however_the_hand_is_given():
    five, six = (advise(hand, turned="9H", calls="order") for hand in ("JH AH AS KS 9C", "JH AH AS KS 9C 9H"))
    assert five.options == six.options and five.best == "9C" and "9H" not in set(five.table.option)


def test_one_point_from_the_game_there_is_no_gain_in_going_alone():
    hand = "JH JD AH AS 9C"
    assert advise(hand, turned="KH", seat=4).best == "order-alone"
    ranked = advise(hand, turned="KH", seat=4, scores="us=9,them=9").table.set_index("option").win
    assert ranked["order"] >= ranked["order-alone"]


def test_calls_may_be_spelt_out():
    written = advise("JS JC AS KS AD", 100, turned="9H", calls="P pass Pass p spades alone").to_dict()
    assert written["calls"] == ["pass"] * 4 + ["S-alone"] and written["trump"] == "S"


@pytest.mark.parametrize(
    ("hand", "flags", "cause"),
    [
        ("2H JD AH KH QH", {}, "pack has no 2H"),
        ("9H JD AH KH QH", {}, "out of play"),
        ("9H JD AH KH QH", {"calls": "pass,order"}, "9H came to you, so give the 5 cards.*or all 6"),
        ("JH JD AH KH QH", {"calls": "pass,order-alone", "seat": 4}, "seat 4 sits out"),
        ("JH JD AH KH QH", {"calls": "S"}, "pass, order and order-alone"),
        ("JH JD AH KH QH", {"calls": "pass,pass,pass,pass,H"}, "cannot have called 'H'"),
        ("JH JD AH KH QH", {"calls": ["pass"] * 8}, "thrown in"),
        ("JH JD AH KH QH", {"calls": "order,pass"}, "one too many"),
        ("JH JD AH KH QH", {"calls": "order", "discarded": "9C", "seat": 1}, "only the dealer"),
        ("JH JD AH KH QH", {"calls": "order", "played": "AS KS QS", "seat": 4}, "must include 9H"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(hand, flags, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        advise(hand, turned="9H", **flags)


@pytest.mark.parametrize(
    ("said", "call"), [("S", "order"), ("spades alone", "order-alone"), ("pick it up", "order")]
)
def test_to_name_the_turned_suit_in_the_first_round_is_to_order(said, call):
    ask = {"game": "euchre", "turned": "9S", "deals": 10}
    assert (
        quick_advice("JS AS 9D TC KH", calls=f"pass pass pass {said}", **ask).to_dict()["calls"][-1] == call
    )
    assert quick_advice("JS AS 9D TC KH", calls="pass", only=said, **ask).best == call
    with pytest.raises(cbsim.InputError, match="cannot have called"):
        quick_advice("JS AS 9D TC KH", calls=f"pass pass pass pass {said}", **ask)


def options(hand, rules, **flags):
    return {option.option for option in advise(hand, 64, rules=rules, turned="9H", **flags).options}


def test_the_dealers_partner_orders_only_alone_as_a_canadian_loner():
    assert options("JH JD AS KC 9C", "canadian-loner=on", seat=2) == {"pass", "order-alone"}
    assert "order" in options("JH JD AS KC 9C", "canadian-loner=on", seat=3)


def test_a_maker_may_need_a_trump_beside_the_left_bower():
    assert options("JD AD AS KS QS", "need-trump=on") == {"pass"}
    assert options("JD AD AS KS QS", "need-trump=on", calls="pass,pass,pass,pass") == {
        *("pass", "D", "D-alone", "S", "S-alone")
    }
    layouts = sampled_hands(
        load_game("euchre", "need-trump=on"),
        "JH AH KH QH 9C",
        100,
        turned="9H",
        calls="pass,pass,order",
        seat=1,
    )
    assert all("TH" in hands[2] for hands in layouts)


def test_the_dealer_may_bury_the_turned_card_where_the_rules_allow():
    assert "9H" not in options("JH JD AH KH QH", None, calls="order")
    assert (
        advise("JH JD AH KH QH", rules="discard-turned=on", turned="9H", calls="order", only="9H").best
        == "9H"
    )
    table = {"turned": "9H", "calls": "order", "seat": 1, "opponents": "random"}
    with_dealer = [
        advise("JH AH AS KS 9C", rules=rules, **table).holders["9H"][3]
        for rules in (None, "discard-turned=on")
    ]
    assert with_dealer == pytest.approx([1, 5 / 6], abs=0.03)


@pytest.mark.parametrize(
    ("hand", "call", "score"), [("JH JD AH KH QH", "defend-alone", 4), ("9S TS 9C TC 9D", "pass", None)]
)
def test_a_defender_goes_alone_for_four_just_when_its_hand_is_enough(hand, call, score):
    best = advise(hand, rules="defend-alone=on", turned="9H", calls="order-alone").options[0]
    assert best.option == call and score in (None, best.expected_score)
