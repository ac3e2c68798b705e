"""`cbsim bench`: the kernel's speed, and a checksum that changes if it plays any deal differently."""

import time
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from cbsim.advice.search.race import MOST_PLAYOUTS_IN_A_BLOCK
from cbsim.games.dealer import draw_deals, fresh_recipe
from cbsim.games.game import Game
from cbsim.games.named_policies import read_policy
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.simd.rng import rng_stream
from cbsim.plumbing.parallel import BLOCK_SIZE, Block, blocks, ordered_map
from cbsim.present.document import Document
from cbsim.words import counted


@dataclass(frozen=True)
class Speed:
    checksum: str
    deals_per_second: float


@dataclass(frozen=True)
class Benchmark:
    """The speeds that `bench` measured, by policy, with the settings of the run."""

    game: Game
    deals: int
    seed: int
    threads: int
    speeds: dict[str, Speed]
    warnings: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": 1,
            "game": self.game.spec.name,
            "seed": self.seed,
            "deals": self.deals,
            "threads": self.threads,
            "checksum": {name: speed.checksum for name, speed in self.speeds.items()},
            "deals_per_second": {name: speed.deals_per_second for name, speed in self.speeds.items()},
        }


def benchmark_document(run: Benchmark) -> Document:
    document = Document()
    rows = [
        (name, f"{round(speed.deals_per_second, -3):,.0f}", speed.checksum)
        for name, speed in run.speeds.items()
    ]
    document.table(("Policy", "Deals a second", "Checksum"), rows, "lrr")
    document.say(
        f"{run.game}; {counted(run.deals, 'deal')}; {counted(run.threads, 'thread')}; seed {run.seed}.",
        tone="note",
    )
    return document


def bench(game: Game, policies: Iterable[str], deals: int, seed: int, threads: int) -> dict[str, Speed]:
    """Time each policy at all four seats: dealing, any calls or passes, play and scoring."""
    recipe = fresh_recipe(game)

    def play_job(simulator: Simulator, job: Block) -> int:
        rng = rng_stream(seed, "bench", job.number)
        buffer = DealBatch.empty(min(job.size, BLOCK_SIZE))
        checksum = 0
        for block in blocks(job.size):
            batch = draw_deals(game, recipe, 0, block.size, rng, reuse=buffer)
            simulator.play_out(batch, rng)
            # A different card anywhere soon changes the tricks won, so the scores stand for the whole play.
            checksum = batch.scores_checksum(checksum)
        return checksum

    speeds = {}
    for name in policies:
        work = partial(play_job, Simulator(game, [read_policy(game, name)]))
        list(ordered_map(work, blocks(1), 1))  # compile or load the stages first
        checksum = 0
        started = time.perf_counter()
        # A job is as many playouts as advice hands a thread at a time.
        for of_job in ordered_map(work, blocks(deals, MOST_PLAYOUTS_IN_A_BLOCK), threads):
            checksum = zlib.crc32(of_job.to_bytes(4), checksum)
        speeds[name] = Speed(f"{checksum:08x}", deals / (time.perf_counter() - started))
    return speeds
