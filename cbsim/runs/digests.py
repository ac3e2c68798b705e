"""Digests (short hashes) of cbsim itself and of players' files, by which a change to either is noticed."""

import functools
import hashlib
from collections.abc import Iterable, Mapping
from pathlib import Path

from cbsim.kernel.simd.cache import PACKAGE
from cbsim.players.roster import player_files
from cbsim.players.watched_files import WRITTEN, FileDigests, digest_of_file


def digest_of(data: bytes | str) -> str:
    return hashlib.sha256(data.encode(errors="replace") if isinstance(data, str) else data).hexdigest()[:16]


@functools.cache
def package_digests() -> Mapping[str, str]:
    """Return digests of cbsim's "code" and of its built-in "weights", as they were when first asked for.

    A checkout on Windows gives the same digests, although its line ends and the order of its paths differ.
    """

    def of_files(*patterns: str) -> str:
        paths = sorted((path for pattern in patterns for path in PACKAGE.rglob(pattern)), key=Path.as_posix)
        return digest_of(b"".join(path.read_bytes().replace(b"\r\n", b"\n") for path in paths))

    return {"code": of_files("*.py", "*.toml"), "weights": of_files("*.npz")}


def cbsim_digest() -> str:
    """Return one digest of cbsim's code and weights together."""
    return digest_of(repr(package_digests()))


def file_digests(players: Iterable[str]) -> FileDigests:
    """Return the digest of each file that these players' names refer to, or None for one that is missing."""
    return {name: digest_of_file(name) for player in players for name in player_files(player)}


def merged_digests(earlier: FileDigests, later: FileDigests) -> FileDigests:
    """Merge two sets of digests. A file keeps its earlier one, unless a bot has since written to it."""
    return later | earlier | {name: digest for name, digest in later.items() if digest == WRITTEN}
