import numpy as np
import pytest

import cbsim
from cbsim.formats.notation.position import read_position
from cbsim.games.registry import load_game
from cbsim.kernel.simd.rng import rng_stream
from cbsim.plumbing.parallel import Block
from cbsim.positions.question import question_for_advice
from tests.helpers import HAND, dealt_suits, sampler_for


def test_high_calls_before_you_leave_you_fewer_tricks():
    def tricks(calls):
        return cbsim.advise(HAND, calls=calls, only=[4], deals=20_000).options[0].mean_tricks

    assert tricks([5, 5]) < tricks([1, 1]) - 0.05


@pytest.mark.parametrize("call", [1, 3, 6])
def test_rejecting_and_weighting_gives_the_same_worlds_as_weighting_alone(call):
    game = load_game()
    sampler = sampler_for(question_for_advice(game, read_position(game, HAND, calls=[call])))
    worlds, plain = sampler.worlds(Block(0, 20_000)).batch, sampler.legal_worlds(200_000, rng_stream(5))
    likelihood = sampler.likelihood_of_calls(plain)

    def spades(batch, weights):
        return np.average(np.bitwise_count(dealt_suits(batch)[0, 0]), weights=weights)

    assert spades(worlds, worlds.weights) == pytest.approx(spades(plain, likelihood), abs=0.05)
    assert abs(spades(plain, likelihood) - 8 / 3) > 0.2


def test_unlikely_calls_get_an_answer_and_a_warning():
    assert "few deals truly fit" in cbsim.advise(HAND, calls="8,8,8", deals=1000).warnings[0]
    assert cbsim.advise(HAND, bids="3,2,3", deals=1000).warnings == []


def test_random_calls_are_no_evidence():
    advice = cbsim.advise(HAND, calls="8,8,8", opponents="random", deals=1000)
    assert advice.effective_deals == 1000 and not advice.warnings


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"calls": "3,9"}, "seat 2 cannot have called '9'"),
        ({"calls": "3", "seat": 4}, "seat 2's turn"),
        ({"calls": "1,1,1,1,1"}, "ends after 4 calls"),
        ({"calls": "1", "bids": "1"}, "two names"),
    ],
)
def test_impossible_calls_are_refused(settings, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        cbsim.advise(HAND, **settings)
