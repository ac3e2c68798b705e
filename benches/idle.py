import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

import click
import httpx
import msgspec
from shared import flags
from shared.deals import played_deals
from shared.timing import CBSIM, HAND, median_and_range

from cbsim.advice.search.settings import Settings
from cbsim.games.registry import DEFAULT_GAME, GAMES, load_game
from cbsim.play.following.address import address_of
from tests.web.serving import ask, running

Waits = dict[str, float]  # seconds, by what was asked
DIAMOND_LED = "3 2 3 4 2D 3D 4D"  # after which the dealer, with HAND, has a real choice


def seconds_for(question: Callable[[], object]) -> float:
    started = time.perf_counter()
    question()
    return time.perf_counter() - started


@contextmanager
def dialogue(cache: str, *arguments: str) -> Iterator[Callable[[str, str], None]]:
    """Run a command, and give a function that types something and waits for a prompt."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    environment = os.environ | {"CBSIM_CACHE": cache}
    with (
        tempfile.TemporaryDirectory() as folder,  # for the deals that it saves
        subprocess.Popen([*CBSIM, *arguments], bufsize=0, cwd=folder, env=environment, **pipes) as process,
    ):

        def answer(typed: str, prompt: str) -> None:
            process.stdin.write(typed.encode())
            printed = b""
            while prompt.encode() not in printed:
                if not (more := process.stdout.read(4096)):
                    raise SystemExit(f"cbsim {arguments[0]} stopped before it printed {prompt!r}")
                printed += more

        yield answer
        process.communicate(b"quit\n")


def in_follow(cache: str, idle: float) -> Waits:
    with dialogue(cache, "follow", HAND, "--seat", "4") as answer:
        answer("3 2 3\n", "Your call")
        time.sleep(idle)
        return {"follow, a card": seconds_for(partial(answer, "4 2D 3D 4D\n", "Your card"))}


def in_play(cache: str, idle: float) -> Waits:
    with dialogue(cache, "play", "--seed", "1", "--seat", "1") as answer:
        answer("", "Your call")
        answer("3\n", "Your ")
        time.sleep(idle)
        return {"play, a hint": seconds_for(partial(answer, "hint\n", "Margin"))}


def on_page(cache: str, idle: float, games: tuple[str, ...]) -> Waits:
    """Ask for a call, and stay idle. Then ask for a card, and a first question in each other game."""
    questions = {"page, a card": {"hand": HAND, "seat": "4", "moves": DIAMOND_LED}}
    for name in games:
        log = played_deals(load_game(name), "basic", 1)[0].up_to(0)
        questions[f"page, {name}"] = msgspec.to_builtins(address_of(log, log.state.to_move, Settings()))
    with (
        running(CBSIM_CACHE=cache) as server,
        httpx.Client(base_url=server, timeout=240, trust_env=False) as page,
    ):
        ask(page, "analyse", address={"hand": HAND})
        time.sleep(idle)
        return {
            label: seconds_for(partial(ask, page, "analyse", address=each))
            for label, each in questions.items()
        }


@click.command()
@flags.parts("follow", "play", "page")
@click.option(
    "--game", "games", multiple=True, default=[each for each in GAMES if each != DEFAULT_GAME][::-1]
)
@flags.size("runs", 3, "How many times each starts from an empty compile cache.")
@flags.size("idle", 10, "Seconds for which the user reads the first answer.")
@click.option("--cache", help="Start from this compile cache, in place of an empty one.")
def main(parts: tuple[str, ...], games: tuple[str, ...], runs: int, idle: int, cache: str | None) -> None:
    """Time the questions that follow a first answer and a pause, beside the same once all is compiled.

    The page's other games are asked about from the last that is compiled ahead to the first.
    """
    sessions = {"follow": in_follow, "play": in_play, "page": partial(on_page, games=games)}
    for part in parts:
        pairs = []
        for _ in range(runs):
            with tempfile.TemporaryDirectory() as empty:
                pairs.append([sessions[part](cache or empty, idle) for _ in ("first", "warm")])
        for label, warm in pairs[-1][1].items():
            ratios = median_and_range([first[label] / later[label] for first, later in pairs])
            print(f"{label}: {ratios} times the warm {warm:.2f} s", flush=True)


if __name__ == "__main__":
    main()
