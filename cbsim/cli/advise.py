from typing import Any

import click

from cbsim.advice.advise import advise
from cbsim.cli import shared
from cbsim.report.advice import show_advice


@click.command("advise")
@click.argument("hand", nargs=-1, required=True)
@click.option("--seat", metavar="1-4|dealer", help="Your seat; 1 calls and leads first. Default: an average.")
@click.option("--calls", "--bids", metavar="3,2", help="The calls so far, from seat 1.")
@click.option("--scores", metavar="4.1,-3,2,3", help="The match so far, by seat; or me=,next=,across=,prev=.")
@click.option("--round", metavar="4/5", help="Where the match stands. Default with --scores: the last round.")
@shared.objective_flag
@click.option("--only", metavar="OPTIONS", help="Weigh just these options, such as 3,4.")
@shared.policy_flags
@shared.rule_flags
@shared.deals_flag(
    "Play every option in N deals, such as 50k. Default: 2M playouts, mostly on the contenders."
)
@shared.run_flags
@shared.json_flag
def command(hand: tuple[str, ...], as_json: bool, **settings: Any) -> None:
    """Say what to call with a hand, and why.

    An x is any card from two to nine, and a closing ... deals the rest of the hand at random.

    \b
    Examples:
      cbsim advise "AH 4H KD QD 7D QS 9S 7S 5S 3S 6C 4C 2C"
      cbsim advise Qxxxx.Ax.KQx.xxx --seat dealer --rules app
      cbsim advise Q9753.A4.KQ7.642 --calls 5,4 --scores 12.3,9,4.1,8 --round 5/5
    """
    show = shared.shower(show_advice, as_json)
    shared.run_and_show("Playing out", lambda progress: advise(hand, progress=progress, **settings), show)
