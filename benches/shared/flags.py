"""The scripts' flags. Each size has one, and its default is the size of the figure in docs/figures.md."""

from pathlib import Path
from typing import Any

import click

from cbsim.games.registry import GAMES

# The games to measure. With none, it is all of them.
games = click.argument("games", nargs=-1, callback=lambda context, flag, names: names or tuple(GAMES))


def size(name: str, default: int, meaning: str) -> Any:
    return click.option(f"--{name}", type=click.IntRange(1), default=default, show_default=True, help=meaning)


def parts(*names: str) -> Any:
    """Return the flag that picks some of a script's measurements."""
    meaning = "Measure only this. It can be repeated."
    return click.option(
        "--part", "parts", type=click.Choice(names), multiple=True, default=names, help=meaning
    )


def _new_file(context: click.Context, flag: click.Parameter, path: Path | None) -> Path | None:
    if path and path.exists():
        raise click.BadParameter(f"{path} already exists.")
    return path


save = click.option(
    "--save", type=click.Path(path_type=Path), callback=_new_file, help="Record the deals in this new file."
)
pairs = size("pairs", 9, "How many times each side of a ratio is timed.")
