"""`cbsim quiz`: practice at the terminal, on fresh deals or on the user's own mistakes."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import click

from cbsim.advice.search.settings import Settings, read_settings
from cbsim.cli import flags, shared
from cbsim.cli.asking import Quit, ask
from cbsim.cli.usual import with_usual_game_for_files
from cbsim.errors import InputError
from cbsim.formats.deals.files import DealFile
from cbsim.formats.deals.records import YOU
from cbsim.games.named_policies import read_table
from cbsim.games.registry import load_game
from cbsim.play import quiz
from cbsim.present.terminal import Terminal
from cbsim.reviews.findings import Findings
from cbsim.reviews.reviewing import judge_deals
from cbsim.rules.numbers import read_count
from cbsim.words import counted


@click.command("quiz")
@click.option("--hands", default="10", metavar="N", help="How many to ask. Default: 10.")
@click.option("--decision", metavar="KIND", help="Such as card or discard. Default: the game's first.")
@click.option(
    "--from", "file", type=flags.FILE, metavar="FILE", help="Ask the mistakes of these deals again."
)
@click.option("--player", metavar="NAME", help="With --from: whose. Default: you, or else everyone's.")
@click.option("--seat", metavar="1-4|dealer", help="With --from: just this seat's.")
@flags.plan_flag
@flags.policy_flags
@flags.game_flag(None)
@flags.house_flags
@flags.deals_flag("Play every option in N deals. Default: 300k playouts a hand.")
@flags.run_flags
@with_usual_game_for_files
def command(hands: str, decision: str | None, file: Path | None, **keywords: Any) -> None:
    """Practise on hands where the choice matters, or on your own mistakes.

    \b
    Examples:
      cbsim quiz --hands 5
      cbsim quiz --game euchre --decision discard
      cbsim quiz --from game.jsonl
    """
    # A file gets the usual fixed seed, so that its mistakes are the ones that `cbsim review` finds.
    seed = keywords["seed"] or (None if file else "random")
    settings = read_settings(
        me=keywords["me"],
        opponents=keywords["opponents"],
        plan=keywords["plan"],
        deals=keywords["deals"],
        seed=seed,
        threads=keywords["threads"],
    )
    length = read_count(hands, "hands", 1, 10**6)
    terminal = Terminal()
    exercises: Iterable[quiz.Exercise]
    if file:
        findings = _review(file, settings, keywords)
        game = findings.game
        exercises = quiz.mistakes_to_retry(findings, quiz.read_decision(game, decision))
        if not exercises:
            what = decision or "decision"
            terminal.say(f"No {what} there was clearly costly, so there is nothing to try again.", "good")
            return
        terminal.say(f"{counted(len(exercises), 'position')} to try again, from the costliest.")
        if length < len(exercises):
            terminal.say(
                f"This quiz asks {length} of them. Add --hands {len(exercises)} for them all.", "note"
            )
        length = min(length, len(exercises))
    else:
        if keywords["player"] or keywords["seat"]:
            raise InputError("--player and --seat say whose mistakes to ask, so they need --from FILE.")
        name = keywords["game"] or keywords["usual"].game
        game = load_game(name, keywords["rules"] or keywords["usual"].rules_for(name), keywords["rule"])
        positions = quiz.fresh_positions(game, settings, quiz.read_decision(game, decision))
        exercises = (quiz.fresh_exercise(game, log) for log in positions)
    read_table(game, settings.me, settings.opponents)  # to refuse a bad player before the quiz begins
    terminal.say(f"{game}; seed {settings.seed}. Type quit to stop.", "note")
    costs: list[float] = []
    try:
        with suppress(Quit):
            for number, exercise in enumerate(islice(exercises, length), 1):
                question = exercise.question
                terminal.show(exercise.document(f"Hand {number} of {length}"))
                action = ask(terminal, question.game, question.state, question.actions, commands={})
                marking = quiz.mark(exercise, action, settings)
                costs.append(marking.cost)
                terminal.show(marking.document())
                terminal.show(quiz.running_score(costs))
    finally:
        terminal.show(quiz.final_score(costs))


def _review(file: Path, settings: Settings, keywords: dict[str, Any]) -> Findings:
    """Find the mistakes in a file, as `cbsim review` does."""
    deals = DealFile(file, keywords["game"], keywords["rules"], keywords["rule"], usual=keywords["usual"])
    with shared.progress_bar("Judging") as progress:
        findings = judge_deals(
            deals,
            settings,
            seat=keywords["seat"] or None,
            player=keywords["player"],
            usual_player=YOU,
            progress=progress,
        )
    shared.warn(findings.warnings)
    return findings
