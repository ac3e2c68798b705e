"""The environment for training bots by reinforcement learning.

environment       `cbsim.Env`, which checks its caller's input and steps the tables of `tables.endless`
pettingzoo        `cbsim.pettingzoo_env`, which can be imported without PettingZoo
pettingzoo_table  The wrapper that it returns
"""
