import itertools
import math
import os
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import click
from shared import flags
from shared.deals import margin, played_deals, question_at
from shared.other_checkout import ROOT, folder_of
from shared.timing import CBSIM, HAND, median_and_range, side_by_side, whole_process

from cbsim.advice.search.settings import Settings
from cbsim.advice.show.command import advice_command
from cbsim.games.game import Game
from cbsim.games.registry import GAMES, load_game
from cbsim.games.shipped_weights import shipped_weights_path
from cbsim.rules.rules import State
from tests.oracles.endings import command_for, posed

Sides = list[dict[str, str]]  # the environment that runs this checkout, and then the one that runs the other

# Each server reads a game's name and a policy's, and answers with a rate. They use only what every version
# has.
KERNEL_SERVER = """
import contextlib, io, json, sys
from cbsim.cli import run
for game, policy in map(str.split, sys.stdin):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        run(["bench", "--game", game, "--deals", "131072", "--threads", "1", "--json"])
    print(json.loads(output.getvalue())["deals_per_second"][policy], flush=True)
"""
# The tables are first given time to drift apart, as their deals and matches end at different steps.
ENV_SERVER = """
import functools, sys, time, cbsim
def rate(env, steps):
    started = time.perf_counter()
    for _ in range(steps):
        env.step(env.random_actions())
    return steps * env.size / (time.perf_counter() - started)
@functools.lru_cache(1)
def env_for(game, policy):
    env = cbsim.Env(game, opponents=None if policy == "self-play" else policy)
    env.reset()
    rate(env, 1200 if policy == "self-play" else 300)
    return env
for game, policy in map(str.split, sys.stdin):
    print(rate(env_for(game, policy), 112), flush=True)
"""
BOT_SERVER = """
import sys, time, cbsim
class FirstOption:
    def act(self, view):
        return view.options[0]
for game, policy in map(str.split, sys.stdin):
    started = time.perf_counter()
    players = [FirstOption(), policy, policy, policy]
    deals = cbsim.arena(players, game=game, deals=200, threads=1).deals
    print(len(players) * deals / (time.perf_counter() - started), flush=True)
"""


def compare_servers(
    sides: Sides, code: str, unit: str, games: Iterable[str], policies: Sequence[str], pairs: int
) -> None:
    """Print how many times as many deals or steps a second this checkout makes."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    servers = [
        subprocess.Popen([sys.executable, "-Pc", code], env=os.environ | side, **pipes) for side in sides
    ]

    def rate(server: subprocess.Popen[str], game: str, policy: str) -> float:
        print(game, policy, file=server.stdin, flush=True)
        return float(server.stdout.readline())

    for game, policy in itertools.product(games, policies):
        ours, theirs = (partial(rate, server, game, policy) for server in servers)
        side_by_side(ours, theirs, 1)  # compiles
        print(f"{game} {policy}, {unit} a second: {side_by_side(ours, theirs, pairs)}", flush=True)
    for server in servers:
        server.communicate()


def compare_processes(
    label: str, arguments: Sequence[str], sides: Sides, pairs: int, with_empty_cache: bool = False
) -> None:
    """Print the time and the peak memory of a command, as a whole process."""

    def run(side: dict[str, str]) -> tuple[float, float]:
        with tempfile.TemporaryDirectory() as empty:
            cache = {"CBSIM_CACHE": empty} if with_empty_cache else {}
            return whole_process([*CBSIM, *arguments], **side | cache)

    for side in [] if with_empty_cache else sides:
        run(side)  # compiles
    runs = [[run(side) for side in sides] for _ in range(pairs)]
    for index, unit in enumerate(["s", "MB"]):
        figures = [(ours[index], theirs[index]) for ours, theirs in runs]
        ours, theirs = map(statistics.median, zip(*figures, strict=True))
        ratios = median_and_range([a / b for a, b in figures])
        print(f"{label}: {ours:.2f} {unit} beside {theirs:.2f}: {ratios} times", flush=True)


def compare_reviews(sides: Sides, games: Iterable[str], pairs: int) -> None:
    """Print the time of reviewing every seat's decisions in one deal."""
    for game in games:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "deal.jsonl")
            # The other makes the record, since it may not read a newer one.
            whole_process(
                [*CBSIM, "arena", *["good"] * 4, "--game", game, "--deals", "1", "--save", str(path)],
                **sides[1],
            )
            path.write_text(path.read_text("utf-8").splitlines()[0], "utf-8")
            compare_processes(f"{game}, review", ["review", str(path)], sides, pairs)


def compare_weights(other: Path, games: Iterable[str], deals: int) -> None:
    """Print `strong`'s margin over the other's weights, under each preset for which they differ."""
    for name in games:
        for rules in load_game(name).spec.rulebook.presets:
            ours = shipped_weights_path(load_game(name, rules))
            theirs = other / ours.relative_to(ROOT)
            if ours.read_bytes() != theirs.read_bytes():
                print(f"{name} {rules}: {margin(name, rules, str(ours), str(theirs), deals, 21)}", flush=True)


def real_choices(game: Game, held: int) -> Iterator[State]:
    """From one deal after another, yield a turn on which a seat with so many cards has a real choice."""
    for seed in itertools.count(0, 2):
        (log,) = played_deals(game, "mixed", 1, seed)
        states = (state for state, _ in log.turns if state.play and len(state.held(state.to_move)) == held)
        choices = (state for state in states if len(question_at(game, state).equivalent_actions) > 1)
        yield from itertools.islice(choices, 1)


def card_commands(game: Game, hands: int) -> dict[str, list[list[str]]]:
    """Return, for each moment of the play, the arguments that ask for advice on a card in so many deals."""

    def arguments(state: State, moment: str) -> list[str]:
        if moment == "ending":
            command = command_for(posed(game, state, known=game.rules.seating.hands()))
        else:
            command = advice_command(question_at(game, state), Settings()).removesuffix(" --why")
        return shlex.split(command)[1:]

    size = game.rules.trick_rules.hand_size
    cards_held = {"early": size, "middle": (size + 1) // 2, "late": size // 5 + 1, "ending": min(size - 1, 5)}
    return {
        moment: [arguments(state, moment) for state in itertools.islice(real_choices(game, held), hands)]
        for moment, held in cards_held.items()
    }


def compare_cards(sides: Sides, games: Iterable[str], hands: int) -> None:
    """Print the wait, the CPU time and the peak memory of default advice on a card, as a whole process."""

    def run(arguments: list[str], side: dict[str, str]) -> tuple[float, float, float]:
        before = os.times()
        wait, peak = whole_process([*CBSIM, *arguments], **side)
        return wait, math.fsum(os.times()[2:4]) - math.fsum(before[2:4]), peak

    for game in games:
        for moment, commands in card_commands(load_game(game), hands).items():
            runs = []
            for arguments in commands:
                for side in sides:
                    run([*arguments, "--deals", "64"], side)  # compiles
                runs.append([run(arguments, side) for side in sides])
            waits, cpu = ([ours[index] / theirs[index] for ours, theirs in runs] for index in (0, 1))
            print(
                f"{game:10} {moment:7} {statistics.median(ours[0] for ours, _ in runs):.1f} s: "
                f"{median_and_range(waits)} times the wait, {median_and_range(cpu)} times the CPU, "
                f"at most {max(ours[2] for ours, _ in runs):.0f} MB",
                flush=True,
            )


def compare_examples(sides: Sides, games: Iterable[str], pairs: int) -> None:
    """Print the CPU time of the first example on each game's page. The two sides share one core at once."""

    def ratio(command: str) -> float:
        arguments, quiet = [*CBSIM, *shlex.split(command), "--threads", "1"], subprocess.DEVNULL
        runs = [
            subprocess.Popen(arguments, env=os.environ | side, stdout=quiet, stderr=quiet) for side in sides
        ]
        for run in runs:
            os.sched_setaffinity(run.pid, [min(os.sched_getaffinity(0))])
        ended = [os.wait4(run.pid, 0) for run in runs]
        if any(status for _, status, _ in ended):
            raise SystemExit(f"cbsim {command} failed")
        ours, theirs = (usage.ru_utime + usage.ru_stime for _, _, usage in ended)
        return ours / theirs

    for game in games:
        page = (ROOT / f"docs/games/{game}.md").read_text("utf-8")
        command = re.findall(r"^\$ cbsim (advise .*)", page, re.MULTILINE)[0]
        ratio(f"{command} --deals 1")  # compiles
        print(
            f"{game}, CPU time: {median_and_range([ratio(command) for _ in range(pairs)])} times", flush=True
        )


@click.command()
@click.argument("other")
@click.option("--game", "games", multiple=True, default=list(GAMES), help="Measure only this game.")
@flags.parts("kernel", "weights", "env", "bot", "first-run", "advice", "review", "cards", "examples")
@flags.pairs
@flags.size("hands", 3, "Positions at each moment of the play, for the part `cards`.")
@flags.size("deals", 1_000_000, "Duplicate deals, for the part `weights`.")
def main(
    other: str, games: tuple[str, ...], parts: tuple[str, ...], pairs: int, hands: int, deals: int
) -> None:
    """Measure this checkout beside OTHER, which is a commit or the folder of another checkout.

    The two take turns, so that a swing in the machine's speed falls on both alike. It needs Linux.
    """
    sides = [{"PYTHONPATH": str(root)} for root in (ROOT, folder_of(other))]
    measures = {
        "kernel": partial(compare_servers, sides, KERNEL_SERVER, "deals", games, ["strong", "random"], pairs),
        "weights": partial(compare_weights, folder_of(other), games, deals),
        "env": partial(compare_servers, sides, ENV_SERVER, "steps", games, ["self-play", "strong"], pairs),
        "bot": partial(compare_servers, sides, BOT_SERVER, "deals", games, ["strong"], pairs),
        "first-run": partial(compare_processes, "first run", ["advise", HAND], sides, pairs, True),
        "advice": partial(compare_processes, "default advice", ["advise", HAND], sides, pairs),
        "review": partial(compare_reviews, sides, games, pairs),
        "cards": partial(compare_cards, sides, games, hands),
        "examples": partial(compare_examples, sides, games, pairs),
    }
    for part in parts:
        measures[part]()


if __name__ == "__main__":
    main()
