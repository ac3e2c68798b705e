"""Filling in the user's usual game, rules and opponents, where a command does not give them.

A flag that is typed comes first, then the environment variable CBSIM_RULES, and then the file `cbsim.toml`.
"""

import functools
import os
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import click
import platformdirs
from click.core import ParameterSource

from cbsim.advice.warmup.helpers import sharing_compiles
from cbsim.cli.flags import Command
from cbsim.cli.shared import say
from cbsim.errors import InputError
from cbsim.formats.config import NO_CONFIG, Config
from cbsim.games.named_policies import policy_file
from cbsim.games.registry import UsualGame, game_key, load_game
from cbsim.rules.numbers import read_threads

CONFIG_NAME = "cbsim.toml"


def config_path() -> Path:
    """Return the path of `cbsim.toml`, or the path that it should have if there is none.

    It is looked for in cbsim's own config folder, and then in the folder above that.
    """
    own_folder = platformdirs.user_config_path("cbsim", appauthor=False)
    paths = [own_folder / CONFIG_NAME, own_folder.parent / CONFIG_NAME]
    return next(filter(os.path.exists, paths), paths[0])


def load_config() -> Config:
    path = config_path()
    if not os.path.exists(path):  # noqa: PTH110 (never raises)
        return NO_CONFIG
    from cbsim.formats.config_file import read_config

    return read_config(path)


def is_typed(flag: str) -> bool:
    return click.get_current_context().get_parameter_source(flag) is ParameterSource.COMMANDLINE


def with_usual_game(command: Command) -> Command:
    """Decorate a command, so that any of --game, --rules and --opponents that is not typed is filled in."""

    @functools.wraps(command)
    def run(**flags: Any) -> None:
        config = _not_overridden(load_config(), flags)
        game = flags["game"] if is_typed("game") else config.usual.game
        with saying_what_is_used(config, aside=bool(flags.get("as_json"))):
            rules = flags["rules"] if is_typed("rules") else _usual_game(config, flags).rules_for(game)
            with _compiling_on_every_core(game, rules, flags):
                command(**flags | _opponents_flag(config) | {"game": game, "rules": rules})

    return run


def with_usual_game_for_files(command: Command) -> Command:
    """Decorate a command that reads a file, which may state its own game and rules.

    What the file states must win over the usual game. So the usual game is not put in the flags, but passed
    as the extra argument `usual`, for the deals that state none.
    """

    @functools.wraps(command)
    def run(**flags: Any) -> None:
        config = _not_overridden(load_config(), flags, for_files=True)
        with saying_what_is_used(config, aside=bool(flags.get("as_json")), for_files=True):
            rules = flags["rules"] if is_typed("rules") else None
            usual = _usual_game(config, flags)
            with _compiling_on_every_core(flags["game"] if is_typed("game") else usual.game, None, flags):
                command(**flags | _opponents_flag(config) | {"rules": rules, "usual": usual})

    return run


def _compiling_on_every_core(
    game: str, rules: str | None, flags: Mapping[str, Any]
) -> AbstractContextManager[None]:
    # These are read only if something is compiled, so that the command itself reports any error in them.
    return sharing_compiles(
        lambda: load_game(game, rules, flags.get("rule", ())), lambda: read_threads(flags.get("threads"))
    )


def _not_overridden(config: Config, flags: Mapping[str, Any], for_files: bool = False) -> Config:
    """Return the settings of `cbsim.toml` that apply to this command.

    A setting is dropped if a flag or CBSIM_RULES replaces it, or if it is meant for another game.
    """
    game = flags["game"] if is_typed("game") else config.usual.game
    may_meet_other_games = for_files and not is_typed("game")
    if flags["rules"] is not None or not (may_meet_other_games or config.usual.rules_for(game)):
        config = config._replace(rules="")
    is_other_game = config.game not in ("", game_key(game))
    has_profile = any(map(policy_file, config.opponents))  # a profile or weights file suits just one game
    if "opponents" not in flags or is_typed("opponents") or (is_other_game and has_profile):
        config = config._replace(opponents=())
    return config._replace(game="") if is_typed("game") else config


def _usual_game(config: Config, flags: Mapping[str, Any]) -> UsualGame:
    """Return the usual game. Rules that are not typed come from CBSIM_RULES, or else from the file."""
    return UsualGame(config.usual.game, flags["rules"]) if flags["rules"] else config.usual


def _opponents_flag(config: Config) -> dict[str, Any]:
    return {"opponents": config.opponents} if config.opponents else {}


@contextmanager
def saying_what_is_used(config: Config, aside: bool, for_files: bool = False) -> Iterator[None]:
    """Say which settings came from `cbsim.toml`, after the command's answer or its error.

    With `aside`, that goes to standard error, so that JSON on standard output stays valid.
    """
    if not any(config):
        yield
        return
    sentence = settings_sentence(config, for_files)
    try:
        yield
    except InputError as error:
        error.add_note(sentence)
        raise
    say(sentence, dim=True, err=aside)


def settings_sentence(config: Config, for_files: bool = False) -> str:
    values = {"game": config.game, "rules": config.rules, "opponents": ",".join(config.opponents)}
    given = [f"{name} {value}" for name, value in values.items() if value]
    unless = ", unless a file says otherwise" if for_files and (config.game or config.rules) else ""
    return f"Used {config_path()}: {'; '.join(given)}{unless}."
