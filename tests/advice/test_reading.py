"""What advice makes of the table and of its play."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import cbsim
from cbsim.advice.request import read_request
from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.advice.worlds import annealing
from cbsim.games.registry import GAMES, load_game
from cbsim.positions.question import narrowed, question_of
from cbsim.rules.actions import play_card
from cbsim.rules.rules import new_state
from cbsim.rules.scoring import MADE
from cbsim.rules.view import position_of, view_of
from tests.helpers import HAND, play_on, played_deals, positions_of, turns_of

MOON = "2C AC 6C 5C KC 7C 4C 8C QC QS 3C 9C JC 5H 6D TC AD 7D 4D 8D KD 9D 3D TD QD 6H 5D JD 2D 7H"
CALL_OF_SIX = "AH 3H 4H 6H AD 6D 4D 2D 5D 2S 7D 3D KH JS 7H 2H 6C KC 4C 8C AC 7C TC 2C 5C QC JC 3C"


def stopped(game, table, number, cards):
    """Yield how each of a table's deals ends, with its state and next card after so many cards."""
    batch = played_deals(game, table, number, seed=7)
    for lane in range(number):
        in_play = [turn for turn in turns_of(game, batch, lane) if turn[0].play]
        if in_play:
            yield batch.events[lane], *in_play[cards]


def question_at(game, state, card, **changes):
    position = replace(position_of(game.rules, view_of(state)), **changes)
    return narrowed(question_of(game, position), [card])


@pytest.mark.parametrize("name", GAMES)
def test_the_cards_chosen_show_who_holds_what(name):
    game, gains = load_game(name), []
    for _, state, card in stopped(game, ["good"] * 4, 24, 2 * game.rules.trick_rules.hand_size):
        question = question_at(game, state, card)
        read, unread = (
            evaluate(question, Settings(opponents=table, deals=512)).holders for table in ("mixed", "random")
        )
        truth = [(card, seat) for seat in range(4) if seat != state.to_move for card in state.held(seat)]
        gains.append(np.mean([read[card][seat] - unread[card][seat] for card, seat in truth if card in read]))
    assert np.mean(gains) > 3 * np.std(gains) / np.sqrt(len(gains))


@pytest.mark.parametrize("name", GAMES)
def test_holders_account_for_every_unseen_card(name):
    game = load_game(name)
    for decision in game.spec.first_decision, "card":
        hand, flags, view, _ = positions_of(game)[decision]
        answer = read_request(hand, game=name, deals=256, **flags).evaluate().to_dict()
        chances = np.array(list(answer["holders"].values()))
        assert (chances.sum(axis=1) < 1 + 1e-9).all() and not chances[:, flags["seat"] - 1].any()
        if game.rules.pack.copies == 1 and decision == "card":
            assert not set(answer["holders"]) & {*view.hand, *view.played}
            held = len(view.hand) - 1, len(view.hand)
            others = np.delete(chances.sum(axis=0), flags["seat"] - 1).round(6)
            assert set(others) <= {0, *held}


def test_a_pinochle_declarer_is_set_as_often_as_predicted_though_no_meld_is_given():
    game, drifts = load_game("pinochle"), []
    for events, state, card in stopped(game, ["strong"] * 4, 96, 1):
        declarer = game.rules.auction(state.calls).holder
        question = question_at(game, state, card, meld=(None,) * 4)
        answer = evaluate(question, Settings(opponents="strong", deals=256, in_full=False)).of_best
        drifts.append(bool(events[declarer] & MADE) - answer.seat_make[declarer])
    assert abs(np.mean(drifts)) < 0.1


def test_a_heart_is_led_to_set_a_call_of_six():
    position = {"rules": "app", "seat": 1, "calls": "2,6,1,2", "played": CALL_OF_SIX}
    assert cbsim.advise("943.AJ52.AJ5.Q74", deals=20_000, **position).best in ("JH", "5H")


@pytest.mark.parametrize(
    ("plan", "note"),
    [
        ("off", "For your margin over the others, 5H is better"),
        ("on", "That gives up some margin over the others: 5H would bring"),
    ],
)
def test_a_note_says_when_margin_clearly_prefers_another_option(plan, note):
    position = {"rules": "app", "seat": 1, "calls": "2,6,1,2", "played": CALL_OF_SIX, "only": "3S,5H"}
    advice = cbsim.advise("943.AJ52.AJ5.Q74", **position, objective="score", plan=plan, deals=20_000)
    assert advice.best in ("3S", "4S")
    assert note in advice._repr_html_()


def test_the_ace_of_hearts_is_kept_to_stop_a_moon():
    advice = cbsim.advise(
        "5432.A3.6543.543", game="hearts", direction="none", seat=4, played=MOON, deals=20_000
    )
    assert advice.best != "AH"
    assert next(option for option in advice.options if option.option == "AH").loss > 1


def test_calls_of_one_make_a_call_no_less_safe_than_calls_of_two():
    low, usual = (
        cbsim.advise(HAND, rules="app", calls=calls, only=[4], deals=20_000) for calls in ("1,1,1", "2,2,2")
    )
    assert low.options[0].make > usual.options[0].make - 0.01 and not low.warnings


def test_strong_players_with_calls_of_one_are_freer_to_set_you():
    """Their calls are fixed, so they say nothing of the cards."""
    low, usual = (
        cbsim.advise(
            HAND, rules="app", calls=[call] * 3, only=[4], opponents=f"strong:call={call}", deals=30_000
        )
        for call in (1, 2)
    )
    assert low.options[0].make < usual.options[0].make - 0.01


@pytest.mark.parametrize(
    ("hand", "position"),
    [
        (HAND, {"calls": "3,2,3"}),
        (HAND, {"calls": "4,4,3"}),
        (HAND, {"calls": "3,2,3,4", "seat": 4, "played": "5D 9D JD"}),
        ("KS QS AC 9D TH", {"game": "euchre", "turned": "AH", "calls": ["pass"] * 7}),
    ],
)
def test_an_ordinary_auction_is_ordinary(hand, position):
    question, settings, _ = read_request(hand, deals=40_000, **position)
    evaluation = evaluate(narrowed(question, question.actions[-1:]), settings)
    assert evaluation.warnings == [] and evaluation.effective_deals > 2000


def test_many_deals_that_are_worth_few_get_a_warning(monkeypatch):
    """Only a rare style explains this play, so chains that cannot move all descend from a few worlds."""
    monkeypatch.setattr(annealing, "MOST_MOVES_IN_A_STAGE", 0)
    played = (
        "AC 6C 2C 4C 8C 9S 9C TC AD 3D 2D 7D KD 8D 4D 2S QC JS 3C KC 6H AH KH 4H "
        "3S 4S 5S QS 7H TH 6S QH JD 8S QD TS 2H 7S 5H 8H 5D KS 6D"
    )
    answer = read_request("JH 3H 5C", seat=3, calls="4,5,1,3", played=played, deals=16_000).evaluate()
    (warning,) = answer.warnings
    assert answer.effective_deals < 100 and f"worth only about {answer.effective_deals} " in warning


@pytest.mark.parametrize("table", ["mixed", "strong"])
def test_play_that_no_style_explains_gets_a_warning_and_sound_play_does_not(table):
    game = load_game("whist")

    def warnings(players):
        return [
            evaluate(question_at(game, state, card), Settings(opponents=table, deals=256)).warnings
            for _, state, card in stopped(game, players, 20, 40)
        ]

    odd = warnings(["random"] * 4)
    assert sum(map(bool, odd)) >= 10 and "little is read from them" in next(filter(None, odd))[0]
    assert not any(warnings(["strong"] * 4))


def played_at_random(game):
    """Yield each state and next card of a file whose lines have the hands, the turned card and the play."""
    for line in Path(__file__).with_name("random_whist.txt").read_text("utf-8").splitlines():
        *hands, (turned,), (*played, card) = (tuple(re.findall("..", word)) for word in line.split())
        yield play_on(new_state(game.rules, tuple(hands), turned), ",".join(played)), play_card(card)


def test_strangers_who_played_at_random_do_not_make_advice_sure_of_the_wrong_hands():
    game, losses = load_game("whist"), []
    for state, card in played_at_random(game):
        question = question_at(game, state, card)
        truth = [(card, seat) for seat in range(4) if seat != state.to_move for card in state.held(seat)]
        read, unread = (
            evaluate(question, Settings(opponents=table, deals=1024)).holders for table in ("mixed", "random")
        )
        losses.append(np.mean([np.log2(unread[card][seat] / read[card][seat]) for card, seat in truth]))
    assert np.mean(losses) < 0.06


@pytest.mark.parametrize("name", ["callbreak", "hearts"])  # Hearts has a hidden exchange to anneal too
def test_a_seed_gives_one_answer_on_any_number_of_threads(name):
    hand, flags, _, _ = positions_of(load_game(name))["card"]
    one, three = (
        json.dumps(read_request(hand, game=name, deals=17_000, threads=threads, **flags).evaluate().to_dict())
        for threads in (1, 3)
    )
    assert one == three
