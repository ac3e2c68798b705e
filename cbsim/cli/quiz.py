from itertools import islice
from typing import Any

import click

from cbsim.advice.advise import pose, weigh
from cbsim.advice.race import Effort
from cbsim.advice.trial import trial_of
from cbsim.cli import shared
from cbsim.cli.asking import Quit, ask
from cbsim.errors import counted, unknown
from cbsim.games.registry import load_game
from cbsim.games.view import position_of
from cbsim.notation.numbers import read_count, read_deals, read_seed, read_threads
from cbsim.report.advice import show_cost, show_tricks
from cbsim.report.position import position_line, show_tricks_so_far, show_what_is_known
from cbsim.report.text import Page
from cbsim.studies.quiz import quiz_views

PLAYOUTS = 300_000


@click.command("quiz")
@click.option("--hands", default="10", metavar="N", help="How many to ask. Default: 10.")
@click.option("--decision", metavar="KIND", help="Such as card or discard. Default: the game's first.")
@shared.rule_flags
@shared.deals_flag("Play every option in N deals. Default: 300k playouts a hand.")
@shared.run_flags
def command(hands: str, decision: str | None, **given: Any) -> None:
    """Practise on hands where the choice matters.

    \b
    Examples:
      cbsim quiz --hands 5
      cbsim quiz --game euchre --decision discard
    """
    game, page = load_game(given["game"], given["rules"], given["rule"]), Page()
    seed, threads = read_seed(given["seed"] or "random"), read_threads(given["threads"])
    effort, number = (
        Effort(given["deals"] and read_deals(given["deals"]), PLAYOUTS),
        read_count(hands, "hands", 1, 10**6),
    )
    decision = (decision or game.first_decision).strip().lower()
    if decision not in (*game.decisions, "card"):
        raise unknown("decision", decision, [*game.decisions, "card"])
    costs: list[float] = []
    page.say(f"{game.title}, rules {game.rules}; seed {seed}. Type quit to stop.", "dim")
    try:
        for view in islice(quiz_views(game, decision, seed), number):
            position = position_of(game, view)
            question = pose(game, position)
            page.say()
            page.say(f"Hand {len(costs) + 1} of {number}: {position_line(question)}", "bold")
            show_what_is_known(page, question)
            show_tricks_so_far(page, question)
            option = ask(page, game, view)
            advice = weigh(trial_of(pose(game, position, also=[option]), seed), effort, threads)
            costs.append(show_cost(page, advice, option))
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
