"""`cbsim arena`: its flags. The work is in `contests/arena.py`."""

from typing import Any

import click

from cbsim.cli import flags, shared
from cbsim.cli.output import may_print_results
from cbsim.cli.usual import with_usual_game
from cbsim.contests.arena import arena
from cbsim.contests.arena_result import ArenaResult
from cbsim.contests.result import contest_document
from cbsim.plumbing.parallel import Progress


@click.command("arena")
@click.argument("players", nargs=-1, metavar="P1 P2 P3 P4", shell_complete=flags.complete_player)
@flags.where_flag
@flags.rule_flags
@flags.deals_flag(
    "Deals, each played four times. Default: 100k for policies, 2,000 for act_many, or else 100."
)
@click.option(
    "--save", type=flags.FILE, metavar="FILE", help="Write every deal as JSON Lines, or - to print them."
)
@flags.force_flag
@flags.timeout_flag
@flags.run_flags
@flags.json_flag
@may_print_results("save")
@with_usual_game
def command(players: tuple[str, ...], as_json: bool, **keywords: Any) -> None:
    """Compare four players on duplicate deals.

    A player is a policy (random, basic, strong, strong:offset=-1, a strategy or weights file), search,
    your own class (mybot.py:Bot), or the address of a bot that speaks the Bhoos protocol.

    \b
    Examples:
      cbsim arena strong basic basic basic
      cbsim arena mybot.py:Bot strong strong http://127.0.0.1:7000 --rules bhoos --save deals.jsonl
    """

    def work(progress: Progress) -> ArenaResult:
        with shared.players_print_aside():
            return arena(players, progress=progress, **keywords)

    shared.run_and_print("Playing", work, contest_document, as_json)
