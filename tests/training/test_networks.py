import numpy as np
import pytest

from cbsim.engine.buffers import new_buffer, read_row
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.games.simulator import Simulator
from cbsim.policies.capture import capture_observations, captured_inputs
from cbsim.policies.card_features import SOLO_FEATURES
from cbsim.policies.lineup import line_up
from cbsim.policies.network import NETWORK_ROWS, ONE, OUTPUTS, Network
from cbsim.policies.observation import OBSERVATION_ROWS, VALUE
from cbsim.policies.steps import write_network_values
from cbsim.training.float_network import dequantised, float_forward, random_network
from cbsim.training.gradients import move_gradient
from cbsim.training.selfplay import SelfPlay, TrainingBatch
from tests.helpers import played_deals


def test_the_learners_network_is_the_kernels():
    game = load_game()
    batch, policy = played_deals(game, ["strong"] * 4, 640), read_policy(game, "strong")
    observations, work = new_buffer(20, OBSERVATION_ROWS), new_buffer(20, NETWORK_ROWS)
    game.kernel.observe(batch.rows, observations, 2, 0, True)
    capture_observations(observations, len(policy.weights.features["call"].seat) // 2, work)
    write_network_values(batch.rows, observations, line_up([policy])[0], 4, 0, False)
    network = dequantised(policy.weights.networks["call"])
    outputs, _ = float_forward(network, captured_inputs(work, np.arange(640)), np.ones((640, 4), bool))
    assert abs(outputs[:, :, 0].sum(axis=1) - read_row(observations, VALUE) / ONE).max() < 0.15


def every_batch(game):
    self_play = SelfPlay(game, read_policy(game, "strong").weights, 0, 0)
    return [*self_play.card_batches(0, 1), *map(self_play.step_batch, game.kernel.step_kinds)]


def test_inputs_and_outputs_stay_inside_the_kernels_integers(name):
    game = load_game(name)
    networks = read_policy(game, "strong").weights.networks
    for network, batch in zip(networks.values(), every_batch(game), strict=True):
        inputs, chooses_a_card = batch.inputs[:, 0], batch.legal.shape[1] == 16
        suits = (
            batch.legal.reshape(-1, 4, OUTPUTS).any(2) if chooses_a_card else np.ones((len(inputs), 4), bool)
        )
        outputs, _ = float_forward(dequantised(network), inputs, suits)
        assert inputs[:, 0, : network.seat.shape[1]].max() < 128
        assert inputs[:, 1:][suits][:, : network.suit.shape[1]].max() < 128
        assert abs(outputs).max() < 30
        assert chooses_a_card or abs(outputs[:, :, :2].sum(axis=1).mean(axis=0)).max() < 10


def test_every_move_tried_is_a_whole_deal(name, monkeypatch):
    extra_cards, play_out = set(), Simulator.play_out

    def checking(simulator, batch, *rest):
        play_out(simulator, batch, *rest)
        held = np.bitwise_count(batch.hands).sum(axis=2)
        extra_cards.update(np.unique(held - simulator.game.rules.trick_rules.hand_size))

    monkeypatch.setattr(Simulator, "play_out", checking)
    every_batch(load_game(name))
    assert extra_cards == {0}


def test_the_gradient_matches_finite_differences():
    rng = np.random.default_rng(0)
    network = Network(*(layer.astype(float) for layer in random_network(SOLO_FEATURES, 8, rng)))
    inputs, at_outputs = rng.integers(0, 12, (5, 5, 48), np.uint8), rng.normal(size=(5, 4, OUTPUTS))
    outputs, backward = float_forward(network, inputs, np.ones((5, 4), bool))
    step = Network(*(1e-4 * rng.normal(size=layer.shape) for layer in network))
    moved, _ = float_forward(Network(*map(np.add, network, step)), inputs, np.ones((5, 4), bool))
    expected = sum(
        (gradient * change).sum() for gradient, change in zip(backward(at_outputs), step, strict=True)
    )
    assert ((moved - outputs) * at_outputs).sum() == pytest.approx(expected, rel=0.02)


def test_a_hopeless_move_is_not_pushed_down_for_ever():
    kind, rng = load_game("euchre").kernel.step_kinds[0], np.random.default_rng(0)
    network = random_network(kind.features[0], 8, rng)
    inputs = rng.integers(0, 12, (9, 1, 5, 48), np.uint8)
    batch = TrainingBatch(inputs, np.ones((9, 3), bool), np.float32([[0, -50, -50]] * 9))
    network.output[:] = -2
    assert (move_gradient(network, batch, kind, 1, 0.05).output[:, :, :2] >= 0).all()
