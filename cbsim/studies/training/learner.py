"""`Learner`: the state of a training run, one update of it by the Adam optimiser, and its checkpoint."""

import math
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.games.shipped_weights import feature_choices
from cbsim.plumbing.parallel import ordered_map
from cbsim.policy.array_files import load_arrays, packed_arrays
from cbsim.policy.lookup.chooser import LookupCardFeatures
from cbsim.policy.lookup.features import LookupFeatures
from cbsim.policy.network import Float32s, Network
from cbsim.policy.weights import Features, Networks, Weights, features_in, named_layers, networks_in
from cbsim.studies.training.float_network import (
    dequantised,
    quantised,
    random_network,
    resized,
    with_inputs_of,
)
from cbsim.studies.training.gradients import Temperatures, gradients_from
from cbsim.studies.training.selfplay import SelfPlay

CHECKPOINT_FORMAT = 2  # format 1 is the same, but has only dense networks, and always gives their width
GRADIENTS_A_STEP = 2  # a step adds up this many gradients, so that two threads can share its work

# Each of these falls from its first value to its second over a run. They were chosen by trial runs of Call
# Break. In a run of 700 steps, halving the starting rate cost 0.02 of margin, and doubling it 0.01. Longer
# runs do better with a lower rate, so `stepped` scales it down.
LEARNING_RATE, STEPS_FOR_THAT_RATE = (0.015, 1e-4), 700
CARD_TEMPERATURE, MOVE_TEMPERATURE = (0.07, 0.015), (0.5, 0.08)
# Weight decay shrinks the weights of input values that are seldom seen. A run's total is shared evenly among
# its steps, but no step gets more than MOST_DECAY.
DECAY_IN_A_RUN, MOST_DECAY = 60, 0.03
# A run that starts from trained weights skips this much of the schedule, so as not to unlearn them.
HEAD_START = 0.35
WARM_UP_STEPS = 20
# The kernel plays with weights rounded to 8 bits. In training they tend to settle halfway between two rounded
# values, and flip from one to the other. One flip in the output layer can move a bid by a tenth of a trick.
# So that layer is frozen once this share of a run is done. The hidden units are then frozen one by one, each
# while the others can still make up for its rounding.
OUTPUTS_FROZEN_AT, UNITS_FROZEN_FROM = 0.7, 0.85
BETA_1, BETA_2, EPSILON = 0.9, 0.99, 1e-8  # Adam's


@dataclass(frozen=True)
class TrainingPlan:
    """What a run was asked to do. Checkpoints and weights files store these fields by name."""

    game: str
    rules: dict[str, str]
    steps: int
    width: int | None  # of every network; by default each has its own
    seed: int
    casual: float  # the share of other seats that `basic` fills
    start: str | None  # the digest of the weights that it starts from


@dataclass(frozen=True)
class Learner:
    game: Game
    plan: TrainingPlan
    features: Features
    step: int
    networks: Networks
    first_moments: Networks  # of the gradients, for Adam
    second_moments: Networks
    built_in_start: str | None = None  # the name of the starting weights, unless they are from a file
    self_play: type[SelfPlay] = SelfPlay  # makes the deals to learn from, and says what each is worth
    head_start: float = HEAD_START

    @classmethod
    def begin(cls, game: Game, plan: TrainingPlan, start: Weights | None) -> Self:
        """Return a learner with the starting weights, or else random new ones."""
        generator = np.random.default_rng(plan.seed)
        features = feature_choices(game).newest()
        if start:  # a lookup network can take on the inputs that these rules call for, and a dense one cannot
            is_lookup = isinstance(start.features.cards, LookupCardFeatures)
            cards = features.cards if is_lookup else start.features.cards
            features = Features(cards, {**features.steps, **start.features.steps})
        networks = {}
        for name, each in features.by_network.items():
            if start and name in start.networks:
                old = start.features.by_network[name]
                network = dequantised(start.networks[name], old)
                if isinstance(old, LookupFeatures) and isinstance(each, LookupFeatures):
                    network = with_inputs_of(network, old, each)
                if plan.width and name not in features.steps:
                    network = resized(network, each, plan.width, generator)
            else:
                network = random_network(each, plan.width or each.usual_width, generator)
            networks[name] = network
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
        networks, first_moments, second_moments = (
            networks_in(path, arrays, features, np.float32, prefix) for prefix in ("", "mean.", "square.")
        )
        return cls(game, plan, features, header["step"], networks, first_moments, second_moments)

    def to_bytes(self) -> bytes:
        header = {"kind": "checkpoint", "format": CHECKPOINT_FORMAT, "step": self.step, **asdict(self.plan)}
        header |= {"features": self.features.names, "built_in_start": self.built_in_start}
        arrays = named_layers(self.networks)
        arrays |= named_layers(self.first_moments, "mean.")
        arrays |= named_layers(self.second_moments, "square.")
        return packed_arrays(header, arrays)

    def weights(self) -> Weights:
        networks = {
            name: quantised(network, self.features.by_network[name])
            for name, network in self.networks.items()
        }
        return Weights(self.game.spec.name, networks, self.features, asdict(self.plan) | {"step": self.step})

    def _scheduled(self, ends: tuple[float, float]) -> float:
        """Return a setting's value at this step, on a cosine from its first value to its last."""
        first, last = ends
        done = self.step / self.plan.steps
        if self.plan.start:
            done = self.head_start + (1 - self.head_start) * done
        return last + (first - last) * (1 + math.cos(math.pi * done)) / 2

    def _not_frozen(self, width: int) -> tuple[Float32s, ...]:
        """Return, for each layer, 1 where its weights still learn and 0 where they do not."""
        done = self.step / self.plan.steps
        units = done < np.linspace(1, UNITS_FROZEN_FROM, width)
        return tuple(np.asarray(each, np.float32) for each in (units, units, done < OUTPUTS_FROZEN_AT))

    def _gradients(self, weights: Weights, number: int) -> Networks:
        self_play = self.self_play(self.game, weights, self.plan.casual, self.plan.seed, self.step, number)
        temperatures = Temperatures(self._scheduled(CARD_TEMPERATURE), self._scheduled(MOVE_TEMPERATURE))
        return gradients_from(self_play, weights, temperatures)

    def stepped(self, threads: int) -> Self:
        """Return the learner after one step of Adam."""
        gradients = list(
            ordered_map(partial(self._gradients, self.weights()), range(GRADIENTS_A_STEP), threads)
        )
        step = self.step + 1
        rate = self._scheduled(LEARNING_RATE) * math.sqrt(1 - BETA_2**step) / (1 - BETA_1**step)
        rate *= min(step / WARM_UP_STEPS, 1) * min(STEPS_FOR_THAT_RATE / self.plan.steps, 1) ** 0.25
        decay = min(DECAY_IN_A_RUN / self.plan.steps, MOST_DECAY)
        networks, first_moments, second_moments = {}, {}, {}
        for name, network in self.networks.items():
            updates, is_learning = [], self._not_frozen(network.width)
            for index, scale in enumerate(self.features.by_network[name].scales):
                gradient = sum(each[name][index] for each in gradients)
                first = BETA_1 * self.first_moments[name][index] + (1 - BETA_1) * gradient
                second = BETA_2 * self.second_moments[name][index] + (1 - BETA_2) * gradient**2
                change = first / (np.sqrt(second) + EPSILON) - decay * network[index]
                layer = network[index] + rate * is_learning[index] * change
                # Clipped, so that it rounds to eight bits.
                updates.append((layer.clip(-127 / scale, 127 / scale), first, second))
            networks[name], first_moments[name], second_moments[name] = map(Network, *updates)
        return replace(
            self, step=step, networks=networks, first_moments=first_moments, second_moments=second_moments
        )
