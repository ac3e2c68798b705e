"""Naming another seat by a word, and saying what it is void in."""

import re

import pytest

import cbsim
from tests.helpers import HAND, hands_in_worlds
from tests.positions.asking import question

AFTER_A_TRICK = {"calls": "3,2,3,4", "played": "5H 9H KH AH"}


@pytest.mark.parametrize(
    ("position", "word", "seat"),
    [
        ({}, "next", 2),
        ({}, "left", 4),  # Call Break goes anticlockwise
        ({}, "right", 2),
        ({"calls": "3,2"}, "prev", 2),
        (AFTER_A_TRICK, "across", 2),  # the hand shows that we are seat 4
        (AFTER_A_TRICK, "Right", 1),
        ({"game": "spades", "bids": "3"}, "left", 3),
        ({"game": "spades", "bids": "3"}, "partner", 4),
        ({"game": "hearts", "seat": 4}, "left", 1),
    ],
)
def test_a_word_stands_for_a_seat_by_the_games_direction(position, word, seat):
    for known in f"{word}:AS", {word: "AS"}:
        assert question(known=known, **position).position.known[seat - 1] == ("AS",)


def test_the_answer_says_which_seat_was_meant(cli):
    out = cli("advise", HAND, "--known", "left:AS", "--where", "right.hearts == 0", "--deals", 100)[1]
    assert "Seat 4 has AS" in out and "you are taken to be seat 1" in out and "right means seat 2" in out


def test_left_and_right_serve_in_scores_and_expressions():
    by_side = question(scores="me=1,left=2,across=3,right=4", seat=1).position.standing
    assert by_side.totals_from(0) == (10, 40, 30, 20)
    odds = cbsim.odds(HAND, void="prev:H", of=["left.hearts", "right.hearts"], deals=200)
    assert list(odds["mean"] > 0) == [False, True]


@pytest.mark.parametrize(
    ("position", "seat", "suits"),
    [
        ({"void": "2:H"}, 2, "H"),
        ({"void": "next:HD", "calls": "3,2"}, 4, "HD"),
        ({"void": "1:H", **AFTER_A_TRICK}, 1, "H"),  # it began with just the one that it led
        ({"void": "1:C", "calls": "3,2,3,4", "played": "5H xH KH AH"}, 1, "C"),
    ],
)
def test_a_seat_that_is_void_holds_none_of_the_suit_in_any_world(position, seat, suits):
    asked = question(**position)
    held = {card for hands in hands_in_worlds(asked, 200) for card in hands[seat - 1]} - {"5H"}
    assert {card[1] for card in held} == set("SHDC") - set(suits)


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ({"known": "partner:AS"}, "nobody has a partner"),
        ({"known": {"behind": "AS"}}, "next, across, prev, left or right"),
        ({"known": "me:AS"}, "seat 1 is yours"),
        ({"void": "me:H"}, "seat 1 has AH, so it is not out of hearts"),
        ({"void": "2:S", "known": "2:AS"}, "seat 2 has AS, so it is not out of spades"),
        ({"void": "2:H 3:H 4:H"}, "no layout"),
        ({"void": "2:H", "hand": "Qxxxx.Ax.KQx.xxx"}, "beside an x in your hand"),
        ({"void": "2:H", "calls": "3,2,3,4", "played": "5H xH KH AH"}, "name that card"),
    ],
)
def test_a_seat_or_void_that_cannot_be_is_refused(position, cause):
    with pytest.raises(cbsim.InputError, match=re.escape(cause)):
        question(**position)
