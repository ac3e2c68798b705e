"""A disk cache of compiled functions, which notices both changed source and damaged files.

numba's own cache watches only the file that a function is defined in, and runs whatever bytes it finds. This
one names its files by a hash of everything that shapes the machine code, and stores a checksum in each. Any
trouble with it costs a recompile and nothing else.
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
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import llvmlite
import numba
import platformdirs
from llvmlite.binding import parse_assembly
from numba.core import caching, compiler, registry, serialize

KEPT_FOLDERS = 8
# How long to wait while another process compiles the same function. That takes a few seconds at most, unless
# the process has been suspended.
LONGEST_WAIT_SECONDS = 15

PACKAGE = Path(__file__).parents[2]
# The shared source files that compiled code can depend on, so an edit to any of them recompiles everything. A
# game's stages also depend on the game's own folder. tests/kernel/test_cache.py checks this list.
_RULES = "actions card_play cards house_rules match numbers ranking rules scoring seating trick_rules"
SHARED_SOURCES = (
    "kernel/**/*.py",
    "policy/**/*.py",
    *(f"rules/{name}.py" for name in _RULES.split()),
    *("games/kernel.py", "games/phases.py", "games/bidding/kernel.py", "games/bidding/rules.py"),
    *("errors.py", "phrases.py", "words.py", "plumbing/files.py"),
)

# Called before each compile, so that a front end can explain the wait.
on_compile: list[Callable[[], None]] = []
# A helper process turns this off, since it has other work to go on with.
waits_for_others = True


class BeingCompiled(BaseException):
    """Another process is compiling a function, and this one is not to wait for it."""


def cache_root() -> Path:
    return Path(os.environ.get("CBSIM_CACHE") or platformdirs.user_cache_dir("cbsim"))


def compile_target() -> tuple[str, str, str]:
    """Return the LLVM target triple, the CPU's name and the CPU's features, as numba compiles for them."""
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
    """Return the folder for code that was compiled from these sources, by these tools and for this CPU."""
    tools = sys.version, numba.__version__, llvmlite.__version__
    settings = compile_target(), numba.config.BOUNDSCHECK, numba.config.OPT
    digest = hashlib.sha256(f"{tools}{settings}{shared_sources}".encode())
    return cache_root() / f"kernels-{digest.hexdigest()[:20]}"


def receipt(work: str) -> Path:
    """Return the path for a file that notes some work as done, until the compiled code changes."""
    digest = hashlib.sha256(work.encode()).hexdigest()[:16]
    return _folder(_digest_of_sources(PACKAGE, SHARED_SOURCES)) / f"done-{digest}"


def _checksum(path: Path, payload: bytes) -> bytes:
    # The names are hashed too, so that a sound file in the wrong place is refused.
    return hashlib.sha256(f"{path.parent.name}/{path.name}".encode() + payload).digest()


def _prune() -> None:
    """Delete all but the newest few folders, since every upgrade of cbsim or its tools starts a new one."""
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


@contextlib.contextmanager
def _one_process_at_a_time(path: Path) -> Iterator[None]:
    """Wait while another process compiles the same function, as a cluster's or a test run's workers would.

    This only saves work, so it goes ahead without the lock if there is any trouble with it.
    """
    import filelock  # only a compile needs it

    with contextlib.ExitStack() as held:
        try:
            path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            held.enter_context(filelock.FileLock(f"{path}.lock", LONGEST_WAIT_SECONDS * waits_for_others))
        except filelock.Timeout:
            if not waits_for_others:
                raise BeingCompiled from None
        except (OSError, NotImplementedError):
            pass
        yield


@contextlib.contextmanager
def _collecting_own_garbage() -> Iterator[None]:
    """Free the reference cycles that a compile leaves, which hold LLVM's modules and would pile up.

    Older objects are hidden from the collector meanwhile. In a large program, scanning them all after each
    compile would add a third to the time.
    """
    gc.freeze()
    try:
        yield
        gc.collect()
    finally:
        gc.unfreeze()


def _load(path: Path) -> Any:
    """Return the compiled function in a file, or None if the file is missing or damaged."""
    with contextlib.suppress(OSError):
        stored = path.read_bytes()
        checksum, payload = stored[:32], stored[32:]
        if checksum == _checksum(path, payload):
            # Stages use none of numba's runtime, so its slow context refresh can be skipped.
            context = registry.cpu_target.target_context
            return compiler.CompileResult._rebuild(context, *pickle.loads(payload))
    return None


def _save(path: Path, compiled: Any) -> None:
    payload = serialize.dumps(_machine_code(compiled))
    with contextlib.suppress(OSError):
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            (draft := Path(scratch, "draft")).write_bytes(_checksum(path, payload) + payload)
            draft.replace(path)
        _prune()


class StageCache(caching.NullCache):
    """Replaces numba's cache of one function. `compile_for` compiles the function for a signature."""

    def __init__(self, function: Callable[..., object], compile_for: Callable[[Any], Any]) -> None:
        self._compile_for = compile_for
        # Windows allows no < in a file's name.
        self._name = f"{function.__module__}.{function.__qualname__}".replace(".<locals>", "")
        # The sources are hashed as they are imported, so that an edit during a run cannot mislabel a stage.
        self._shared_sources = _digest_of_sources(PACKAGE, SHARED_SOURCES)
        self._own_sources = _digest_of_sources(Path(function.__code__.co_filename).parent, ("*.py",))

    def load_overload(self, signature: object, context: object = None) -> Any:
        """Return the function compiled for a signature: from the disk, or else newly compiled and saved.

        numba calls this first, and so never compiles the function itself. That lets one lock cover the
        compile and the save.
        """
        digest = hashlib.sha256(f"{self._own_sources}{signature}".encode())
        path = _folder(self._shared_sources) / f"{self._name}-{digest.hexdigest()[:16]}"
        if (compiled := _load(path)) is not None:
            return compiled
        for listener in on_compile:
            listener()
        with _one_process_at_a_time(path):
            if (compiled := _load(path)) is None:
                with _collecting_own_garbage():
                    compiled = self._compile_for(signature)
                    _save(path, compiled)
        return compiled
