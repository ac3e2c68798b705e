"""Choosing exercises and marking answers, with no front end."""

import pytest

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.games.registry import load_game
from cbsim.play import quiz
from cbsim.play.following.address import address_of
from cbsim.play.following.analysis import analysis_at
from cbsim.positions.question import question_of
from cbsim.reviews.judging import judge_choice
from cbsim.rules.actions import bid_of
from cbsim.rules.view import view_of
from tests.play.deals import random_deal

MORE_DECISIONS = {"euchre": "defend-alone=on", "pinochle": "marriage=on"}


def first_exercise(game, settings, decision=None):
    return quiz.fresh_exercise(game, next(quiz.fresh_positions(game, settings, decision)))


def test_a_quiz_counts_right_answers_and_adds_up_the_cost_of_the_rest():
    settings = Settings(deals=500, seed=5)
    exercise = first_exercise(load_game(), settings)
    wrong = quiz.mark(exercise, bid_of(8), settings)
    right = quiz.mark(exercise, wrong.evaluation.best, settings)
    assert (wrong.is_right, right.is_right, right.cost) == (False, True, 0)
    assert wrong.cost == wrong.evaluation.statistics[bid_of(8)].loss > 1
    _, score = quiz.final_score([wrong.cost, right.cost]).blocks[-1]
    assert score.text == f"You found 1 of 2, and lost {wrong.cost / 2:.2f} points a hand."


def test_every_decision_of_a_game_can_be_asked_and_marked(name, monkeypatch):
    monkeypatch.setattr("cbsim.play.quiz.CANDIDATES", 1)
    monkeypatch.setattr("cbsim.play.quiz.QUICK_PLAYOUTS", 32)
    game = load_game(name, MORE_DECISIONS.get(name))
    settings = Settings(me="basic", opponents="basic", deals=32, seed=1)
    for decision in *game.rules.decisions, "card":
        exercise = first_exercise(game, settings, quiz.read_decision(game, decision.upper()))
        assert exercise.question.decision == decision and len(exercise.question.actions) > 1
        marking = quiz.mark(exercise, exercise.question.actions[-1], settings)
        assert marking.chosen in marking.evaluation.statistics
        (_, title), (_, verdict) = exercise.document("Hand 1").blocks[1], marking.document().blocks[0]
        assert title.text.startswith("Hand 1: ") and str(marking.chosen) in verdict.text


def test_the_quiz_ends_where_the_rules_leave_no_choice(monkeypatch):
    monkeypatch.setattr("cbsim.play.quiz.MOST_DEALS_WITH_NO_CHOICE", 5)
    assert not list(quiz.fresh_positions(load_game(rules="min-call=3 max-call=3"), Settings()))


def test_the_very_mistake_that_a_review_found_is_marked_wrong_on_the_reviews_own_playouts():
    game, settings = load_game(), Settings(deals=200, opponents="basic")
    log = random_deal(game, seed=1)
    judgements = (
        (index, judge_choice(game, view_of(state), action, settings))
        for index, (state, action) in enumerate(log.turns)
        if state.play and state.legal_actions()[1:]
    )
    index, judged = next((index, judged) for index, judged in judgements if judged.grade)
    so_far = log.up_to(index)
    deal = analysis_at(address_of(so_far, so_far.state.to_move, settings)).deal  # as the page asks it
    exercise = quiz.Exercise(question_of(game, deal.position), view_of(deal.state))
    marking = quiz.mark(exercise, judged.action, settings)
    assert marking.cost == judged.evaluation.statistics[judged.action].loss > 0


def test_an_illegal_answer_or_an_unknown_kind_of_decision_is_refused():
    game, settings = load_game(), Settings(deals=32)
    with pytest.raises(cbsim.InputError, match="14 is not a legal call"):
        quiz.mark(first_exercise(game, settings), bid_of(14), settings)
    with pytest.raises(cbsim.InputError, match="unknown decision 'discard'"):
        quiz.read_decision(game, "discard")
