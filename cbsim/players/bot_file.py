"""Load a user's bot from its file, with its own modules, and keep track of what it is made from.

Python keeps one module of each name for as long as it runs. That would give `old/bot.py` and `new/bot.py` the
same `helper.py`, and would go on using a helper that has been edited. So each bot has its own modules, which
are swapped into `sys.modules` while it runs, and are imported again once any of its files has changed. The
calling program's own modules are swapped out meanwhile. Otherwise a bot could use one without opening its
file, and `watched_files` would miss it.
"""

import builtins
import functools
import importlib
import importlib.util
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar, Self

from cbsim.players.watched_files import (
    WRITTEN,
    FileDigests,
    Watch,
    changed_file,
    note_file,
    note_models_named_in,
    start_watching,
    watching,
)

_MODULE_PREFIX = "cbsim_player_"
_changing_modules = threading.RLock()  # a cluster's worker loads bots on several threads


@dataclass
class _Imports:
    """The search path and the user's own modules, as one bot or the calling program sees them."""

    path: list[str] = field(default_factory=list)
    modules: dict[str, ModuleType] = field(default_factory=dict)

    def put_in_place(self) -> None:
        sys.path[:] = self.path
        sys.modules.update(self.modules)


class _OwnModules:
    """Takes the user's own modules out of `sys.modules`, so that others of the same names can go in."""

    def __init__(self, is_users_own: Callable[[Path], bool]) -> None:
        self._is_users_own = is_users_own
        self._names: set[str] = set()  # of the user's modules that have been found so far
        self._others: set[str] = set()  # of the modules that stay

    def take_away(self) -> _Imports:
        """Remove them from `sys.modules`, and return them with the search path."""
        modules = {name: sys.modules.pop(name) for name in self._names if name in sys.modules}
        if len(sys.modules) != len(self._others):  # this runs at every move, and most import nothing new
            found = self._find_new()
            modules |= {name: sys.modules.pop(name) for name in found}
            self._names |= found
            self._others = set(sys.modules)
        return _Imports(list(sys.path), modules)

    def _find_new(self) -> set[str]:
        """Return the names of the user's modules that have been imported since the last look."""
        places = {
            name: place
            for name, module in sys.modules.copy().items()
            if name not in self._others and (place := _place_of_module(module)) and self._is_users_own(place)
        }
        # A package with compiled code cannot be imported twice, and nor can the running script.
        staying = {
            name.partition(".")[0] for name, place in places.items() if place.suffix in (".so", ".pyd")
        }
        staying |= {"__main__", "__mp_main__", "cbsim", *sys.stdlib_module_names}
        return {name for name in places if name.partition(".")[0] not in staying}


def _place_of_module(module: object) -> Path | None:
    """Return a module's file, or its folder if it has none. A lazy module is not made to load."""
    if not issubclass(type(module), ModuleType):
        return None
    spec = object.__getattribute__(module, "__dict__").get("__spec__")
    if spec and spec.has_location:
        return Path(spec.origin).absolute()
    try:
        return Path(next(iter(spec.submodule_search_locations))).absolute()
    except (AttributeError, KeyError, StopIteration, TypeError):  # it is built in, or made by a program
        return None


class BotFile:
    """One bot's file. Run its code inside `with bot_file:`, which swaps its modules in and watches it."""

    _in_place: ClassVar["BotFile | None"] = None  # the one whose modules are in `sys.modules`
    _running: ClassVar[list["BotFile"]] = []  # a stack, since one bot may call another
    _of_program: ClassVar[_Imports] = _Imports()  # the calling program's, while a bot's are swapped in

    def __init__(self, path: Path) -> None:
        self._path, self._folder = path, path.parent
        self._watch = Watch(self._folder)
        self._own_modules = _OwnModules(self._watch.is_users_own)
        self._imports = _Imports()  # its own, while they are not in place
        self._programs_path: list[str] | None = None  # the `sys.path` that the bot's was copied from

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __enter__(self) -> None:
        with _changing_modules:
            BotFile._change_to(self)
            BotFile._running.append(self)
            watching.append(self._watch)
            self._watch.start_turn()

    def __exit__(self, *_: object) -> None:
        with _changing_modules:
            self._watch.end_turn()
            BotFile._running.remove(self)
            watching.remove(self._watch)
            caller = BotFile._running[-1] if BotFile._running else None
            if caller:  # another bot has called this one, and so depends on its files too
                caller._watch.digests = self._watch.digests | caller._watch.digests
            BotFile._change_to(caller)

    def load(self) -> ModuleType:
        """Run the file, and return its module."""
        with _changing_modules:
            programs_path = list(BotFile._of_program.path if BotFile._in_place else sys.path)
            if programs_path != self._programs_path or changed_file(self._watch.digests):
                self._start_afresh(programs_path)
            importlib.invalidate_caches()
            name = f"{_MODULE_PREFIX}{self._path.stem}"
            spec = importlib.util.spec_from_file_location(
                name, self._path, loader=_FromSource(name, str(self._path), self)
            )
            assert spec and spec.loader
            with self:
                module = sys.modules[name] = importlib.util.module_from_spec(spec)
                spec.loader.exec_module(module)
                sys.path[:] = dict.fromkeys(sys.path)  # the file may add the same folder each time it is run
            if not BotFile._in_place:
                sys.modules[name] = module  # where `pickle` looks for the class if the program saves the bot
            return module

    def digests(self, named: Path) -> FileDigests:
        """Return the digests of the files that it has read.

        `named` is its own file as the user wrote it. If that path is relative, so are those returned.
        """
        digests = {}
        for file, digest in sorted(self._watch.digests.items()):
            if digest == WRITTEN and not os.path.lexists(file):  # a temporary file
                continue
            with suppress(ValueError):  # it is on another drive
                file = os.path.normpath(named.parent / os.path.relpath(file, self._folder))
            digests[Path(file).as_posix()] = digest
        return digests

    def run_import(self, *arguments: Any, **named: Any) -> ModuleType:
        """Import a module for the bot, in place of Python's `__import__`.

        This gives the bot its own modules even when its `act` is called directly, outside `with bot_file:`.
        """
        if BotFile._in_place is self:
            return builtins.__import__(*arguments, **named)
        with self:
            return builtins.__import__(*arguments, **named)

    def _start_afresh(self, programs_path: list[str]) -> None:
        """Forget the bot's modules and files, so that they are all read again."""
        if BotFile._in_place is self:
            BotFile._change_to(None)
        self._watch.digests.clear()
        self._programs_path = programs_path
        self._imports = _Imports([*programs_path, str(self._folder)])  # it can import its neighbours

    @classmethod
    def _change_to(cls, bot: "BotFile | None") -> None:
        """Put a bot's imports in place, or for None the calling program's."""
        if bot is cls._in_place:
            return
        if cls._in_place:
            cls._in_place._imports = cls._in_place._own_modules.take_away()
        elif bot:
            cls._of_program = bot._own_modules.take_away()
        (bot._imports if bot else cls._of_program).put_in_place()
        cls._in_place = bot

    @classmethod
    def find_spec(cls, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """Find a module for the bot that is running. Python calls this by way of `sys.meta_path`."""
        if not (cls._running and (bot := cls._in_place)):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and not path and bot._watch.is_users_own(_place_of(spec)):
            # Its own folder comes before the current one, though never before an installed package.
            spec = PathFinder.find_spec(name, [str(bot._folder)]) or spec
        if not spec or not bot._watch.is_users_own(place := _place_of(spec)):
            return spec
        if spec.origin:
            note_file(spec.origin)
            if place.suffix == ".py":
                spec.loader = _FromSource(name, spec.origin, bot)
        return spec


def _place_of(spec: ModuleSpec) -> Path:
    return Path(spec.origin or next(iter(spec.submodule_search_locations or [""]))).absolute()


class _FromSource(SourceFileLoader):
    """Loads one of a bot's modules from its source, and makes its imports go through the bot.

    Cached bytecode is ignored, since it misses an edit that keeps a file's size and falls in the same second.
    """

    def __init__(self, name: str, path: str, bot: BotFile) -> None:
        super().__init__(name, path)
        self._bot = bot

    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._bot.run_import}
        super().exec_module(module)

    def get_code(self, fullname: str) -> CodeType:
        source = self.get_data(self.path)
        note_models_named_in(Path(self.path), source.decode(errors="replace"))
        return self.source_to_code(source, self.path)


def bot_file(path: Path) -> BotFile:
    """Return the one `BotFile` for a path."""
    with _changing_modules:
        return _bot_file(path.resolve())


@functools.cache
def _bot_file(path: Path) -> BotFile:
    if BotFile not in sys.meta_path:
        start_watching()
        sys.meta_path.insert(sys.meta_path.index(PathFinder), BotFile)
    return BotFile(path)
