"""`Env` beside OpenSpiel's Python interface, and its memory. Needs the `bench` extra, on Linux.

Run `python benches/env.py` on a quiet machine. Each ratio is the median of pairs of runs that take turns.
"""

import random
import statistics
import sys
import tempfile
import time

import numpy as np
import pyspiel
from beside import summary
from open_spiel.python.observation import make_observation
from speed import PAIRS, whole_process

import cbsim
from cbsim.games.registry import GAMES

SPADES = pyspiel.load_game("spades")
STEPS_IN_A_DEAL = 56
STEPPING = """
import sys, cbsim
env = cbsim.Env("spades", opponents="strong")
env.reset()
for _ in range(int(sys.argv[1])):
    env.step(env.random_actions())
"""


def openspiel_rate(observe, deals=300):
    """Return steps a second, dealing included. A step is an observation and a random legal action."""
    started, steps = time.perf_counter(), 0
    for _ in range(deals):
        state = SPADES.new_initial_state()
        for card in random.sample(range(52), 52):
            state.apply_action(card)
        while not state.is_terminal():
            observe(state)
            state.apply_action(random.choice(state.legal_actions()))
            steps += 1
    return steps / (time.perf_counter() - started)


def by_env(env, step):
    return env.random_actions()


def by_numpy(env, step, rng=np.random.default_rng(0)):  # noqa: B008
    return (rng.integers(1, 1 << 16, step.legal.shape, np.uint16) * step.legal).argmax(axis=1)


def our_rate(env, choose=by_env, steps=4 * STEPS_IN_A_DEAL):
    step = env.step(env.random_actions())
    started = time.perf_counter()
    for _ in range(steps):
        step = env.step(choose(env, step))
    return steps * env.size / (time.perf_counter() - started)


def warmed_up(game, opponents):
    """Return an `Env` that is compiled, and whose tables have had time to drift apart."""
    env = cbsim.Env(game, opponents=opponents)
    env.reset()
    our_rate(env)
    return env


def speed():
    env, observer = warmed_up("spades", None), make_observation(SPADES)
    ways = {
        "observation_tensor": pyspiel.State.observation_tensor,
        "an observer that is filled in place": lambda state: observer.set_from(state, state.current_player()),
    }
    for way, observe in ways.items():
        for choose in by_env, by_numpy:
            pairs = [(our_rate(env, choose), openspiel_rate(observe)) for _ in range(PAIRS)]
            ours, theirs = map(statistics.median, zip(*pairs, strict=True))
            print(
                f"Spades, actions {choose.__name__}: {ours:,.0f} steps/s beside {theirs:,.0f} with {way}: "
                f"{summary([a / b for a, b in pairs])} times"
            )


def games():
    for game in GAMES:
        envs = [warmed_up(game, opponents) for opponents in (None, "strong")]
        rates = [[our_rate(env, steps=STEPS_IN_A_DEAL) for env in envs] for _ in range(PAIRS)]
        alone, among_strong = map(statistics.median, zip(*rates, strict=True))
        print(f"{game}: {alone:,.0f} steps/s for every seat, {among_strong:,.0f} among strong", flush=True)


def memory():
    whole_process([sys.executable, "-c", STEPPING, "20"])  # compiles
    for steps in "500", "5000":
        print(f"Env, {steps} steps: {whole_process([sys.executable, '-c', STEPPING, steps])[1]:.0f} MB")
    for ending in "jsonl", "parquet":
        for positions in "1000", "10000":
            with tempfile.TemporaryDirectory() as folder:
                flags = (
                    "--positions",
                    positions,
                    "--deals",
                    "64",
                    "--threads",
                    "1",
                    "--out",
                    f"{folder}/x.{ending}",
                )
                seconds, peak = whole_process([sys.executable, "-m", "cbsim", "dataset", *flags])
            print(f"dataset, {positions} positions as {ending}: {peak:.0f} MB, {seconds:.1f} s", flush=True)


if __name__ == "__main__":
    measures = {"speed": speed, "games": games, "memory": memory}
    for part in sys.argv[1:] or measures:
        measures[part]()
