"""`cbsim advise`: the best call, pass or card in one position."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from cbsim.advice.request import answer, read_request
from cbsim.advice.result import Advice, document_of, with_examples
from cbsim.advice.show.documents import FEW_OPTIONS, draft_document
from cbsim.cli import flags, shared
from cbsim.cli.output import may_print_results
from cbsim.cli.usual import with_usual_game
from cbsim.plumbing.parallel import Progress
from cbsim.present.document import Document, Gap

# The brief answer is laid out for a screen of 80 by 24, whatever the terminal, so that it is always the same.
# One line is left for the shell's prompt, and one for the note on a cbsim.toml.
SCREEN_WIDTH, SCREEN_HEIGHT = 80, 22
FEWEST_OPTIONS = 2


@click.command("advise")
@click.argument("hand", nargs=-1, required=True)
@flags.question_flags
@click.option("--why", is_flag=True, help="Name the idea behind the advice, with the figures that prove it.")
@click.option("--versus", metavar="OPTION", help="Explain the best option against this one.")
@click.option("--examples", is_flag=True, help="With --why, also show typical deals played out.")
@click.option("--full", is_flag=True, help="Show every option, figure and reason, and not just one screen.")
@click.option("--plot", type=flags.FILE, metavar="FILE", help="Also draw the chart, as PNG, SVG or PDF.")
@flags.force_flag
@flags.policy_flags
@flags.rule_flags
@flags.deals_flag("Play every option in N deals, such as 50k. By default most playouts go to the contenders.")
@flags.run_flags
@flags.json_flag
@may_print_results("plot", is_text=False)
@with_usual_game
def command(
    hand: tuple[str, ...],
    why: bool,
    examples: bool,
    full: bool,
    plot: Path | None,
    force: bool,
    as_json: bool,
    **keywords: Any,
) -> None:
    """Say what to call, bid, pass, discard or play, and why.

    An x is any card from two to nine, and a closing ... deals the rest of the hand at random.

    \b
    Examples:
      cbsim advise "AH 4H KD QD 7D QS 9S 7S 5S 3S 6C 4C 2C"
      cbsim advise Qxxxx.Ax.KQx.xxx --seat dealer --rules app --opponents casual
      cbsim advise Q9753.A4.KQ7.642 --calls 5,4 --scores 12.3,9,4.1,8 --round 5/5
      cbsim advise Q9753.A4.KQ7.642 --calls 3,2,3,4 --played "5H xH KH AH" --why
      cbsim advise "QS 9S 4H" --seat 1 --calls 3,2,3,4 --won 3,2,2,3 --unseen K2.J85.T3.65
      cbsim advise Q9753.A4.KQ7.642 --game hearts --direction across
      cbsim advise "JH JD AS KC 9C" --game euchre --turned 9H --calls pass
    """

    def work(progress: Progress) -> Advice:
        request = read_request(hand, **keywords)
        if as_json or not sys.stdout.isatty():
            return answer(request, why, progress, examples=examples)
        with shared.live_preview() as draw:
            return answer(
                request,
                why,
                examples=examples,
                preview=lambda so_far, share: draw(draft_document(so_far, share)),
            )

    def lay_out(advice: Advice) -> Document:
        return with_examples(advice, document_of(advice) if full else _on_one_screen(advice))

    run = partial(shared.run_and_print, "Playing out", work, lay_out, as_json)
    if not plot:
        run()
        return
    # matplotlib is slow to import, so only a plot pays for it.
    from cbsim.present.chart_files import chart_file

    with chart_file(plot, force) as save:
        save(run().plot())


def _on_one_screen(advice: Advice) -> Document:
    """Return the brief answer, with as many options as there is room for, and if need be no blank lines."""
    from cbsim.present.terminal import height_of  # imported late, as in `shared.print_result`

    warnings = Document()
    warnings.say(*(f"Warning: {warning}" for warning in advice.warnings))
    room = SCREEN_HEIGHT - height_of(warnings, SCREEN_WIDTH)
    for rows in range(FEW_OPTIONS, FEWEST_OPTIONS - 1, -1):
        if height_of(document := document_of(advice, rows), SCREEN_WIDTH) <= room:
            return document
    document.blocks = [(part, block) for part, block in document.blocks if not isinstance(block, Gap)]
    return document
