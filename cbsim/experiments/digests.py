"""Digests of all that a result depends on beside its question: cbsim itself, and the files of players."""

import functools
import hashlib
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

from cbsim.errors import InputError
from cbsim.files import read_bytes
from cbsim.players.roster import player_files
from cbsim.policies.array_files import LARGEST_WEIGHTS_FILE
from cbsim.simd.cache import PACKAGE


def digest_of(data: bytes | str) -> str:
    return hashlib.sha256(data.encode(errors="replace") if isinstance(data, str) else data).hexdigest()[:16]


@functools.cache
def package_digests() -> Mapping[str, str]:
    """Return digests of cbsim's code and of its weights, as they were when first asked for.

    A checkout on Windows may differ in its line ends and in the order of its names, and neither counts.
    """

    def of_files(pattern: str) -> str:
        paths = sorted(PACKAGE.rglob(pattern), key=Path.as_posix)
        return digest_of(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in paths))

    return {"code": of_files("*.py"), "weights": of_files("*.npz")}


def file_digests(players: Iterable[str]) -> dict[str, str | None]:
    """Return the digest of each file that these players are made from, or None if it is missing."""
    return digests_of_files(chain.from_iterable(map(player_files, players)))


def digests_of_files(names: Iterable[str]) -> dict[str, str | None]:
    digests: dict[str, str | None] = {}
    for name in names:
        try:
            digests[name] = digest_of(read_bytes(Path(name), LARGEST_WEIGHTS_FILE))
        except InputError:
            digests[name] = None
    return digests
