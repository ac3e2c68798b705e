from dataclasses import replace
from itertools import cycle
from pathlib import Path

import click
from shared import flags

from cbsim.games.registry import load_game
from cbsim.studies.training.learner import Learner, TrainingPlan

SEED, THREADS = 1, 2
WIDTH = 8  # so that all of Call Break's weights together stay under 200 KB
GAMES = [
    load_game(rules=f"beat={beat} overtrick-limit={limit}")
    for limit in (1, 2)
    for beat in ("always", "never")
]


@click.command()
@click.argument("out", type=click.Path(path_type=Path))
@flags.size("steps", 5000, "Steps of training.")
def main(out: Path, steps: int) -> None:
    """Train Call Break's weights for an overtrick limit, and write them to OUT.

    `cbsim train` learns one set of rules. These weights serve four, so each step takes the next set in turn.
    """
    plan = TrainingPlan("callbreak", dict(GAMES[0].rules.house.values), steps, WIDTH, SEED, 0.0, None)
    learner, games = Learner.begin(GAMES[0], plan, None), cycle(GAMES)
    while learner.step < steps:
        learner = replace(learner, game=next(games)).stepped(THREADS)
        if learner.step % 100 == 0 or learner.step == steps:
            out.write_bytes(learner.weights().to_bytes())
            print(f"step {learner.step} of {steps}", flush=True)


if __name__ == "__main__":
    main()
