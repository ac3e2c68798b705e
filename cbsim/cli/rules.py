import click

from cbsim.cli import shared
from cbsim.games.registry import GAMES, find_game
from cbsim.report.rules import rulebook_dict, show_rulebook
from cbsim.report.text import Page


@click.command("rules")
@click.option("--game", metavar="NAME", help="List just this game.")
@shared.json_flag
def command(game: str | None, as_json: bool) -> None:
    """List the games, their presets and their house rules.

    \b
    Example:
      cbsim rules --game callbreak
    """
    games = list(GAMES.values()) if game is None else [find_game(game)]
    if as_json:
        shared.print_json({"format": 1, "games": {each.name: rulebook_dict(each.rulebook) for each in games}})
        return
    for each in games:
        if each is not games[0]:
            click.echo()
        show_rulebook(Page(), each)
