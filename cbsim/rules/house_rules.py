"""House rules and presets: how a game declares them, and how a user's choice of them is read.

A game lists each `HouseRule` that it offers in its `Rulebook`, with **presets**, which are named sets of
changes. `Rulebook.choose` turns what a user typed into `HouseRules`, which has a value for every rule. Values
are always text, in one standard spelling, and the game's `Rules` interprets them.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cbsim.errors import HOUSE_RULE, InputError, Remedy, Setting, reading, unknown
from cbsim.phrases import Phrase, phrase
from cbsim.rules.numbers import read_count, read_list
from cbsim.words import listed, quoted

RuleChanges = Mapping[str, object] | Iterable[str]  # {"beat": "never"}, or ["beat=never"]
RuleChoice = str | Mapping[str, object] | None  # "bhoos", "bhoos ruff=always", or {"beat": "never"}


def rule_setting(name: str, value: object = None) -> Setting:
    """Return a house rule, with a value if one is meant, for a message that names it."""
    return Setting(HOUSE_RULE + name, None if value is None else str(value))


def conflict(template: str, values: Mapping[str, str], *names: str) -> InputError:
    """Return the error for house rules that cannot go together, and blame the first.

    Each `{}` of the template becomes one of the named rules, with its value.
    """
    settings = [rule_setting(name, values[name]) for name in names]
    return InputError(phrase(template, *settings), settings[0].field)


class Pattern(NamedTuple):
    """A family of values that is too large to list, such as every run of Oh Hell's hand sizes."""

    description: str
    read: Callable[[str], str | None]  # returns the standard spelling, or None if the text is no such value
    is_list: bool = False  # a value is a list with commas, such as left,right


@dataclass(frozen=True)
class HouseRule:
    """One rule that tables vary."""

    name: str
    default: str  # this must never change, since a stored file may leave the rule out
    values: Mapping[str, str] | range  # each value with its meaning, or the numbers allowed
    meaning: str  # its label in `cbsim rules` and on the page
    others: range | Pattern | None = None  # values that are allowed too, beside the named ones in `values`
    common: tuple[int, ...] = ()  # popular numbers, which `games/remedies.py` tries on a refused position

    @property
    def ends_match(self) -> bool:
        """Whether this rule only says when a match ends. Such rules are recognised by their names."""
        return self.name in ("rounds", "target")

    @property
    def is_list(self) -> bool:
        return isinstance(self.others, Pattern) and self.others.is_list

    @property
    def others_in_words(self) -> str | None:
        if isinstance(self.others, range):
            return f"a number from {self.others[0]} to {self.others[-1]:,}"
        return self.others.description if self.others else None

    def read(self, value: object) -> str:
        """Return the standard spelling of a value, or refuse it."""
        setting = rule_setting(self.name)
        with reading(setting.field):
            return self._read(value, Phrase(setting))

    def _read(self, value: object, name: Phrase) -> str:
        if isinstance(self.values, range):
            return str(read_count(value, name, self.values[0], self.values[-1]))
        if isinstance(value, bool):
            text = "on" if value else "off"
        else:
            text = normalised_name(",".join(read_list(value)) if self.is_list else value).removesuffix(".0")
        if text in self.values:
            return text
        if isinstance(self.others, range) and re.match(r"[-+]?\d", text):
            return str(read_count(value, name, self.others[0], self.others[-1]))
        if isinstance(self.others, Pattern):
            if standard := self.others.read(text):
                return standard
            raise InputError(name + f" is {self.others.description}, not {quoted(value)}.")
        choices = filter(None, [*self.values, self.others_in_words])
        raise InputError(name + f" can be {listed(choices, 'or')}, not {quoted(value)}.")


def switch_rule(name: str, meaning: str, default: str = "off") -> HouseRule:
    """Return a rule that is on or off."""
    return HouseRule(name, default, {"off": "no", "on": "yes"}, meaning)


def target_rule(default: int, most: int) -> HouseRule:
    return HouseRule("target", str(default), range(1, most + 1), "The score that ends a match")


@dataclass(frozen=True)
class HouseRules:
    """A value for every house rule of a game, and the preset that they started from."""

    preset: str
    changes: Mapping[str, str]  # those that differ from the preset's
    values: Mapping[str, str]

    def __getitem__(self, name: str) -> str:
        return self.values[name]

    def setting(self, name: str) -> Setting:
        """Return one rule with its chosen value, for a message that names it."""
        return rule_setting(name, self[name])

    def is_on(self, name: str) -> bool:
        return self[name] == "on"

    def __str__(self) -> str:
        return ", ".join([self.preset, *(f"{name}={value}" for name, value in self.changes.items())])


@dataclass(frozen=True)
class Rulebook:
    """The house rules that a game offers. The first preset is the default."""

    house_rules: tuple[HouseRule, ...]
    presets: Mapping[str, Mapping[str, str]] = field(default_factory=lambda: {"standard": {}})
    check: Callable[[Mapping[str, str]], None] = lambda values: None  # refuses rules that contradict others
    # Returns any defaults that depend on the rules chosen, as Pinochle's target depends on its scale.
    defaults_under: Callable[[Mapping[str, str]], Mapping[str, str]] = lambda chosen: {}

    @reading("rules")
    def choose(self, choice: RuleChoice = None, changes: RuleChanges = ()) -> HouseRules:
        """Return the house rules that a user chose, with any further changes made on top.

        An error's field is the house rule at fault, or else "rules".
        """
        preset = next(iter(self.presets))
        if isinstance(choice, Mapping):
            chosen = self._read_changes(choice)
        else:
            words = [] if choice is None else self._with_lists_whole(read_list(choice))
            if words and "=" not in words[0]:
                preset = normalised_name(words.pop(0))
            if preset not in self.presets:
                raise unknown("preset", preset, self.presets)
            chosen = self._read_changes(words)
        chosen |= self._read_changes(changes)
        defaults = self.defaults_under(chosen)
        values = {**self._values_of(preset), **defaults, **chosen}
        self.check(values)
        if isinstance(choice, Mapping):
            preset = self._preset_with(values) or preset
        usual = {**self._values_of(preset), **defaults}
        differing = {name: value for name, value in values.items() if value != usual[name]}
        return HouseRules(preset, differing, values)

    def _preset_with(self, values: Mapping[str, str]) -> str | None:
        """Return the preset that has exactly these values, to label rules that were given as a dict.

        The preset `app`, which has the rules of many card-game apps, is passed over where it changes only one
        rule: "moon=add" tells a reader more than "app" does.
        """
        names = (name for name, changes in self.presets.items() if name != "app" or len(changes) > 1)
        return next((name for name in names if self._values_of(name) == values), None)

    def are_defaults(self, house: HouseRules) -> bool:
        """Return whether the user has changed no rule, either by itself or through a preset."""
        return not (house.changes or self.presets[house.preset])

    def settings_to_add(self, preset: str, house: HouseRules) -> tuple[Setting, ...]:
        """Return what a user must set to add a preset's rules to their own.

        That is the preset itself only if they have chosen no rules, since it would replace any that they had.
        """
        if self.are_defaults(house):
            return (Setting("rules", preset),)
        return tuple(
            rule_setting(name, value) for name, value in self.presets[preset].items() if house[name] != value
        )

    def _with_lists_whole(self, words: Iterable[str]) -> list[str]:
        """Rejoin a value such as left,right, which was split at its comma as if it were two rules."""
        lists = [rule.name for rule in self.house_rules if rule.is_list]
        joined: list[str] = []
        for word in words:
            if joined and "=" not in word and normalised_name(joined[-1].partition("=")[0]) in lists:
                joined[-1] += f",{word}"
            else:
                joined.append(word)
        return joined

    def _values_of(self, preset: str) -> dict[str, str]:
        return {rule.name: rule.default for rule in self.house_rules} | dict(self.presets[preset])

    def _read_changes(self, changes: RuleChanges) -> dict[str, str]:
        by_name = {rule.name: rule for rule in self.house_rules}
        chosen: dict[str, str] = {}
        for name, written in _names_and_values(changes):
            if name not in by_name:
                raise unknown("house rule", name, by_name)
            value = by_name[name].read(written)
            if chosen.setdefault(name, value) != value:
                setting = rule_setting(name)
                raise InputError(
                    phrase("{} is set to both {} and {}. Keep one.", setting, chosen[name], value),
                    setting.field,
                )
        return chosen


def normalised_name(text: object) -> str:
    return str(text).strip().lower().replace("_", "-")


def _names_and_values(changes: RuleChanges) -> list[tuple[str, object]]:
    if isinstance(changes, Mapping):
        return [(normalised_name(name), value) for name, value in changes.items()]
    is_one_change = isinstance(changes, str) or not isinstance(changes, Iterable)
    pairs: list[tuple[str, object]] = []
    for change in [changes] if is_one_change else changes:
        name, equals, value = str(change).partition("=")
        if not equals:
            raise InputError(
                f"a house rule is written NAME=VALUE, not {quoted(change)}.",
                remedy=Remedy("See cbsim rules."),
            )
        pairs.append((normalised_name(name), value))
    return pairs
