"""Noting which of the user's files a bot reads, such as its modules, its model and its opening book.

A stopped experiment resumes from its saved results only if the bots are unchanged. So while a bot runs,
an audit hook takes a digest of each file that it opens, and the saved results keep those digests.
"""

import functools
import hashlib
import os
import re
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from cbsim.kernel.simd.cache import PACKAGE, cache_root

# By each file's name: its digest, None if it is missing, or WRITTEN.
FileDigests = dict[str, str | None]
WRITTEN = "written by the bot"  # in place of a digest: a file such as a log, which is not an input

LARGE_FILE = 8 << 20  # bytes. A larger file is read again only if its size or its date has changed
_WAL = "-wal"  # ends the name of the file in which SQLite may keep a database's latest changes
_SYSTEM_FOLDERS = "/dev", "/etc", "/proc", "/sys", "/usr/lib", "/usr/share"
_SETTINGS_FOLDERS = ".cache", ".config", "AppData", "Library"  # in the user's home
# Libraries open such files in compiled code, which the hook cannot see. So we look for their names in source.
_MODEL_NAME = re.compile(r"""["']([^"'\n]+\.(?:onnx|safetensors|h5|keras|tflite|pt|ubj|cbm|so|dll))["']""")


def digest_of_file(name: str) -> str | None:
    """Return the digest of a file, with any SQLite log beside it, or None if there is no such file."""
    try:
        path = Path(name)
        if not path.is_file():
            return None
        status = path.stat()
        recent = digest_of_file(name + _WAL) if _stamp(name + _WAL) else None
        if status.st_size > LARGE_FILE:
            digest = _digest_of_large_file(path.resolve(), status.st_size, status.st_mtime_ns, status.st_ino)
        else:
            digest = _digest(path)
        return digest + (recent or "")
    except (OSError, ValueError):
        return None


def _stamp(name: str) -> tuple[int, int] | None:
    """Return a file's size and date, or None if it is missing or empty."""
    try:
        status = Path(name).stat()
    except (OSError, ValueError):
        return None
    return (status.st_size, status.st_mtime_ns) if status.st_size else None


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@functools.lru_cache(maxsize=256)
def _digest_of_large_file(path: Path, *_: int) -> str:
    return _digest(path)


def changed_file(digests: Mapping[str, str | None]) -> str | None:
    """Return the first of these files that no longer has its digest."""
    inputs = ((name, digest) for name, digest in list(digests.items()) if digest != WRITTEN)
    return next((name for name, digest in inputs if digest_of_file(name) != digest), None)


class Watch:
    """The user's files that one bot has opened, each with its digest at that time."""

    def __init__(self, folder: Path) -> None:
        self.digests: FileDigests = {}
        self._databases: dict[str, object] = {}  # by path: the size and date when the bot last began to run
        home = os.path.expanduser("~")  # noqa: PTH111 (never raises)
        of_system = [*map(Path, _SYSTEM_FOLDERS), *(Path(home, name) for name in _SETTINGS_FOLDERS)]
        installed = [PACKAGE, cache_root(), Path(sysconfig.get_path("stdlib"))]
        # Files in these folders are not the user's own, unless the bot itself is kept in one.
        self._left_out = [
            each.absolute() for each in (*installed, *of_system) if not folder.is_relative_to(each)
        ]

    def is_users_own(self, path: Path) -> bool:
        """Return whether a file is the user's, and not part of an installed package or of the system."""
        if {"site-packages", "dist-packages", "__pycache__"} & set(path.parts):
            return False
        return not any(map(path.is_relative_to, self._left_out))

    def note(self, path: str, is_written: bool) -> None:
        """Take a file's digest when the bot first reads it, or mark the file as one that the bot writes."""
        if path.endswith(_WAL):  # it counts as part of its database
            return
        if (is_written or path not in self.digests) and self.is_users_own(Path(path)):
            self.digests[path] = WRITTEN if is_written else None  # set first, or hashing would note it again
            if not is_written:
                self.digests[path] = digest_of_file(path)

    def note_database(self, path: str) -> None:
        self.note(path, is_written=False)
        if path in self.digests:
            self._databases.setdefault(path, _database_stamps(path))

    def start_turn(self) -> None:
        """Note the state of its databases before the bot runs, for `end_turn` to compare."""
        self._databases = {path: _database_stamps(path) for path in list(self._databases)}

    def end_turn(self) -> None:
        """Note the databases that the bot has just written, since opening one does not show that."""
        for path, before in list(self._databases.items()):
            if _database_stamps(path) != before:
                self.note(path, is_written=True)


def _database_stamps(path: str) -> object:
    return _stamp(path), _stamp(path + _WAL)


# The watches of the bots whose code is running. There are several if one bot calls another.
watching: list[Watch] = []


def note_file(name: str, is_written: bool = False) -> None:
    """Note a file for every bot that is running."""
    for watch in list(watching):
        watch.note(os.path.abspath(name), is_written)  # noqa: PTH100 (it also removes "..")


def _note_database(name: str) -> None:
    if name.startswith("file:"):
        name = unquote(urlsplit(name).path)
        name = name.removeprefix("/") if os.path.splitdrive(name[1:])[0] else name  # as in /C:/book.db
    if name not in ("", ":memory:"):
        for watch in list(watching):
            watch.note_database(os.path.abspath(name))  # noqa: PTH100 (it also removes "..")


def note_models_named_in(source: Path, text: str) -> None:
    """Note any model files or shared libraries that a module's source names, and that exist."""
    for name in _MODEL_NAME.findall(text):
        for path in filter(os.path.isfile, (source.parent / name, name)):
            note_file(str(path))


@functools.cache  # a hook can never be removed, so one is added once, and only when a bot is loaded
def start_watching() -> None:
    """Add the audit hook, through which Python reports each file that is opened or renamed."""

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if watching and event == "sqlite3.connect" and isinstance(arguments[0], str | bytes | os.PathLike):
            _note_database(os.fsdecode(arguments[0]))
        if not watching or event not in ("open", "os.rename"):
            return
        name = arguments[0] if event == "open" else arguments[1]
        if isinstance(name, str | bytes | os.PathLike) and not os.path.isdir(name):  # noqa: PTH112 (never raises)
            note_file(os.fsdecode(name), event != "open" or bool(arguments[2] & (os.O_WRONLY | os.O_RDWR)))

    sys.addaudithook(audit)
