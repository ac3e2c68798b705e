"""The environment for training bots by reinforcement learning. docs/learning.md shows how to use it.

- `environment.py` has `cbsim.Env`, which checks its caller's input. `tables/endless.py` plays its deals.
- `pettingzoo_table.py` wraps an `Env` for PettingZoo.
- `pettingzoo.py` has `cbsim.pettingzoo_env`, which returns that wrapper, or says to install PettingZoo.
"""
