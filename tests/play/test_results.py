"""What a player is told when a deal or a match ends."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from cbsim.games.registry import load_game
from cbsim.play.results import deal_account, deal_result, match_result
from cbsim.present.document import Heading, Paragraph, Table
from cbsim.rules.deal_log import DealLog
from cbsim.rules.match import Standing
from cbsim.rules.scoreboard import Placing
from tests.play.deals import random_deal


def blocks_of(document, kind):
    return [block for _, block in document.blocks if isinstance(block, kind)]


def spades_account(bids, won, bags=(0, 0, 0, 0), rules="nil"):
    game = load_game("spades", rules)
    state = (
        DealLog.dealt(game.rules, standing=Standing((0, 0, 0, 0), bags=bags))
        .after_calls(bids.split(","))
        .state
    )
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
        "Partner bid nil and took 0: made.",
        "Seat 4 bid 6 and took 7: made.",
        "Seat 2 bid nil and took 1: missed.",
    ]


def test_a_side_that_is_set_is_told_so_and_so_are_its_opponents():
    game = load_game("pinochle")
    end = random_deal(game, seed=0).state
    loser = end.result().scores.index(min(end.result().scores))
    assert deal_account(game, end, loser) == ["Your side is set."]
    assert deal_account(game, end, loser ^ 1) == ["Your side sets them."]


def test_the_table_of_a_deal_adds_its_scores_to_the_totals_so_far():
    game = load_game()
    log = random_deal(game, seed=1)
    log = replace(log, start=replace(log.start, standing=Standing((100, 0, 0, 0))))
    (table,) = blocks_of(deal_result(game, log, me=0), Table)
    call, won, score = log.state.calls[0], log.state.play.won[0], log.result().scores[0] / 10
    assert table.headings == ["", "Called", "Won", "Score", "Total"]
    assert table.rows[0] == ("you", str(call), str(won), f"{score:+.1f}", f"{10 + score:.1f}")


def test_a_deal_that_is_dealt_again_says_why_and_has_no_scores():
    game = load_game(rules="min-total=11")
    document = deal_result(game, DealLog.dealt(game.rules).after_calls("1111"), me=0)
    (why,) = blocks_of(document, Paragraph)
    assert "dealt again" in why.sentences[0] and not blocks_of(document, Table)


@pytest.mark.parametrize(
    ("name", "place", "tied", "win_share", "sentence"),
    [
        ("hearts", 0, True, 0.5, "You finish first, in a tie."),
        ("hearts", 3, False, 0, "You finish last."),
        ("spades", 0, True, 1, "Your side wins."),
        ("spades", 0, True, 0.5, "The sides finish level."),
        ("spades", 2, True, 0, "Your side loses."),
    ],
)
def test_a_placing_is_told_for_a_player_or_a_side(name, place, tied, win_share, sentence):
    document = match_result(load_game(name).rules, Placing(place, tied, win_share, 9, reached_target=True))
    assert [block.text for _, block in document.blocks if isinstance(block, Heading)] == [sentence]


def test_a_match_that_was_stopped_for_its_length_says_so():
    document = match_result(load_game("spades").rules, Placing(0, True, 1, 50, reached_target=False))
    assert "Nobody has reached 500 in 50 deals" in blocks_of(document, Paragraph)[0].sentences[0]
