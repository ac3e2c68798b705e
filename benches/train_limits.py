"""Train Call Break's weights for an overtrick limit: `python benches/train_limits.py OUT.npz`

`cbsim train` learns one set of rules. These weights serve several, so each step takes the next in turn.
"""

import sys
from dataclasses import replace
from itertools import cycle
from pathlib import Path

from cbsim.games.registry import load_game
from cbsim.studies.training.learner import Learner, TrainingPlan

STEPS, SEED, THREADS = 5000, 1, 2
WIDTH = 8  # so that all of Call Break's weights together stay under 200 KB
GAMES = [
    load_game(rules=f"beat={beat} overtrick-limit={limit}")
    for limit in (1, 2)
    for beat in ("always", "never")
]


def main():
    plan = TrainingPlan("callbreak", dict(GAMES[0].rules.house.stored), STEPS, WIDTH, SEED, 0.0, None)
    learner, games = Learner.begin(GAMES[0], plan, None), cycle(GAMES)
    while learner.step < STEPS:
        learner = replace(learner, game=next(games)).stepped(THREADS)
        if learner.step % 100 == 0:
            Path(sys.argv[1]).write_bytes(learner.weights().to_bytes())
            print(f"step {learner.step} of {STEPS}", flush=True)


if __name__ == "__main__":
    main()
