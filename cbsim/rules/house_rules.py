"""House rules and presets: how a game declares them, and how a user's choice is read."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from cbsim.errors import InputError, unknown
from cbsim.rules.numbers import read_count, read_list
from cbsim.words import listed, quoted

RuleChanges = Mapping[str, object] | Iterable[str]  # {"beat": "never"}, or ["beat=never"]
RuleChoice = str | Mapping[str, object] | None  # "bhoos", "bhoos ruff=always", or {"beat": "never"}


class Pattern(NamedTuple):
    """Values that are too many to list, such as every run of hand sizes."""

    description: str
    read: Callable[[str], str | None]  # returns the usual spelling, or None if the text is no such value
    is_list: bool = False  # its items are split by commas


@dataclass(frozen=True)
class HouseRule:
    name: str
    default: str
    values: Mapping[str, str] | range  # each value with its meaning, or the numbers allowed
    meaning: str
    others: range | Pattern | None = None  # allowed beside the values that are named
    common: tuple[int, ...] = ()  # of its numbers, those to suggest if they would make a position legal

    @property
    def ends_match(self) -> bool:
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
        """Return the usual spelling of a value, or refuse it."""
        if isinstance(self.values, range):
            return str(read_count(value, self.name, self.values[0], self.values[-1]))
        if isinstance(value, bool):
            text = "on" if value else "off"
        else:
            text = normalised_name(",".join(read_list(value)) if self.is_list else value).removesuffix(".0")
        if text in self.values:
            return text
        if isinstance(self.others, range) and re.match(r"[-+]?\d", text):
            return str(read_count(value, self.name, self.others[0], self.others[-1]))
        if isinstance(self.others, Pattern):
            if usual := self.others.read(text):
                return usual
            raise InputError(f"{self.name} is {self.others.description}, not {quoted(value)}.")
        choices = filter(None, [*self.values, self.others_in_words])
        raise InputError(f"{self.name} can be {listed(choices, 'or')}, not {quoted(value)}.")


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
    stored: Mapping[str, str]  # those that a file names. Any other has its default, which never changes.

    def __getitem__(self, name: str) -> str:
        return self.values[name]

    def is_on(self, name: str) -> bool:
        return self[name] == "on"

    def __str__(self) -> str:
        return ", ".join([self.preset, *(f"{name}={value}" for name, value in self.changes.items())])


@dataclass(frozen=True)
class Rulebook:
    """The house rules that a game offers. The first preset is the default."""

    house_rules: tuple[HouseRule, ...]
    presets: Mapping[str, Mapping[str, str]] = field(default_factory=lambda: {"standard": {}})
    # Files are compared by their rules, so a new rule is left out of them unless it is changed.
    always_stored: Collection[str] = ()
    check: Callable[[Mapping[str, str]], None] = lambda values: None  # refuses rules that contradict others
    # Returns any defaults that follow from the rules chosen, as a target does from the scale of the scores.
    defaults_under: Callable[[Mapping[str, str]], Mapping[str, str]] = lambda chosen: {}

    def choose(self, choice: RuleChoice = None, changes: RuleChanges = ()) -> HouseRules:
        """Return the house rules that a user chose, with any further changes made on top."""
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
        values = {**self._values_of(preset), **self.defaults_under(chosen), **chosen}
        self.check(values)
        if isinstance(choice, Mapping):
            preset = self._preset_with(values) or preset
        usual = {**self._values_of(preset), **self.defaults_under(chosen)}
        return HouseRules(
            preset,
            changes={name: value for name, value in values.items() if value != usual[name]},
            values=values,
            stored={
                rule.name: values[rule.name]
                for rule in self.house_rules
                if rule.name in self.always_stored or values[rule.name] != rule.default
            },
        )

    def _preset_with(self, values: Mapping[str, str]) -> str | None:
        """Return the name by which a dict that spells out a whole preset is known.

        `app` is skipped if it sets only `always_stored` rules: older studies have those under another name.
        """
        names = (
            name
            for name, changes in self.presets.items()
            if name != "app" or {*changes} - {*self.always_stored}
        )
        return next((name for name in names if self._values_of(name) == values), None)

    def are_defaults(self, house: HouseRules) -> bool:
        return not (house.changes or self.presets[house.preset])

    def flags_for(self, preset: str, house: HouseRules) -> str:
        """Return the flags that add a preset's rules to these. Its name would replace any usual ones."""
        if self.are_defaults(house):
            return f"--rules {preset}"
        added = ((name, value) for name, value in self.presets[preset].items() if house[name] != value)
        return " ".join(f"--rule {name}={value}" for name, value in added)

    def _with_lists_whole(self, words: Iterable[str]) -> list[str]:
        """Join up a value such as left,right, whose commas have been taken to part two rules."""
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
                raise InputError(f"{name} is set to both {chosen[name]} and {value}. Keep one.")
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
            raise InputError(f"a house rule is written NAME=VALUE, not {quoted(change)}. See cbsim rules.")
        pairs.append((normalised_name(name), value))
    return pairs
