"""The kernel's speed, and a checksum of what it plays."""

import time
import zlib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from cbsim.engine.deals import SCORE, new_deals
from cbsim.engine.policy import Lineup, line_up
from cbsim.engine.pool import BLOCK, blocks, in_turn
from cbsim.engine.rng import stream
from cbsim.games.base import Game
from cbsim.games.playout import draw, fresh_dealing, play_out
from cbsim.games.policies import read_policy

JOB = 8 * BLOCK  # as many playouts as advice hands a thread at a time


@dataclass(frozen=True)
class Speed:
    checksum: str
    deals_per_second: float


def bench(game: Game, policies: Iterable[str], deals: int, seed: int, threads: int) -> dict[str, Speed]:
    """Time each policy at all four seats: dealing, any calls or passes, play and scoring."""
    recipe = fresh_dealing(game)

    def play_job(lineup: Lineup, job: tuple[int, int]) -> int:
        rng, checksum = stream(seed, "bench", job[0]), 0
        buffer = new_deals(min(job[1], BLOCK))
        for _, size in blocks(job[1]):
            played = draw(game, recipe, 0, size, rng, into=buffer)
            play_out(game, played, lineup, rng)
            # A different card anywhere soon changes the tricks won, so the scores stand for the whole play.
            checksum = zlib.crc32(played[:, SCORE : SCORE + 4].astype("<i2").tobytes(), checksum)
        return checksum

    speeds = {}
    for name in policies:
        work = partial(play_job, line_up([read_policy(game, name)])[0])
        list(in_turn(work, blocks(1), 1))  # compile or load the kernels first
        checksum, started = 0, time.perf_counter()
        for part in in_turn(work, blocks(deals, size=JOB), threads):
            checksum = zlib.crc32(part.to_bytes(4), checksum)
        speeds[name] = Speed(f"{checksum:08x}", deals / (time.perf_counter() - started))
    return speeds
