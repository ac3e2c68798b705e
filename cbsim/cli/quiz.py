from contextlib import suppress
from itertools import islice
from typing import Any

import click

from cbsim.api.quiz import Exercise, Quiz
from cbsim.cli import flags
from cbsim.cli.asking import Quit, ask
from cbsim.core.numbers import read_count
from cbsim.games.registry import load_game
from cbsim.report.advice import show_tricks, show_verdict
from cbsim.report.position import known_facts, play_so_far, position_line
from cbsim.report.terminal import Page
from cbsim.report.verdict import verdict_on_choice
from cbsim.search.settings import read_settings
from cbsim.words import counted


@click.command("quiz")
@click.option("--hands", default="10", metavar="N", help="How many to ask. Default: 10.")
@click.option("--decision", metavar="KIND", help="Such as card or discard. Default: the game's first.")
@flags.policy_flags
@flags.rule_flags
@flags.deals_flag("Play every option in N deals. Default: 300k playouts a hand.")
@flags.run_flags
def command(hands: str, decision: str | None, **keywords: Any) -> None:
    """Practise on hands where the choice matters.

    \b
    Examples:
      cbsim quiz --hands 5
      cbsim quiz --game euchre --decision discard
    """
    game = load_game(keywords["game"], keywords["rules"], keywords["rule"])
    settings = read_settings(
        me=keywords["me"],
        opponents=keywords["opponents"],
        deals=keywords["deals"],
        seed=keywords["seed"] or "random",
        threads=keywords["threads"],
    )
    length = read_count(hands, "hands", 1, 10**6)
    quiz = Quiz(game, settings, decision)
    page = Page()
    page.say(f"{game}; seed {settings.seed}. Type quit to stop.", "dim")
    try:
        with suppress(Quit):
            for number, exercise in enumerate(islice(quiz.exercises(), length), 1):
                _ask_and_mark(page, quiz, exercise, f"Hand {number} of {length}")
    finally:
        if answered := len(quiz.costs):
            page.say()
            page.say(
                f"You found {quiz.correct_answers} of {answered}, "
                f"and lost {quiz.points_lost / answered:.2f} points a hand.",
                "bold",
            )


def _ask_and_mark(page: Page, quiz: Quiz, exercise: Exercise, title: str) -> None:
    question = exercise.question
    page.say()
    page.say(f"{title}: {position_line(question)}", "bold")
    for line in known_facts(question) + play_so_far(question):
        page.say(line)
    action = ask(page, question.game, question.state, exercise.legal)
    evaluation = quiz.answer(exercise, action)
    show_verdict(page, verdict_on_choice(evaluation, action))
    page.say()
    show_tricks(page, evaluation)
    page.say()
    page.say(f"Lost so far: {quiz.points_lost:.2f} points in {counted(len(quiz.costs), 'hand')}.")
