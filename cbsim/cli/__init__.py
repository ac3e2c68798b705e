"""The command line. This file finds the command, and turns errors and signals into messages and exit codes.

Each command is the module of its name. It parses its flags, calls the feature, and prints the result. `play`,
`follow` and `quiz` also hold their dialogue with the user. To add a command, write a module with a click
`command`, and list its name in `COMMANDS`.

The other modules serve several commands:

- `flags` declares the common flags, and `usual` fills them in from `cbsim.toml`.
- `shared` prints progress, warnings and results. `output` has --out, and lets it name standard output.
- `asking` prompts a person at the terminal, and `saved_game` saves the deals that they play or follow.

To offer a new output format, follow `flags.json_flag`. Each command lists that flag itself, and most pass it
on to `shared.print_result` or `shared.run_and_print`. `batch`, `chart`, `experiment` and `rules` print for
themselves. `output` and `usual` also read the flag, to keep other text out of the JSON.
"""

import errno
import gc
import io
import os
import signal
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn

import click

from cbsim import __version__
from cbsim.errors import InputError, Notice, PlayerError, unknown
from cbsim.plumbing.signals import STOP_SIGNALS
from cbsim.words import printable

COMMANDS = (
    "advise",
    "web",
    "follow",
    "odds",
    "deals",
    "batch",
    "chart",
    "arena",
    "ladder",
    "experiment",
    "review",
    "profile",
    "quiz",
    "play",
    "serve",
    "train",
    "dataset",
    "rules",
    "bench",
)

FAILED, BAD_INPUT = 1, 2
SIGNALLED = 128  # plus the signal's number, as shells have it
INTERRUPTED = SIGNALLED + signal.SIGINT
# Compiling makes millions of objects. At Python's default of 700, collecting garbage takes an eighth
# of the time.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _Commands(click.Group):
    """A group of commands that imports only the one that is run, to keep the start-up short."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            raise unknown("command", cmd_name, COMMANDS)
        # Importing numba makes a great many objects and no garbage, so spare it the collector.
        gc.disable()
        try:
            # Import numba first, because it loads more slowly from deep in a chain of imports. At some
            # depths, Python allocates and frees a new piece of its call stack for every call.
            import_module("numba")
            command: click.Command = import_module(f"cbsim.cli.{cmd_name}").command
        finally:
            gc.freeze()
            gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
            gc.enable()
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt as stop:
            if notes := _notes(stop):
                _tell("Stopped.", *notes)
            raise click.exceptions.Exit(INTERRUPTED) from None
        except OSError as error:
            # Our output was piped to a program such as `head`, which has closed it. That is no error.
            # Windows reports it as an invalid argument.
            reader_left = isinstance(error, BrokenPipeError) or (
                error.errno == errno.EINVAL and os.name == "nt"
            )
            if error.filename or not reader_left:
                raise
            _discard_output()
            return None


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="cbsim")
def cbsim() -> None:
    """Monte Carlo strategy analysis for Call Break and six related games.

    \b
    Example:
      cbsim advise "AH 4H KD QD 7D QS 9S 7S 5S 3S 6C 4C 2C"
    """


def run(args: list[str] | None = None) -> int:
    """Run a command line, and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may have letters that its encoding lacks
    try:
        with warnings.catch_warnings():
            _print_notices()
            return int(cbsim.main(args, "cbsim", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        _tell("Error:", error.format_message())
        return error.exit_code
    except (InputError, PlayerError, OSError) as error:
        _tell("Error:", _cause(error), *_notes(error))
        return BAD_INPUT if isinstance(error, InputError) else FAILED
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED


def _cause(error: Exception) -> str:
    if not isinstance(error, OSError):
        return str(error)
    return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."


def _notes(stop: BaseException) -> list[str]:
    """Return what was added to an exception on its way here: what was kept, and how to go on."""
    return list(getattr(stop, "__notes__", ()))


def _tell(*words: str) -> None:
    with suppress(OSError):  # the terminal may have gone
        click.echo(printable(" ".join(words)), err=True)


def _print_notices() -> None:
    show_others = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *place: Any) -> None:
        if issubclass(category, Notice):
            _tell("Warning:", str(message))
        else:
            show_others(message, category, *place)

    warnings.simplefilter("default", Notice)
    warnings.showwarning = show  # type: ignore[assignment]


def _discard_output() -> None:
    """Drop what cannot be printed, or Python would complain as it flushed on the way out."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def main() -> NoReturn:
    # cbsim runs its own threads. NumPy's pool of BLAS threads would slow the start and compete with them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arrived: list[int] = []

    def stop(number: int, _: object) -> None:
        """Treat the first stop signal as Ctrl-C. After that only Ctrl-C counts, so that saving can finish."""
        arrived.append(number)
        if number == signal.SIGINT or len(arrived) == 1:
            raise KeyboardInterrupt

    for number in STOP_SIGNALS:
        if signal.getsignal(number) is not signal.SIG_IGN:  # as it is under nohup
            signal.signal(number, stop)
    status = run()
    try:
        sys.stdout.flush()
    except OSError:
        _discard_output()
    if status == INTERRUPTED or (status and arrived):
        # A worker may be deep in a compile, and a normal exit would wait for it.
        os._exit(SIGNALLED + arrived[0] if arrived else status)
    sys.exit(status)
