"""Asking a person for an option."""

import sys
from collections.abc import Callable

import click

from cbsim.advice.reading import read_options
from cbsim.errors import counted, quoted
from cbsim.games.base import Game
from cbsim.games.questions import spelt_out
from cbsim.games.view import View
from cbsim.report.text import Page


class Quit(Exception):
    """The person has had enough, or their input has ended."""


def _prompt(view: View) -> str:
    decision, options = view.decision, view.options
    if " " in options[0]:
        return f"{counted(len(options[0].split()), 'card')} to {decision}"
    if decision in ("card", "discard"):
        return f"Your {decision} ({' '.join(options)})"
    return f"Your {decision}, {spelt_out(options, 'or')}"


def ask(page: Page, game: Game, view: View, hint: Callable[[], None] | None = None) -> str:
    """Ask until the answer is one of the options. Enter alone takes an only option."""
    options = view.options
    while True:
        click.echo(f"{_prompt(view)}: ", nl=False)
        line = sys.stdin.buffer.readline().decode(sys.stdin.encoding, "replace")
        if not line or not sys.stdin.isatty():
            click.echo()
        answer = line.strip()
        if not line or answer.lower() in ("q", "quit", "exit"):
            raise Quit
        option = ", ".join(read_options(game, view.decision, answer, options)) or options[0] * (
            len(options) == 1
        )
        if option in options:
            return option
        if hint and answer.lower() in ("?", "h", "hint"):
            hint()
        else:
            refusal = f"{quoted(answer)} is not a legal {view.decision} here. " if answer else ""
            page.say(
                f"{refusal}Choose {spelt_out(options, 'or')}, or type {'hint or ' * bool(hint)}quit.",
                "yellow",
            )
