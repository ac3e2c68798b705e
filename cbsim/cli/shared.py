"""The flags and habits that the commands share."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

import click
from click.core import ParameterSource

from cbsim.engine import cache
from cbsim.engine.pool import Progress
from cbsim.errors import Interrupted, PlayerError, listed
from cbsim.games.registry import GAMES, if_it_applies
from cbsim.report.text import Page

if TYPE_CHECKING:
    import pandas as pd

R = TypeVar("R")
Command = Callable[..., Any]

QUIET_SECONDS = 0.5  # shorter runs show no progress bar


def flags(*options: Callable[[Command], Command]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _usual_rules(context: click.Context, _: object, rules: str | None) -> str | None:
    usual = (
        context.get_parameter_source("rules") is ParameterSource.ENVIRONMENT and not context.resilient_parsing
    )
    return if_it_applies(context.params["game"], rules) if usual and context.params.get("game") else rules


def game_flag(default: str | None = "callbreak") -> Callable[[Command], Command]:
    meaning = f"{listed(GAMES, 'or')}. Default: {default or 'as the file says, or callbreak'}."
    return click.option("--game", default=default, is_eager=True, metavar="NAME", help=meaning)


house_flags = flags(
    click.option(
        "--rules",
        callback=_usual_rules,
        envvar="CBSIM_RULES",
        metavar="PRESET",
        help="A preset; see cbsim rules. Or set CBSIM_RULES.",
    ),
    click.option("--rule", multiple=True, metavar="NAME=VALUE", help="A house rule. Repeatable."),
)
rule_flags = flags(game_flag(), house_flags)
seed_flag = click.option("--seed", metavar="N|random", help="The same seed gives the same result.")
run_flags = flags(
    seed_flag,
    click.option("--threads", metavar="N", help="Default: every core."),
)
policy_flags = flags(
    click.option(
        "--me",
        metavar="POLICY",
        help="How you are assumed to play: strong (default), basic, random or a weights file.",
    ),
    click.option("--opponents", metavar="POLICY", help="How the others are assumed to call and play."),
)
objective_flag = click.option(
    "--objective",
    metavar="score|margin|win",
    help="What to play for. Default: the game's own, or win with --scores.",
)
turned_flag = click.option("--turned", metavar="CARD", help="Whist, Oh Hell, Euchre: the card turned up.")
direction_flag = click.option(
    "--direction", metavar="left|right|across|none", help="Hearts: the pass. Default: left."
)
position_flags = flags(
    click.option(
        "--seat",
        metavar="1-4|dealer",
        help="Your seat; 1 sits after the dealer. Default: as the position shows.",
    ),
    click.option("--calls", "--bids", metavar="3,2", help="The auction so far, from seat 1."),
    click.option(
        "--played", multiple=True, metavar="CARDS", help="Every card played so far, in order. Repeatable."
    ),
    click.option(
        "--known",
        multiple=True,
        metavar="SEAT:CARDS",
        help="Cards known to be with another seat. Repeatable.",
    ),
    turned_flag,
    direction_flag,
    click.option("--trump", metavar="SUIT", help="Pinochle: the suit named."),
    click.option("--passed", metavar="CARDS", help="Hearts, Pinochle: the cards that you gave away."),
    click.option("--received", metavar="CARDS", help="Hearts, Pinochle: the cards that came to you."),
    click.option("--discarded", metavar="CARD", help="Euchre: your discard as dealer."),
    click.option(
        "--meld",
        multiple=True,
        metavar="SEAT:CARDS",
        help="Pinochle: all that a seat showed, or none. Repeatable.",
    ),
    click.option("--bags", metavar="7,2", help="Spades: the bags carried, by side; or us=,them=."),
    click.option(
        "--scores",
        metavar="4.1,-3,2,3",
        help="The match so far, by seat or side; or me=,next=,across=,prev= or us=,them=.",
    ),
    click.option(
        "--round", metavar="4/5", help="Where the match stands. Default with --scores: the last round."
    ),
    objective_flag,
    click.option("--only", metavar="OPTIONS", help="Weigh just these options, such as 3,4 or KH,2H."),
)
force_flag = click.option("--force", is_flag=True, help="Replace output that already exists.")
scheduler_flag = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def deals_flag(meaning: str, default: str | None = None) -> Callable[[Command], Command]:
    ending = f" Default: {default}." if default else ""
    return click.option("--deals", default=default, metavar="N", help=meaning + ending)


def print_json(result: object) -> None:
    click.echo(json.dumps(result, allow_nan=False))


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {warning}", err=True)


class Result(Protocol):
    @property
    def warnings(self) -> Iterable[str]: ...
    def to_dict(self) -> dict[str, Any]: ...


Shown = TypeVar("Shown", bound=Result)


def shower(show: Callable[[Page, Shown], None], as_json: bool) -> Callable[[Shown], None]:
    """What prints a result: its warnings, and then JSON or a page."""

    def print_result(result: Shown) -> None:
        warn(result.warnings)
        if as_json:
            print_json(result.to_dict())
        else:
            show(Page(), result)

    return print_result


def _announce_compile() -> None:
    cache.on_compile.clear()
    click.echo("Compiling the kernel for this machine. Later runs start at once.", err=True)


cache.on_compile.append(_announce_compile)


@contextmanager
def progress_bar(label: str) -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal and the work lasts."""
    started = time.monotonic()
    with ExitStack() as stack:
        bar = None

        def update(done: int, total: int) -> None:
            nonlocal bar
            if bar is None:
                if time.monotonic() - started < QUIET_SECONDS or not sys.stderr.isatty():
                    return
                from rich.console import Console
                from rich.progress import Progress as Bar

                bar = stack.enter_context(
                    Bar(console=Console(stderr=True), transient=True, redirect_stdout=False)
                )
                bar.add_task(label)
            bar.update(bar.task_ids[0], completed=done, total=total or None)

        yield update


def run_and_show(label: str, work: Callable[[Progress], R], show: Callable[[R], None]) -> R:
    """Do long work behind a progress bar, and show what it finished even if it was stopped."""
    try:
        with progress_bar(label) as progress:
            result = work(progress)
    except (Interrupted, PlayerError) as stop:
        if stop.partial is not None:
            show(cast(R, stop.partial))
        raise
    show(result)
    return result


def rules_flag_alone(rules: str | None) -> str | None:
    """The preset, unless it came from CBSIM_RULES, which must not overrule a file or a protocol."""
    source = click.get_current_context().get_parameter_source("rules")
    return None if source is ParameterSource.ENVIRONMENT else rules


def rows_in(table: "pd.DataFrame") -> object:
    """For JSON, with null for what is missing."""
    return json.loads(table.to_json(orient="records"))
