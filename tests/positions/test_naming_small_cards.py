"""An x among the cards played."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.games.registry import GAMES, load_game
from cbsim.positions.question import question_of
from cbsim.rules.card_notation import read_played
from cbsim.rules.view import position_of, view_of
from tests.helpers import HAND, games, played_deals, seeds, turns_of, with_small_cards
from tests.positions.asking import question, quick_advice


def played_in(played, hand=HAND, **position):
    """Return the cards played, with the one card for each x that a followed deal's record would have."""
    return " ".join(question(hand, played=played, **{"calls": "3,2,3,4"} | position).state.play.cards)


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=10)
@given(data=st.data(), seed=seeds, share=st.sampled_from([0.3, 1]))
def test_any_small_losers_of_a_real_deal_can_be_left_out(name, data, seed, share):
    game, generator = data.draw(games(name)), random.Random(seed)
    turns = turns_of(game, played_deals(game, ["beginner"] * 4, 32, seed), 0)
    states = [state for state, _ in turns if state.play and state.decision]
    for state in generator.sample(states, min(len(states), 2)):
        written = with_small_cards(state.play, state.to_move, generator, share)
        play = question_of(game, replace(position_of(game.rules, view_of(state)), played=written)).state.play
        assert (play.seats, play.won, play.trick) == (state.play.seats, state.play.won, state.play.trick)
        assert [card[1] for card in play.cards] == [card[1] for card in written]


# In these two, no single change to the lowest cards gives a reading that the rules allow.
LATE_IN_CALL_BREAK = (
    "AC 4C xC xC  xS 7S AS xS  xD xD xD 9D  TH JH AH xH  KD xS AD QS  KH xH xH 4S  9C TC KC xC  "
    "xD 8S 3D xH  5C"
)
LATE_IN_HEARTS = (
    "2C 7C xC xC  xC QC xC JC  KS QS TS xS  JS xS 3S AS  6D xD xD 2D  5S xS xS KD  xS AH 7S QH  "
    "xC QD TC JD  KC 9D 5C"
)


def test_a_reading_is_found_that_takes_several_changes():
    named = played_in(LATE_IN_CALL_BREAK, "KS 9S TD 6D QC", calls="4,4,3,2", seat=2).split()
    assert [card[1] for card in named] == [card[1] for card in LATE_IN_CALL_BREAK.split()]
    named = played_in(LATE_IN_HEARTS, "TH 9H TD 8D 7D", game="hearts", calls=None, seat=1).split()
    assert {*named[21:23]} == {"2S", "4S"} and named[24] == "6S"


def test_another_fault_is_not_blamed_on_an_x():
    with pytest.raises(cbsim.InputError, match="9D would be played by seat 3"):
        played_in(LATE_IN_HEARTS, "TH 9H TD 8D 7D", game="hearts", calls=None, seat=3)


def test_an_x_gives_no_seat_a_meld_that_it_did_not_show():
    game, generator = load_game("pinochle"), random.Random(0)
    batch = played_deals(game, ["beginner"] * 4, 64, 5)
    for index in range(64):
        state = [state for state, _ in turns_of(game, batch, index) if state.play and state.decision][-6]
        written = with_small_cards(state.play, state.to_move, generator, 1)
        play = question_of(game, replace(position_of(game.rules, view_of(state)), played=written)).state.play
        for seat in range(4):
            most = game.rules.meld_points((*state.play.played_by(seat), *state.held(seat)), state.trump)
            assert game.rules.meld_points(play.played_by(seat), state.trump) <= most


def test_an_x_forces_no_meld_on_the_hidden_cards():
    named = played_in(
        hand=".KQ.KJ9.",
        game="pinochle",
        seat=1,
        calls="25,26,27,pass,pass,28,29,30,31,pass",
        trump="C",
        passed="AC TC QC",
        received="AH AD 9D",
        meld=["1:KH QH", "2:none", "3:KS QS KH KD AC TC KC QC JC 9C 9C", "4:none"],
        played="KD TD AD QD AH xH KH xH AS xS KS xS QC TC AC xC xC AC 9D TS KS 9H AS QS QH 9C TH TH KC JS",
    )
    assert named.split()[5:8] == ["JH", "KH", "9H"]


def test_an_x_is_the_lowest_card_that_rules_nothing_out():
    assert played_in("5H xH KH AH") == "5H 6H KH AH"  # with the two, seat 2 would have nothing over the five
    assert played_in("5H xH KH AH", game="spades") == "5H 2H KH AH"
    advice = quick_advice(HAND, calls="3,2,3,4", played="5H x KH AH", deals=500)
    assert advice.holders["QH"][1] > 0.1


def test_an_x_leaves_later_cards_and_known_ones_alone():
    assert played_in("5H xH KH AH", known="3:6H") == "5H 7H KH AH"
    assert (
        played_in("5H xH KH AH 4H 6H 8H TH 9H", hand="Q9753..KQ7.642", seat=4, game="spades").split()[1]
        == "2H"
    )


def test_in_a_short_pack_an_x_is_one_of_the_two_lowest_ranks():
    position = {"game": "euchre", "turned": "9H", "calls": "pass,pass,pass,order", "seat": 4}
    assert played_in("AC xC KC", "JH JD 9H QC 9C", **position) == "AC TC KC"


@pytest.mark.parametrize(
    ("written", "cards"),
    [("5h x KH", "5H x KH"), ("5HxHKH", "5H xH KH"), ("5♥, X♥, x", "5H xH x"), ("a small heart", "xH")],
)
def test_an_x_is_read_in_any_spelling(written, cards):
    assert read_played(written) == tuple(cards.split())


@pytest.mark.parametrize(
    ("played", "cause"),
    [
        ("x 5H KH", "needs its suit"),
        ("xH xH xH 4C", "could have won trick 1"),
        ("5H 6H KH xH", "your own card"),
        ("xH 2H 3H 4H", "would have won it"),
        ("KS xS xS QS AS xS xS 3S JS xS xS", "6 x in spades cannot have been played"),
        ("5H xH KH AH 4H 6H", "seat 2's turn"),
        ("5H ...", "one by one"),
    ],
)
def test_an_x_that_cannot_be_read_is_refused_with_the_cause(played, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        played_in(played, seat=4)
