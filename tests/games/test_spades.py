from dataclasses import replace

import pytest

import cbsim
from cbsim.games.registry import load_game
from cbsim.rules.match import Standing
from tests.helpers import HAND, after_cards, legal_names, play_on, without_hands
from tests.positions.asking import quick_advice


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
        ("nil,3,4,3", (0, 4, 4, 5), 0, "nil nil-value=50", (90, 0)),
        ("2,3,2,2", (4, 3, 4, 2), 2, "bag-limit=5 bag-penalty=50", (44 - 50, 1)),
        ("1,3,1,2", (4, 3, 5, 1), 2, "bag-limit=3 bag-penalty=30", (27 - 90, 0)),
        ("5,1,5,1", (6, 1, 5, 1), 0, "ten-for-200=on", (201, 1)),
        ("5,1,5,1", (5, 2, 4, 2), 0, "ten-for-200=on", (-100, 0)),
        ("5,1,4,1", (6, 1, 5, 1), 0, "ten-for-200=on", (92, 2)),
        ("3,3,2,3", (4, 3, 1, 5), 0, "partners=off", (31, 1)),
        ("3,3,2,3", (2, 3, 5, 3), 0, "partners=off", (-30, 0)),
    ],
)
def test_a_deal_is_scored(bids, won, bags, rules, expected):
    assert result(bids, won, bags, rules) == expected


def test_spades_are_broken_only_by_one_played_on_another_suit():
    game = load_game("spades")
    start = play_on(without_hands(game), "3,3,3,3").play
    for played, legal in ("", ("2D",)), ("2S 3S 4S 5S", ("2D",)), ("2H 3H 4H 5S", ("KS", "2D")):
        play = after_cards(start, played)
        assert play.legal(["KS", "2D"]) == legal and play.legal(["KS"]) == ("KS",)


@pytest.mark.parametrize("bids", [None, "3"])
def test_the_top_three_spades_bid_at_least_three(bids):
    assert int(quick_advice("AKQ.862.7543.952", game="spades", bids=bids, deals=4000).best) >= 3


def test_bags_carried_make_the_penalty_likely_and_the_bid_no_lower():
    fresh, laden = (
        quick_advice(HAND, game="spades", bids="3,2,3", bags=f"us={n},them=0", deals=4000) for n in (0, 9)
    )
    assert fresh.table.bag_penalty[0] < 0.001 < laden.table.bag_penalty[0] and int(laden.best) >= int(
        fresh.best
    )


def test_nil_is_offered_only_when_allowed_and_zero_gets_a_note(cli):
    weak = "32.5432.5432.432"
    assert quick_advice(weak, game="spades", rules="nil", deals=500).best == "nil"
    assert "not nil" in cli("advise", HAND, "--game", "spades", "--bids", 0, "--deals", 100)[1]
    assert "--rules nil" in cli("advise", HAND, "--game", "spades", "--bids", "nil")[2]


def test_a_side_that_needs_a_big_deal_to_win_bids_for_it():
    ask = {"game": "spades", "bids": "2,3,2", "deals": 4000}
    assert int(quick_advice(HAND, scores="us=440,them=490", **ask).best) >= int(
        quick_advice(HAND, **ask).best
    )
    with pytest.raises(cbsim.InputError, match="match is over"):
        quick_advice(HAND, scores="510,0", **ask)


def behind(by, rules="app"):
    return without_hands(load_game("spades", rules), None, Standing((100, 100 + by) * 2))


def test_only_a_side_100_behind_may_bid_blind_and_that_counts_double():
    assert "blind-nil" not in legal_names(behind(99)) + legal_names(behind(100, "nil"))
    assert legal_names(behind(100)) == ("look", "blind-nil")
    assert "blind-nil" not in legal_names(play_on(behind(100), "look"))
    deal = play_on(behind(100), "blind-nil,3,look,4,3")
    for won, score in ((0, 4, 4, 5), 240), ((1, 4, 4, 4), -159):
        assert replace(deal, play=replace(deal.play, won=won)).result().scores[0] == score


def test_blind_nil_is_advised_on_the_unseen_hand_only_when_nothing_else_will_do():
    def advice(scores):
        return quick_advice("...", game="spades", rules="app", bids="3,3", scores=scores, deals=4000)

    assert {option.option for option in advice("us=100,them=200").options} == {"look", "blind-nil"}
    assert (advice("us=100,them=200").best, advice("us=370,them=480").best) == ("look", "blind-nil")


def test_the_second_of_a_side_makes_up_its_least_bid_unless_there_is_a_nil():
    start = without_hands(load_game("spades", "nil min-bid=4"))
    assert len(legal_names(start)) == len(legal_names(play_on(start, "nil,3"))) == 14
    assert legal_names(play_on(start, "1,3"))[:2] == ("nil", "3")


def test_without_partners_the_seat_across_is_no_help():
    position = {"game": "spades", "bids": "1,3", "only": "6", "deals": 2000}
    together, alone = (quick_advice(HAND, rules=f"partners={on}", **position) for on in ("on", "off"))
    assert alone.options[0].make == pytest.approx(sum(alone.options[0].tricks[6:]))
    assert together.options[0].make > alone.options[0].make + 0.1


def test_a_bag_that_costs_under_a_point_still_costs_something():
    def margins(penalty):
        rules = f"bag-limit=40 bag-penalty={penalty}"
        (only,) = quick_advice(
            "AKQJT987.A2.A2.A",
            game="spades",
            rules=rules,
            only="1",
            deals=500,
            me="random",
            opponents="basic",
        ).options
        return only.expected_margin

    assert margins(0) - margins(16) > 1
