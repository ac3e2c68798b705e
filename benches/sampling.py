"""Which way of drawing mid-deal worlds is most accurate for its time? `python benches/sampling.py GAME TABLE`

Each design answers the same positions from several seeds. Its error is the mean distance of the first
card's margin from a long run's, and its cost is that squared, times its time, beside the usual design's.
"""

import sys
import time
from itertools import islice

import numpy as np
from mid_deal import stopped_deals

from cbsim.advice.search.evaluate import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.advice.worlds import annealing, sampler
from cbsim.games.registry import load_game
from cbsim.positions.question import question_of
from cbsim.rules.view import position_of, view_of

POSITIONS, SEEDS, DEALS = 16, 4, 16384
# The effective share, the moves a stage, the worlds a chain, and the moves a world.
USUAL = annealing.EFFECTIVE_SHARE, annealing.MOVES_A_STAGE, sampler.WORLDS_A_CHAIN, sampler.MOVES_A_WORLD
DESIGNS = {
    "usual": USUAL,
    "weights alone": (0, 0, 1, 0),
    "no chains": (0.25, 3, 1, 0),
    "short chains": (0.25, 9, 8, 2),
    "few stages": (0.08, 12, 32, 3),
}


def margins(questions, opponents, design, deals, seed):
    """Return each position's margin after its first card, and the error stated for it."""
    annealing.EFFECTIVE_SHARE, annealing.MOVES_A_STAGE, sampler.WORLDS_A_CHAIN, sampler.MOVES_A_WORLD = design
    settings = Settings(opponents=opponents, deals=deals, seed=seed, in_full=False)
    answers = [evaluate(question, settings).statistics[question.actions[0]] for question in questions]
    return [(answer.expected_margin, answer.margin_stderr) for answer in answers]


def main(name="callbreak", opponents="mixed"):
    turns = stopped_deals(load_game(name), opponents, 1000)
    every = (question_of(game, position_of(game.rules, view_of(turn.state))) for game, turn, _ in turns)
    questions = list(islice((each for each in every if len(each.equivalent_actions) > 1), POSITIONS))
    truth = np.array(margins(questions, opponents, (0.5, 24, 32, 9), 2 * DEALS, 0))[:, 0]
    costs = []
    for label, design in DESIGNS.items():
        started = time.process_time()
        found = np.array([margins(questions, opponents, design, DEALS, seed + 1) for seed in range(SEEDS)])
        seconds = (time.process_time() - started) / SEEDS / POSITIONS
        error, stated = np.abs(found[..., 0] - truth).mean(), np.sqrt(2 / np.pi) * found[..., 1].mean()
        costs.append(error**2 * seconds)
        print(
            f"{label:14} {1000 * seconds:4.0f} ms, error {error:.3f} where {stated:.3f} is stated, "
            f"cost {costs[-1] / costs[0]:.2f}",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
