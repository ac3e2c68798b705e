import pytest

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.games.registry import load_game
from cbsim.play.quiz import Quiz
from cbsim.positions.question import question_of
from cbsim.reviews.judging import judge_choice
from cbsim.rules.actions import bid_of
from cbsim.rules.view import view_of
from cbsim.web.address import address_of
from cbsim.web.analysis import analysis_at
from tests.helpers import played_deals, turns_of


def test_a_quiz_counts_right_answers_and_adds_up_the_cost_of_the_rest():
    quiz = Quiz(load_game(), Settings(deals=500, seed=5))
    exercise = next(quiz.exercises())
    wrong = quiz.answer(exercise.question, bid_of(8))
    quiz.answer(exercise.question, wrong.best)
    assert (quiz.correct_answers, len(quiz.costs)) == (1, 2)
    assert quiz.points_lost == wrong.statistics[bid_of(8)].loss > 1


def test_the_very_mistake_that_a_review_found_is_never_marked_right():
    game, settings = load_game("hearts"), Settings(deals=200)
    quiz, deals = Quiz(game, settings), played_deals(game, ["casual"] * 4, 2, 1)
    for state, action in turns_of(game, deals, 0)[:-1] + turns_of(game, deals, 1)[:-1]:
        view = view_of(state)
        if state.play and len(view.options) > 1 and judge_choice(game, view, action, settings).grade:
            told = analysis_at(address_of(view, settings)).deal  # as the page asks it
            quiz.answer(question_of(game, told.position), action, view_of(told.state))
    assert len(quiz.costs) > 1 and quiz.correct_answers == 0


def test_an_illegal_answer_is_not_scored():
    quiz = Quiz(load_game(), Settings(deals=32), "card")
    with pytest.raises(cbsim.InputError, match="3 is not a legal card"):
        quiz.answer(next(quiz.exercises()).question, bid_of(3))
    assert quiz.costs == []
