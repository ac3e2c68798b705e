"""Whether `--why` names the idea that a teacher would, and how long it takes.

ideas.jsonl has 200 textbook positions. They are model-labelled: language models wrote them and their labels
without sight of cbsim's code or explanations, and checked only that cbsim agrees with the card. Each has its
`main` idea, with any other name for it, and `also` every other idea that is true of the right play. The half
called `open` was used in writing `advice/ideas`. The half called `held` was not, and gives the figure.
"""

import io
import json
import shlex
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import click
from scipy.stats import binomtest
from shared import flags
from shared.timing import CBSIM, HAND, median_and_range, whole_process

from cbsim.cli import run

POSITIONS = Path(__file__).with_suffix(".jsonl")
PINOCHLE_PLAY = "--bids 25,26,pass,pass,pass --trump H --passed '9S AD TC' --meld 1:'KC QC' --meld 3:none"
# A decision before the play, where there is one, and a card.
TIMED = {
    "callbreak": [HAND, f"{HAND} --calls 3,2,3,4 --played '5H 9H KH AH'"],
    "spades": [f"{HAND} --bids 3,2", f"{HAND} --bids 3,2,3,4 --played '5H 9H KH AH'"],
    "hearts": [
        "T98654.AK74..J94 --direction left",
        "9753.A84.KQ7.K64 --passed 'QS AC 3C' --received '8H KC 4C' --seat 2 --played 2C",
    ],
    "whist": [f"{HAND} --turned KH", f"{HAND} --turned KH --seat 3 --played '2D 9D'"],
    "ohhell": ["A9.K.4.2 --turned 3S --bids 1", "A9.K.4.2 --turned 3S --bids 1,2,0,1 --seat 1"],
    "euchre": ["A.J.J.K9 --turned 9H --calls pass", "T9.9.J.A --turned QH --calls pass,pass,order --seat 1"],
    "pinochle": ["KQ9.ATKQJ9.AJ.T --bids 25", f"AKQ.ATKKQJ9.J.A {PINOCHLE_PLAY}"],
}


def ideas_named(position: dict[str, Any]) -> list[str]:
    with redirect_stdout(printed := io.StringIO()):
        assert run(["advise", *shlex.split(position["position"]), "--why", "--json"]) == 0
    return list(json.loads(printed.getvalue())["why"]["ideas"])


def share(count: int, total: int) -> str:
    low, high = binomtest(count, total).proportion_ci(method="wilson")
    return f"{count} of {total} ({count / total:.0%}; 95% interval {low:.0%} to {high:.0%})"


def measure_labels(half: str, games: Sequence[str], most: int) -> None:
    positions = map(json.loads, POSITIONS.read_text(encoding="utf-8").splitlines())
    wanted = [each for each in positions if each["half"] == half and each["game"] in games][:most]
    right = false = 0
    for position in wanted:
        ideas = ideas_named(position)
        is_right = bool(ideas) and ideas[0] in position["main"]
        has_false = not set(ideas) <= {*position["main"], *position["also"]}
        right, false = right + is_right, false + has_false
        if has_false or not is_right:
            print(f"  {position['name']}: {ideas} for {position['main']}{', which is false' * has_false}")
    print(
        f"{half}: main idea right in {share(right, len(wanted))}; a false one in {share(false, len(wanted))}"
    )


def measure_time(game: str, pairs: int) -> None:
    for position in TIMED[game]:
        command = [*CBSIM, "advise", *shlex.split(position), "--game", game]
        whole_process([*command, "--why"])  # which compiles whatever is needed
        ratios = [whole_process([*command, "--why"])[0] / whole_process(command)[0] for _ in range(pairs)]
        print(f"{game} {position[:40]}: --why takes {median_and_range(ratios)} times as long")


@click.command()
@flags.games
@flags.parts("open", "held", "time")
@flags.size("positions", 100, "The most positions to take from each half.")
@flags.size("pairs", 5, "How many times each side of a ratio is timed.")
def main(games: Sequence[str], parts: Sequence[str], positions: int, pairs: int) -> None:
    """Compare the ideas that advice names with the labels of ideas.jsonl, and time `--why`."""
    for half in (half for half in ("open", "held") if half in parts):
        measure_labels(half, games, positions)
    for game in games if "time" in parts else ():
        measure_time(game, pairs)


if __name__ == "__main__":
    main()
