"""Reading a strategy's TOML file, and writing one. Its expressions are checked later, by compiling them."""

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

from cbsim.errors import InputError, unknown
from cbsim.expressions.scope import HOLDERS
from cbsim.plumbing.files import check_format
from cbsim.policy.strategy import Rule, Strategy
from cbsim.reading.text import read_toml
from cbsim.rules.actions import AUCTION_DECISIONS, Decision
from cbsim.rules.rules import GameSpec
from cbsim.words import listed, quoted

STRATEGY_FORMAT = 1
STRATEGY_SUFFIX = ".toml"
LARGEST_STRATEGY = 1 << 20  # bytes
MOST_RULES = 100
CALL = "call"  # the table for calls and bids, whichever of the two words a file uses

_CHOOSING_TABLES = CALL, "bid", "trump"
_CARD_TABLES = "lead", "follow", "discard", "pass", "return"
_TOP_KEYS = ("format", "game", "base", "about", "params", *_CHOOSING_TABLES, *_CARD_TABLES)
_TAKES = "lowest", "highest"
# An option that is written without the inner quotes, as in choose = "order-alone".
_BARE_OPTION = re.compile(r"(?i)(pass|nil|order|name|defend|[shdc])(-alone)?")
_PARAMETER = re.compile(r"[-+]?\d{0,6}\.?\d{1,6}", re.ASCII)


class StrategyFile(NamedTuple):
    strategy: Strategy
    game: str | None  # None if it suits any
    base: str | None  # the policy that decides the rest, as the file names it


def read_strategy_file(path: Path) -> StrategyFile:
    written = read_toml(path, LARGEST_STRATEGY, " An expression goes in quotes, as in when = 'trumps >= 5'.")
    check_format(path, written.get("format", STRATEGY_FORMAT), STRATEGY_FORMAT)
    try:
        for key in written:
            if key not in _TOP_KEYS:
                raise unknown("key", key, _TOP_KEYS)
        tables = {key: value for key, value in written.items() if key in (*_CHOOSING_TABLES, *_CARD_TABLES)}
        rules = tuple(rule for key, value in tables.items() for rule in _read_table(key, value))
        if not 0 < len(rules) <= MOST_RULES:
            raise InputError(
                f"a strategy needs from 1 to {MOST_RULES} rules, each under a line such as [[lead]]."
            )
        strategy = Strategy(str(path), rules, _read_params(written.get("params", {})))
    except InputError as error:
        raise error.at(f"in {path}") from None
    game, base = (None if key not in written else str(written[key]).strip() for key in ("game", "base"))
    return StrategyFile(strategy, game, base)


def _read_table(name: str, written: object) -> list[Rule]:
    entries = written if isinstance(written, list) else [written]  # one rule may be headed [lead]
    rules = []
    for number, keys in enumerate(entries, 1):
        if not isinstance(keys, dict):
            raise InputError(f"each rule of {name} begins with a line [[{name}]].")
        try:
            rules.append(_read_rule(name, keys))
        except InputError as error:
            raise error.at(f"{name} {number}") from None
    return rules


def _read_rule(table: str, keys: Mapping[str, Any]) -> Rule:
    deciding = ("choose",) if table in _CHOOSING_TABLES else ("cards", "take")
    for key, value in keys.items():
        if key in _TOP_KEYS:
            raise InputError(f"{key} belongs at the top of the file, before the first rule.")
        if key not in ("name", "when", *deciding):
            raise unknown("key", key, ("name", "when", *deciding))
        if not isinstance(value, str | int | float) or not (str(value).strip() or key == "name"):
            raise InputError(f"{key} must be text in quotes, and not {quoted(value)}.")
    if not keys.keys() & deciding:
        raise InputError(f"a rule needs {listed(deciding, 'or')}, to say what to do.")
    rule = Rule(CALL if table == "bid" else table, **{key: str(value).strip() for key, value in keys.items()})
    if rule.take and rule.take.lower() not in _TAKES:
        raise unknown("take", rule.take, _TAKES)
    choose = f'"{rule.choose}"' if _BARE_OPTION.fullmatch(rule.choose) else rule.choose
    return rule._replace(take=rule.take.lower(), choose=choose)


def _read_params(written: object) -> tuple[tuple[str, Fraction], ...]:
    if not isinstance(written, dict):
        raise InputError("the parameters go under a line [params], as in x = 2.")
    for name in written:
        if not re.fullmatch("[a-z][a-z0-9_]*", name.lower()):
            raise InputError(f"a parameter's name is letters, digits and _, not {quoted(name)}.")
        if name.lower() in (*HOLDERS, "base", "bold", "card"):
            raise InputError(f"{name} already has a meaning. Give that parameter another name.")
    return tuple((name.lower(), read_parameter(name, value)) for name, value in written.items())


def read_parameter(name: str, value: object) -> Fraction:
    text = {"true": "1", "false": "0"}.get(str(value).lower(), str(value).strip())
    if not _PARAMETER.fullmatch(text):
        raise InputError(
            f"{name} must be a number of up to six digits and six decimals, not {quoted(value)}."
        )
    return Fraction(text)


def check_tables(strategy: Strategy, spec: GameSpec) -> None:
    """Refuse a rule for a decision that the game does not have."""
    own = (CALL if decision in AUCTION_DECISIONS else str(decision) for decision in spec.decisions)
    tables = dict.fromkeys([*own, "lead", "follow", str(Decision.DISCARD)])
    for rule in strategy.rules:
        if rule.table not in tables:
            raise InputError(
                f"{strategy.name} has a rule for a {rule.table}, but the decisions of {spec.title} are "
                f"{listed(tables)}."
            )


def strategy_text(strategy: Strategy, spec: GameSpec, base: str, about: str) -> str:
    """Return the file for a strategy that has no parameters."""

    def line(key: str, text: str) -> str:
        is_literal = '"' in text and "'" not in text and text.isprintable()  # which needs no escapes
        return f"{key} = '{text}'" if is_literal else f"{key} = {json.dumps(text, ensure_ascii=False)}"

    lines = [f"format = {STRATEGY_FORMAT}", line("game", spec.name), line("base", base), line("about", about)]
    for rule in strategy.rules:
        lines += ["", f"[[{spec.first_decision if rule.table == CALL else rule.table}]]"]
        lines += [line(key, text) for key in ("name", *Rule._fields[1:-1]) if (text := getattr(rule, key))]
    return "\n".join(lines) + "\n"
