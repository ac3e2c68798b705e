"""Trained weights, and the file that holds them.

The file is a NumPy `.npz` of int8 arrays named `<network>.<layer>`, with a JSON header in `header`. The
header names each network's feature set. A file that names none has the oldest.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbsim.errors import InputError
from cbsim.files import check_format, read_bytes, write_atomically
from cbsim.policies.features import FeatureSet
from cbsim.policies.network import UNITS_AT_ONCE, WIDEST, Network, Words, pack_weights
from cbsim.words import quoted

WEIGHTS_FORMAT = 1
LARGEST_WEIGHTS_FILE = 8 << 20

# All of these go by the name of a network: one for each place in the trick, then one for each kind of step.
Networks = dict[str, Network]
FeatureSets = dict[str, FeatureSet]
FeatureChoices = Mapping[str, Sequence[FeatureSet]]  # the sets that a game offers, oldest first

_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    ValueError,
    KeyError,
    TypeError,
    EOFError,
    OSError,
    RuntimeError,
    MemoryError,
)


@dataclass(frozen=True, eq=False)
class Weights:
    game: str
    networks: Networks
    features: FeatureSets
    training: Mapping[str, object]  # how they were made

    @cached_property
    def words(self) -> tuple[Words, ...]:
        """Each network's weights, as the kernel reads them."""
        return tuple(map(pack_weights, self.networks.values()))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(np.concatenate(self.words).astype("<i4").tobytes()).hexdigest()[:16]

    def save(self, path: Path) -> None:
        header = {
            "kind": "weights",
            "format": WEIGHTS_FORMAT,
            "game": self.game,
            "features": feature_names(self.features),
            "training": self.training,
        }
        save_arrays(path, header, named_layers(self.networks))


def load_weights(path: Path, game: str, choices: FeatureChoices) -> Weights:
    header, arrays = load_arrays(path, "weights", WEIGHTS_FORMAT)
    if header.get("game") != game:
        raise InputError(f"{path} holds weights for {header.get('game')}, not {game}.")
    features = features_in(path, header, choices)
    return Weights(game, networks_in(path, arrays, features, np.int8), features, header.get("training", {}))


def feature_names(features: FeatureSets) -> dict[str, str]:
    return {network: feature_set.name for network, feature_set in features.items()}


def features_in(path: Path, header: Mapping[str, Any], choices: FeatureChoices) -> FeatureSets:
    """Return the feature sets that a file's header names."""
    names = header.get("features", {})
    if not isinstance(names, dict):
        raise InputError(f"{path} is damaged: its header does not name its feature sets.")
    features = {}
    for network, offered in choices.items():
        name = names.get(network, offered[0].name)
        found = [feature_set for feature_set in offered if feature_set.name == name]
        if not found:
            raise InputError(
                f"{path} needs the feature set {quoted(name)} for its {network} network, which this cbsim "
                "does not have. Upgrade cbsim."
            )
        features[network] = found[0]
    return features


def named_layers(networks: Networks, prefix: str = "") -> dict[str, NDArray[Any]]:
    """Return every layer, by its name in a file."""
    return {
        f"{prefix}{name}.{layer}": array
        for name, network in networks.items()
        for layer, array in network._asdict().items()
    }


def networks_in(
    path: Path, arrays: Mapping[str, NDArray[Any]], features: FeatureSets, dtype: type, prefix: str = ""
) -> Networks:
    """Return the networks among a file's arrays. The kernel trusts their shapes, so every one is checked."""
    networks = {}
    for name, feature_set in features.items():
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


def save_arrays(path: Path, header: Mapping[str, object], arrays: Mapping[str, Any]) -> None:
    data = io.BytesIO()
    np.savez_compressed(data, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    write_atomically(path, data.getvalue())


def load_arrays(path: Path, kind: str, newest: int) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """Return a file's header and arrays, if it is of this kind and no newer than this format."""
    data = read_bytes(path, LARGEST_WEIGHTS_FILE)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_WEIGHTS_FILE:
                raise ValueError("too large")
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name), allow_pickle=False)
                for name in archive.namelist()
            }
        header = json.loads(arrays.pop("header").tobytes())
        if header["kind"] != kind:
            raise ValueError("another kind")
    except _UNREADABLE:
        raise InputError(f"{path} is not a cbsim {kind} file, or is damaged.") from None
    check_format(path, header.get("format"), newest)
    return header, arrays
