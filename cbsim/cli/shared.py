"""Helpers with which the commands show their progress, warnings and results."""

import functools
import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, redirect_stdout
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

import click

from cbsim.errors import partial_result
from cbsim.kernel.simd import cache
from cbsim.plumbing.parallel import Progress
from cbsim.present.document import Document
from cbsim.words import printable

if TYPE_CHECKING:
    import pandas as pd

QUIET_SECONDS = 0.5  # shorter runs show no progress bar


def print_json(result: object) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def say(text: str, *, err: bool = False, dim: bool = False) -> None:
    """Print a line that may hold a user's text, such as a name or a path."""
    click.secho(printable(text), err=err, dim=dim or None)


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        say(f"Warning: {warning}", err=True)


def players_print_aside() -> AbstractContextManager[object]:
    """Send what users' players print to standard error, since it is no part of the result."""
    return redirect_stdout(sys.stderr)


class Printable(Protocol):
    """A feature's result, such as `Advice`. `to_dict` gives what --json prints."""

    @property
    def warnings(self) -> Iterable[str]: ...
    def to_dict(self) -> dict[str, Any]: ...


Result = TypeVar("Result", bound=Printable)


def print_result(result: Result, document_of: Callable[[Result], Document], as_json: bool) -> None:
    """Print a result's warnings, and then its JSON or its document."""
    warn(result.warnings)
    if as_json:
        print_json(result.to_dict())
    else:
        # Imported only now, so that rich adds nothing to the peak memory of a first run's compile.
        from cbsim.present.terminal import Terminal

        Terminal().show(document_of(result))


def run_and_print(
    label: str, work: Callable[[Progress], Result], document_of: Callable[[Result], Document], as_json: bool
) -> Result:
    """Do long work behind a progress bar, and print its result. If it is stopped, print what it finished."""
    try:
        with progress_bar(label) as progress:
            result = work(progress)
    except BaseException as stop:
        if (partial := partial_result(stop)) is not None:
            print_result(partial, document_of, as_json)
        raise
    print_result(result, document_of, as_json)
    return result


@contextmanager
def live_preview() -> Iterator[Callable[[Document], None]]:
    """Give a function that draws a document over the one that it drew before. The last one is erased."""
    from rich.live import Live
    from rich.text import Text

    from cbsim.present.terminal import Terminal

    live = Live(
        console=Terminal().console,
        auto_refresh=False,
        transient=True,
        redirect_stdout=False,
        redirect_stderr=False,
    )

    def draw(document: Document) -> None:
        terminal = Terminal()
        with terminal.console.capture() as drawing:
            terminal.show(document)
        live.start()
        live.update(Text.from_ansi(drawing.get().removesuffix("\n")), refresh=True)

    try:
        yield draw
    finally:
        live.update("")  # otherwise a drawing taller than the terminal would be shown whole, and stay
        live.stop()


@functools.cache  # so that it is said once
def _announce_compile() -> None:
    click.echo("Compiling the kernel for this machine. Later runs start at once.", err=True)


cache.on_compile.append(_announce_compile)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """Give a function that updates a bar on standard error. It shows on a terminal, if the work lasts."""
    started = time.monotonic()
    with ExitStack() as stack:
        bar = None

        def update(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                if time.monotonic() - started < QUIET_SECONDS or not sys.stderr.isatty():
                    return
                from rich.console import Console
                from rich.markup import escape
                from rich.progress import Progress as Bar

                bar = stack.enter_context(
                    Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
                )
                bar.add_task(escape(printable(label)), total=None)
            bar.update(bar.task_ids[0], completed=done, total=total or None)

        yield update


def rows_in(table: "pd.DataFrame") -> object:
    """Return a table's rows for JSON, with null for what is missing."""
    return json.loads(table.to_json(orient="records"))
