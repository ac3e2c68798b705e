"""Asking a person for an action."""

import sys
from collections.abc import Callable, Sequence

import click

from cbsim.core.actions import Action, Decision, describe_choices, names_of
from cbsim.core.state import State
from cbsim.formats.position import read_action
from cbsim.games.game import Game
from cbsim.report.terminal import Page
from cbsim.words import counted, quoted


class Quit(Exception):
    """The person has had enough, or their input has ended."""


def _prompt(decision: Decision, legal: Sequence[Action]) -> str:
    cards_each = len(legal[0].cards)
    if cards_each > 1:
        return f"{counted(cards_each, 'card')} to {decision}"
    if cards_each == 1:
        return f"Your {decision} ({' '.join(names_of(legal))})"
    return f"Your {decision}, {describe_choices(legal, 'or')}"


def _read_line() -> str:
    line = sys.stdin.buffer.readline().decode(sys.stdin.encoding, "replace")
    if not line or not sys.stdin.isatty():
        click.echo()  # no Enter was echoed
    if not line or line.strip().lower() in ("q", "quit", "exit"):
        raise Quit
    return line.strip()


def ask(
    page: Page,
    game: Game,
    state: State,
    legal: Sequence[Action],
    hint: Callable[[], None] | None = None,
) -> Action:
    """Ask until the answer is a legal action. Enter alone takes an only one."""
    decision = state.decision
    assert decision
    while True:
        click.echo(f"{_prompt(decision, legal)}: ", nl=False)
        answer = _read_line()
        if not answer and len(legal) == 1:
            return legal[0]
        if action := read_action(game, state, answer, legal):
            return action
        if hint and answer.lower() in ("?", "h", "hint"):
            hint()
            continue
        refusal = f"{quoted(answer)} is not a legal {decision} here. " if answer else ""
        words = "hint or quit" if hint else "quit"
        page.say(f"{refusal}Choose {describe_choices(legal, 'or')}, or type {words}.", "yellow")
