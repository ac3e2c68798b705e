"""Asking a person for an action."""

import io
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import BinaryIO

import click

from cbsim.errors import InputError
from cbsim.formats.actions import read_action
from cbsim.formats.text_files import text_of, with_sample
from cbsim.games.game import Game
from cbsim.plumbing.files import encoding_of
from cbsim.present.terminal import Page
from cbsim.rules.actions import Action, Decision, describe_choices, names_of
from cbsim.rules.state import State
from cbsim.words import counted, listed, printable, quoted, sentence_case

QUIT_WORDS = ("quit", "exit")
_SHORT_FORMS = {"?": "hint", "h": "hint", "u": "undo"}

# Other words that may be typed. Each has a function, which is given the rest of the line.
Commands = Mapping[str, Callable[[str], object]]


class Quit(Exception):
    """The person has had enough, or their input has ended."""


def _prompt(decision: Decision, legal: Sequence[Action]) -> str:
    cards_each = len(legal[0].cards)
    if cards_each > 1:
        return f"{counted(cards_each, 'card')} to {decision}"
    if cards_each == 1:
        return f"Your {decision} ({' '.join(names_of(legal))})"
    return f"Your {decision.noun}, {describe_choices(legal, 'or')}"


@lru_cache(maxsize=1)
def _lines_of_file(stream: BinaryIO) -> Iterator[str]:
    return text_of(with_sample(io.BytesIO(stream.read())))


def _next_line() -> str:
    """Return the next line of standard input. A person or a program sends one at a time, unlike a file."""
    stream, is_terminal = sys.stdin.buffer, sys.stdin.isatty()
    if stream.seekable() and not is_terminal:
        return next(_lines_of_file(stream), "")
    line = stream.readline()
    return line.decode(sys.stdin.encoding if is_terminal else encoding_of(line), "replace")


def read_line(prompt: str, quit_words: Collection[str] = QUIT_WORDS) -> str:
    click.echo(f"{printable(prompt)}: ", nl=False)
    line = _next_line()
    if not line or not sys.stdin.isatty():
        click.echo()  # no Enter was echoed
    if not line or line.strip().lower() in quit_words:
        raise Quit
    return line.strip()


def run_command(page: Page, line: str, commands: Commands) -> bool:
    """Run the command that a line begins with, if it begins with one."""
    word, _, rest = line.partition(" ")
    word = word.lower() if word.lower() in commands or rest else _SHORT_FORMS.get(word.lower(), "")
    if word not in commands:
        return False
    try:
        commands[word](rest.strip())
    except InputError as error:
        show_refusal(page, error)
    return True


def show_refusal(page: Page, error: InputError, after: str = "") -> None:
    text = str(error)
    page.say(f"{text if text[1:2].isupper() else sentence_case(text)} {after}".rstrip(), "yellow")


def ask(page: Page, game: Game, state: State, legal: Sequence[Action], commands: Commands) -> Action:
    """Ask until the answer is a legal action. Enter alone takes an only one."""
    decision = state.decision
    assert decision
    while True:
        answer = read_line(_prompt(decision, legal), ("q", *QUIT_WORDS))
        if not answer and len(legal) == 1:
            return legal[0]
        if action := read_action(game, state, answer, legal):
            return action
        if not run_command(page, answer, commands):
            refusal = (
                f"{quoted(answer)} is not a legal {decision.noun} here. "
                if answer.lower() not in ("", "help")
                else ""
            )
            words = listed([*commands, "quit"], "or")
            page.say(f"{refusal}Choose {describe_choices(legal, 'or')}, or type {words}.", "yellow")
