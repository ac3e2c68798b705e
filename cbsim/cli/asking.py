"""Asking a person for an option."""

import sys
from collections.abc import Callable, Sequence

import click

from cbsim.advice.reading import read_options
from cbsim.errors import listed, quoted
from cbsim.report.text import Page


class Quit(Exception):
    """The person has had enough, or their input has ended."""


def ask(page: Page, decision: str, options: Sequence[str], hint: Callable[[], None] | None = None) -> str:
    """Ask until the answer is one of the options. Enter alone takes an only option."""
    if decision == "call":
        prompt = f"Your call, {options[0]} to {options[-1]}"
    else:
        prompt = f"Your card ({' '.join(options)})"
    while True:
        click.echo(f"{prompt}: ", nl=False)
        line = sys.stdin.buffer.readline().decode(sys.stdin.encoding, "replace")
        if not line or not sys.stdin.isatty():
            click.echo()
        answer = line.strip()
        if not line or answer.lower() in ("q", "quit", "exit"):
            raise Quit
        option = " ".join(read_options(answer, decision)) or (options[0] if len(options) == 1 else "")
        if option in options:
            return option
        if hint and answer.lower() in ("?", "h", "hint"):
            hint()
        else:
            refusal = f"{quoted(answer)} is not a legal {decision} here. " if answer else ""
            page.say(f"{refusal}Type {listed([*options, *['hint'] * bool(hint), 'quit'], 'or')}.", "yellow")
