from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import click
import numpy as np
import pandas as pd
from shared import flags

from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.race import ANNEALED_BLOCK_SIZE
from cbsim.advice.search.settings import Settings
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.kernel_states import kernel_log
from cbsim.games.named_policies import read_table
from cbsim.games.registry import load_game
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream
from cbsim.positions.question import narrowed, question_of
from cbsim.rules.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE
from cbsim.rules.view import position_of, view_of

FEWEST_IN_A_BAND = 50


def stopped_deals(any_round: Game, opponents: str, number: int) -> Iterator[tuple[Game, Any, np.ndarray]]:
    """Yield a game, a turn of the `strong` seat in it, and each seat's events at the end of that deal."""
    generator = np.random.default_rng(0)
    for seed in range(number):
        game, me, rng = (
            any_round.for_round(seed + 1),
            int(generator.integers(4)),
            rng_stream("mid-deal", seed),
        )
        simulator, batch = (
            Simulator(game, read_table(game, "strong", opponents)),
            draw_fresh_deals(game, 1, rng),
        )
        batch.set_policies(np.roll(simulator.indices, me))
        simulator.play_out(batch, rng)
        turns = [
            turn
            for turn in kernel_log(game, batch.deal(0)).turns
            if turn.state.play and turn.state.to_move == me
        ]
        if turns[:-1]:
            yield game, turns[generator.integers(len(turns) - 1)], batch.events[0]


def predictions(
    name: str, opponents: str, number: int, deals: int, forget: bool
) -> Iterator[tuple[str, float, bool]]:
    for seed, (game, (state, card), events) in enumerate(stopped_deals(load_game(name), opponents, number)):
        position, me = position_of(game.rules, view_of(state)), state.to_move
        if forget:
            position = replace(position, meld=(None,) * 4, passed=(), received=())
        question = narrowed(question_of(game, position), [card])
        settings = Settings(opponents=opponents, plan=False, deals=deals, seed=seed, in_full=False)
        shown = evaluate(question, settings).of_best
        if events[me] & ATTEMPTED:
            yield "own make", shown.make, bool(events[me] & MADE)
        for seat in (me + 1) % 4, (me + 3) % 4:
            if shown.seat_make[seat] is not None:
                yield "rival's make", shown.seat_make[seat], bool(events[seat] & MADE)
        for bit, key in enumerate(game.rules.scoring.events):
            yield key, shown.extras[key], bool(events[me] & FIRST_GAME_EVENT << bit)


@click.command()
@click.argument("opponents")
@flags.games
@flags.size("positions", 1500, "Deals that are stopped.")
@flags.size("deals", ANNEALED_BLOCK_SIZE, "Deals for each position. With many fewer, noise shows as drift.")
def main(opponents: str, games: tuple[str, ...], positions: int, deals: int) -> None:
    """Are the chances that advice shows in mid-deal true, when the opponents are the ones assumed?

    One seat plays `strong` among three of OPPONENTS, and is stopped at a random card of each deal. Drift is
    what happened less what was predicted, in percentage points. It is given over all positions, and in the
    worst of three bands of predictions. Pinochle is asked twice: with every meld, and with only the calls and
    cards. Advice makes no plan here, since `strong` plays on and would not follow one.
    """
    for name in games:
        for forget in (False, True) if name == "pinochle" else (False,):
            rows = predictions(name, opponents, positions, deals, forget)
            table = pd.DataFrame(rows, columns=["chance", "predicted", "happened"])
            table["drift"] = 100 * (table.happened - table.predicted)
            for chance, of_one in table.groupby("chance", sort=False):
                bands = of_one.groupby(np.digitize(of_one.predicted, [0.2, 0.8])).drift.agg(
                    ["mean", "sem", "size"]
                )
                bands = bands[bands["size"] >= min(FEWEST_IN_A_BAND, bands["size"].max())]
                worst = bands.loc[bands["mean"].abs().idxmax()]
                print(
                    f"{name + ', no meld' * forget:18} {chance:14} {len(of_one):5} "
                    f"{of_one.drift.mean():+5.1f} ± {of_one.drift.sem():.1f}   "
                    f"worst band {worst['mean']:+5.1f} ± {worst['sem']:.1f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
