"""The flag --out, and sending a command's output file to standard output when its name is `-`."""

import functools
import sys
from pathlib import Path
from typing import Any

import click

from cbsim.cli.flags import FILE, Command, Decorator
from cbsim.errors import InputError
from cbsim.plumbing.saving import is_standard_output, only_results_on_standard_output


def out_flag(meaning: str, metavar: str = "FILE", **options: Any) -> Decorator:
    """Return the flag --out, with its other spellings. The options go to `click.option`."""
    return click.option("--out", "--output", "-o", type=FILE, metavar=metavar, help=meaning, **options)


def may_print_results(flag: str, is_text: bool = True) -> Decorator:
    """Decorate a command whose output, named by this flag, may be standard output.

    When it is, everything else that the command prints goes to standard error. Output that is not text is
    refused if it would appear on a terminal.
    """

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**flags: Any) -> None:
            if not (flags[flag] and is_standard_output(flags[flag])):
                command(**flags)
                return
            # In a command that has --format (the parameter `kind`), --json only picks the output's format.
            if flags.get("as_json") and "kind" not in flags:
                raise InputError(f"--json and --{flag} cannot both have standard output. Name a file.")
            if not is_text and sys.stdout.isatty():
                raise InputError(f"a picture is not for a terminal. Name a file with --{flag}, or pipe it.")
            with only_results_on_standard_output():
                command(**flags)

        return run

    return decorate


def name_of_output(path: Path) -> str:
    """Return what to call an output in a sentence."""
    return "standard output" if is_standard_output(path) else str(path)
