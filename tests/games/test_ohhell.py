from dataclasses import replace

import pytest

import cbsim
from cbsim.games.registry import load_game
from tests.helpers import HAND, play_on, without_hands
from tests.positions.asking import quick_advice


def test_a_match_runs_down_to_one_card_and_back():
    game = load_game("ohhell")
    sizes = [
        game.for_round(round).rules.trick_rules.hand_size for round in range(1, game.rules.match.length + 1)
    ]
    assert sizes == [*range(12, 0, -1), *range(2, 13)]


@pytest.mark.parametrize(("rules", "zero"), [(None, 15), ("zero=plain", 10)])
def test_a_deal_is_scored(rules, zero):
    game = load_game("ohhell", rules).for_round(3)
    deal = play_on(without_hands(game, "2S"), "0,3,3,0")
    assert replace(deal, play=replace(deal.play, won=(0, 3, 5, 2))).result().scores == (zero, 13, 5, 2)


def test_the_trump_ace_bids_one_whatever_the_others_bid():
    best = quick_advice("AS", game="ohhell", turned="2S", bids="1,1,0", deals=200).options[0]
    assert (best.option, best.make, best.expected_score) == ("1", 1, 11)


@pytest.mark.parametrize(("hook", "options"), [("on", ["1"]), ("off", ["0", "1"])])
def test_a_hooked_dealer_is_not_offered_the_bid_that_adds_up(hook, options):
    advice = quick_advice("2H", game="ohhell", rules={"hook": hook}, turned="2S", bids="1,0,0", deals=200)
    assert sorted(advice.table.option) == options


def test_the_turned_card_is_out_of_play_and_so_may_others_be():
    def king(turned):
        return quick_advice("KS", game="ohhell", turned=turned, only="1", deals=20_000).options[0].make

    assert king("AS") == 1 and king("2S") == pytest.approx(1 - 3 / 50, abs=0.006)


def test_the_hand_gives_its_size_whether_as_dealt_or_as_held():
    ask = {"game": "ohhell", "turned": "2S", "bids": "1,1,0,0", "played": "AH 2H 3H 4H", "deals": 100}
    assert quick_advice("AH KD 3C", **ask).options == quick_advice("KD 3C", seat=1, **ask).options


@pytest.mark.parametrize(
    ("hand", "flags", "cause"),
    [
        (HAND, {}, "1 to 12 cards"),
        ("AS ...", {}, "cannot end it"),
        ("2S", {}, "out of play"),
        ("AS", {"round": "5/23"}, "round 5 deals 8"),
        ("AS", {"bids": "2"}, "0 and 1"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(hand, flags, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        quick_advice(hand, game="ohhell", turned="2S", **flags)


@pytest.mark.parametrize(
    ("run", "sizes"), [("7-1", [7, 6, 5, 4, 3, 2, 1]), ("3-1-1-3", [3, 2, 1, 1, 2, 3]), ("12 - 13", [12, 13])]
)
def test_any_run_of_hands_can_be_played(run, sizes):
    match = load_game("ohhell", {"hands": run}).rules.match
    assert [setup["hand_size"] for setup in match.setups] == sizes and match.length == len(sizes)


@pytest.mark.parametrize(("scoring", "scores"), [("exact", (10, 13, 0, 0)), ("penalty", (10, 13, -2, -2))])
def test_a_miss_scores_nothing_or_less(scoring, scores):
    deal = play_on(without_hands(load_game("ohhell", f"app scoring={scoring}"), "2S"), "0,3,3,0")
    assert replace(deal, play=replace(deal.play, won=(0, 3, 5, 2))).result().scores == scores


def test_thirteen_cards_have_no_trumps():
    position = {"game": "ohhell", "rules": "hands=1-13", "deals": 200}
    best = quick_advice("AKQJT98765432...", seat=2, bids="3", **position).options[0]
    assert (best.option, best.mean_tricks) == ("0", 0)  # it can never get the lead
    with pytest.raises(cbsim.InputError, match="no card is turned"):
        quick_advice(HAND, turned="2S", **position)
