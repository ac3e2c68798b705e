"""The state of a training run, its one step, and its checkpoint."""

import math
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from cbsim.engine.network import Network
from cbsim.engine.pool import in_turn
from cbsim.engine.weights import CALL_MODEL, Weights, load_arrays, named_layers, networks_in, save_arrays
from cbsim.errors import InputError
from cbsim.games.base import Game
from cbsim.games.policies import network_inputs
from cbsim.learn import model
from cbsim.learn.selfplay import SelfPlay

CHECKPOINT_FORMAT = 1
BATCHES = 2  # to a step: one teaches the even tricks, and one the odd
CALL_WIDTH = 48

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
    networks: tuple[Network, ...]
    means: tuple[Network, ...]  # of the gradients
    squares: tuple[Network, ...]

    @classmethod
    def begin(cls, game: Game, plan: Plan, start: Weights | None) -> Self:
        dice = np.random.default_rng(plan.seed)
        networks = tuple(
            model.unrounded(start.networks[n])
            if start
            else model.fresh(inputs, CALL_WIDTH if n == CALL_MODEL else plan.width, dice)
            for n, inputs in enumerate(network_inputs(game))
        )
        zeros = tuple(Network(*map(np.zeros_like, network)) for network in networks)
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
        return Weights(
            self.game.name, tuple(map(model.rounded, self.networks)), asdict(self.plan) | {"step": self.step}
        )

    def _scheduled(self, ends: tuple[float, float]) -> float:
        done = self.step / self.plan.steps
        if self.plan.start:
            done = HEAD_START + (1 - HEAD_START) * done
        return ends[1] + (ends[0] - ends[1]) * (1 + math.cos(math.pi * done)) / 2

    def _gradients(self, weights: Weights, batch: int) -> list[Network]:
        # Gradients are taken at the rounded weights, so that training makes up for the rounding.
        networks = list(map(model.unrounded, weights.networks))
        table = SelfPlay(self.game, weights, self.plan.casual, self.plan.seed, self.step, batch)
        lessons = table.card_lessons(range(batch, self.game.trick_rules.tricks - 1, BATCHES))
        cards = [
            model.card_gradient(*pair, self._scheduled(ENTROPY))
            for pair in zip(networks, lessons, strict=False)
        ]
        calls = np.array(self.game.calls, np.float32)
        return [
            *cards,
            model.call_gradient(
                networks[CALL_MODEL], table.call_lessons(), calls, self._scheduled(SHARPNESS)
            ),
        ]

    def stepped(self, threads: int) -> Self:
        """After one step of Adam."""
        batches = list(in_turn(partial(self._gradients, self.weights()), range(BATCHES), threads))
        step, updated = self.step + 1, []
        rate = self._scheduled(RATE) * math.sqrt(1 - MEMORY**step) / (1 - MOMENTUM**step) * min(step / 20, 1)
        for n, network in enumerate(self.networks):
            layers = []
            for k, scale in enumerate(model.SCALES):
                gradient = sum(batch[n][k] for batch in batches)
                mean = MOMENTUM * self.means[n][k] + (1 - MOMENTUM) * gradient
                square = MEMORY * self.squares[n][k] + (1 - MEMORY) * gradient**2
                layer = (network[k] + rate * mean / (np.sqrt(square) + 1e-8)).clip(-127 / scale, 127 / scale)
                layers.append((layer, mean, square))
            updated.append([Network(*parts) for parts in zip(*layers, strict=True)])
        return type(self)(self.game, self.plan, step, *zip(*updated, strict=True))
