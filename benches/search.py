import time

import click
import pandas as pd
from shared import flags

import cbsim


class Timed:
    def __init__(self, name):
        self.name, self.player, self.moves = name, cbsim.player(name), []

    def act(self, view):
        started = time.perf_counter()
        option = self.player.act(view)
        self.moves.append((view.decision, 1000 * (time.perf_counter() - started)))
        return option


@click.command()
@click.argument("opponent")
@click.option("--player", default="search", show_default=True)
@click.option("--rules", default="standard")
@flags.size("deals", 1000, "Duplicate deals.")
@click.option("--save", help="Record the deals in this file.")
def main(opponent: str, player: str, rules: str, deals: int, save: str | None) -> None:
    """Play `search` at Call Break among three of OPPONENT, and time its decisions."""
    cbsim.arena([player, "strong", "strong", "strong"], deals=1)  # compile first
    timed = Timed(player)
    result = cbsim.arena([timed, *[opponent] * 3], rules=rules, deals=deals, save=save).players[0]
    print(f"margin {result.margin:+.3f} ± {result.margin_stderr:.3f}")
    print(
        pd.DataFrame(timed.moves, columns=["decision", "ms"])
        .groupby("decision")
        .ms.describe(percentiles=[0.5, 0.99])
        .round(1)
    )


if __name__ == "__main__":
    main()
