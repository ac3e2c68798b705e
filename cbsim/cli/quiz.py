from itertools import islice
from typing import Any

import click

from cbsim.advice.advise import weigh
from cbsim.advice.race import Effort
from cbsim.advice.trial import trial_of
from cbsim.cli import shared
from cbsim.cli.asking import Quit, ask
from cbsim.errors import counted
from cbsim.games.registry import load_game
from cbsim.notation.numbers import read_count, read_deals, read_seed, read_threads
from cbsim.report.advice import position_line, show_cost, show_tricks
from cbsim.report.text import Page
from cbsim.studies.quiz import quiz_hands

PLAYOUTS = 300_000


@click.command("quiz")
@click.option("--hands", default="10", metavar="N", help="How many to ask. Default: 10.")
@shared.rule_flags
@shared.deals_flag("Play every call in N deals. Default: 300k playouts a hand.")
@shared.run_flags
def command(hands: str, **given: Any) -> None:
    """Practise calling, on hands where the call matters.

    \b
    Example:
      cbsim quiz --hands 5
    """
    game, page = load_game(given["game"], given["rules"], given["rule"]), Page()
    seed, threads = read_seed(given["seed"] or "random"), read_threads(given["threads"])
    effort, number = (
        Effort(given["deals"] and read_deals(given["deals"]), PLAYOUTS),
        read_count(hands, "hands", 1, 10**6),
    )
    costs: list[float] = []
    page.say(f"{game.title}, rules {game.rules}; seed {seed}. Type quit to stop.", "dim")
    try:
        for position in islice(quiz_hands(game, seed), number):
            question = game.ask(position)
            page.say()
            page.say(f"Hand {len(costs) + 1} of {number}: {position_line(question)}", "bold")
            call = ask(page, "call", question.options)
            advice = weigh(trial_of(game, question, seed), effort, threads)
            costs.append(show_cost(page, advice, call))
            page.say()
            show_tricks(page, advice)
            page.say()
            page.say(f"Lost so far: {sum(costs):.2f} points in {counted(len(costs), 'hand')}.")
    except Quit:
        pass
    finally:
        if costs:
            page.say()
            page.say(
                f"You found {costs.count(0)} of {len(costs)}, and lost "
                f"{sum(costs) / len(costs):.2f} points a hand.",
                "bold",
            )
