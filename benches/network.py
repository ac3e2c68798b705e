"""How near the card network runs to the CPU's rate of multiplying: `python benches/network.py`."""

import statistics
import time

import numba

from cbsim.engine.buffers import new_buffer
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.policies.lineup import line_up
from cbsim.policies.network import (
    NETWORK_ROWS,
    OUTPUTS,
    SHAPE_SEAT_PAIRS,
    SHAPE_SUIT_PAIRS,
    SHAPE_WIDTH,
    dot_pair,
    forward,
)
from cbsim.simd.lanes import load, store

CHAINS = 7  # enough to hide the instruction's latency, and few enough to stay in registers


@numba.njit(_nrt=False)
def network(work, words, shape, times):
    for _ in range(times):
        forward(work, words, shape, 0b1111)


@numba.njit(_nrt=False)
def bare(work, words, shape, times):
    a, b, c, d = load(work, 0), load(work, 1), load(work, 2), load(work, 3)
    e, f, g = load(work, 4), load(work, 5), load(work, 6)
    for _ in range(times):
        a, b, c, d = (
            dot_pair(a, words, 0),
            dot_pair(b, words, 0),
            dot_pair(c, words, 0),
            dot_pair(d, words, 0),
        )
        e, f, g = dot_pair(e, words, 0), dot_pair(f, words, 0), dot_pair(g, words, 0)
    store(work, 0, a + b + c + d + e + f + g)


def main():
    lineup = line_up([read_policy(load_game(), "strong")])[0]
    work, shape = new_buffer(1, NETWORK_ROWS)[0], lineup.shapes[0, 0]
    width, seat_pairs, suit_pairs = shape[[SHAPE_WIDTH, SHAPE_SEAT_PAIRS, SHAPE_SUIT_PAIRS]]

    def rate(loop, times, multiplies):
        started = time.perf_counter()
        loop(work, lineup.words, shape, times)
        return times * multiplies / (time.perf_counter() - started)

    each = width * (2 * seat_pairs + 4 * (suit_pairs + OUTPUTS // 2))
    shares = [rate(network, 20_000, each) / rate(bare, 6_000_000, CHAINS) for _ in range(22)][1:]
    print(f"the network multiplies at {statistics.median(shares):.0%} of the rate of a bare loop")


if __name__ == "__main__":
    main()
