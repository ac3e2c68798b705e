"""A disk cache of compiled stages, which notices both changed code and damaged files.

numba's own cache watches only the file that a function is defined in, and runs whatever bytes it
finds. This one names its files by a hash of everything that shapes the machine code, and keeps each
stage behind a checksum. Any trouble with it costs a recompile and nothing else.
"""

import contextlib
import functools
import gc
import hashlib
import os
import pickle
import re
import shutil
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import llvmlite
import numba
import platformdirs
from llvmlite.binding import parse_assembly
from numba.core import caching, compiler, registry, serialize

KEPT_FOLDERS = 8

PACKAGE = Path(__file__).parents[2]
# All the shared code that a stage can reach, as a test checks. A game's stages can also reach the
# game's own folder, but no other game's.
SHARED_SOURCES = (
    "*.py",
    "plumbing/*.py",
    "rules/*.py",
    "kernel/**/*.py",
    "policy/**/*.py",
    "games/*.py",
    "games/bidding/*.py",
)

# Called before each compile, so that a front end can explain the wait.
on_compile: list[Callable[[], None]] = []


def cache_root() -> Path:
    return Path(os.environ.get("CBSIM_CACHE") or platformdirs.user_cache_dir("cbsim"))


def compile_target() -> tuple[str, str, str]:
    """Return the triple, CPU name and CPU features that numba compiles for."""
    triple, cpu, features = registry.cpu_target.target_context.codegen().magic_tuple()
    return triple, cpu, features


@functools.cache
def _digest_of_sources(folder: Path, patterns: tuple[str, ...]) -> str:
    digest = hashlib.sha256()
    for pattern in patterns:
        for source in sorted(folder.glob(pattern)):
            digest.update(source.read_bytes())
    return digest.hexdigest()


@functools.cache
def _folder(shared_sources: str) -> Path:
    tools = sys.version, numba.__version__, llvmlite.__version__, compile_target(), numba.config.BOUNDSCHECK
    digest = hashlib.sha256(f"{tools}{shared_sources}".encode())
    return cache_root() / f"kernels-{digest.hexdigest()[:20]}"


def _checksum(path: Path, payload: bytes) -> bytes:
    # The names are hashed too, so that a sound file in the wrong place is refused.
    return hashlib.sha256(f"{path.parent.name}/{path.name}".encode() + payload).digest()


def _prune() -> None:
    """Delete all but the newest few folders, which older code or other tools left."""
    ours = [path for path in cache_root().iterdir() if re.fullmatch("kernels-[0-9a-f]{20}", path.name)]
    for folder in sorted(ours, key=lambda path: path.stat().st_mtime)[:-KEPT_FOLDERS]:
        shutil.rmtree(folder, ignore_errors=True)


def _machine_code(compiled: Any) -> tuple[object, ...]:
    """Return what numba needs to load a stage, less the bitcode that it keeps for inlining one into another.

    No stage is linked into another, and parsing that bitcode would take most of the time of loading it. numba
    also looks there for the names of the entry points, so a stub defines those.
    """
    (name, kind, (object_code, _)), *rest = compiled._reduce()
    entry_points = compiled.fndesc.llvm_cpython_wrapper_name, compiled.fndesc.llvm_func_name
    stub = parse_assembly("\n".join(f'@"{symbol}" = global i8 0' for symbol in entry_points))
    return (name, kind, (object_code, stub.as_bitcode())), *rest


class StageCache(caching.NullCache):
    def __init__(self, function: Callable[..., object]) -> None:
        # Windows allows no < in a file's name.
        self._name = f"{function.__module__}.{function.__qualname__}".replace(".<locals>", "")
        # The sources are hashed as they are imported, so that an edit during a run cannot mislabel a stage.
        self._shared_sources = _digest_of_sources(PACKAGE, SHARED_SOURCES)
        self._own_sources = _digest_of_sources(Path(function.__code__.co_filename).parent, ("*.py",))

    def _path(self, signature: object) -> Path:
        digest = hashlib.sha256(f"{self._own_sources}{signature}".encode())
        return _folder(self._shared_sources) / f"{self._name}-{digest.hexdigest()[:16]}"

    def load_overload(self, signature: object, context: Any) -> Any:
        path = self._path(signature)
        with contextlib.suppress(OSError):
            stored = path.read_bytes()
            checksum, payload = stored[:32], stored[32:]
            if checksum == _checksum(path, payload):
                # Stages use none of numba's runtime, so its slow context refresh can be skipped.
                return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
        for listener in on_compile:
            listener()
        return None

    def save_overload(self, signature: object, compiled: Any) -> None:
        path, payload = self._path(signature), serialize.dumps(_machine_code(compiled))
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
                (draft := Path(scratch, "draft")).write_bytes(_checksum(path, payload) + payload)
                draft.replace(path)
            _prune()
        gc.collect()  # a compile leaves cycles that hold LLVM's modules, and they would pile up
