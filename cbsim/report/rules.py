"""A game's presets and house rules."""

from typing import Any

from cbsim.games.base import Game
from cbsim.games.house import Rulebook
from cbsim.report.text import Page


def show_rulebook(page: Page, game: type[Game]) -> None:
    page.say(f"{game.title} (--game {game.name})", "bold")
    page.say()
    page.say("Presets (--rules NAME)", "bold")
    presets = [
        (f"  {name}", " ".join(f"{rule}={value}" for rule, value in changes.items()) or "the defaults below")
        for name, changes in game.rulebook.presets.items()
    ]
    page.table(("", ""), presets, "ll")
    page.say()
    page.say("House rules (--rule NAME=VALUE; * marks the default)", "bold")
    rows = []
    for rule in game.rulebook.house_rules:
        if isinstance(rule.values, range):
            rows.append(
                (f"  {rule.name}", f"{rule.meaning}: {rule.values[0]} to {rule.values[-1]} ({rule.default}*)")
            )
        else:
            rows.append((f"  {rule.name}", f"{rule.meaning}:"))
            rows += [
                (f"    {value}{'*' * (value == rule.default)}", f"  {means}")
                for value, means in rule.values.items()
            ]
    page.table(("", ""), rows, "ll")


def rulebook_dict(rulebook: Rulebook) -> dict[str, Any]:
    return {
        "presets": {name: dict(changes) for name, changes in rulebook.presets.items()},
        "house_rules": {
            rule.name: {"default": rule.default, "meaning": rule.meaning}
            | (
                {"least": rule.values[0], "most": rule.values[-1]}
                if isinstance(rule.values, range)
                else {"values": list(rule.values)}
            )
            for rule in rulebook.house_rules
        },
    }
