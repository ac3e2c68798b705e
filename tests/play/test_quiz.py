"""Choosing exercises and marking answers, with no front end."""

import pytest

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.games.registry import load_game
from cbsim.play.following.address import address_of
from cbsim.play.following.analysis import analysis_at
from cbsim.play.quiz import Exercise, Quiz
from cbsim.positions.question import question_of
from cbsim.reviews.judging import judge_choice
from cbsim.rules.actions import bid_of
from cbsim.rules.view import view_of
from tests.play.deals import random_deal

MORE_DECISIONS = {"euchre": "defend-alone=on", "pinochle": "marriage=on"}


def test_a_quiz_counts_right_answers_and_adds_up_the_cost_of_the_rest():
    quiz = Quiz(load_game(), Settings(deals=500, seed=5))
    exercise = next(quiz.fresh_exercises())
    wrong = quiz.answer(exercise, bid_of(8))
    right = quiz.answer(exercise, wrong.evaluation.best)
    assert (wrong.is_right, right.is_right, quiz.correct_answers, len(quiz.costs)) == (False, True, 1, 2)
    assert quiz.points_lost == wrong.evaluation.statistics[bid_of(8)].loss > 1


def test_every_decision_of_a_game_can_be_asked_and_marked(name, monkeypatch):
    monkeypatch.setattr("cbsim.play.quiz.CANDIDATES", 1)
    monkeypatch.setattr("cbsim.play.quiz.QUICK_PLAYOUTS", 32)
    game = load_game(name, MORE_DECISIONS.get(name))
    for decision in *game.rules.decisions, "card":
        quiz = Quiz(game, Settings(me="basic", opponents="basic", deals=32, seed=1), decision)
        exercise = next(quiz.fresh_exercises())
        assert exercise.question.decision == decision and len(exercise.question.actions) > 1
        marking = quiz.answer(exercise, exercise.question.actions[-1])
        assert marking.chosen in marking.evaluation.statistics
        (_, title), (_, verdict) = exercise.document("Hand 1").blocks[1], quiz.feedback(marking).blocks[0]
        assert title.text.startswith("Hand 1: ") and str(marking.chosen) in verdict.text


def test_the_quiz_ends_where_the_rules_leave_no_choice(monkeypatch):
    monkeypatch.setattr("cbsim.play.quiz.MOST_DEALS_WITH_NO_CHOICE", 5)
    assert not list(Quiz(load_game(rules="min-call=3 max-call=3"), Settings()).fresh_exercises())


def test_the_very_mistake_that_a_review_found_is_marked_wrong_on_the_reviews_own_playouts():
    game, settings = load_game(), Settings(deals=200, opponents="basic")
    turns = [(view_of(state), action) for state, action in random_deal(game, seed=1).turns if state.play]
    judgements = (
        (view, judge_choice(game, view, action, settings)) for view, action in turns if view.options[1:]
    )
    view, judged = next((view, judged) for view, judged in judgements if judged.grade)
    deal = analysis_at(address_of(view, settings)).deal  # as the page asks it
    exercise = Exercise(view_of(deal.state), question_of(game, deal.position), was_reviewed=True)
    marking = Quiz(game, settings).answer(exercise, judged.action)
    assert marking.cost == judged.evaluation.statistics[judged.action].loss > 0


def test_an_illegal_answer_is_not_scored():
    quiz = Quiz(load_game(), Settings(deals=32))
    with pytest.raises(cbsim.InputError, match="14 is not a legal call"):
        quiz.answer(next(quiz.fresh_exercises()), bid_of(14))
    assert quiz.costs == []
