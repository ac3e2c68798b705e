from dataclasses import replace

import numpy as np
import pytest

import cbsim
from cbsim.advice.advise import pose
from cbsim.advice.reading import read_position
from cbsim.advice.trial import trial_of
from cbsim.engine import deals as rows
from cbsim.engine.rng import stream
from cbsim.games.pinochle import meld
from cbsim.games.playout import draw, fresh_dealing
from cbsim.games.registry import load_game
from cbsim.notation.cards import read_cards
from tests.helpers import assert_chance, play_on, played_deals

GAME = load_game("pinochle")
WON = {"game": "pinochle", "bids": "25,pass,pass,pass"}


def cards(text):
    return read_cards(text, "cards", GAME.pack)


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
    assert [meld.worth(cards(hand), "H", doubles) for doubles in (True, False)] == [bonus, plain]
    assert sorted(meld.shown(cards(hand), "H")) == sorted(cards(hand.replace("C:KQ9", "C:KQ")))


def test_hands_match_the_exact_figures():
    deals = draw(GAME, fresh_dealing(GAME), 0, 400_000, stream("pinochle"))
    for seat in 0, 3:
        spades, hearts, diamonds, clubs = rows.rows_of(deals, rows.DEALT + 4 * seat)
        assert_chance(spades >> 6 & diamonds >> 4 & 1, 0.18571)
        assert_chance(spades >> 5 & diamonds >> 3 & 1, 0.00254)
        assert_chance((spades & hearts & diamonds & clubs) >> 12, 0.02762)
        assert_chance(hearts & 0x1550 == 0x1550, 0.00959)


@pytest.mark.parametrize("policy", ["random", "basic", "strong"])
def test_trick_points_always_total_25(policy):
    assert set(np.sum(rows.rows_of(played_deals(GAME, [policy] * 4, 3200), rows.POINTS), axis=0)) == {25}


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
def test_legal_cards(played, hand, legal):
    play = GAME.lead_off(GAME.start([()] * 4), "H").play
    for card in played.split():
        play = play.after(card)
    assert " ".join(play.legal(hand.split())) == legal and not play.would_win(played.split()[-1])


@pytest.mark.parametrize(
    ("won", "points", "scores"),
    [((6, 6), (10, 15), (-28, 19)), ((7, 5), (13, 12), (28, 16)), ((12, 0), (25, 0), (40, 0))],
)
def test_scores(won, points, scores):
    deal = play_on(GAME, GAME.start([cards("H:ATKQJ"), cards("QS JD"), (), ()]), "28,pass,pass,pass,H")
    play = replace(GAME.lead_off(deal, "H").play, won=(*won, 0, 0), points=(*points, 0, 0))
    assert GAME.result(replace(deal, play=play)).scores[:2] == scores


def test_the_dealer_takes_it_at_the_minimum_if_the_rest_pass():
    deal = play_on(GAME, GAME.start([()] * 4), "pass,pass,pass")
    assert (deal.decision, GAME.contract(deal)) == ("trump", "seat 4 declares at 25")


@pytest.mark.parametrize("bids", [None, "25,pass,pass,pass"])
def test_the_return_keeps_a_double_pinochle(bids):
    advice = cbsim.advise("S:QQK H:JQKA C:Q D:JJQKTAA", game="pinochle", bids=bids, trump="D", deals=64)
    kept = advice.to_dict()["meld"]["D"]
    assert advice.to_dict()["decision"] == "return" and not {"QS", "JD"} & set(advice.best.split())
    assert {"name": "double pinochle", "cards": ("QS", "JD") * 2, "points": 30} in kept


def test_the_order_in_which_cards_are_typed_does_not_matter():
    hand = list(cards("S:QQK H:JQKA C:Q D:JJQKTAA"))
    one, other = (
        cbsim.advise(typed, game="pinochle", trump="D", only="KS JH QC", deals=200)
        for typed in (hand, hand[::-1])
    )
    assert one.options == other.options


def test_a_good_hand_is_worth_a_higher_bid_and_a_poor_one_passes():
    good, poor = (
        cbsim.advise(hand, game="pinochle", deals=500).to_dict()
        for hand in ("A.AATKQJ9.AT.AT", "J99.J99.Q99.J99")
    )
    assert good["best"] != "pass" and good["limit"] > 40 and len(good["options"]) == 10
    assert (poor["best"], poor["limit"]) == ("pass", None)


def test_shown_meld_fixes_those_cards_and_denies_any_more():
    position = read_position(GAME, "K9.AATKQJ.AT.AT", calls=WON["bids"], trump="H", meld="2:KS QS 3:none")
    worlds = trial_of(pose(GAME, position), 1).worlds(0, 200)
    for hands in (rows.hands_of(rows.one_deal(worlds, index), GAME.pack) for index in range(200)):
        assert (sorted(meld.shown(hands[1], "H")), meld.shown(hands[2], "H")) == (["KS", "QS"], ())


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
def test_impossible_positions(hand, flags, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        cbsim.advise(hand, **{"game": "pinochle"} | flags)
