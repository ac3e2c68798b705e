"""Each game's speed beside OpenSpiel, on one core, and `strong` against `basic`. It takes games' names."""

import statistics
import sys
import time

from speed import PAIRS, PEERS, openspiel_rate, our_rate

import cbsim
from cbsim.engine.policy import line_up
from cbsim.engine.rng import stream
from cbsim.games.playout import draw, fresh_dealing, play_cards, play_out
from cbsim.games.policies import read_policy
from cbsim.games.registry import GAMES, load_game


def card_play_rate(name):
    game, rng = load_game(name), stream(1)
    lineup, deals = line_up([read_policy(game, "strong")])[0], draw(game, fresh_dealing(game), 0, 4096, rng)
    play_out(game, deals, lineup, rng)
    started = time.perf_counter()
    for _ in range(20):
        play_cards(game, deals, lineup, rng)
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
        for rules in load_game(name).rulebook.presets.keys() - {"app"}:
            partner = "strong" if load_game(name).trick_rules.partners else "basic"
            first = cbsim.arena(["strong", "basic", partner, "basic"], game=name, rules=rules).players[0]
            print(
                f"{name} {rules}: strong's margin {first.margin:+.3f} ± {first.margin_stderr:.3f}, "
                f"wins {first.win:.0%}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
