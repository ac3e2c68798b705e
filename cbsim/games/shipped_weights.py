"""The weights that come with cbsim, and which of them suit a deal."""

import inspect
from dataclasses import replace
from pathlib import Path

from cbsim.games.game import Game
from cbsim.games.kernel import TrainedOn
from cbsim.policy.policy import Policy
from cbsim.policy.weights import FeatureChoices, Weights, load_weights

DEFAULT_POLICY = "strong"


def feature_choices(game: Game) -> FeatureChoices:
    kinds = game.kernel.step_kinds
    return FeatureChoices(
        game.kernel.card_features,
        {kind.name: kind.features for kind in kinds},
        optional=[kind.name for kind in kinds if kind.is_optional],
    )


def shipped_weights_path(game: Game, name: str = DEFAULT_POLICY) -> Path:
    folder = Path(inspect.getfile(game.definition.kernel)).parent
    ending = f"{name.removeprefix(DEFAULT_POLICY)}.npz"
    paths = [folder / "weights" / f"{rules}{ending}" for rules in game.kernel.trained_on.names]
    return next(filter(Path.exists, paths), paths[0])


def policy_for_deal(game: Game, policy: Policy) -> Policy:
    """Return a policy with the shipped weights that suit this deal, such as one with no trumps."""
    return replace(policy, weights=_shipped_weights(game, policy.shipped)) if policy.shipped else policy


_loaded: dict[tuple[str, TrainedOn, str], Weights] = {}  # by game, rules and name


def _shipped_weights(game: Game, name: str) -> Weights:
    key = game.spec.name, game.kernel.trained_on, name
    if key not in _loaded:
        weights = load_weights(shipped_weights_path(game, name), game.spec.name, feature_choices(game))
        # Of two threads that load at once, both must get the same object.
        _loaded.setdefault(key, replace(weights, extra_tricks=game.kernel.trained_on.extra_tricks))
    return _loaded[key]
