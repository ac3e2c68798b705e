from collections.abc import Iterable
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import click

from cbsim.advice.search.settings import Settings, read_settings
from cbsim.advice.show.position import known_facts, play_so_far, position_line
from cbsim.advice.show.terminal import show_tricks, show_verdict
from cbsim.advice.show.verdict import verdict_on_choice
from cbsim.advice.why.reasons import main_reasons
from cbsim.cli import flags, shared
from cbsim.cli.asking import Quit, ask
from cbsim.cli.usual import with_usual_game_for_files
from cbsim.errors import InputError
from cbsim.formats.deal_files import DealFile
from cbsim.formats.records import YOU
from cbsim.games.registry import load_game
from cbsim.play.quiz import Exercise, Quiz
from cbsim.present.terminal import Page
from cbsim.present.wording import with_error
from cbsim.reviews.findings import Findings
from cbsim.reviews.reviewing import judge_deals
from cbsim.rules.numbers import read_count, read_seat
from cbsim.words import counted


@click.command("quiz")
@click.option("--hands", default="10", metavar="N", help="How many to ask. Default: 10.")
@click.option("--decision", metavar="KIND", help="Such as card or discard. Default: the game's first.")
@click.option(
    "--from", "file", type=flags.FILE, metavar="FILE", help="Ask the mistakes of these deals again."
)
@click.option("--player", metavar="NAME", help="With --from: whose. Default: you, or else everyone's.")
@click.option("--seat", metavar="1-4|dealer", help="With --from: just this seat's.")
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
    settings = read_settings(
        me=keywords["me"],
        opponents=keywords["opponents"],
        deals=keywords["deals"],
        seed=keywords["seed"]
        or (None if file else "random"),  # a file's mistakes are those that review finds
        threads=keywords["threads"],
    )
    length = read_count(hands, "hands", 1, 10**6)
    page = Page()
    exercises: Iterable[Exercise]
    if file:
        findings = _review(file, settings, keywords)
        game = findings.game
        quiz = Quiz(game, settings, decision)
        exercises = quiz.mistakes(findings)
        if not exercises:
            page.say(
                f"No {decision or 'decision'} there was clearly costly, so there is nothing to try again.",
                "bold green",
            )
            return
        page.say(f"{counted(len(exercises), 'position')} to try again, from the costliest.")
        length = min(length, len(exercises))
    else:
        if keywords["player"] or keywords["seat"]:
            raise InputError("--player and --seat say whose mistakes to ask, so they need --from FILE.")
        name = keywords["game"] or keywords["usual"].game
        game = load_game(name, keywords["rules"] or keywords["usual"].rules_for(name), keywords["rule"])
        quiz = Quiz(game, settings, decision)
        exercises = quiz.exercises()
    page.say(f"{game}; seed {settings.seed}. Type quit to stop.", "dim")
    try:
        with suppress(Quit):
            for number, exercise in enumerate(islice(exercises, length), 1):
                _ask_and_mark(page, quiz, exercise, f"Hand {number} of {length}")
    finally:
        if answered := len(quiz.costs):
            page.say()
            page.say(
                f"You found {quiz.correct_answers} of {answered}, "
                f"and lost {quiz.points_lost / answered:.2f} points a hand.",
                "bold",
            )


def _review(file: Path, settings: Settings, keywords: dict[str, Any]) -> Findings:
    seat = keywords["seat"]
    deals = DealFile(file, keywords["game"], keywords["rules"], keywords["rule"], usual=keywords["usual"])
    with shared.progress_bar("Judging") as progress:
        findings = judge_deals(
            deals,
            settings,
            seat=read_seat(seat) if seat else None,
            player=keywords["player"],
            usual_player=YOU,
            progress=progress,
        )
    shared.warn(findings.warnings)
    return findings


def _ask_and_mark(page: Page, quiz: Quiz, exercise: Exercise, title: str) -> None:
    question = exercise.question
    page.say()
    page.say(f"{title}: {position_line(question)}", "bold")
    for line in known_facts(question) + play_so_far(question):
        page.say(line)
    action = ask(page, question.game, question.state, question.actions, {})
    evaluation = quiz.answer(question, action, exercise.view if exercise.mistake else None)
    show_verdict(page, verdict_on_choice(evaluation, action))
    if not evaluation.is_sound(action):
        for reason in main_reasons(quiz.why(evaluation, action)):
            page.item(reason)
    if mistake := exercise.mistake:
        lost = with_error(mistake.loss, mistake.loss_stderr, most=2)
        page.say(f"In deal {mistake.deal}, {mistake.player} chose {mistake.chosen}, which lost {lost}.")
    page.say()
    show_tricks(page, evaluation)
    page.say()
    page.say(f"Lost so far: {quiz.points_lost:.2f} points in {counted(len(quiz.costs), 'hand')}.")
