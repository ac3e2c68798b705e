"""Each game's speed beside OpenSpiel, on one core. It takes games' names."""

import statistics
import sys
import time

from speed import PAIRS, PEERS, openspiel_rate, our_rate

from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream


def card_play_rate(name):
    game, rng = load_game(name), rng_stream(1)
    simulator, batch = Simulator(game, [read_policy(game, "strong")]), draw_fresh_deals(game, 4096, rng)
    simulator.play_out(batch, rng)
    started = time.perf_counter()
    for _ in range(20):
        simulator.play_cards(batch, rng)
    return 20 * 4096 / (time.perf_counter() - started)


def main(*names):
    median = statistics.median
    for name in names or GAMES:
        if name in PEERS:
            for policy in "random", "strong":
                runs = [(openspiel_rate(name), our_rate(policy, 1, name)) for _ in range(PAIRS)]
                theirs, ours = map(median, zip(*runs, strict=True))
                times = median(one / spiel for spiel, one in runs)
                print(
                    f"{name} {policy}: {ours:,.0f} deals/s beside OpenSpiel's {theirs:,.0f}: "
                    f"{times:.1f} times"
                )
        else:
            share = median(card_play_rate(name) / our_rate("strong", 1) for _ in range(PAIRS))
            print(f"{name} strong card play: {share:.2f} of Call Break's deals a second")


if __name__ == "__main__":
    main(*sys.argv[1:])
