from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import click
import numpy as np
import pandas as pd
from shared import flags
from shared.deals import question_at, read_records

from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.figures import holders_of
from cbsim.advice.search.settings import Settings
from cbsim.advice.worlds.sampler import WorldSampler
from cbsim.games.named_policies import read_table
from cbsim.kernel.holders import count_holders
from cbsim.kernel.simd.rng import rng_stream
from cbsim.positions.question import Question, narrowed
from cbsim.rules.rules import State


def log_loss(holders: Mapping[str, Sequence[float]], state: State, deals: int) -> float:
    """Return the mean bits of surprise at where each unseen card really is.

    A chance of zero would cost infinitely many, so each is raised to that of half a sampled deal.
    """
    chances = []
    for card, by_seat in holders.items():
        seats = [
            seat for seat in state.rules.seating.seats if card in state.held(seat) and seat != state.to_move
        ]
        chances += [by_seat[seat] for seat in seats] or [1 - sum(by_seat)]
    return -np.log2(np.maximum(chances, 0.5 / deals)).mean()


def uniform_holders(question: Question, deals: int, seed: int) -> Mapping[str, Sequence[float]]:
    sampler = WorldSampler(question, read_table(question.game, "random", "random"), seed)
    batch = sampler.legal_worlds(deals, rng_stream(seed))
    batch.write(question.plan.known_rows)
    question.game.kernel.start_play(batch.rows)
    return holders_of(question, count_holders(batch, in_play=True) / deals)


def losses(
    path: Path, player: str, opponents: str, deals: int, most: int
) -> Iterator[tuple[int, float, float, bool]]:
    generator = np.random.default_rng(0)
    for number, record in enumerate(read_records(path)[:most], 1):
        turns = [
            turn
            for turn in record.log.known_turns
            if turn.state.play
            and record.players[turn.state.to_move].startswith(player)
            and len(turn.state.held(turn.state.to_move)) > 1
        ]
        if not turns:
            continue
        state, card = turns[generator.integers(len(turns))]
        question = narrowed(question_at(record.game, state), [card])
        read = evaluate(question, Settings(opponents=opponents, plan=False, deals=deals, seed=number))
        uniform = uniform_holders(question, deals, number)
        third = 1 + 3 * (state.play.trick_number - 1) // state.play.rules.hand_size
        yield (
            third,
            log_loss(uniform, state, deals),
            log_loss(read.holders, state, deals),
            bool(read.warnings),
        )


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--player", default="", help="How the asking player's name begins. Default: anyone asks.")
@click.option("--opponents", default="mixed", show_default=True)
@flags.size("deals", 2048, "Deals for each position.")
@flags.size("positions", 1000, "The most positions to take from the file.")
def main(file: Path, player: str, opponents: str, deals: int, positions: int) -> None:
    """Does advice know who holds what?

    At a random card of each deal in FILE, `holders` is scored against the true hands, as log-loss in bits a
    card. Beside it is the log-loss of treating every deal that the rules allow as equally likely.
    """
    rows = losses(file, player, opponents, deals, positions)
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
