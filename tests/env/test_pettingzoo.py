import copy
import pickle
from functools import partial

import numpy as np
import pytest
from pettingzoo.test import api_test, seed_test

import cbsim


@pytest.mark.filterwarnings("ignore::UserWarning")  # it warns of any dict, for a game that it does not list
def test_it_passes_pettingzoos_own_tests(name):
    api_test(cbsim.pettingzoo_env(name), num_cycles=100)
    seed_test(partial(cbsim.pettingzoo_env, name), num_cycles=100)


def test_episodes_are_envs_deals_and_more_reward_is_better():
    table, env = cbsim.pettingzoo_env("hearts", render_mode="ansi"), cbsim.Env("hearts", 1, None, seed=3)
    step = env.reset()
    for seed in 3, None:
        table.reset(seed)
        assert table.render().startswith("player_0 to choose: pass\nhand: ")
        rewards = {}
        for agent in table.agent_iter():
            seen, rewards[agent], is_over, _, _ = table.last()
            if is_over:
                table.step(None)
                continue
            assert agent == f"player_{step.seat[0]}" and (seen["observation"] == step.observation[0]).all()
            assert [table.observe(each)["action_mask"].any() for each in table.agents].count(True) == 1
            action = seen["action_mask"].argmax()
            table.step(action)
            step = env.step([action])
        assert [rewards[agent] for agent in table.possible_agents] == (-step.reward[0]).tolist()
        assert step.reward.sum() in (26, 78)


@pytest.mark.parametrize("twin_of", [lambda table: pickle.loads(pickle.dumps(table)), copy.deepcopy])
def test_a_pickled_or_copied_table_plays_on_alike_from_any_point(name, twin_of):
    def play(table, turns):
        seen = []
        for _ in range(turns):
            if not table.agents:
                table.reset()
            view, reward, is_over, _, _ = table.last()
            seen.append((table.agent_selection, view["observation"].tolist(), reward))
            table.step(None if is_over else view["action_mask"].argmax())
        return seen

    table = twin_of(cbsim.pettingzoo_env(name))
    for seed in 1, None:
        table.reset(seed)
    for _ in range(3):
        assert play(twin_of(table), 45) == play(table, 45)


def test_an_illegal_action_is_refused_and_the_turn_stands():
    table = cbsim.pettingzoo_env()
    table.reset(1)
    with pytest.raises(cbsim.InputError, match=r"cannot take action 0 \(AS\)"):
        table.step(0)
    table.step(np.int64(table.actions.index("3")))
    assert table.agent_selection == "player_1"


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr("cbsim.env.pettingzoo.find_spec", lambda name: None)
    with pytest.raises(cbsim.InputError, match=r"pip install \S+\[rl\]"):
        cbsim.pettingzoo_env()
