"""Kernel policies by name."""

from cbsim.engine.policy import BASIC, RANDOM, Policy
from cbsim.errors import unknown
from cbsim.games.base import Game

KINDS = {"random": RANDOM, "basic": BASIC}
DEFAULT_POLICY = "basic"


def read_policy(game: Game, name: object) -> Policy:
    key = str(DEFAULT_POLICY if name is None else name).strip().lower()
    if key not in KINDS:
        raise unknown("policy", name, KINDS)
    return Policy(key, KINDS[key])
