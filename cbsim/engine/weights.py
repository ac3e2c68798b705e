"""Trained weights, and the file that holds them.

The file is a NumPy `.npz` of int8 arrays named `<network>.<layer>`, with a JSON header in `header`.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbsim.engine.network import BUNCH, CLASSES, OUTPUTS, WIDEST, Network, Words, packed
from cbsim.errors import InputError
from cbsim.files import check_format, read_bytes, write_atomically

FORMAT = 1
LARGEST_FILE = 8 << 20

Networks = dict[str, Network]  # one for each place in the trick, and then the game's models
Inputs = tuple[tuple[str, int, int], ...]  # each network's name, and its inputs for the seat and for a suit


@dataclass(frozen=True, eq=False)
class Weights:
    game: str
    networks: Networks
    training: Mapping[str, object]  # how they were made

    @cached_property
    def words(self) -> tuple[Words, ...]:
        return tuple(map(packed, self.networks.values()))

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(np.concatenate(self.words).astype("<i4").tobytes()).hexdigest()[:16]

    def save(self, path: Path) -> None:
        header = {"kind": "weights", "format": FORMAT, "game": self.game, "training": self.training}
        save_arrays(path, header, named_layers(self.networks))


def load_weights(path: Path, game: str, inputs: Inputs) -> Weights:
    header, arrays = load_arrays(path, "weights", FORMAT)
    if header.get("game") != game:
        raise InputError(f"{path} holds weights for {header.get('game')}, not {game}.")
    return Weights(game, networks_in(path, arrays, inputs, np.int8), header.get("training", {}))


def named_layers(networks: Networks, prefix: str = "") -> dict[str, NDArray[Any]]:
    return {
        f"{prefix}{name}.{layer}": array
        for name, network in networks.items()
        for layer, array in network._asdict().items()
    }


def networks_in(
    path: Path, arrays: Mapping[str, NDArray[Any]], inputs: Inputs, dtype: type, prefix: str = ""
) -> Networks:
    """The kernel trusts these shapes, so every one is checked."""
    networks = {}
    for name, seat, suit in inputs:
        layers = [arrays.get(f"{prefix}{name}.{layer}", np.zeros(0)) for layer in Network._fields]
        width = layers[0].shape[-1] if layers[0].ndim else 0
        shapes = [(CLASSES, seat, width), (CLASSES, suit, width), (CLASSES, width, OUTPUTS)]
        fits = [layer.shape for layer in layers] == shapes and all(
            layer.dtype == np.dtype(dtype) for layer in layers
        )
        if not fits or width not in range(BUNCH, WIDEST + 1, BUNCH):
            raise InputError(f"{path} is damaged: its {name} network has the wrong shape.")
        networks[name] = Network(*layers)
    return networks


def save_arrays(path: Path, header: Mapping[str, object], arrays: Mapping[str, Any]) -> None:
    data = io.BytesIO()
    np.savez_compressed(data, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    write_atomically(path, data.getvalue())


def load_arrays(path: Path, kind: str, newest: int) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    data = read_bytes(path, LARGEST_FILE)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_FILE:
                raise ValueError("too large")
            arrays = {
                name.removesuffix(".npy"): np.lib.format.read_array(archive.open(name), allow_pickle=False)
                for name in archive.namelist()
            }
        header = json.loads(arrays.pop("header").tobytes())
        if header["kind"] != kind:
            raise ValueError("another kind")
    except (
        zipfile.BadZipFile,
        zlib.error,
        ValueError,
        KeyError,
        TypeError,
        EOFError,
        OSError,
        RuntimeError,
        MemoryError,
    ):
        raise InputError(f"{path} is not a cbsim {kind} file, or is damaged.") from None
    check_format(path, header.get("format"), newest)
    return header, arrays
