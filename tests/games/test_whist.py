import pytest

import cbsim
from tests.helpers import HAND


def test_the_shown_card_is_the_dealers():
    # With the ace of trumps behind us, the king that we lead is taken. Otherwise partner may have it.
    hand = "K.5432.5432.5432"
    wins = [
        cbsim.advise(hand, game="whist", turned=card, only="KS", deals=2000).card_wins["KS"]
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
def test_impossible_positions(flags, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        cbsim.advise(HAND, game="whist", **flags)
