"""The name `-` for a command's output, which is standard output."""

import functools
import sys
from pathlib import Path
from typing import Any

from cbsim.cli.flags import Command, Decorator
from cbsim.errors import InputError
from cbsim.plumbing.saving import is_standard_output, only_results_on_standard_output


def may_print_results(flag: str, is_text: bool = True) -> Decorator:
    """Decorate a command so that, when this flag names standard output, all else goes to standard error."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**flags: Any) -> None:
            if not (flags[flag] and is_standard_output(flags[flag])):
                command(**flags)
                return
            if flags.get("as_json") and "kind" not in flags:  # beside --format, it only picks a format
                raise InputError(f"--json and --{flag} cannot both have standard output. Name a file.")
            if not is_text and sys.stdout.isatty():
                raise InputError(f"a picture is not for a terminal. Name a file with --{flag}, or pipe it.")
            with only_results_on_standard_output():
                command(**flags)

        return run

    return decorate


def name_of_output(path: Path) -> str:
    return "standard output" if is_standard_output(path) else str(path)
