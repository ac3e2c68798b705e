"""An address stands for what one seat sees, and a position offers just the moves that can come next."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.games.registry import GAMES
from cbsim.play.moves import next_choice
from cbsim.rules.view import view_of
from cbsim.web.address import Address, address_of
from cbsim.web.analysis import analysis_at
from tests.helpers import HAND, games, played_deals, seeds, turns_of


def choice_at(moves, **keys):
    analysis = analysis_at(Address(**{"hand": HAND} | keys, moves=moves))
    assert analysis.refusal is None
    return next_choice(analysis.deal)


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=6)
@given(data=st.data(), seed=seeds)
def test_the_address_of_a_view_asks_the_same_question(name, data, seed):
    game = data.draw(games(name))
    turns = turns_of(game, played_deals(game, ["random", "basic"] * 2, 1, seed), 0)[:-1]
    for state, _ in [turn for turn in turns if not turn[0].play] + turns[::7]:
        view = view_of(state)
        analysis = analysis_at(address_of(view, Settings()))
        assert analysis.refusal is None and analysis.deal.my_turn
        seen = view_of(analysis.deal.state)
        for part in "seat", "hand", "calls", "played", "played_by", "options", "trump", "turned":
            assert getattr(seen, part) == getattr(view, part)
        assert analysis.request().question.decision == view.decision


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=2)
@given(data=st.data(), seed=seeds, me=st.integers(0, 3))
def test_what_was_really_played_is_always_offered_and_all_that_is_offered_is_taken(name, data, seed, me):
    game = data.draw(games(name))
    for state, action in turns_of(game, played_deals(game, ["random", "basic"] * 2, 1, seed), 0)[:-1]:
        if not state.play or len(state.play.cards) % 3 != 1:  # each place in a trick comes round
            continue
        analysis = analysis_at(address_of(view_of(state, me), Settings()))
        offered = next_choice(analysis.deal).cards
        assert str(action) in offered
        assert analysis.after(offered[-1]).moves[-1] == offered[-1]


@pytest.mark.parametrize("small", ["2H", "xH"])
def test_no_card_is_offered_that_is_mine_or_gone_or_of_a_suit_that_its_seat_is_out_of(small):
    choice = choice_at(f"3 2 3 4 AH {small} 9H 2S", seat="1")
    assert choice.prompt == "Seat 4's lead"
    assert {"AS", "AD", "3C"} <= set(choice.cards)
    assert not [card for card in choice.cards if card in HAND or card == "2S" or card[1] == "H"]


def test_a_card_that_an_x_was_only_taken_for_is_still_offered():
    assert "2H" in choice_at("3 2 3 4 AH xH 9H TH 4H KH", seat="1").cards


def test_only_legal_calls_and_cards_are_offered():
    calls = choice_at("", rules="min-call=2 max-call=5").options
    assert [option.entry for option in calls] == ["2", "3", "4", "5"]
    assert choice_at("3 2 3 4 5H 9H KH", seat="4").cards == ("AH",)


def test_an_impossible_move_keeps_those_before_it():
    analysis = analysis_at(Address(hand=HAND, seat="4", moves="3 2 3 4 5H AH KH"))
    assert analysis.moves == ("3", "2", "3", "4", "5H") and "AH" in analysis.refusal


def test_a_typed_line_becomes_moves_in_their_usual_spelling():
    analysis = analysis_at(Address(hand=HAND, seat="4")).after("3 2 3 4 5h 9 k")
    assert analysis.moves == ("3", "2", "3", "4", "5H", "9H", "KH")


@pytest.mark.parametrize("size", [0, 1, 12])
def test_part_of_a_hand_is_no_fault_and_asks_nothing(size):
    analysis = analysis_at(Address(hand=" ".join(HAND.split()[:size])))
    assert len(analysis.hand) == size and analysis.request() is None


def test_a_later_seat_is_advised_until_another_has_called():
    address = Address(hand=HAND, seat="3")
    asks = [
        bool(analysis_at(msgspec.structs.replace(address, moves=each)).request()) for each in ("", "3", "3 2")
    ]
    assert asks == [True, False, True]


def test_an_address_of_a_newer_format_is_refused():
    with pytest.raises(cbsim.InputError, match="Upgrade cbsim"):
        analysis_at(Address(format="2", hand=HAND))
