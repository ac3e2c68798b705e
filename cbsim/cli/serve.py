from importlib.util import find_spec
from typing import Any

import click

from cbsim.advice.objective import objective_named
from cbsim.cli import shared
from cbsim.errors import missing_extra
from cbsim.games.policies import read_policy
from cbsim.games.registry import load_game
from cbsim.notation.numbers import read_count, read_seed
from cbsim.players.bhoos import check_game
from cbsim.players.tournament import TournamentBot


@click.command("serve")
@click.option("--host", default="127.0.0.1", metavar="ADDRESS", help="Default: 127.0.0.1, this machine only.")
@click.option("--port", default="7000", metavar="N", help="Default: 7000. With 0, any that is free.")
@click.option("--cors", is_flag=True, help="Allow requests from web pages of any origin.")
@click.option("--think", default="60", metavar="MS", help="The longest thought about one move. Default: 60.")
@click.option("--objective", default="win", metavar="score|margin|win", help="Default: win the match.")
@click.option(
    "--opponents",
    default="strong",
    metavar="POLICY",
    help="How the others are assumed to play. Default: strong.",
)
@shared.rule_flags
@shared.seed_flag
def command(
    host: str, port: str, cors: bool, think: str, objective: str, opponents: str, **given: Any
) -> None:
    """Be a bot for the Bhoos tournament protocol. The rules default to bhoos.

    \b
    Example:
      cbsim serve --port 7000
    """
    if not (find_spec("starlette") and find_spec("uvicorn")):
        raise missing_extra("cbsim serve", "serve")
    from cbsim.server import serve

    check_game(load_game(given["game"]))
    game = load_game(given["game"], shared.rules_flag_alone(given["rules"]) or "bhoos", given["rule"])
    seed = read_seed(given["seed"])
    bot = TournamentBot(
        game,
        objective_named(game, objective).name,
        read_policy(game, opponents).name,
        seed,
        read_count(think, "think", 0, 60_000) / 1000,
    )

    def ready(address: str) -> None:
        click.echo(f"Serving at {address} with rules {game.rules}; seed {seed}. Ctrl-C stops it.", err=True)

    serve(bot, host, read_count(port, "the port", 0, 65535), cors, ready)
