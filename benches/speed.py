from functools import partial

import click
from shared import flags
from shared.openspiel import PEERS, openspiel_rate
from shared.timing import kernel_rate, side_by_side

# How many times as many deals as `strong` each policy is timed on, so that all take about as long.
MORE_DEALS = {"random": 20, "basic": 10, "strong": 1}


@click.command()
@flags.games
@flags.pairs
@flags.size("deals", 65_536, "Deals in one timing of strong.")
@flags.size("playouts", 20_000, "Playouts in one timing of OpenSpiel.")
def main(games: tuple[str, ...], pairs: int, deals: int, playouts: int) -> None:
    """Time the kernel's whole deals beside OpenSpiel's random playouts, on one core of a quiet machine."""
    for game in games:
        for policy, times in MORE_DEALS.items():
            ours = partial(kernel_rate, game, policy, times * deals)
            if game in PEERS:
                figures = side_by_side(ours, partial(openspiel_rate, game, playouts), pairs)
            else:
                figures = f"{ours():,.0f}, and OpenSpiel has no such game"
            print(f"{game} {policy}, deals a second: {figures}", flush=True)
        mixed, strong = (partial(kernel_rate, game, policy, deals) for policy in ("mixed", "strong"))
        print(f"{game} mixed, beside strong: {side_by_side(mixed, strong, pairs)}", flush=True)


if __name__ == "__main__":
    main()
