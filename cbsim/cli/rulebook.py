"""A game's presets and house rules."""

from collections.abc import Iterator
from typing import Any

from cbsim.present.terminal import Page
from cbsim.rules.house_rules import HouseRule, Rulebook
from cbsim.rules.rules import GameSpec


def show_rulebook(page: Page, spec: GameSpec) -> None:
    page.say(f"{spec.title} (--game {spec.name})", "bold")
    page.say()
    page.say("Presets (--rules NAME)", "bold")
    presets = [
        (f"  {name}", " ".join(f"{rule}={value}" for rule, value in changes.items()) or "the defaults below")
        for name, changes in spec.rulebook.presets.items()
    ]
    page.table(("", ""), presets, "ll")
    page.say()
    page.say("House rules (--rule NAME=VALUE; * marks the default)", "bold")
    page.table(("", ""), [row for rule in spec.rulebook.house_rules for row in _rule_rows(rule)], "ll")


def _rule_rows(rule: HouseRule) -> Iterator[tuple[str, str]]:
    if isinstance(rule.values, range):
        yield f"  {rule.name}", f"{rule.meaning}: {rule.values[0]} to {rule.values[-1]} ({rule.default}*)"
        return
    yield f"  {rule.name}", f"{rule.meaning}:"
    for value, meaning in rule.values.items():
        yield f"    {value}*" if value == rule.default else f"    {value}", f"  {meaning}"
    if rule.others_in_words:
        yield "    or", f"  {rule.others_in_words}"


def rulebook_dict(rulebook: Rulebook) -> dict[str, Any]:
    return {
        "presets": {name: dict(changes) for name, changes in rulebook.presets.items()},
        "house_rules": {rule.name: _rule_dict(rule) for rule in rulebook.house_rules},
    }


def _rule_dict(rule: HouseRule) -> dict[str, Any]:
    described: dict[str, Any] = {"default": rule.default, "meaning": rule.meaning}
    if isinstance(rule.values, range):
        return described | {"least": rule.values[0], "most": rule.values[-1]}
    numbers = sorted(map(int, rule.values)) if all(map(str.isdigit, rule.values)) else rule.others
    if isinstance(numbers, list | range):
        described |= {"least": numbers[0], "most": numbers[-1]}
    return (
        described | {"values": list(rule.values)} | ({"others": rule.others_in_words} if rule.others else {})
    )
