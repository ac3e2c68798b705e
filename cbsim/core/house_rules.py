"""House rules and presets: how a game declares them, and how a user's choice is read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from cbsim.core.numbers import read_count, read_list
from cbsim.errors import InputError, unknown
from cbsim.words import listed, quoted

RuleChanges = Mapping[str, object] | Iterable[str]  # {"beat": "never"}, or ["beat=never"]
RuleChoice = str | Mapping[str, object] | None  # "bhoos", "bhoos ruff=always", or {"beat": "never"}


@dataclass(frozen=True)
class HouseRule:
    name: str
    default: str
    values: Mapping[str, str] | range  # each value with its meaning, or the numbers allowed
    meaning: str

    def read(self, value: object) -> str:
        """Return the usual spelling of a value, or refuse it."""
        if isinstance(self.values, range):
            return str(read_count(value, self.name, self.values[0], self.values[-1]))
        if isinstance(value, bool):
            text = "on" if value else "off"
        else:
            text = normalised_name(value).removesuffix(".0")
        if text not in self.values:
            raise InputError(f"{self.name} can be {listed(self.values, 'or')}, not {quoted(value)}.")
        return text


def switch_rule(name: str, meaning: str) -> HouseRule:
    """Return a rule that is on or off, and off by default."""
    return HouseRule(name, "off", {"off": "no", "on": "yes"}, meaning)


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

    def __str__(self) -> str:
        return ", ".join([self.preset, *(f"{name}={value}" for name, value in self.changes.items())])


@dataclass(frozen=True)
class Rulebook:
    """The house rules that a game offers. The first preset is the default."""

    house_rules: tuple[HouseRule, ...]
    presets: Mapping[str, Mapping[str, str]] = field(default_factory=lambda: {"standard": {}})

    def choose(self, choice: RuleChoice = None, changes: RuleChanges = ()) -> HouseRules:
        """Return the house rules that a user chose, with any further changes made on top."""
        preset = next(iter(self.presets))
        if isinstance(choice, Mapping):
            chosen = self._read_changes(choice)
        else:
            words = [] if choice is None else read_list(choice)
            if words and "=" not in words[0]:
                preset = normalised_name(words.pop(0))
            if preset not in self.presets:
                raise unknown("preset", preset, self.presets)
            chosen = self._read_changes(words)
        values = self._values_of(preset) | chosen | self._read_changes(changes)
        if isinstance(choice, Mapping):  # a dict that spells out a whole preset is known by its name
            preset = next((name for name in self.presets if self._values_of(name) == values), preset)
        usual = self._values_of(preset)
        return HouseRules(
            preset, {name: value for name, value in values.items() if value != usual[name]}, values
        )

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
