"""What a player is, and how a user's name for one is read.

A name can be a policy (`strong`, `good:bold=1`, a profile, a strategy or a weights file), `search`, a class
in a file (`mybot.py:Bot`) or an HTTP address. A new kind of player is recognised in `read_player`.
"""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Protocol, runtime_checkable
from weakref import WeakKeyDictionary

from cbsim.errors import InputError, unknown
from cbsim.games.game import Game
from cbsim.games.named_policies import (
    POLICY_NAMES,
    RETIRED_POLICIES,
    opponent_names,
    policy_files,
    read_policy,
)
from cbsim.games.registry import DEFAULT_GAME, load_game
from cbsim.players.bot_file import BotFile, bot_file
from cbsim.players.policy import PolicyPlayer
from cbsim.players.remote import RemoteBot
from cbsim.players.search import read_search_player, search_settings
from cbsim.players.watched_files import FileDigests
from cbsim.rules.numbers import read_seed
from cbsim.rules.view import View
from cbsim.words import listed, quoted

MOVE_TIMEOUT = 10.0  # the default time limit for one move, in seconds

_ADDRESS = re.compile(r"(?i)https?://")
_CLASS_IN_FILE = re.compile(r"(.+\.py)(?::(\w*))?")
_SEARCH = re.compile(r"(?i)search(:|$)")
_loaded_from: WeakKeyDictionary[type, BotFile] = WeakKeyDictionary()  # by the class of a bot


@runtime_checkable
class Player(Protocol):
    """A player that is asked about one table at a time."""

    def act(self, view: View) -> object:
        """Return one of `view.options`."""


@runtime_checkable
class PlayerOfMany(Protocol):
    """A player that can be asked about many tables at once, and so keeps no memory of a deal."""

    def act_many(self, views: list[View]) -> Iterable[object]:
        """Return an option for each view, in order. The views are of different tables."""


def player(name: str, *, game: str = DEFAULT_GAME, seed: int | str | None = None) -> Player:
    """Return the player that this name stands for on the command line. Its `act(view)` returns an option.

    Built-in players take the game from each view. Only a profile or a weights file needs `game`.
    """
    found = read_player(load_game(game), name, read_seed(seed))
    return found if isinstance(found, Player) else _OneAtATime(found)


class _OneAtATime:
    """Gives `act` to a player that has only `act_many`."""

    def __init__(self, many: PlayerOfMany) -> None:
        self.name, self.act_many = player_name(many), many.act_many
        self.many = many

    def act(self, view: View) -> object:
        return next(iter(self.act_many([view])))


def read_player(game: Game, given: object, seed: int, timeout: float = MOVE_TIMEOUT) -> Player | PlayerOfMany:
    """Return the player for a name, a class or an object."""
    if isinstance(given, type):
        return _instance(given)
    if isinstance(given, Player | PlayerOfMany):
        return given
    if not isinstance(given, str | Path):
        raise InputError(
            f"a player is a name, or an object with act(view) or act_many(views), not {quoted(given)}."
        )
    name = str(given).strip()
    if _ADDRESS.match(name):
        return RemoteBot(name, timeout)
    if in_file := _CLASS_IN_FILE.fullmatch(name):
        kind = _class_in(Path(in_file[1]), in_file[2])
        _loaded_from[kind] = bot_file(Path(in_file[1]))
        with _loaded_from[kind]:
            return _instance(kind)
    if _SEARCH.match(name):
        return read_search_player(game, name, seed)
    is_policy = name.lower() in (*POLICY_NAMES, *RETIRED_POLICIES) or re.search(
        r"(?i)[/\\=]|\.npz|\.json|\.toml", name
    )
    if not is_policy and not os.path.isfile(name):  # noqa: PTH113 (never raises)
        raise unknown(
            "player",
            name,
            [
                *POLICY_NAMES,
                "search",
                "FILE.toml",
                "FILE.json",
                "FILE.npz",
                "FILE.py:CLASS",
                "http://HOST:PORT",
            ],
        )
    return PolicyPlayer(read_policy(game, name).name, seed)


def is_users_bot(name: str) -> bool:
    """Return whether a name is of a class in a file, or of a bot at an address."""
    return is_address(name) or bool(_CLASS_IN_FILE.fullmatch(name.strip()))


def is_address(name: str) -> bool:
    return bool(_ADDRESS.match(name.strip()))


def is_outside_player(name: str) -> bool:
    """Return whether a name is of a player that is no policy, and so cannot move inside the kernel."""
    return is_users_bot(name) or bool(_SEARCH.match(name.strip()))


def player_files(name: str) -> list[str]:
    """Return the paths of the user's files that a player is made from."""
    if in_file := _CLASS_IN_FILE.fullmatch(name.strip()):
        return [in_file[1]]
    if _SEARCH.match(name.strip()):
        return [
            file for each in opponent_names(search_settings(name)["opponents"]) for file in player_files(each)
        ]
    return [] if is_outside_player(name) else policy_files(name)


def bot_file_of(given: object) -> BotFile | None:
    """Return a player's file, given its name, such as `mybot.py:Bot`, or the player itself."""
    if not isinstance(given, str | Path):
        return _loaded_from.get(type(given.many if isinstance(given, _OneAtATime) else given))
    path = _path_of_bot(str(given))
    return bot_file(path) if path else None


def files_read_by_bots(names: Iterable[str]) -> FileDigests:
    """Return the digest of every file that these players' code has imported or read so far."""
    paths = filter(None, map(_path_of_bot, names))
    return {file: digest for path in paths for file, digest in bot_file(path).digests(path).items()}


def _path_of_bot(name: str) -> Path | None:
    in_file = _CLASS_IN_FILE.fullmatch(name.strip())
    return Path(in_file[1]) if in_file and not is_address(name) else None


def player_name(given: object) -> str:
    """Return what to call a player that was given as a name, a class or an object."""
    if isinstance(given, str | Path):
        return str(given).strip()
    return str(getattr(given, "name", None) or getattr(given, "__name__", type(given).__name__))


def _class_in(path: Path, name: str | None) -> type:
    """Run a user's file, and return its class of this name."""
    if not name:
        raise InputError(f"name the class too, as in {path}:Bot.")
    if not path.is_file():
        raise InputError(f"there is no file {path}.")
    try:
        module = bot_file(path).load()
    except SyntaxError as error:
        raise InputError(
            f"{path} failed to load: {error.msg} at {error.filename}, line {error.lineno}."
        ) from error
    except (Exception, SystemExit) as error:
        raise InputError(f"{path} failed to load: {error!r}.") from error
    found = getattr(module, name, None)
    if not isinstance(found, type):
        classes = [key for key, each in vars(module).items() if isinstance(each, type) and key[0] != "_"]
        raise InputError(f"{path} has no class {name}." + (f" It has {listed(classes)}." if classes else ""))
    return found


def _instance(kind: type) -> Player | PlayerOfMany:
    try:
        made = kind()
    except Exception as error:
        raise InputError(f"{kind.__name__}() failed: {error!r}.") from error
    if not isinstance(made, Player | PlayerOfMany):
        raise InputError(f"{kind.__name__} has no method act(view) or act_many(views).")
    return made
