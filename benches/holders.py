"""Does advice know who holds what? `python benches/holders.py DEALS.jsonl --player NAME`

At a random card of each recorded deal, `holders` is scored against the true hands: the log-loss a card, in
bits, beside that of drawing every deal that the rules allow alike. NAME is the one who asks, and the default
is anyone.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from cbsim.advice.search.evaluate import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.advice.worlds.holders import holders_of
from cbsim.advice.worlds.sampler import WorldSampler
from cbsim.formats.deal_files import DealFile
from cbsim.formats.turns import known_turns
from cbsim.games.named_policies import read_table
from cbsim.kernel.holders import count_holders
from cbsim.kernel.simd.rng import rng_stream
from cbsim.positions.question import narrowed, question_of
from cbsim.rules.view import position_of, view_of


def log_loss(holders, state, deals):
    """A chance is taken to be at least that of half a deal, so that a miss costs much but not everything."""
    chances = []
    for card, by_seat in holders.items():
        seats = [seat for seat in range(4) if card in state.held(seat) and seat != state.to_move]
        chances += [by_seat[seat] for seat in seats] or [1 - sum(by_seat)]
    return -np.log2(np.maximum(chances, 0.5 / deals)).mean()


def uniform_holders(question, deals, seed):
    sampler = WorldSampler(question, read_table(question.game, "random", "random"), seed)
    batch = sampler.legal_worlds(deals, rng_stream(seed))
    batch.write(question.plan.known_rows)
    question.game.kernel.start_play(batch.rows)
    return holders_of(question, count_holders(batch, in_play=True) / deals)


def losses(path, player, opponents, deals, most):
    generator = np.random.default_rng(0)
    for number, record in list(dict(DealFile(path)).items())[:most]:
        turns = [
            turn
            for turn in known_turns(record)
            if turn.state.play
            and record.players[turn.state.to_move].startswith(player)
            and len(turn.state.held(turn.state.to_move)) > 1
        ]
        if not turns:
            continue
        state, card = turns[generator.integers(len(turns))]
        question = narrowed(question_of(record.game, position_of(record.game.rules, view_of(state))), [card])
        read = evaluate(question, Settings(opponents=opponents, deals=deals, seed=number))
        uniform = uniform_holders(question, deals, number)
        third = 1 + 3 * (state.play.trick_number - 1) // state.play.rules.hand_size
        yield (
            third,
            log_loss(uniform, state, deals),
            log_loss(read.holders, state, deals),
            bool(read.warnings),
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--player", default="", help="how the asking player's name begins")
    parser.add_argument("--opponents", default="mixed")
    parser.add_argument("--deals", type=int, default=2048, help="for each position")
    parser.add_argument("--most", type=int, default=1000, help="positions")
    args = parser.parse_args()
    rows = losses(args.file, args.player, args.opponents, args.deals, args.most)
    table = pd.DataFrame(rows, columns=["third", "uniform", "read", "warned"])
    for third, part in [*table.groupby("third"), ("all", table)]:
        change = part.read - part.uniform
        print(
            f"third {third}: {len(part)} positions, uniform {part.uniform.mean():.3f}, "
            f"read {part.read.mean():.3f}, change {change.mean():+.3f} ± {change.sem():.3f}, "
            f"warned {part.warned.mean():.1%}"
        )


if __name__ == "__main__":
    main()
