"""Command-line flags that several commands share, as decorators.

The flags of a position are generated from the parts that `rules/position.py` declares.
"""

from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from cbsim.expressions.syntax import all_conditions, parse
from cbsim.games.named_policies import POLICY_NAMES
from cbsim.games.registry import DEFAULT_GAME, GAMES
from cbsim.rules.position import PARTS, Part
from cbsim.words import listed

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

# This makes a shell complete file names. The code that opens a path reports any fault in it.
FILE = click.Path(readable=False, path_type=Path)


def complete_player(context: click.Context, parameter: click.Parameter, typed: str) -> list[CompletionItem]:
    """Offer the built-in players that fit what has been typed, or else files."""
    names = [CompletionItem(name) for name in POLICY_NAMES if name.startswith(typed)]
    return names or FILE.shell_complete(context, parameter, typed)


def _together(*options: Decorator) -> Decorator:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def game_flag(default: str | None = DEFAULT_GAME) -> Decorator:
    meaning = f"{listed(GAMES, 'or')}. Default: {default or f'as the file says, or {DEFAULT_GAME}'}."
    return click.option("--game", default=default, metavar="NAME", help=meaning)


def deals_flag(meaning: str, default: str | None = None) -> Decorator:
    ending = f" Default: {default}." if default else ""
    return click.option("--deals", default=default, metavar="N", help=meaning + ending)


def part_flags(names: Iterable[str]) -> Decorator:
    """Return the flags of these parts of a position."""
    return _together(*(_part_flag(PARTS[name]) for name in names))


def _where_flag(meaning: str) -> Decorator:
    def joined(context: click.Context, parameter: click.Parameter, texts: tuple[str, ...]) -> str | None:
        return all_conditions(*(parse(text).text for text in texts))

    return click.option(
        "--where", multiple=True, callback=joined, metavar="EXPR", help=f"{meaning} Repeatable."
    )


def _part_flag(part: Part) -> Decorator:
    spellings = [f"--{name}" for name in (part.name, part.alias) if name]
    if part.name == "where":
        return _where_flag(part.help)
    meaning = f"{part.help} Repeatable." if part.repeatable else part.help
    return click.option(*spellings, multiple=part.repeatable, metavar=part.metavar, help=meaning)


house_flags = _together(
    click.option(
        "--rules",
        envvar="CBSIM_RULES",
        metavar="PRESET",
        help="A preset; see cbsim rules. Or set CBSIM_RULES.",
    ),
    click.option("--rule", multiple=True, metavar="NAME=VALUE", help="A house rule. Repeatable."),
)
rule_flags = _together(game_flag(), house_flags)
seed_flag = click.option("--seed", metavar="N|random", help="The same seed gives the same result.")
run_flags = _together(seed_flag, click.option("--threads", metavar="N", help="Default: every core."))
opponents_flag = click.option(
    "--opponents",
    multiple=True,
    metavar="POLICY",
    shell_complete=complete_player,
    help="How the others play: mixed (strangers, the default), beginner, casual, good, strong, "
    "a profile or a strategy. Give one, or three in turn order after you.",
)
policy_flags = _together(
    click.option(
        "--me",
        metavar="POLICY",
        shell_complete=complete_player,
        help="How you are assumed to play: strong (default), another level, a profile or a strategy.",
    ),
    opponents_flag,
)
objective_flag = click.option(
    "--objective",
    metavar="score|margin|win",
    help="What to play for. Default: margin for a card, the game's own for a call, or win with --scores.",
)
plan_flag = click.option(
    "--plan",
    metavar="on|off",
    help="On: value a card by your best way of going on. Off: assume that you go on as the policy does. "
    "Default: on if you play as strong.",
)
position_flags = part_flags(PARTS)
choose_flag = click.option(
    "--choose", metavar="OPTION", help="What you do now, such as 4 or KH. Default: as your policy would."
)
question_flags = _together(
    position_flags,
    objective_flag,
    plan_flag,
    click.option("--only", metavar="OPTIONS", help="Weigh just these options, such as 3,4 or KH,2H."),
)
where_flag = _where_flag("Only deals whose cards fit this condition, in which me is seat 1.")
force_flag = click.option("--force", is_flag=True, help="Replace output that already exists.")
scheduler_flag = click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
timeout_flag = click.option(
    "--timeout", default="10", metavar="SECONDS", help="For each answer of your own bot. Default: 10."
)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
