"""House rules and presets: how a game declares them, and how a user's choice is read."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from cbsim.errors import InputError, listed, quoted, unknown
from cbsim.notation.numbers import read_count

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
    presets: Mapping[str, Mapping[str, str]]  # the first is the default

    def choose(self, rules: str | Mapping[str, object] | None = None, changes: Changes = ()) -> Rules:
        """The rules named by a preset or a dict of house rules, with any further changes."""
        by_name = {rule.name: rule for rule in self.house_rules}
        preset = next(iter(self.presets))
        pairs = _pairs(changes)
        if isinstance(rules, Mapping):
            pairs = _pairs(rules) + pairs
        elif rules is not None:
            preset = _name(rules)
        if preset not in self.presets:
            raise unknown("preset", rules, self.presets)
        chosen: dict[str, str] = {}
        for name, written in pairs:
            if name not in by_name:
                raise unknown("house rule", name, by_name)
            value = by_name[name].read(written)
            if chosen.setdefault(name, value) != value:
                raise InputError(f"{name} is set to both {chosen[name]} and {value}. Keep one.")
        base = {rule.name: rule.default for rule in self.house_rules} | dict(self.presets[preset])
        changed = tuple((name, value) for name, value in chosen.items() if value != base[name])
        return Rules(preset, changed, tuple((base | chosen).items()))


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
