import pytest

import cbsim
from cbsim.games.registry import load_game
from tests.helpers import HAND
from tests.positions.asking import quick_advice


def test_the_shown_card_is_the_dealers():
    # With the ace of trumps behind us, the king that we lead is taken. Otherwise partner may have it.
    hand = "K.5432.5432.5432"
    wins = [
        quick_advice(hand, game="whist", turned=card, only="KS", deals=2000).card_wins["KS"]
        for card in ("AS", "2S")
    ]
    assert wins[0] < 0.05 and wins[0] < wins[1]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({}, "needs the card that was turned up"),
        ({"turned": "AH"}, "AH cannot be with seat 1 and with seat 4"),
        ({"turned": "KH", "played": "5H 9H 2H", "seat": 4}, "must include KH"),
        ({"turned": "KH", "played": "KH", "seat": 2}, "seat 4 has it"),
        ({"turned": "KH 2H"}, "one card is turned"),
    ],
)
def test_an_impossible_position_is_refused_with_its_cause(flags, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        quick_advice(HAND, game="whist", **flags)


@pytest.mark.parametrize(("hand", "bonus"), [("AKQJ.432.432.432", 4), ("5432.432.432.432", 0)])
def test_honours_score_for_the_side_that_was_dealt_them(hand, bonus):
    position = {"game": "whist", "turned": "AS" if not bonus else "9S", "only": "2H", "deals": 500}
    without, scored = (
        quick_advice(hand, rules={"honours": on}, **position).options[0] for on in (False, True)
    )
    assert scored.expected_score - without.expected_score == pytest.approx(bonus, abs=0.2)


def test_trumps_rotate_and_the_fifth_deal_has_none():
    game = load_game("whist", "trump=rotating")
    assert [game.for_round(round).rules.fixed_trump for round in range(1, 7)] == [*"HDSC", "none", "H"]
    position = {"game": "whist", "rules": "trump=rotating", "seat": 2, "played": "2H", "deals": 100}
    tricks = [
        quick_advice("AKQJT98765432...", trump=trump, **position).options[0].mean_tricks
        for trump in ("S", "NT")
    ]
    assert tricks == [13, 0]
