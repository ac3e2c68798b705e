import random
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial

import click
import numpy as np
import pyspiel
from open_spiel.python.observation import make_observation
from shared import flags
from shared.timing import CBSIM, side_by_side, whole_process

import cbsim

SPADES = pyspiel.load_game("spades")
RNG = np.random.default_rng(0)
STEPS_IN_A_DEAL = 56
STEPPING = """
import sys, cbsim
env = cbsim.Env("spades", opponents="strong")
env.reset()
for _ in range(int(sys.argv[1])):
    env.step(env.random_actions())
"""


def openspiel_rate(observe: Callable[[pyspiel.State], object], deals: int) -> float:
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


def by_env(env: cbsim.Env, step: cbsim.Step) -> np.ndarray:
    return env.random_actions()


def by_numpy(env: cbsim.Env, step: cbsim.Step) -> np.ndarray:
    return (RNG.integers(1, 1 << 16, step.legal.shape, np.uint16) * step.legal).argmax(axis=1)


def our_rate(
    env: cbsim.Env, choose: Callable[..., np.ndarray] = by_env, steps: int = 4 * STEPS_IN_A_DEAL
) -> float:
    step = env.step(env.random_actions())
    started = time.perf_counter()
    for _ in range(steps):
        step = env.step(choose(env, step))
    return steps * env.size / (time.perf_counter() - started)


def warmed_up(game: str, opponents: str | None, tables: int) -> cbsim.Env:
    """Return an `Env` that is compiled, and whose tables have had time to drift apart."""
    env = cbsim.Env(game, size=tables, opponents=opponents)
    env.reset()
    our_rate(env)
    return env


def beside_openspiel(tables: int, pairs: int) -> None:
    env, observer = warmed_up("spades", None, tables), make_observation(SPADES)
    ways = {
        "observation_tensor": pyspiel.State.observation_tensor,
        "an observer that is filled in place": lambda state: observer.set_from(state, state.current_player()),
    }
    for way, observe in ways.items():
        for choose in by_env, by_numpy:
            ours, theirs = partial(our_rate, env, choose), partial(openspiel_rate, observe, tables // 16)
            print(f"Spades, steps a second {choose.__name__}, with {way}:", side_by_side(ours, theirs, pairs))


class Act:
    def act(self, view: cbsim.View) -> str:
        return view.options[0]


class ActMany(Act):
    def act_many(self, views: list[cbsim.View]) -> list[str]:
        return [view.options[0] for view in views]


def arena_rate(bot: Act, game: str, deals: int) -> float:
    """Return the deals a second that a bot plays among three `strong`, counting each replay."""
    started, players = time.perf_counter(), [bot, "strong", "strong", "strong"]
    played = cbsim.arena(players, game=game, deals=deals, threads=1).deals
    return len(players) * played / (time.perf_counter() - started)


def memory() -> None:
    whole_process([sys.executable, "-c", STEPPING, "20"])  # compiles
    for steps in "500", "5000":
        print(f"Env, {steps} steps: {whole_process([sys.executable, '-c', STEPPING, steps])[1]:.0f} MB")
    for ending in "jsonl", "parquet":
        for positions in "1000", "10000":
            with tempfile.TemporaryDirectory() as folder:
                command = [*CBSIM, "dataset", "--positions", positions, "--deals", "64", "--threads", "1"]
                seconds, peak = whole_process([*command, "--out", f"{folder}/x.{ending}"])
            print(f"dataset, {positions} positions as {ending}: {peak:.0f} MB, {seconds:.1f} s", flush=True)


@click.command()
@flags.games
@flags.parts("openspiel", "games", "bots", "memory")
@flags.pairs
@flags.size("tables", 4096, "Tables in an Env. The other sizes are in proportion.")
def main(games: tuple[str, ...], parts: tuple[str, ...], pairs: int, tables: int) -> None:
    """Time `Env` beside OpenSpiel's Python interface, and a Python bot in the arena, on a quiet machine."""
    if "openspiel" in parts:
        beside_openspiel(tables, pairs)
    for game in games if "games" in parts else ():
        envs = [warmed_up(game, opponents, tables) for opponents in (None, "strong")]
        rates = [[our_rate(env, steps=STEPS_IN_A_DEAL) for env in envs] for _ in range(pairs)]
        alone, among_strong = map(statistics.median, zip(*rates, strict=True))
        print(
            f"{game}: {alone:,.0f} steps a second for every seat, {among_strong:,.0f} among strong",
            flush=True,
        )
    for game in games if "bots" in parts else ():
        many, one = (
            partial(arena_rate, ActMany(), game, tables // 4),
            partial(arena_rate, Act(), game, tables // 32),
        )
        one()  # compiles
        print(
            f"{game}, deals a second with act_many and with act: {side_by_side(many, one, pairs)}", flush=True
        )
    if "memory" in parts:
        memory()


if __name__ == "__main__":
    main()
