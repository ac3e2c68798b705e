"""How near the card network runs to the CPU's rate of multiplying: `python benches/network.py`."""

import statistics
import time

import numba

from cbsim.engine.deals import new_deals
from cbsim.engine.lanes import load, store
from cbsim.engine.network import OUTPUTS, WORK_ROWS, evaluate, weigh
from cbsim.engine.policy import line_up
from cbsim.games.policies import read_policy
from cbsim.games.registry import load_game

CHAINS = 7  # enough to hide the instruction's latency, and few enough to stay in registers


@numba.njit(_nrt=False)
def network(work, words, shape, times):
    for _ in range(times):
        evaluate(work, words, shape, 0b1111)


@numba.njit(_nrt=False)
def bare(work, words, shape, times):
    a, b, c, d = load(work, 0), load(work, 1), load(work, 2), load(work, 3)
    e, f, g = load(work, 4), load(work, 5), load(work, 6)
    for _ in range(times):
        a, b, c, d = weigh(a, words, 0), weigh(b, words, 0), weigh(c, words, 0), weigh(d, words, 0)
        e, f, g = weigh(e, words, 0), weigh(f, words, 0), weigh(g, words, 0)
    store(work, 0, a + b + c + d + e + f + g)


def main():
    lineup = line_up([read_policy(load_game(), "strong")])[0]
    work, shape = new_deals(64).reshape(-1, 32)[:WORK_ROWS], lineup.networks[0, 0]
    _, width, seat_pairs, suit_pairs = shape

    def rate(loop, times, multiplies):
        started = time.perf_counter()
        loop(work, lineup.words, shape, times)
        return times * multiplies / (time.perf_counter() - started)

    each = width * (2 * seat_pairs + 4 * (suit_pairs + OUTPUTS // 2))
    shares = [rate(network, 20_000, each) / rate(bare, 6_000_000, CHAINS) for _ in range(22)][1:]
    print(f"the network multiplies at {statistics.median(shares):.0%} of the rate of a bare loop")


if __name__ == "__main__":
    main()
