"""An `Env` of one table in self-play, wrapped as a PettingZoo `AECEnv` with an agent for each seat."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from cbsim.env.environment import Env, Step
from cbsim.errors import InputError, unknown
from cbsim.games.registry import load_game
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.scoring import score_sign
from cbsim.tables.layout import LARGEST_COUNT

Observation = dict[str, NDArray[np.int8]]


class PettingZooTable(AECEnv):  # type: ignore[misc]
    """One table as a PettingZoo environment, in which an episode is a deal.

    A reward is a seat's score, signed so that more is better. Deals follow each other as in a match.
    """

    def __init__(self, game: str, rules: RuleChoice, rule: RuleChanges, render_mode: str | None) -> None:
        super().__init__()
        loaded = load_game(game, rules, rule)
        self.metadata = {
            "name": f"cbsim_{loaded.spec.name}_v0",
            "render_modes": ["ansi"],
            "is_parallelizable": False,
        }
        if render_mode not in (None, "ansi"):
            raise unknown("render mode", render_mode, ["ansi"])
        self.render_mode, self._sign = render_mode, score_sign(loaded.rules.trick_rules)
        self._env = Env(game, 1, None, "random", rules=rules, rule=rule)
        self.actions, self.features = self._env.actions, self._env.features
        self.possible_agents = [f"player_{seat}" for seat in loaded.rules.seating.seats]
        self.action_spaces = {agent: spaces.Discrete(len(self.actions)) for agent in self.possible_agents}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self.possible_agents}
        self._step: Step | None = None
        self._taken: list[int] = []  # the actions since its `Env` was last reset

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_resets": self._env._resets}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickled `Env` loses its tables, so play the same actions again to bring this one back."""
        resets = state.pop("_resets")
        self.__dict__.update(state)
        if self._env._resets != resets:
            self._env._resets = resets - 1
            self._env.reset()
            for action in self._taken:
                self._env.step([action])

    def _new_observation_space(self) -> spaces.Dict:
        return spaces.Dict(
            observation=spaces.Box(-LARGEST_COUNT, LARGEST_COUNT, (len(self.features),), np.int8),
            action_mask=spaces.Box(0, 1, (len(self.actions),), np.int8),
        )

    def observation_space(self, agent: str) -> spaces.Dict:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> "spaces.Discrete[np.int64]":
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Go on to the match's next deal. A seed, or a deal that is unfinished, starts a new match."""
        if seed is not None or self._step is None or not self._step.done[0]:
            self._step, self._taken = self._env.reset(seed), []
        self._step.done[0] = False  # `Env` has already dealt again, so its last step starts this episode
        self.agents = list(self.possible_agents)
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0.0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._last_seen: dict[str, NDArray[np.int8]] = {}
        self._ask_next()

    def _current(self) -> Step:
        if self._step is None:
            raise InputError("no cards are dealt yet. Call reset() first.")
        return self._step

    def _ask_next(self) -> None:
        step = self._current()
        self.agent_selection = self.possible_agents[step.seat[0]]
        self._last_seen[self.agent_selection] = step.observation[0]

    def observe(self, agent: str) -> Observation:
        """Return an agent's observation and action mask.

        When it is not the agent's turn, the mask is all zeros and the observation is from its last turn.
        """
        step = self._current()
        is_to_move = agent == self.agent_selection and not step.done[0]
        return {
            "observation": self._last_seen.get(agent, np.zeros(len(self.features), np.int8)).copy(),
            "action_mask": (step.legal[0] & is_to_move).astype(np.int8),
        }

    def step(self, action: int | None) -> None:
        if self._current().done[0]:
            self._was_dead_step(action)
            return
        self._step = step = self._env.step(np.reshape(action, -1))  # type: ignore[arg-type]
        self._taken.append(np.asarray(action).item())
        self._cumulative_rewards[self.agent_selection] = 0.0
        if not step.done[0]:
            self._ask_next()
            return
        rewards = self._sign * step.reward[0] + 0.0  # adding 0.0 turns -0.0 into 0.0
        self.rewards = dict(zip(self.agents, rewards.tolist(), strict=True))
        self.terminations = dict.fromkeys(self.agents, True)
        self._accumulate_rewards()

    def render(self) -> str | None:
        """Return what the seat to move can see, as text."""
        if self.render_mode is None:
            return None
        if self._current().done[0]:
            return (
                f"The deal is over. Scores: {' '.join(f'{score:g}' for score in self._current().reward[0])}"
            )
        view = self._env.view(0)
        parts = {"calls": view.calls, "trick": view.trick, "hand": view.hand}
        lines = [f"{name}: {' '.join(items)}" for name, items in parts.items() if items]
        return "\n".join([f"{self.agent_selection} to choose: {view.decision}", *lines])

    def close(self) -> None:
        """There is nothing to release."""
