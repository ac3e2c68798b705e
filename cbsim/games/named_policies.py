"""Policies by name: `strong`, `basic:offset=-1`, or a weights file."""

import inspect
import os
import re
from pathlib import Path

from cbsim.core.numbers import read_count
from cbsim.errors import InputError, unknown
from cbsim.games.game import Game
from cbsim.policies.policy import BASIC, LEAD_FIRST, LEAD_LAST, LEARNED, NO_HABITS, RANDOM, Habits, Policy
from cbsim.policies.weights import FeatureChoices, Weights, load_weights
from cbsim.words import listed, quoted

BUILT_IN_POLICIES = {"random": RANDOM, "basic": BASIC, "strong": LEARNED}
DEFAULT_POLICY = "strong"
FIRST_STRONG = "strong-1"  # the weights that `strong` first had, which never change
POLICY_NAMES = BUILT_IN_POLICIES | {FIRST_STRONG: LEARNED}

_LEAD_ORDER = {"first": LEAD_FIRST, "last": LEAD_LAST}
_HABIT_WORDS = {"aces": _LEAD_ORDER, "long": _LEAD_ORDER, "made": {"low": LEAD_FIRST}}
_LARGEST_OFFSET = 12


def feature_choices(game: Game) -> FeatureChoices:
    return FeatureChoices(
        game.kernel.card_features, {kind.name: kind.features for kind in game.kernel.step_kinds}
    )


def shipped_weights_path(game: Game, name: str = DEFAULT_POLICY) -> Path:
    folder = Path(inspect.getfile(game.definition.kernel)).parent
    return folder / "weights" / f"{game.kernel.trained_on}{name.removeprefix(DEFAULT_POLICY)}.npz"


def read_policy(game: Game, written: object) -> Policy:
    text = str(DEFAULT_POLICY if written is None else written).strip()
    name, habits = text, NO_HABITS
    if with_habits := re.fullmatch(r"(.+?):([^/\\]*=[^/\\]*)", text):
        name, habits = with_habits[1], _read_habits(game, with_habits[2])
    if name.lower() in POLICY_NAMES:
        chooser = POLICY_NAMES[name.lower()]
        weights = _shipped_weights(game, name.lower()) if chooser == LEARNED else None
        return Policy(text.lower(), chooser, weights, habits)
    if name.endswith(".npz") or "/" in name or os.path.isfile(name):  # noqa: PTH113 (never raises)
        return Policy(text, LEARNED, load_weights(Path(name), game.spec.name, feature_choices(game)), habits)
    raise unknown("policy", name, POLICY_NAMES)


def as_first_strong(name: str) -> str:
    """Return a policy's name as it would now be written, if it was written when `strong` was `strong-1`."""
    return re.sub(rf"(?i)^\s*{DEFAULT_POLICY}(?=\s*$|:)", FIRST_STRONG, name)


_loaded: dict[tuple[str, str, str], Weights] = {}  # by game, preset and name


def _shipped_weights(game: Game, name: str) -> Weights:
    key = game.spec.name, game.kernel.trained_on, name
    if key not in _loaded:
        # Of two threads that load at once, both must get the same object.
        _loaded.setdefault(
            key, load_weights(shipped_weights_path(game, name), game.spec.name, feature_choices(game))
        )
    return _loaded[key]


def _read_habits(game: Game, text: str) -> Habits:
    bids = game.kernel.habit_bids
    if not bids:
        raise InputError(f"habits such as {quoted(text)} are for Call Break, not {game.spec.title}.")
    habits: dict[str, int] = {}
    for habit in re.split("[,:]", text.lower()):
        name, _, value = (part.strip() for part in habit.partition("="))
        if name not in Habits._fields:
            raise unknown("habit", name, Habits._fields)
        if name in habits:
            raise InputError(f"the habit {name} is given twice. Keep one.")
        if name == "offset":
            habits[name] = read_count(value, name, -_LARGEST_OFFSET, _LARGEST_OFFSET)
        elif name == "call":
            habits[name] = read_count(value, name, bids[0], bids[-1])
        elif value in _HABIT_WORDS[name]:
            habits[name] = _HABIT_WORDS[name][value]
        else:
            raise InputError(f"{name} can be {listed(_HABIT_WORDS[name], 'or')}, not {quoted(value)}.")
    return Habits(**habits)
