"""The command line. Each command is a module that parses, calls and prints."""

import gc
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from cbsim import __version__
from cbsim.errors import InputError, PlayerError, unknown

COMMANDS = (
    "advise",
    "batch",
    "chart",
    "arena",
    "experiment",
    "review",
    "profile",
    "quiz",
    "play",
    "serve",
    "train",
    "rules",
    "bench",
)

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130
# Compiling makes millions of objects, and at the usual 700 the collector takes an eighth of its time.
OBJECTS_BETWEEN_COLLECTIONS = 50_000


class _Commands(click.Group):
    """Imports only the command that is run."""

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
            # Deep in a chain of imports, numba's start-up can thrash Python's frame stack. So it goes first.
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
        except KeyboardInterrupt:
            raise click.exceptions.Exit(INTERRUPTED) from None
        except BrokenPipeError:
            # The reader has seen enough. Python would complain as it flushed on the way out.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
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
    try:
        return int(cbsim.main(args, "cbsim", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        return 0
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except InputError as error:
        return _fail(str(error), BAD_INPUT)
    except PlayerError as error:
        return _fail(str(error), FAILED)
    except OSError as error:
        return _fail(
            f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}.",
            FAILED,
        )
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED


def _fail(message: str, status: int) -> int:
    click.echo(f"Error: {message}", err=True)
    return status


def main() -> NoReturn:
    # The threads are ours. A BLAS pool beside them only costs start-up time and fights for the cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    status = run()
    if status == INTERRUPTED:
        # A worker may be deep in a compile, and a normal exit would wait for it.
        sys.stdout.flush()
        os._exit(status)
    sys.exit(status)
