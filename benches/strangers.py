"""How much longer does default advice take than `--opponents strong`? `python benches/strangers.py [GAME...]`

Each game is asked its first decision with nothing called, its last one before the play, and a card in
mid-deal, in several deals of strangers. The two tables share one core at once, so that a swing in the
machine's speed falls on both alike, and start-up is left out. It needs Linux.
"""

import os
import statistics
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from cbsim.advice.search.evaluate import evaluate
from cbsim.advice.search.other_tables import with_other_tables
from cbsim.advice.search.settings import Settings
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.kernel_states import kernel_turns
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream
from cbsim.positions.question import question_for_advice
from cbsim.rules.view import position_of, view_of

DEALS = 5


def questions(game):
    """Yield the name and question of each moment of each deal."""
    simulator, batch = (
        Simulator(game, [read_policy(game, "mixed")]),
        draw_fresh_deals(game, DEALS, rng_stream(0)),
    )
    simulator.play_out(batch, rng_stream(1))
    for lane in range(DEALS):
        states = [
            state for state, _ in kernel_turns(game, batch.deal(lane)) if len(state.legal_actions()) > 1
        ]
        before, cards = ([state for state in states if bool(state.play) == play] for play in (False, True))
        moments = {"first": before[:1], "last": before[-1:], "mid-deal": cards[len(cards) // 2 :][:1]}
        for moment, found in moments.items():
            for state in found:
                yield moment, question_for_advice(game, position_of(game.rules, view_of(state)))


def seconds(question, **settings):
    started = time.thread_time()
    with_other_tables(evaluate(question, Settings(**settings)), Settings(**settings))
    return time.thread_time() - started


def both_tables(question):
    with ThreadPoolExecutor(2) as pool:
        runs = pool.submit(seconds, question), pool.submit(seconds, question, opponents="strong")
        return [run.result() for run in runs]


def main(*names):
    os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
    for name in names or GAMES:
        pairs = {}
        for moment, question in questions(load_game(name)):
            seconds(question, deals=1)  # compiles
            pairs.setdefault(moment, []).append(both_tables(question))
        for moment, times in pairs.items():
            ratios = [default / strong for default, strong in times]
            print(
                f"{name:10} {moment:9} {statistics.median(default for default, _ in times):.1f} s: "
                f"{statistics.median(ratios):.2f} times ({min(ratios):.2f} to {max(ratios):.2f})",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
