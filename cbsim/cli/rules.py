"""`cbsim rules`: lists each game's presets and house rules."""

from collections.abc import Iterator
from typing import Any

import click

from cbsim.cli import flags, shared
from cbsim.cli.usual import config_path
from cbsim.games.registry import GAMES, find_game
from cbsim.present.document import Document
from cbsim.present.terminal import Terminal
from cbsim.rules.house_rules import HouseRule, Rulebook
from cbsim.rules.rules import GameSpec


@click.command("rules")
@click.option("--game", metavar="NAME", help="List just this game.")
@flags.json_flag
def command(game: str | None, as_json: bool) -> None:
    """List the games, their presets and their house rules.

    \b
    Example:
      cbsim rules --game callbreak
    """
    specs = [find_game(name).spec for name in (GAMES if game is None else [game])]
    if as_json:
        shared.print_json(
            {"format": 1, "games": {spec.name: _rulebook_dict(spec.rulebook) for spec in specs}}
        )
        return
    for number, spec in enumerate(specs):
        if number:
            click.echo()
        Terminal().show(_rulebook_document(spec))
    shared.say(f"\nYour usual game, rules and opponents go in {config_path()}", dim=True)


def _rulebook_document(spec: GameSpec) -> Document:
    document = Document()
    document.say(f"{spec.title} (--game {spec.name})", tone="strong")
    document.gap()
    document.say("Presets (--rules NAME)", tone="strong")
    presets = [
        (f"  {name}", " ".join(f"{rule}={value}" for rule, value in changes.items()) or "the defaults below")
        for name, changes in spec.rulebook.presets.items()
    ]
    document.table(("", ""), presets, "ll")
    document.gap()
    document.say("House rules (--rule NAME=VALUE; * marks the default)", tone="strong")
    document.table(("", ""), [row for rule in spec.rulebook.house_rules for row in _rule_rows(rule)], "ll")
    return document


def _rule_rows(rule: HouseRule) -> Iterator[tuple[str, str]]:
    if isinstance(rule.values, range):
        yield f"  {rule.name}", f"{rule.meaning}: {rule.values[0]} to {rule.values[-1]} ({rule.default}*)"
        return
    yield f"  {rule.name}", f"{rule.meaning}:"
    for value, meaning in rule.values.items():
        yield f"    {value}*" if value == rule.default else f"    {value}", f"  {meaning}"
    if rule.others_in_words:
        yield "    or", f"  {rule.others_in_words}"


def _rulebook_dict(rulebook: Rulebook) -> dict[str, Any]:
    return {
        "presets": {name: dict(changes) for name, changes in rulebook.presets.items()},
        "house_rules": {rule.name: _rule_dict(rule) for rule in rulebook.house_rules},
    }


def _rule_dict(rule: HouseRule) -> dict[str, Any]:
    described: dict[str, Any] = {"default": rule.default, "meaning": rule.meaning}
    if isinstance(rule.values, range):
        return described | {"least": rule.values[0], "most": rule.values[-1]}
    # A rule with named values may still take a number, in which case give the range of those too.
    numbers = sorted(map(int, rule.values)) if all(map(str.isdigit, rule.values)) else rule.others
    if isinstance(numbers, list | range):
        described |= {"least": numbers[0], "most": numbers[-1]}
    return (
        described | {"values": list(rule.values)} | ({"others": rule.others_in_words} if rule.others else {})
    )
