import numpy as np
import pytest

from cbsim.advice.search.playouts import PlayoutRunner
from cbsim.advice.search.settings import Settings
from cbsim.games.registry import GAMES, load_game
from cbsim.kernel.tally import Measure
from cbsim.plumbing.parallel import Block
from cbsim.positions.question import question_for_advice
from cbsim.rules.view import position_of
from tests.helpers import positions_of


def questions(name):
    game = load_game(name)
    for _, _, view, _ in positions_of(game).values():
        yield question_for_advice(game, position_of(game.rules, view))


@pytest.mark.parametrize(
    ("name", "opponents", "deals"),
    [*((name, "strong", 45) for name in GAMES), ("spades", "basic", 1300), ("hearts", "random", 45)],
)
def test_an_action_turns_out_the_same_alone_as_beside_others(name, opponents, deals):
    for question in questions(name):
        runner, block = PlayoutRunner(question, Settings(opponents=opponents)), Block(0, deals)
        actions = range(min(len(question.equivalent_actions), 5))
        together = runner.run(actions, block)
        for action in actions:
            alone = runner.run([action], block)
            assert alone.deals == together.deals == deals
            assert np.array_equal(alone.measure[0], together.measure[action])
            assert np.array_equal(alone.counts[0], together.counts[action])


def test_chances_of_winning_can_be_left_out_unless_they_are_the_objective():
    question = next(questions("callbreak"))

    def measures(**settings):
        return PlayoutRunner(question, Settings(**settings)).run([2], Block(0, 100)).measure[0]

    usual, quick = measures(), measures(in_full=False)
    assert usual[Measure.WIN] > quick[Measure.WIN] == 0
    assert np.array_equal(usual[: Measure.WIN], quick[: Measure.WIN])
    assert np.array_equal(usual, measures(in_full=False, objective="win"))
