"""Kernel policies by name: `strong`, `basic:offset=-1`, or a weights file."""

import functools
import os
import re
from pathlib import Path

from cbsim.engine.inputs import PAIRS
from cbsim.engine.policy import BASIC, FIRST, LAST, LEARNED, RANDOM, Habits, Policy
from cbsim.engine.rules import OWN_TRICKS
from cbsim.engine.weights import Inputs, Weights, load_weights
from cbsim.errors import InputError, listed, quoted, unknown
from cbsim.games.base import Game
from cbsim.notation.numbers import read_count

KINDS = {"random": RANDOM, "basic": BASIC, "strong": LEARNED}
DEFAULT_POLICY = "strong"

_WORDS = {"aces": {"first": FIRST, "last": LAST}, "long": {"first": FIRST, "last": LAST}, "made": {"low": 1}}


def network_inputs(game: Game) -> Inputs:
    pairs = dict.fromkeys(("lead", "second", "third", "last"), PAIRS[game.trick_rules.aim])
    pairs |= {model.name: model.pairs for model in game.models}
    return tuple((name, 2 * seat, 2 * suit) for name, (seat, suit) in pairs.items())


def read_policy(game: Game, written: object) -> Policy:
    text = str(DEFAULT_POLICY if written is None else written).strip()
    with_habits = re.fullmatch(r"(.+?):([^/\\]*=[^/\\]*)", text)
    name, habits = (with_habits[1], _read_habits(game, with_habits[2])) if with_habits else (text, Habits())
    if name.lower() in KINDS:
        shipped = (
            _shipped(game.shipped_weights, game.name, network_inputs(game))
            if KINDS[name.lower()] == LEARNED
            else None
        )
        return Policy(text.lower(), KINDS[name.lower()], shipped, habits)
    if name.endswith(".npz") or "/" in name or os.path.isfile(name):  # noqa: PTH113 (never raises)
        return Policy(text, LEARNED, load_weights(Path(name), game.name, network_inputs(game)), habits)
    raise unknown("policy", name, KINDS)


@functools.cache
def _shipped(path: Path, game: str, inputs: Inputs) -> Weights:
    return load_weights(path, game, inputs)


def _read_habits(game: Game, text: str) -> Habits:
    if game.trick_rules.aim != OWN_TRICKS or not game.trick_calls:
        raise InputError(f"habits such as {quoted(text)} are for Call Break, not {game.title}.")
    habits: dict[str, int] = {}
    for habit in re.split("[,:]", text.lower()):
        name, _, value = (part.strip() for part in habit.partition("="))
        if name not in Habits._fields:
            raise unknown("habit", name, Habits._fields)
        if name in habits:
            raise InputError(f"the habit {name} is given twice. Keep one.")
        if name in _WORDS:
            if value not in _WORDS[name]:
                raise InputError(f"{name} can be {listed(_WORDS[name], 'or')}, not {quoted(value)}.")
            habits[name] = _WORDS[name][value]
        else:
            limits = (-12, 12) if name == "offset" else (int(game.trick_calls[0]), int(game.trick_calls[-1]))
            habits[name] = read_count(value, name, *limits)
    return Habits(**habits)
