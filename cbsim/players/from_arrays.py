"""A player made of a function that was trained on `Env`'s arrays."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cbsim.errors import PlayerError
from cbsim.games.game import Game
from cbsim.games.phases import ActionSpace
from cbsim.games.registry import game_of
from cbsim.rules.actions import EXCHANGE_DECISIONS
from cbsim.rules.cards import Card, without
from cbsim.rules.view import View
from cbsim.tables.view_features import features_in
from cbsim.words import counted, quoted

ChooseActions = Callable[[NDArray[np.int8], NDArray[np.bool_]], ArrayLike]


class ArrayPlayer:
    """Turns views into the observations and legal actions that `Env` gives, and asks its function."""

    def __init__(
        self, game: Game, space: ActionSpace, features: Sequence[str], choose: ChooseActions, name: str
    ) -> None:
        self.name, self._game, self._space, self._choose = name, game, space, choose
        self._columns = {feature: column for column, feature in enumerate(features)}

    def act(self, view: View) -> str:
        return self.act_many([view])[0]

    def act_many(self, views: Sequence[View]) -> list[str]:
        """Return an option for each view. A pass of several cards is chosen a card at a time."""
        chosen: list[list[str]] = [[] for _ in views]
        turns = [len(view.options[0].split()) for view in views]
        for turn in range(max(turns, default=0)):
            asked = [number for number, needed in enumerate(turns) if needed > turn]
            observation = np.zeros((len(asked), len(self._columns)), np.int8)
            legal = np.zeros((len(asked), len(self._space.names)), bool)
            for row, number in enumerate(asked):
                self._write(views[number], chosen[number], observation[row], legal[row])
            for number, action in zip(asked, self._actions(observation, legal), strict=True):
                chosen[number].append(self._space.names[action])
        in_order = self._game.rules.pack.in_order
        return [" ".join(in_order(names) if len(names) > 1 else names) for names in chosen]

    def _write(
        self, view: View, giving: Sequence[Card], observation: NDArray[np.int8], legal: NDArray[np.bool_]
    ) -> None:
        """Fill one row of each array. `giving` has the cards of a pass that are already chosen."""
        is_pass = view.decision in EXCHANGE_DECISIONS and " " in view.options[0]
        options = without(view.hand, giving) if is_pass else view.options
        if view.game != self._game.spec.name or not self._space.id_named.keys() >= set(options):
            raise PlayerError(f"comes from an Env of {self._game}, so it cannot play {game_of(view)}")
        legal[[self._space.id_named[option] for option in options]] = True
        for feature, value in features_in(game_of(view), view, giving).items():
            if feature in self._columns:
                observation[self._columns[feature]] = value

    def _actions(self, observation: NDArray[np.int8], legal: NDArray[np.bool_]) -> list[int]:
        actions = np.asarray(self._choose(observation, legal))
        is_id = actions.dtype.kind in "iu" and ((actions >= 0) & (actions < legal.shape[1])).all()
        if actions.shape != (len(legal),) or not is_id:
            raise PlayerError(
                f"must return one action's id for each of {counted(len(legal), 'table')}, "
                f"not {quoted(actions.tolist())}"
            )
        return list(actions.tolist())
