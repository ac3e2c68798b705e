"""Trained weights for all of a policy's networks, and the file that holds them.

The file is a NumPy `.npz` of int8 arrays named `<network>.<layer>`, with a JSON header in `header`. The
header names each network's *feature set*, which is the list of inputs that it was trained on. A file that
names none has the game's oldest.
"""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from cbsim.errors import InputError
from cbsim.policy.array_files import load_arrays, packed_arrays
from cbsim.policy.features import CardFeatures, FeatureSet, StepFeatures
from cbsim.policy.network import UNITS_AT_ONCE, WIDEST, Network, Words, cpu_multiplies_pairs
from cbsim.words import quoted

WEIGHTS_FORMAT = 2  # format 1 is the same, but has only dense networks

FeaturesT = TypeVar("FeaturesT", CardFeatures, StepFeatures)

# By name: first those that play the cards, then one for each kind of bid, pass or discard.
Networks = dict[str, Network]


class Features(NamedTuple):
    """The feature sets of all of a policy's networks."""

    cards: CardFeatures
    steps: Mapping[str, StepFeatures]  # for each kind of choice before the card play, by name

    @property
    def by_network(self) -> dict[str, FeatureSet]:
        return {**self.cards.networks, **self.steps}

    @property
    def names(self) -> dict[str, str]:
        return {network: feature_set.name for network, feature_set in self.by_network.items()}


class FeatureChoices(NamedTuple):
    """The feature sets that a game offers, oldest first."""

    cards: Sequence[CardFeatures]
    steps: Mapping[str, Sequence[StepFeatures]]  # by kind
    optional: Collection[str] = ()  # the kinds whose networks a file may lack; they come last in `steps`

    def newest(self) -> Features:
        return Features(self.cards[-1], {kind: sets[-1] for kind, sets in self.steps.items()})


@dataclass(frozen=True, eq=False)
class Weights:
    game: str
    networks: Networks
    features: Features
    training: Mapping[str, object]  # how they were made
    extra_tricks: float = 0  # to add to a hand's worth, under scoring that they were not trained for

    def _packed(self, paired: bool) -> dict[str, Words]:
        return {
            name: self.features.by_network[name].pack(network, paired)
            for name, network in self.networks.items()
        }

    @cached_property
    def words(self) -> dict[str, Words]:
        """Each network's weights, as this CPU's kernel reads them."""
        return self._packed(cpu_multiplies_pairs())

    @cached_property
    def digest(self) -> str:
        """A short hash of the weights, which is the same on every CPU."""
        return hashlib.sha256(b"".join(map(bytes, self._packed(paired=True).values()))).hexdigest()[:16]

    def to_bytes(self) -> bytes:
        header = {
            "kind": "weights",
            "format": WEIGHTS_FORMAT,
            "game": self.game,
            "features": self.features.names,
            "training": self.training,
        }
        return packed_arrays(header, named_layers(self.networks))


def load_weights(path: Path, game: str, choices: FeatureChoices) -> Weights:
    header, arrays = load_arrays(path, "weights", WEIGHTS_FORMAT)
    if header.get("game") != game:
        raise InputError(f"{path} holds weights for {header.get('game')}, not {game}.")
    features = features_in(path, header, choices)
    networks = networks_in(path, arrays, features, np.int8)
    return Weights(game, networks, features, header.get("training", {}))


def features_in(path: Path, header: Mapping[str, Any], choices: FeatureChoices) -> Features:
    """Return the feature sets that a file's header names."""
    names = header.get("features", {})
    if not isinstance(names, dict):
        raise InputError(f"{path} is damaged: its header does not name its feature sets.")

    def named(network: str, offered: Sequence[FeaturesT]) -> FeaturesT:
        name = names.get(network, offered[0].name)
        for feature_set in offered:
            if feature_set.name == name:
                return feature_set
        raise InputError(
            f"{path} needs the feature set {quoted(name)} for its {network} network, which this cbsim "
            "does not have. Upgrade cbsim."
        )

    # The card networks share one name, so whichever the header lists first speaks for all.
    cards = named(next((network for network in names if network not in choices.steps), ""), choices.cards)
    kinds = [kind for kind in choices.steps if kind in names or kind not in choices.optional]
    return Features(cards, {kind: named(kind, choices.steps[kind]) for kind in kinds})


def named_layers(networks: Networks, prefix: str = "") -> dict[str, NDArray[Any]]:
    """Return every layer, by its name in a file."""
    return {
        f"{prefix}{name}.{layer}": array
        for name, network in networks.items()
        for layer, array in network._asdict().items()
    }


def networks_in(
    path: Path, arrays: Mapping[str, NDArray[Any]], features: Features, dtype: type, prefix: str = ""
) -> Networks:
    """Return the networks among a file's arrays. The kernel trusts their shapes, so every one is checked."""
    networks = {}
    for name, feature_set in features.by_network.items():
        layers = [arrays.get(f"{prefix}{name}.{layer}", np.zeros(0)) for layer in Network._fields]
        width = layers[0].shape[-1] if layers[0].ndim else 0
        if (
            width not in range(UNITS_AT_ONCE, WIDEST + 1, UNITS_AT_ONCE)
            or [layer.shape for layer in layers] != feature_set.layer_shapes(width)
            or any(layer.dtype != np.dtype(dtype) for layer in layers)
        ):
            raise InputError(f"{path} is damaged: its {name} network has the wrong shape.")
        networks[name] = Network(*layers)
    return networks
