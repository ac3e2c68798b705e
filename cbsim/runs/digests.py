"""Digests of all that a result depends on beside its question: cbsim itself, and the files of players."""

import functools
import hashlib
from collections.abc import Iterable, Mapping
from itertools import chain
from pathlib import Path

from cbsim.errors import InputError
from cbsim.kernel.simd.cache import PACKAGE
from cbsim.players.roster import player_files
from cbsim.players.watched_files import FileDigests, changed_file, digest_of_file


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


def cbsim_digest() -> str:
    """Return one digest of cbsim's code and weights together."""
    return digest_of(repr(package_digests()))


def file_digests(players: Iterable[str]) -> FileDigests:
    """Return the digest of each file that these players' names give, or None if it is missing."""
    return digests_of_files(chain.from_iterable(map(player_files, players)))


def digests_of_files(names: Iterable[str]) -> FileDigests:
    return {name: digest_of_file(name) for name in names}


def check_unchanged(files: Mapping[str, str | None]) -> None:
    """Stop a run if a player's file has changed, since its results would be of two different players."""
    if changed := changed_file(files):
        raise InputError(
            f"{changed} was changed during the run, so the results would mix two versions of it."
        )
