import click

from cbsim.cli import flags, shared
from cbsim.cli.rulebook import rulebook_dict, show_rulebook
from cbsim.cli.usual import config_path
from cbsim.games.registry import GAMES, find_game
from cbsim.present.terminal import Page


@click.command("rules")
@click.option("--game", metavar="NAME", help="List just this game.")
@flags.json_flag
def command(game: str | None, as_json: bool) -> None:
    """List the games, their presets and their house rules.

    \b
    Example:
      cbsim rules --game callbreak
    """
    specs = [find_game(name).spec for name in (GAMES if game is None else [game])]
    if as_json:
        shared.print_json({"format": 1, "games": {spec.name: rulebook_dict(spec.rulebook) for spec in specs}})
        return
    for number, spec in enumerate(specs):
        if number:
            click.echo()
        show_rulebook(Page(), spec)
    shared.say(f"\nYour usual game, rules and opponents go in {config_path()}", dim=True)
