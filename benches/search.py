"""`search` among three of another player, with its thinking time: `python benches/search.py strong`."""

import argparse
import time

import pandas as pd

import cbsim


class Timed:
    def __init__(self, name):
        self.name, self.player, self.moves = name, cbsim.player(name), []

    def act(self, view):
        started = time.perf_counter()
        option = self.player.act(view)
        self.moves.append((view.decision, 1000 * (time.perf_counter() - started)))
        return option


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("opponent")
    parser.add_argument("--player", default="search")
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--deals", type=int, default=1000)
    parser.add_argument("--save")
    args = parser.parse_args()
    cbsim.arena([args.player, "strong", "strong", "strong"], deals=1)  # compile first
    timed = Timed(args.player)
    result = cbsim.arena(
        [timed, *[args.opponent] * 3], rules=args.rules, deals=args.deals, save=args.save
    ).players[0]
    print(f"margin {result.margin:+.3f} ± {result.margin_stderr:.3f}")
    print(
        pd.DataFrame(timed.moves, columns=["decision", "ms"])
        .groupby("decision")
        .ms.describe(percentiles=[0.5, 0.99])
        .round(1)
    )


if __name__ == "__main__":
    main()
