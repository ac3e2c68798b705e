from dataclasses import replace

import pytest

import cbsim
from cbsim.core.match import Standing
from cbsim.games.registry import load_game
from tests.helpers import HAND, after_cards, play_on, without_hands


def result(bids, won, bags=0, rules=None):
    game = load_game("spades", rules)
    deal = play_on(without_hands(game, None, Standing((-42, 0, -42, 0), bags=(bags, 0, bags, 0))), bids)
    scored = replace(deal, play=replace(deal.play, won=won)).result()
    return scored.scores[0], scored.bags[0]


@pytest.mark.parametrize(
    ("bids", "won", "bags", "rules", "expected"),
    [
        ("3,3,2,3", (4, 3, 3, 3), 0, None, (52, 2)),
        ("3,3,2,3", (4, 5, 0, 4), 3, None, (-50, 3)),
        ("2,3,2,2", (4, 3, 4, 2), 8, None, (44 - 100, 2)),  # bags are counted apart from a score of -42
        ("0,3,4,3", (1, 4, 3, 5), 0, None, (40, 0)),
        ("nil,3,4,3", (0, 4, 4, 5), 0, "nil", (140, 0)),
        ("nil,3,4,3", (1, 4, 3, 5), 0, "nil", (-100 - 40 + 1, 1)),  # the nil's trick is a bag, and no help
    ],
)
def test_scores(bids, won, bags, rules, expected):
    assert result(bids, won, bags, rules) == expected


def test_spades_are_broken_only_by_one_played_on_another_suit():
    game = load_game("spades")
    start = play_on(without_hands(game), "3,3,3,3").play
    for played, legal in ("", ("2D",)), ("2S 3S 4S 5S", ("2D",)), ("2H 3H 4H 5S", ("KS", "2D")):
        play = after_cards(start, played)
        assert play.legal(["KS", "2D"]) == legal and play.legal(["KS"]) == ("KS",)


@pytest.mark.parametrize("bids", [None, "3"])
def test_the_top_three_spades_bid_at_least_three(bids):
    assert int(cbsim.advise("AKQ.862.7543.952", game="spades", bids=bids, deals=4000).best) >= 3


def test_bags_carried_make_the_penalty_likely_and_the_bid_no_lower():
    fresh, laden = (
        cbsim.advise(HAND, game="spades", bids="3,2,3", bags=f"us={n},them=0", deals=4000) for n in (0, 9)
    )
    assert fresh.table.bag_penalty[0] < 0.001 < laden.table.bag_penalty[0] and int(laden.best) >= int(
        fresh.best
    )


def test_nil_is_offered_only_when_allowed_and_zero_gets_a_note(cli):
    weak = "32.5432.5432.432"
    assert cbsim.advise(weak, game="spades", rules="nil", deals=500).best == "nil"
    assert "not nil" in cli("advise", HAND, "--game", "spades", "--bids", 0, "--deals", 100)[1]
    assert "--rules nil" in cli("advise", HAND, "--game", "spades", "--bids", "nil")[2]


def test_a_side_that_needs_a_big_deal_to_win_bids_for_it():
    ask = {"game": "spades", "bids": "2,3,2", "deals": 4000}
    assert int(cbsim.advise(HAND, scores="us=440,them=490", **ask).best) >= int(
        cbsim.advise(HAND, **ask).best
    )
    with pytest.raises(cbsim.InputError, match="match is over"):
        cbsim.advise(HAND, scores="510,0", **ask)
