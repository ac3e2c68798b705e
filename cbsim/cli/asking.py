"""Prompting at the terminal, for `cbsim play`, `follow` and `quiz`.

The answers may be typed, piped in by another program, or redirected from a file.
"""

import io
import sys
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import BinaryIO

import click

from cbsim.errors import InputError
from cbsim.formats.notation.actions import read_action
from cbsim.games.game import Game
from cbsim.plumbing.files import encoding_of
from cbsim.present.terminal import Terminal
from cbsim.reading.text import text_of, with_sample
from cbsim.rules.actions import Action, Decision, describe_choices, names_of
from cbsim.rules.rules import State
from cbsim.words import counted, listed, printable, quoted, sentence_case

QUIT_WORDS = ("quit", "exit")
_SHORT_FORMS = {"?": "hint", "h": "hint", "u": "undo"}

# The words other than actions that a prompt accepts, such as "hint". Each has a function to run, which is
# given the rest of the line.
Commands = Mapping[str, Callable[[str], object]]


class Quit(Exception):
    """The user typed quit, or their input has ended."""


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
    """Return the next line of standard input, or an empty string at its end.

    A file is decoded whole, since that shows its encoding best. A terminal or a pipe must be read a line at
    a time, because the next line will not come until this one has been answered.
    """
    stream, is_terminal = sys.stdin.buffer, sys.stdin.isatty()
    if stream.seekable() and not is_terminal:
        return next(_lines_of_file(stream), "")
    line = stream.readline()
    return line.decode(sys.stdin.encoding if is_terminal else encoding_of(line), "replace")


def read_line(prompt: str, quit_words: Collection[str] = QUIT_WORDS) -> str:
    """Prompt for a line, and return it. Raise `Quit` if it is one of `quit_words`, or there is none."""
    click.echo(f"{printable(prompt)}: ", nl=False)
    line = _next_line()
    if not line or not sys.stdin.isatty():
        click.echo()  # end the prompt's line, since no Enter was typed on it
    if not line or line.strip().lower() in quit_words:
        raise Quit
    return line.strip()


def run_command(terminal: Terminal, line: str, commands: Commands) -> bool:
    """Run the command that a line begins with, and return whether there was one."""
    word, _, rest = line.partition(" ")
    word = word.lower()
    if word not in commands and not rest:  # a short form must stand alone, since h may also be hearts
        word = _SHORT_FORMS.get(word, "")
    if word not in commands:
        return False
    try:
        commands[word](rest.strip())
    except InputError as error:
        show_refusal(terminal, error)
    return True


def show_refusal(terminal: Terminal, error: InputError, after: str = "") -> None:
    """Show why a line was refused, followed by the sentence `after`."""
    text = str(error)
    starts_with_card = text[1:2].isupper()  # such as xH, whose x must stay small
    terminal.say(f"{text if starts_with_card else sentence_case(text)} {after}".rstrip(), "caution")


def ask(terminal: Terminal, game: Game, state: State, legal: Sequence[Action], commands: Commands) -> Action:
    """Ask until the answer is a legal action. If only one is legal, Enter alone takes it."""
    decision = state.decision
    assert decision
    while True:
        answer = read_line(_prompt(decision, legal), ("q", *QUIT_WORDS))
        if not answer and len(legal) == 1:
            return legal[0]
        if action := read_action(game, state, answer, legal):
            return action
        if not run_command(terminal, answer, commands):
            wants_help = answer.lower() in ("", "help")
            refusal = "" if wants_help else f"{quoted(answer)} is not a legal {decision.noun} here. "
            words = listed([*commands, "quit"], "or")
            terminal.say(f"{refusal}Choose {describe_choices(legal, 'or')}, or type {words}.", "caution")
