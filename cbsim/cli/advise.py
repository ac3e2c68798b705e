from typing import Any

import click

from cbsim.advice.advise import advise
from cbsim.advice.answer import Advice
from cbsim.cli import shared
from cbsim.report.advice import show_advice
from cbsim.report.text import Page


@click.command("advise")
@click.argument("hand", nargs=-1, required=True)
@click.option("--seat", metavar="1-4|dealer", help="Your seat; 1 calls and leads first. Default: an average.")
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
    """

    def show(advice: Advice) -> None:
        shared.warn(advice.warnings)
        if as_json:
            shared.print_json(advice.to_dict())
        else:
            show_advice(Page(), advice)

    shared.run_and_show("Playing out", lambda progress: advise(hand, progress=progress, **settings), show)
