"""`cbsim ladder`: its flags. The work is in `contests/ladder.py`."""

from typing import Any

import click

from cbsim.cli import flags, shared
from cbsim.cli.usual import with_usual_game
from cbsim.contests.ladder import ladder
from cbsim.contests.ladder_result import LadderResult
from cbsim.contests.result import contest_document
from cbsim.plumbing.parallel import Progress


@click.command("ladder")
@click.argument("players", nargs=-1, metavar="PLAYER...", shell_complete=flags.complete_player)
@click.option(
    "--test", is_flag=True, help="Ask whether the first of two beats the second, and stop once that is clear."
)
@click.option(
    "--tolerance",
    metavar="POINTS",
    help="A test may count a lead smaller than this as a tie. Default: by game, 0.01 in Call Break.",
)
@click.option("--confidence", metavar="PERCENT", help="Of the intervals, and of a test. Default: 95.")
@flags.where_flag
@flags.rule_flags
@flags.deals_flag(
    "Deals for each pair. Default: 100k for policies, 2,000 for act_many, or else 100. "
    "A test plays up to 100 times as many."
)
@flags.timeout_flag
@flags.run_flags
@flags.json_flag
@with_usual_game
def command(players: tuple[str, ...], as_json: bool, **keywords: Any) -> None:
    """Rate any number of players on duplicate deals.

    Every pair plays the same deals. The players are those of cbsim arena.

    \b
    Examples:
      cbsim ladder strong good casual basic mybot.py:Bot
      cbsim ladder mine.npz strong --test
    """

    def work(progress: Progress) -> LadderResult:
        with shared.players_print_aside():
            return ladder(players, progress=progress, **keywords)

    shared.run_and_print("Playing", work, contest_document, as_json)
