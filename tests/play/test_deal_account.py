from dataclasses import replace
from types import SimpleNamespace

from cbsim.games.registry import load_game
from cbsim.play.deal_account import deal_account
from cbsim.rules.match import Standing
from tests.helpers import play_on, played_deals, turns_of, without_hands


def spades_account(bids, won, bags=(0, 0, 0, 0), rules="nil"):
    game = load_game("spades", rules)
    state = play_on(without_hands(game, standing=Standing(bags=bags)), bids)
    return deal_account(game, replace(state, play=SimpleNamespace(won=won, over=True)), me=0)


def test_each_sides_bid_is_accounted_for_and_the_bags_are_as_they_now_are():
    assert spades_account("3,4,2,3", (4, 3, 4, 2), bags=(8, 1, 8, 1)) == [
        "Your side bid 5 and took 8: made.",
        "Their side bid 7 and took 5: missed.",
        "Your side reached 10 bags, which costs 100.",
        "Bags: your side has 1, and theirs 1.",
    ]


def test_a_nil_is_accounted_for_apart_from_its_partners_bid():
    assert spades_account("4,nil,nil,6", (5, 1, 0, 7))[:4] == [
        "You bid 4 and took 5: made.",
        "Seat 3 bid nil and took 0: made.",
        "Seat 4 bid 6 and took 7: made.",
        "Seat 2 bid nil and took 1: missed.",
    ]


def test_a_side_that_is_set_is_told_so_and_so_are_its_opponents():
    game = load_game("pinochle")
    end = turns_of(game, played_deals(game, ["random"] * 4, 1), 0)[-1][0]
    loser = end.result().scores.index(min(end.result().scores))
    assert deal_account(game, end, loser) == ["Your side is set."]
    assert deal_account(game, end, loser ^ 1) == ["Your side sets them."]
