import pytest

import cbsim
from cbsim.api.quiz import Quiz
from cbsim.core.actions import bid_of
from cbsim.games.registry import load_game
from cbsim.search.settings import Settings


def test_a_quiz_counts_right_answers_and_adds_up_the_cost_of_the_rest():
    quiz = Quiz(load_game(), Settings(deals=500, seed=5))
    exercise = next(quiz.exercises())
    wrong = quiz.answer(exercise.question, bid_of(8))
    quiz.answer(exercise.question, wrong.best)
    assert (quiz.correct_answers, len(quiz.costs)) == (1, 2)
    assert quiz.points_lost == wrong.statistics[bid_of(8)].loss > 1


def test_an_illegal_answer_is_not_scored():
    quiz = Quiz(load_game(), Settings(deals=32), "card")
    with pytest.raises(cbsim.InputError, match="3 is not a legal card"):
        quiz.answer(next(quiz.exercises()).question, bid_of(3))
    assert quiz.costs == []
