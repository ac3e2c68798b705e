import json

import numpy as np
import pytest

from cbsim import InputError
from cbsim.engine import deals as rows
from cbsim.engine.choosing import think
from cbsim.engine.inputs import THINKING_ROWS
from cbsim.engine.network import ONE, OUTPUTS, Network
from cbsim.engine.observe import observe_slate
from cbsim.engine.policy import line_up
from cbsim.engine.slate import OPINION
from cbsim.games.playout import new_slates, play_out
from cbsim.games.policies import read_policy
from cbsim.games.registry import load_game
from cbsim.learn import model
from cbsim.learn.selfplay import Lessons, SelfPlay, inputs_in
from cbsim.learn.train import checkpoint_for, train
from tests.helpers import played_deals


def run(out, steps=3, progress=lambda done, total: None, threads=2):
    settings = {"width": 8, "start": None, "casual": 0.5, "deals": 100, "seed": 1, "force": False}
    return train(load_game(), out, steps=steps, threads=threads, progress=progress, **settings)


def test_a_short_run_improves_on_its_start_and_its_weights_play(cli, tmp_path):
    out = tmp_path / "mine.npz"
    report = json.loads(cli("train", "--steps", 25, "--width", 8, "--deals", 2000, "--out", out, "--json")[1])
    assert report["margin"] > 5 * report["margin_stderr"]
    assert cli("arena", out, f"{out}:offset=1", "basic", "strong", "--deals", 100)[0] == 0
    assert "already exists" in cli("train", "--out", out)[2]


def test_a_resumed_run_ends_as_an_unbroken_one_does(tmp_path):
    def interrupt(done, total):
        if done == 2:
            raise KeyboardInterrupt

    broken, whole = tmp_path / "broken.npz", tmp_path / "whole.npz"
    with pytest.raises(KeyboardInterrupt):
        run(broken, progress=interrupt)
    with pytest.raises(InputError, match="another setting of steps"):
        run(broken, steps=4)
    assert run(broken).resumed_at == 2 and not checkpoint_for(broken).exists()
    run(whole, threads=1)
    assert len({read_policy(load_game(), path).weights.digest for path in (broken, whole)}) == 1


def test_the_learners_network_is_the_kernels():
    game = load_game()
    deals, work = played_deals(game, ["strong"] * 4, 640), np.zeros((20, THINKING_ROWS, 32), np.int16)
    slates, policy = new_slates(deals), read_policy(game, "strong")
    game.present(deals, slates, 2, 0, True)
    observe_slate(slates, game.models[0].pairs[0], work)
    think(deals, slates, line_up([policy])[0], 4, 0, False)
    network = model.unrounded(policy.weights.networks["call"])
    worth = model.forward(network, inputs_in(work, np.arange(640)), np.ones((640, 4), bool))[0][:, :, 0].sum(
        axis=1
    )
    assert abs(worth - rows.row_of(slates, OPINION) / ONE).max() < 0.15


def test_inputs_and_outputs_stay_inside_the_kernels_integers(name):
    game = load_game(name)
    weights = read_policy(game, "strong").weights
    table = SelfPlay(game, weights, 0, 0)
    every = [*table.card_lessons(0, 1), *map(table.model_lessons, range(len(game.models)))]
    for network, lessons in zip(weights.networks.values(), every, strict=True):
        inputs = lessons.inputs[:, 0]
        suits = lessons.offered.reshape(-1, 4, OUTPUTS).any(2) if lessons.offered.shape[1] == 16 else None
        suits = np.ones((len(inputs), 4), bool) if suits is None else suits
        outputs, _ = model.forward(model.unrounded(network), inputs, suits)
        assert (
            inputs[:, 0, : network.seat.shape[1]].max() < 128
            and inputs[:, 1:][suits][:, : network.suit.shape[1]].max() < 128
        )
        assert abs(outputs).max() < 30
        assert lessons.offered.shape[1] == 16 or abs(outputs[:, :, :2].sum(axis=1).mean(axis=0)).max() < 10


def test_the_gradient_matches_finite_differences():
    dice = np.random.default_rng(0)
    network = Network(*(layer.astype(float) for layer in model.fresh((30, 26), 8, dice)))
    inputs, slopes = dice.integers(0, 12, (5, 5, 48), np.uint8), dice.normal(size=(5, 4, OUTPUTS))
    outputs, backward = model.forward(network, inputs, np.ones((5, 4), bool))
    step = Network(*(1e-4 * dice.normal(size=layer.shape) for layer in network))
    moved, _ = model.forward(Network(*map(np.add, network, step)), inputs, np.ones((5, 4), bool))
    expected = sum((gradient * change).sum() for gradient, change in zip(backward(slopes), step, strict=True))
    assert ((moved - outputs) * slopes).sum() == pytest.approx(expected, rel=0.02)


def test_every_option_tried_is_a_whole_deal(name, monkeypatch):
    game, sizes = load_game(name), set()

    def checking(game, trials, *rest):
        play_out(game, trials, *rest)
        held = np.bitwise_count(rows.rows_of(trials, rows.HAND, 16)).reshape(4, 4, -1).sum(axis=1)
        sizes.update(np.unique(held - game.trick_rules.tricks))

    monkeypatch.setattr("cbsim.learn.selfplay.play_out", checking)
    table = SelfPlay(game, read_policy(game, "strong").weights, 0, 0)
    table.card_lessons(0, 20)
    for index in range(len(game.models)):
        table.model_lessons(index)
    assert sizes == {0}


def test_a_hopeless_option_is_not_pushed_down_for_ever():
    menu, dice = load_game("euchre").models[0], np.random.default_rng(0)
    network = model.fresh((18, 18), 8, dice)
    lessons = Lessons(
        dice.integers(0, 12, (9, 1, 5, 48), np.uint8), np.ones((9, 3), bool), np.float32([[0, -50, -50]] * 9)
    )
    network.output[:] = -2
    assert (model.menu_gradient(network, lessons, menu, 1, 0.05).output[:, :, :2] >= 0).all()
