"""A deal's log gives the same states as applying its actions one by one, and copes with unknown hands."""

from dataclasses import replace

import pytest

from cbsim.errors import AgainstTheRules
from cbsim.games.registry import GAMES, load_game
from cbsim.rules.actions import HIDDEN_EXCHANGE, LOOK, PASS, Decision, give_cards
from cbsim.rules.deal_log import DealLog
from cbsim.rules.match import Standing
from tests.formats.played import random_log


@pytest.mark.parametrize("name", GAMES)
def test_a_log_gives_the_state_at_every_moment(name):
    played = random_log(load_game(name), 3)
    states = [played.start]
    for action in played.actions:
        states.append(states[-1].apply(action))
    log = DealLog(played.start, played.actions)
    assert log.up_to(5).state == states[5]
    assert log.up_to(-1).state == states[-2]
    assert log.turns == log.known_turns == list(zip(states, played.actions, strict=False))
    assert log.is_over and not log.up_to(-1).is_over
    assert log.result() == states[-1].result()
    assert log.before_play.state == next(state for state in states if state.play)
    assert log.played == states[-1].play.cards
    assert hash(log) == hash(played) and log == played


def test_two_lines_of_play_from_one_log_do_not_share_their_states():
    log = random_log(load_game("callbreak"), 1).before_play
    one, other, *_ = log.state.legal_actions()
    assert log.after(one).state.play.cards == one.cards
    assert log.after(other).state.play.cards == other.cards
    assert log.after(one).up_to(-1).after(other).state.play.cards == other.cards
    assert log.state.play.cards == ()


def test_calls_are_checked_and_a_look_at_the_hand_goes_without_saying():
    rules = load_game("spades", rule=["nil=on", "blind-nil=on"]).rules
    log = DealLog.dealt(rules, standing=Standing((0, 200, 0, 200), 3, None))
    called = log.after_calls(["3", "4"])
    assert called.actions[0] == LOOK and len(called.actions) == 3
    assert called.turns == DealLog(log.start, called.actions).turns
    assert called.after_unspoken_actions().actions[3:] == (LOOK,)
    with pytest.raises(AgainstTheRules, match="seat 2 cannot have bid '14'"):
        log.after_calls(["3", "14"])


def test_one_seat_can_log_a_deal_without_seeing_the_other_hands():
    logs = (random_log(load_game("hearts"), seed) for seed in range(20))
    whole = next(log for log in logs if log.state.play.opening_leader == 2)
    end, me = whole.state, 1
    passes = [give_cards(end.gave[me]) if seat == me else HIDDEN_EXCHANGE for seat in range(4)]
    log = DealLog.dealt(whole.rules).after(*passes).after_cards(whole.played)
    log = log.with_hand(me, end.dealt[me]).with_received(me, end.got[me]).with_leader(end.play.opening_leader)
    assert log.state.play == end.play and log.result() == whole.result()
    assert [seat for seat in range(4) if log.knows_hand(seat)] == [me]
    mine = [turn for turn in whole.turns if turn.state.to_move == me]
    assert [(state.held(me), action) for state, action in log.known_turns] == [
        (state.held(me), action) for state, action in mine
    ]


def test_a_hand_that_was_changed_unseen_is_judged_only_in_the_play():
    log = replace(random_log(load_game("callbreak"), 2), swapped=(1,))
    unknown = [turn.state for turn in log.turns if not log.knows_turn(turn)]
    assert [(state.to_move, state.decision) for state in unknown] == [(1, Decision.CALL)]


def test_cards_can_be_put_in_place_of_those_played():
    log = random_log(load_game("whist"), 4).up_to(6)
    first = log.played
    for cards in (*first[:2], first[3], first[2]), first[:3], (*first, "2C"):
        assert log.with_cards(cards).state == log.before_play.after_cards(cards).state


def test_only_the_meld_that_a_seat_showed_is_scored():
    log = random_log(load_game("pinochle"), 1)
    rules, state = log.rules, log.state
    seat = next(seat for seat, call in enumerate(state.calls) if call == PASS and rules.meld(state)[seat])
    assert log.result().scores[seat] > 0
    showing_none = replace(log, meld=(*[None] * seat, ()))
    lost = rules.meld_points(state.hand(seat), state.trump)
    assert showing_none.result().scores[seat] == log.result().scores[seat] - lost
