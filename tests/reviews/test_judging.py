"""Judging one decision, naming its kind of mistake, and the command that opens its position."""

import json
import shlex

import pytest

from cbsim.advice.search.settings import Settings
from cbsim.advice.show.command import advice_command
from cbsim.formats.notation.position import read_position
from cbsim.games.kernel_states import kernel_log
from cbsim.games.registry import GAMES, load_game
from cbsim.plumbing.statistics import Estimate
from cbsim.positions.question import question_of
from cbsim.reviews.judging import evaluate_as_a_review_does, judge_choice
from cbsim.reviews.mistake_kinds import kind_of_mistake
from cbsim.rules.actions import action_named, bid_of
from cbsim.rules.deal_log import DealLog
from cbsim.rules.match import Standing
from cbsim.rules.view import view_of
from tests.helpers import HAND, played_deals

STANDINGS = {"hearts": Standing((30, 2, 30, 2)), "spades": Standing((30, 2, 30, 2), bags=(8, 1, 8, 1))}


@pytest.mark.parametrize("name", GAMES)
def test_the_command_of_any_position_asks_the_very_same_question(name, cli):
    game = load_game(name).for_round(2)
    turns = kernel_log(game, played_deals(game, ["casual"] * 4, 32, 3).deal(1), STANDINGS.get(name)).turns
    choices = [(state, action) for state, action in turns if len(state.legal_actions()) > 1]
    one_of_each = {(state.decision, state.to_move % 2): (state, action) for state, action in choices[:-6]}
    settings = Settings(opponents=["basic", "casual:bold=0.5", "basic"], deals=16, in_full=False)
    for state, action in [*one_of_each.values(), next(turn for turn in choices if turn[0].play)]:
        evaluation = evaluate_as_a_review_does(game, view_of(state), action, settings)
        program, *args, _, versus = shlex.split(advice_command(evaluation.question, settings, action))
        status, out, err = cli(*args, "--deals", 16, "--json")
        assert (program, versus, status) == ("cbsim", str(action), 0), err
        answer, judged = json.loads(out), evaluation.to_dict()
        for key in "hand", "played", "calls", "decision", "objective", "opponents", "rules":
            assert answer[key] == judged[key]
        if answer["seat"] == judged["seat"]:  # Hearts numbers the seats anew, which draws other worlds
            assert answer["options"][0]["expected_margin"] == judged["options"][0]["expected_margin"]


@pytest.mark.parametrize(
    ("position", "chosen", "best", "kind"),
    [
        ({}, "5", "4", "calling too high"),
        ({"calls": "3,2,3,4"}, "QS", "AH", "leading trumps"),
        ({"calls": "3,2,3,4"}, "4H", "AH", "leading too low"),
        ({"calls": "3,2,3,4"}, "4H", "2C", "leading the wrong suit"),
        ({"calls": "3,2,3,4", "played": "2S", "seat": 2}, "QS", "3S", "following too high"),
        ({"game": "spades", "rules": "nil"}, "1", "nil", "missing a nil"),
        ({"game": "hearts"}, "QS AH KD", "QS AH 4H", "passing the wrong cards"),
        (
            {"game": "euchre", "hand": "JH JD AS KC 9C", "turned": "9H"},
            "pass",
            "order",
            "passing too readily",
        ),
        ({"game": "euchre", "hand": "JH JD AS KC 9C", "turned": "9H"}, "order-alone", "order", "going alone"),
        (
            {
                "game": "euchre",
                "hand": "JH JD AS KS 9S",
                "turned": "9H",
                "calls": "order",
                "played": "AD",
                "seat": 2,
            },
            "JD",
            "9S",
            "ruffing needlessly",
        ),
    ],
)
def test_a_mistake_is_named_for_how_it_differs_from_the_best_choice(position, chosen, best, kind):
    parts = dict(position)
    game = load_game(parts.pop("game", "callbreak"), parts.pop("rules", None))
    question = question_of(game, read_position(game, parts.pop("hand", HAND), **parts))
    assert (
        kind_of_mistake(question, *(action_named(each, question.actions) for each in (chosen, best))) == kind
    )


def test_a_loss_that_a_second_look_does_not_bear_out_is_not_counted(monkeypatch):
    view = view_of(DealLog.dealt(load_game().rules).with_hand(0, HAND.split()).state)
    assert judge_choice(load_game(), view, bid_of(8), Settings(deals=200)).grade == "blunder"
    monkeypatch.setattr("cbsim.reviews.judging.lead_of", lambda *arguments: Estimate(0.5, 0.4))
    judged = judge_choice(load_game(), view, bid_of(8), Settings(deals=200))
    assert (judged.grade, judged.counted_loss, judged.loss.mean) == (None, 0, 0.5)
