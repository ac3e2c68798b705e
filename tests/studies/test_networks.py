import numpy as np
import pytest

from cbsim.games.choices import Choices
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.games.shipped_weights import feature_choices
from cbsim.games.simulator import Simulator
from cbsim.kernel.layout import NEXT_BAGS, SCORE
from cbsim.policy.dense.chooser import SOLO_1
from cbsim.policy.lookup.feature_sets import SOLO_2
from cbsim.policy.network import ONE, OUTPUTS, Network
from cbsim.studies.training.float_network import (
    backpropagate,
    dequantised,
    float_forward,
    random_network,
    resized,
)
from cbsim.studies.training.gradients import (
    Temperatures,
    card_fit,
    gradients_from,
    numbered_fit,
    score_gradients,
)
from cbsim.studies.training.selfplay import SelfPlay, worth_in_stakes
from tests.helpers import played_deals, untrained


def lookup_outputs(network, inputs, largest=None):
    """A lookup network's outputs[position, suit, output]. Sums stop at the `largest`, as 8-bit ones do."""
    sums = np.zeros((len(inputs), 4, network.width))
    rows = [table[inputs[:, :1, number]] for number, table in enumerate(network.seat)]
    rows += [table[inputs[:, 1:, number]] for number, table in enumerate(network.suit)]
    for row in rows:
        sums = (sums + row).clip(-largest - 1, largest) if largest else sums + row
    return sums.clip(0, largest or 127 / 32) @ network.output


def self_play(game):
    weights = read_policy(game, "strong").weights
    return weights, SelfPlay(game, weights, 0, 0)


def test_the_dense_network_that_learns_is_the_kernels():
    game = load_game()
    weights = untrained(game, feature_choices(game).newest()._replace(cards=SOLO_1), width=24).weights
    choices = SelfPlay(game, weights, 0, 0).card_choices
    leads, legal = choices.times % 4 == 0, choices.legal.reshape(-1, 4, OUTPUTS)
    network = dequantised(weights.networks["lead"], SOLO_1.networks["lead"])
    outputs, _ = float_forward(network, choices.inputs[leads, 0], legal[leads].any(axis=2))
    scores = choices.scores[leads][choices.legal[leads]]
    assert abs(outputs[legal[leads]] - scores).mean() < 0.02 * scores.std()


@pytest.mark.parametrize("width", [4, 20])
def test_the_kernels_lookup_network_is_exact_even_where_sums_overflow(width):
    game = load_game()
    weights = untrained(game, width=width).weights
    for network in weights.networks.values():
        network.seat[:] = network.seat.clip(-7, 7) * 18
        network.suit[:] = network.suit.clip(-7, 7) * 18
    choices = SelfPlay(game, weights, 0, 0).card_choices
    numbers = SOLO_2.network_numbers(choices.times[:, None] % 4, np.arange(4))
    for number, name in enumerate(SOLO_2.networks):
        scored = choices.legal.reshape(-1, 4, OUTPUTS) & (numbers == number)[:, :, None]
        expected = lookup_outputs(weights.networks[name], choices.inputs[:, 0], 127)
        assert scored.any() or name == "last"
        assert (expected[scored] == ONE * choices.scores.reshape(scored.shape)[scored]).all()


def test_inputs_and_outputs_stay_inside_the_kernels_integers(name):
    weights, play = self_play(load_game(name))
    choices = play.card_choices
    assert choices.inputs.max() < 16 and abs(choices.scores[choices.legal]).max() < 30
    for kind, choices in play.step_choices.items():
        features = weights.features.steps[kind.name]
        assert choices.inputs[:, :, 0, : len(features.seat)].max() < 128
        assert choices.inputs[:, :, 1:, : len(features.suit)].max() < 128
        if not any(move.cost for move in kind.moves):  # a far-off number's score is rightly large
            scores = choices.scores[choices.legal]
            assert abs(scores).max() < 30 and abs(scores.mean()) < 10


def test_every_move_tried_is_a_whole_deal(name, monkeypatch):
    extra_cards, play_cards = set(), Simulator.play_cards

    def checking(simulator, batch, *rest):
        play_cards(simulator, batch, *rest)
        held = np.bitwise_count(batch.hands).sum(axis=2)
        extra_cards.update(np.unique(held - simulator.game.rules.trick_rules.hand_size))

    monkeypatch.setattr(Simulator, "play_cards", checking)
    weights, play = self_play(load_game(name))
    assert gradients_from(play, weights, Temperatures(0.05, 0.2)).keys() == weights.networks.keys()
    assert extra_cards == {0}


@pytest.mark.parametrize(
    "features", [SOLO_1.networks["lead"], SOLO_2.networks["side-lead"]], ids=["dense", "lookup"]
)
def test_the_gradient_matches_finite_differences(features):
    rng, wanted = np.random.default_rng(0), np.ones((5, 4), bool)
    network = random_network(features, 12, rng)
    inputs, at_outputs = rng.integers(0, 12, (5, 5, 48), np.uint8), rng.normal(size=(5, 4, OUTPUTS))

    def outputs(layers):
        exact = Network(*(layer.astype(float) for layer in layers))
        return (
            float_forward(exact, inputs, wanted)[0]
            if features.name == "solo-1"
            else lookup_outputs(exact, inputs)
        )

    step = Network(*(1e-4 * rng.normal(size=layer.shape) for layer in network))
    gradients = backpropagate(features, network, inputs, wanted, at_outputs.astype(np.float32))
    expected = sum((gradient * change).sum() for gradient, change in zip(gradients, step, strict=True))
    assert ((outputs(map(np.add, network, step)) - outputs(network)) * at_outputs).sum() == pytest.approx(
        expected, rel=0.02
    )


def test_a_network_that_is_widened_answers_as_it_did():
    rng, features = np.random.default_rng(0), SOLO_2.networks["second"]
    network, inputs = random_network(features, 8, rng), rng.integers(0, 16, (5, 5, 24))
    wider = resized(network, features, 20, rng)
    assert [layer.shape for layer in wider] == features.layer_shapes(20)
    assert lookup_outputs(wider, inputs) == pytest.approx(lookup_outputs(network, inputs))
    assert lookup_outputs(resized(wider, features, 8, rng), inputs) == pytest.approx(
        lookup_outputs(network, inputs)
    )


@pytest.mark.parametrize("fit", [card_fit(0.02), numbered_fit(load_game("euchre").kernel.step_kinds[0], 0.1)])
def test_a_move_that_looks_hopeless_is_still_tried_and_is_not_pushed_down_for_ever(fit):
    positions = 4000
    moves, scores = (np.tile(row, (positions, 1)) for row in (np.int16([0, 1, 2]), np.float32([0, -15, -15])))
    choices = Choices(*np.zeros((3, positions), int), None, moves, moves < 2, scores)

    def gradients(worth):
        return score_gradients(choices, fit, np.random.default_rng(0), lambda trials: worth * trials.moves)[
            :, 1
        ]

    assert 0 < np.count_nonzero(gradients(1)) < positions / 4
    assert gradients(1).sum() > 1.05 * gradients(-8).sum() > 0


def test_a_move_that_is_far_behind_is_pushed_no_further():
    fit, positions = numbered_fit(load_game("pinochle").kernel.step_kinds[0], 0.1), 4000

    def gradient_at(score):
        moves, scores = (
            np.tile(row, (positions, 1)) for row in (np.int16([0, 1, 2, 3]), np.float32([0, score, 0, 0]))
        )
        choices = Choices(*np.zeros((3, positions), int), None, moves, moves < 2, scores)
        return score_gradients(choices, fit, np.random.default_rng(0), lambda trials: -40.0 * trials.moves)[
            :, 1
        ].sum()

    assert gradient_at(-10) < 0 < gradient_at(-14)


@pytest.mark.parametrize(
    ("name", "barred"), [("callbreak", False), ("spades", False), ("ohhell", True), ("euchre", True)]
)
def test_the_best_move_is_barred_in_training_only_where_a_rule_can_bar_it(monkeypatch, name, barred):
    weights, _ = self_play(load_game(name))

    def gradients():
        by_network = gradients_from(self_play(load_game(name))[1], weights, Temperatures(0.02, 0.1))
        return np.concatenate([by_network[kind].output.ravel() for kind in weights.features.steps])

    usual = gradients()
    monkeypatch.setattr("cbsim.studies.training.gradients.BARRED_SHARE", 0)
    assert (usual != gradients()).any() == barred


def test_self_play_meets_what_the_policy_would_never_do():
    _, play = self_play(load_game())
    assert (play.batch.bids == 8).any(axis=1).mean() > 0.003
    _, play = self_play(load_game("euchre"))
    assert any((choices.times == 7).any() for choices in play.step_choices.values())


def test_a_bag_costs_more_the_nearer_the_penalty():
    game = load_game("spades")
    batch = played_deals(game, ["basic"] * 4, 10)
    batch.write({SCORE + seat: 0 for seat in range(4)} | {NEXT_BAGS + 1: 0})
    batch.rows[0, NEXT_BAGS, :10] = range(10)
    costs = -np.diff(worth_in_stakes(game.rules, "margin", batch)[:, 0]) * game.rules.scoring.stake
    assert (np.diff(costs) > 0).all() and costs[0] < game.rules.match.odds.bag < costs[-1]
