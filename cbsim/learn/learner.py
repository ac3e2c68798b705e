"""The state of a training run, its one step, and its checkpoint."""

import math
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from cbsim.cards import SEATS
from cbsim.engine.network import Network
from cbsim.engine.pool import in_turn
from cbsim.engine.weights import Networks, Weights, load_arrays, named_layers, networks_in, save_arrays
from cbsim.errors import InputError
from cbsim.games.base import Game
from cbsim.games.policies import network_inputs
from cbsim.learn import model
from cbsim.learn.selfplay import SelfPlay

CHECKPOINT_FORMAT = 1
BATCHES = 2  # to a step: one teaches the even tricks, and one the odd

# Each falls, or rises, from its first value to its second over a run. Chosen by trial runs of 300 steps,
# in which a first entropy of 0.015 or 0.3, or a first rate of 0.035, each cost 0.02 or more of margin.
RATE, ENTROPY, SHARPNESS = (7e-3, 1e-4), (0.08, 0.005), (1.0, 6.0)
# A run that starts from trained weights skips this much of the way, so as not to unlearn them.
HEAD_START = 0.35
MOMENTUM, MEMORY = 0.9, 0.99  # Adam's


@dataclass(frozen=True)
class Plan:
    game: str
    rules: dict[str, str]
    steps: int
    width: int
    seed: int
    casual: float  # the share of other seats that `basic` fills
    start: str | None  # the digest of the weights that it starts from


@dataclass
class Learner:
    game: Game
    plan: Plan
    step: int
    networks: Networks
    means: Networks  # of the gradients
    squares: Networks

    @classmethod
    def begin(cls, game: Game, plan: Plan, start: Weights | None) -> Self:
        dice = np.random.default_rng(plan.seed)
        networks = {
            name: model.unrounded(start.networks[name])
            if start
            else model.fresh((seat, suit), plan.width, dice)
            for name, seat, suit in network_inputs(game)
        }
        zeros = {name: Network(*map(np.zeros_like, network)) for name, network in networks.items()}
        return cls(game, plan, 0, networks, zeros, zeros)

    @classmethod
    def resume(cls, game: Game, plan: Plan, path: Path) -> Self:
        header, arrays = load_arrays(path, "checkpoint", CHECKPOINT_FORMAT)
        for name, value in asdict(plan).items():
            if header.get(name) != value:
                raise InputError(
                    f"{path} is from a run with another setting of {name}. "
                    "Repeat that command to resume it, or add --force to start again."
                )
        if header.get("step") not in range(plan.steps + 1):
            raise InputError(f"{path} is damaged: it does not say which step it reached.")
        parts = (
            networks_in(path, arrays, network_inputs(game), np.float32, part)
            for part in ("", "mean.", "square.")
        )
        return cls(game, plan, header["step"], *parts)

    def save(self, path: Path) -> None:
        header = {"kind": "checkpoint", "format": CHECKPOINT_FORMAT, "step": self.step, **asdict(self.plan)}
        arrays = (
            named_layers(self.networks)
            | named_layers(self.means, "mean.")
            | named_layers(self.squares, "square.")
        )
        save_arrays(path, header, arrays)

    def weights(self) -> Weights:
        networks = {name: model.rounded(network) for name, network in self.networks.items()}
        return Weights(self.game.name, networks, asdict(self.plan) | {"step": self.step})

    def _scheduled(self, ends: tuple[float, float]) -> float:
        done = self.step / self.plan.steps
        if self.plan.start:
            done = HEAD_START + (1 - HEAD_START) * done
        return ends[1] + (ends[0] - ends[1]) * (1 + math.cos(math.pi * done)) / 2

    def _gradients(self, weights: Weights, batch: int) -> list[Network]:
        # Gradients are taken at the rounded weights, so that training makes up for the rounding.
        networks, entropy = list(map(model.unrounded, weights.networks.values())), self._scheduled(ENTROPY)
        table = SelfPlay(self.game, weights, self.plan.casual, self.plan.seed, self.step, batch)
        by_place = zip(networks, table.card_lessons(batch, BATCHES), strict=False)
        gradients = [model.card_gradient(network, lessons, entropy) for network, lessons in by_place]
        for index, kind in enumerate(self.game.models):
            network, lessons = networks[SEATS + index], table.model_lessons(index)
            gradients.append(
                model.menu_gradient(network, lessons, kind, self._scheduled(SHARPNESS), entropy)
                if kind.menu
                else model.card_gradient(network, lessons, entropy)
            )
        return gradients

    def stepped(self, threads: int) -> Self:
        """After one step of Adam."""
        batches = list(in_turn(partial(self._gradients, self.weights()), range(BATCHES), threads))
        step, updated = self.step + 1, []
        rate = self._scheduled(RATE) * math.sqrt(1 - MEMORY**step) / (1 - MOMENTUM**step) * min(step / 20, 1)
        for n, (name, network) in enumerate(self.networks.items()):
            layers = []
            for k, scale in enumerate(model.SCALES):
                gradient = sum(batch[n][k] for batch in batches)
                mean = MOMENTUM * self.means[name][k] + (1 - MOMENTUM) * gradient
                square = MEMORY * self.squares[name][k] + (1 - MEMORY) * gradient**2
                layer = (network[k] + rate * mean / (np.sqrt(square) + 1e-8)).clip(-127 / scale, 127 / scale)
                layers.append((layer, mean, square))
            updated.append([Network(*parts) for parts in zip(*layers, strict=True)])
        parts = (dict(zip(self.networks, part, strict=True)) for part in zip(*updated, strict=True))
        return type(self)(self.game, self.plan, step, *parts)
