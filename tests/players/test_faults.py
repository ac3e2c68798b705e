"""Faults that are common in other bots. Advice and `search` must both avoid each one."""

from dataclasses import replace

import pytest

import cbsim
from cbsim.formats.notation.position import read_position
from cbsim.games.registry import load_game
from cbsim.positions.question import question_of
from cbsim.rules.view import view_of


def advised(hand, **position):
    return cbsim.advise(hand, deals=3000, **position).best


def searched(hand, rules=None, **position):
    game = load_game(rules=rules)
    question = question_of(game, read_position(game, hand, **position))
    hands = game.rules.seating.hands({question.state.to_move: question.position.hand.cards})
    state = replace(question.state, dealt=hands)
    return cbsim.player("search:objective=win" if state.standing.in_match else "search").act(view_of(state))


both = pytest.mark.parametrize("choose", [advised, searched])


@both
@pytest.mark.parametrize("spades", ["AK2", "A32", "AQ9"])
def test_the_last_seat_ruffs_low(choose, spades):
    card = choose(f"{spades}.-.97632.J8532", seat=4, calls="3,3,3,3", played="2H 5H 9H")
    assert card == spades[-1] + "S"


@both
def test_it_plays_on_for_tricks_once_its_call_is_made(choose):
    position = {"calls": "3,3,3,1", "played": "2C 4C 6C AC 2D KD 3D 4D 5H 9H KH"}
    for rules in ("beat=never", "beat=never overtrick=0"):
        assert choose("75.A4.9762.A8753", rules=rules, **position) == "AH"


@both
def test_it_does_not_lead_a_winner_into_a_shown_ruff(choose):
    played = "AH 2H 4S 5H 5D 8D AD 4D"
    assert choose("753.AK4.A762.AJ3", calls="3,3,3,3", played=played) != "KH"


@both
def test_on_the_last_deal_it_makes_a_call_that_can_win(choose):
    # The leader is all but sure of 2 more, to reach 14.5, and a call of four would get us to 14.3 at best.
    assert int(choose("AQ975.A4.KQ7.642", calls="2,2,2", scores="12.5,8,7,9.4")) >= 5


@both
def test_it_sets_the_leader_when_that_wins_the_match(choose):
    # The leader, seat 4, needs one of the last two tricks. For points alone we would cash the king,
    # unless the play tells us that it gains nothing.
    played = """KC 8C AC 2C AH 9H 3H 2H 4H QH 8H 5H KH 4S 7H 6H QC 9C 3C 4C 2D KD 4D 3D AD 7D JD 5D
                TD 9D 2S QD AS 6S 9S 8S 7C JS TC JC 6D TS TH 3S"""
    position = {"seat": 2, "calls": "3,2,1,4", "played": played}
    assert advised("KS JH", objective="score", opponents="random", **position) == "KS"
    assert advised("KS JH", scores="0,20,0,22", opponents="random", **position) == "JH"
    assert choose("KS JH", scores="0,20,0,22", **position) == "JH"
