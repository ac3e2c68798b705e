"""The environment for training bots, and its PettingZoo wrapper."""
