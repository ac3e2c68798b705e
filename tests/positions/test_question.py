import json

import pytest

import cbsim
from tests.helpers import HAND
from tests.positions.asking import quick_advice

AFTER_A_TRICK = {"calls": "3,2,3,4", "played": "5H 9H KH AH", "deals": 500}


def test_every_legal_card_is_ranked_and_equals_are_shown_together(cli):
    args = "advise", HAND, "--calls", "3,2,3,4", "--played", "5H 9H", "--played", "KH AH", "--deals", 500
    answer, text = json.loads(cli(*args, "--json")[1]), cli(*args, "--full")[1]
    options = {option.pop("option"): option for option in answer["options"]}
    assert (answer["decision"], answer["seat"], answer["equivalent"]) == ("card", 4, [["KD", "QD"]])
    assert set(options) == set(HAND.split()) - {"AH"} and options["KD"] == options["QD"]
    assert (
        text.startswith("♠Q9753 ♥4 ♦KQ7 ♣642, seat 4, called 4, won 1, trick 2, to lead") and "KD QD" in text
    )


def test_the_hand_may_be_as_dealt_or_as_still_held():
    assert (
        quick_advice(HAND, **AFTER_A_TRICK).options == quick_advice(HAND[3:], seat=4, **AFTER_A_TRICK).options
    )


def test_only_takes_any_spelling():
    assert set(quick_advice(HAND, only="k♦,C2", **AFTER_A_TRICK).table.option) == {"KD", "2C"}


def test_known_cards_are_pinned():
    def queen(known):
        return quick_advice(HAND, seat=1, known=known, only=[4], deals=4000).card_wins["QS"]

    assert queen({2: "AS KS"}) == queen(['2:"AS"', "2:KS"]) != queen("4:AS KS")
    advice = quick_advice(HAND, known="1:AD", only="KD", **AFTER_A_TRICK)
    assert advice.card_wins["KD"] == 0


@pytest.mark.parametrize(
    ("hand", "settings", "cause"),
    [
        (
            HAND,
            {"played": "5H 9H KH 4H"},
            "in trick 1 you played 4H holding AH, but must beat KH if able.*--rules call-bridge",
        ),
        (HAND, {"played": "5H 2S KH 4H"}, "must beat KH if able. The preset bhoos allows it"),
        (HAND, {"played": "5H 9H KH 2C"}, "holding AH, but must follow hearts if able.$"),
        (HAND, {"played": "5H 3C KH AH 4H 9H 2H 3H"}, "in trick 1 seat 2 played 3C holding"),
        (HAND, {"played": "5H 3H KH AH", "known": "2:QH"}, "seat 2 played 3H holding QH"),
        (
            HAND,
            {"played": "5H 9H KH AH 4H 2S 4S 6S"},
            "in trick 2 seat 3 played 6S, but must follow hearts.*it was able",
        ),
        (HAND, {"played": "5H 9H KH AH 2C"}, "it is seat 1's turn"),
        (
            HAND,
            {"played": "5H 9H KH AH", "seat": 2},
            "in trick 1 9H would be played by seat 2, but that seat already has 13 others",
        ),
        (HAND[3:], {"played": "5H 9H KH AH"}, "add --seat 4"),
        (HAND[6:], {"played": "5H 9H KH AH", "seat": 4}, "come to 12, not 13"),
        (HAND, {"played": "5H 5H"}, "5H is given 2 times"),
        (HAND, {"played": "5H", "calls": "3,2"}, "all four calls"),
        (HAND, {"played": "5H 9H KH AH", "known": "1:KH"}, "KH would be played by seat 3, but seat 1 has it"),
        (HAND, {"played": "5H 9H KH AH", "known": "AS"}, "with their seat"),
        ("AH ...", {}, "name every card"),
    ],
)
def test_an_impossible_history_names_the_trick_the_card_and_the_rule(hand, settings, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        quick_advice(hand, **{"calls": "3,2,3,4"} | settings)
