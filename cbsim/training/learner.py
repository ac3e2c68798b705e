"""The state of a training run, its one step, and its checkpoint."""

import math
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.games.named_policies import CARD_NETWORKS, feature_choices
from cbsim.parallel import ordered_map
from cbsim.policies.network import Network
from cbsim.policies.weights import (
    FeatureSets,
    Networks,
    Weights,
    feature_names,
    features_in,
    load_arrays,
    named_layers,
    networks_in,
    save_arrays,
)
from cbsim.training.float_network import LAYER_SCALES, dequantised, quantised, random_network
from cbsim.training.gradients import card_gradient, move_gradient
from cbsim.training.selfplay import SelfPlay

CHECKPOINT_FORMAT = 1
GRADIENTS_A_STEP = 2  # one learns from the even tricks, and one from the odd

# Each falls, or rises, from its first value to its second over a run. Chosen by trial runs of 300 steps,
# in which a first entropy of 0.015 or 0.3, or a first rate of 0.035, each cost 0.02 or more of margin.
LEARNING_RATE, ENTROPY, SHARPNESS = (7e-3, 1e-4), (0.08, 0.005), (1.0, 6.0)
# A run that starts from trained weights skips this much of the schedule, so as not to unlearn them.
HEAD_START = 0.35
WARM_UP_STEPS = 20
BETA_1, BETA_2, EPSILON = 0.9, 0.99, 1e-8  # Adam's


@dataclass(frozen=True)
class TrainingPlan:
    """What a run was asked to do. Checkpoints and weights files store these fields by name."""

    game: str
    rules: dict[str, str]
    steps: int
    width: int
    seed: int
    casual: float  # the share of other seats that `basic` fills
    start: str | None  # the digest of the weights that it starts from


@dataclass(frozen=True)
class Learner:
    game: Game
    plan: TrainingPlan
    features: FeatureSets
    step: int
    networks: Networks
    first_moments: Networks  # of the gradients, for Adam
    second_moments: Networks

    @classmethod
    def begin(cls, game: Game, plan: TrainingPlan, start: Weights | None) -> Self:
        """Return a learner with the starting weights and their feature sets, or else random new ones."""
        if start:
            features = start.features
            networks = {name: dequantised(network) for name, network in start.networks.items()}
        else:
            generator = np.random.default_rng(plan.seed)
            features = {name: choices[-1] for name, choices in feature_choices(game).items()}
            networks = {name: random_network(each, plan.width, generator) for name, each in features.items()}
        zeros = {name: Network(*map(np.zeros_like, network)) for name, network in networks.items()}
        return cls(game, plan, features, 0, networks, zeros, zeros)

    @classmethod
    def resume(cls, game: Game, plan: TrainingPlan, path: Path) -> Self:
        header, arrays = load_arrays(path, "checkpoint", CHECKPOINT_FORMAT)
        for name, value in asdict(plan).items():
            if header.get(name) != value:
                raise InputError(
                    f"{path} is from a run with another setting of {name}. "
                    "Repeat that command to resume it, or add --force to start again."
                )
        if header.get("step") not in range(plan.steps + 1):
            raise InputError(f"{path} is damaged: it does not say which step it reached.")
        features = features_in(path, header, feature_choices(game))
        stored = (
            networks_in(path, arrays, features, np.float32, prefix) for prefix in ("", "mean.", "square.")
        )
        return cls(game, plan, features, header["step"], *stored)

    def save(self, path: Path) -> None:
        header = {"kind": "checkpoint", "format": CHECKPOINT_FORMAT, "step": self.step, **asdict(self.plan)}
        header["features"] = feature_names(self.features)
        arrays = named_layers(self.networks)
        arrays |= named_layers(self.first_moments, "mean.")
        arrays |= named_layers(self.second_moments, "square.")
        save_arrays(path, header, arrays)

    def weights(self) -> Weights:
        networks = {name: quantised(network) for name, network in self.networks.items()}
        return Weights(self.game.spec.name, networks, self.features, asdict(self.plan) | {"step": self.step})

    def _scheduled(self, ends: tuple[float, float]) -> float:
        """Return a setting's value at this step, on a cosine from its first value to its last."""
        first, last = ends
        done = self.step / self.plan.steps
        if self.plan.start:
            done = HEAD_START + (1 - HEAD_START) * done
        return last + (first - last) * (1 + math.cos(math.pi * done)) / 2

    def _gradients(self, weights: Weights, number: int) -> Networks:
        # Gradients are taken at the rounded weights, so that training makes up for the rounding.
        networks = {name: dequantised(network) for name, network in weights.networks.items()}
        entropy, sharpness = self._scheduled(ENTROPY), self._scheduled(SHARPNESS)
        self_play = SelfPlay(self.game, weights, self.plan.casual, self.plan.seed, self.step, number)
        gradients = {
            name: card_gradient(networks[name], batch, entropy)
            for name, batch in zip(
                CARD_NETWORKS, self_play.card_batches(number, GRADIENTS_A_STEP), strict=True
            )
        }
        for kind in self.game.kernel.step_kinds:
            network, batch = networks[kind.name], self_play.step_batch(kind)
            if kind.gives_card:
                gradients[kind.name] = card_gradient(network, batch, entropy)
            else:
                gradients[kind.name] = move_gradient(network, batch, kind, sharpness, entropy)
        return gradients

    def stepped(self, threads: int) -> Self:
        """Return the learner after one step of Adam."""
        gradients = list(
            ordered_map(partial(self._gradients, self.weights()), range(GRADIENTS_A_STEP), threads)
        )
        step = self.step + 1
        rate = self._scheduled(LEARNING_RATE) * math.sqrt(1 - BETA_2**step) / (1 - BETA_1**step)
        rate *= min(step / WARM_UP_STEPS, 1)
        networks, first_moments, second_moments = {}, {}, {}
        for name, network in self.networks.items():
            layers, firsts, seconds = [], [], []
            for index, scale in enumerate(LAYER_SCALES):
                gradient = sum(each[name][index] for each in gradients)
                first = BETA_1 * self.first_moments[name][index] + (1 - BETA_1) * gradient
                second = BETA_2 * self.second_moments[name][index] + (1 - BETA_2) * gradient**2
                layer = network[index] + rate * first / (np.sqrt(second) + EPSILON)
                layers.append(layer.clip(-127 / scale, 127 / scale))  # so that it rounds to eight bits
                firsts.append(first)
                seconds.append(second)
            networks[name] = Network(*layers)
            first_moments[name] = Network(*firsts)
            second_moments[name] = Network(*seconds)
        return replace(
            self, step=step, networks=networks, first_moments=first_moments, second_moments=second_moments
        )
