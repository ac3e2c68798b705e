import sys
from contextlib import redirect_stdout
from typing import Any

import click

from cbsim.cli import shared
from cbsim.engine.pool import Progress
from cbsim.players.roster import TIMEOUT
from cbsim.report.arena import show_arena
from cbsim.studies.arena import arena
from cbsim.studies.results import ArenaResult


@click.command("arena")
@click.argument("players", nargs=-1, metavar="P1 P2 P3 P4")
@shared.rule_flags
@shared.deals_flag("Deals, each played four times. Default: 100k for kernel policies, otherwise 100.")
@click.option("--save", metavar="FILE", help="Write every deal to a JSON Lines file.")
@shared.force_flag
@click.option(
    "--timeout",
    default=str(TIMEOUT),
    metavar="SECONDS",
    help="For each move of an outside player. Default: 10.",
)
@shared.run_flags
@shared.json_flag
def command(players: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Compare four players on duplicate deals.

    A player is a policy (random, basic, strong, strong:offset=-1, a weights file), search, your own
    class (mybot.py:Bot), or the address of a bot that speaks the Bhoos protocol.

    \b
    Examples:
      cbsim arena strong basic basic basic
      cbsim arena mybot.py:Bot strong strong http://127.0.0.1:7000 --rules bhoos --save deals.jsonl
    """

    def work(progress: Progress) -> ArenaResult:
        with redirect_stdout(sys.stderr):  # what a player prints is not part of the result
            return arena(players, progress=progress, **settings)

    shared.run_and_show("Playing", work, shared.shower(show_arena, as_json))
