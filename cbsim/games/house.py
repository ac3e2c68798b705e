"""House rules and presets: how a game declares them, and how a user's choice is read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from cbsim.errors import InputError, listed, quoted, unknown
from cbsim.notation.numbers import read_count, read_list

Changes = Mapping[str, object] | Iterable[str]  # {"beat": "never"}, or ["beat=never"]


@dataclass(frozen=True)
class HouseRule:
    name: str
    default: str
    values: Mapping[str, str] | range  # each value with its meaning, or the numbers allowed
    meaning: str

    def read(self, value: object) -> str:
        if isinstance(self.values, range):
            return str(read_count(value, self.name, self.values[0], self.values[-1]))
        text = ("off", "on")[value] if isinstance(value, bool) else _name(value).removesuffix(".0")
        if text not in self.values:
            raise InputError(f"{self.name} can be {listed(self.values, 'or')}, not {quoted(value)}.")
        return text


def switch(name: str, meaning: str) -> HouseRule:
    """A rule that is off by default."""
    return HouseRule(name, "off", {"off": "no", "on": "yes"}, meaning)


def target(default: int, most: int) -> HouseRule:
    return HouseRule("target", str(default), range(1, most + 1), "The score that ends a match")


@dataclass(frozen=True)
class Rules:
    """A value for every house rule of a game, and the preset that they started from."""

    preset: str
    changes: tuple[tuple[str, str], ...]
    values: tuple[tuple[str, str], ...]

    def __getitem__(self, name: str) -> str:
        return dict(self.values)[name]

    def __str__(self) -> str:
        return ", ".join([self.preset, *(f"{name}={value}" for name, value in self.changes)])


@dataclass(frozen=True)
class Rulebook:
    house_rules: tuple[HouseRule, ...]
    presets: Mapping[str, Mapping[str, str]] = field(
        default_factory=lambda: {"standard": {}}
    )  # the first is the default

    def read_changes(self, changes: Changes) -> dict[str, str]:
        by_name, chosen = {rule.name: rule for rule in self.house_rules}, dict[str, str]()
        for name, written in _pairs(changes):
            if name not in by_name:
                raise unknown("house rule", name, by_name)
            value = by_name[name].read(written)
            if chosen.setdefault(name, value) != value:
                raise InputError(f"{name} is set to both {chosen[name]} and {value}. Keep one.")
        return chosen

    def choose(self, rules: str | Mapping[str, object] | None = None, changes: Changes = ()) -> Rules:
        """Rules from a dict of house rules, or from text such as "bhoos" or "bhoos ruff=always".

        Further changes are made on top of those.
        """
        words = [] if rules is None or isinstance(rules, Mapping) else read_list(rules)
        preset = _name(words.pop(0)) if words and "=" not in words[0] else next(iter(self.presets))
        if preset not in self.presets:
            raise unknown("preset", preset, self.presets)
        chosen = self.read_changes(rules if isinstance(rules, Mapping) else words) | self.read_changes(
            changes
        )
        values = self._values(preset) | chosen
        # A dict that spells out a whole preset is known by its name.
        if isinstance(rules, Mapping):
            preset = next((name for name in self.presets if self._values(name) == values), preset)
        changed = tuple(
            (name, value) for name, value in values.items() if value != self._values(preset)[name]
        )
        return Rules(preset, changed, tuple(values.items()))

    def _values(self, preset: str) -> dict[str, str]:
        return {rule.name: rule.default for rule in self.house_rules} | dict(self.presets[preset])


def _name(text: object) -> str:
    return str(text).strip().lower().replace("_", "-")


def _pairs(changes: Changes) -> list[tuple[str, object]]:
    if isinstance(changes, Mapping):
        return [(_name(name), value) for name, value in changes.items()]
    pairs: list[tuple[str, object]] = []
    for change in [changes] if isinstance(changes, str) or not isinstance(changes, Iterable) else changes:
        name, equals, value = str(change).partition("=")
        if not equals:
            raise InputError(f"a house rule is written NAME=VALUE, not {quoted(change)}. See cbsim rules.")
        pairs.append((_name(name), value))
    return pairs
