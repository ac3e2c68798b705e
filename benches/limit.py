import click
import numpy as np
from shared import flags
from shared.timing import kernel_rate

from cbsim.games.choices import card_choices
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.llvm import register_lanes
from cbsim.kernel.simd.rng import rng_stream
from cbsim.policy.network import OUTPUTS


def weights_in_a_deal(game: Game, deals: int) -> tuple[float, float]:
    """Return how many real choices of card a deal has, and how many weights `strong` needs for them."""
    policy, batch, rng = (
        read_policy(game, "strong"),
        draw_fresh_deals(game, deals, rng_stream(1)),
        rng_stream(2),
    )
    simulator, weights = Simulator(game, [policy]), policy.weights
    simulator.play_out(batch, rng)
    choices = card_choices(simulator, batch, weights, np.zeros(deals, np.intp))
    candidates = choices.legal.reshape(-1, 4, OUTPUTS).sum(axis=2)  # [position, suit]
    numbers = weights.features.cards.network_numbers(choices.times[:, None] % 4, np.arange(4))
    needed = 0
    for number, (name, features) in enumerate(weights.features.cards.networks.items()):
        scored = candidates * (numbers == number)
        # The inputs about the seat are shared by the suits. Each candidate needs one output.
        inputs = len(features.seat) * scored.any(axis=1).sum() + len(features.suit) * np.count_nonzero(scored)
        needed += weights.networks[name].width * (inputs + scored.sum())
    return len(candidates) / deals, needed / deals


@click.command()
@flags.games
@flags.size("deals", 65_536, "Deals that are timed. A sixteenth as many are counted.")
@click.option("--ghz", default=3.2, show_default=True, help="This core's clock.")
@click.option("--issue", default=4, show_default=True, help="The vector instructions that it starts a cycle.")
def main(games: tuple[str, ...], deals: int, ghz: float, issue: int) -> None:
    """Work out the most deals a second that `strong`'s networks allow on this core, beside what it plays.

    Two instructions use a register's worth of weights: a shuffle or a multiply, and an add. The limit has
    every lane busy with a real choice, the core never stalling, the inputs free, and the rest of a deal as
    quick as `random`'s.
    """
    for name in games:
        choices, weights = weights_in_a_deal(load_game(name), max(deals // 16, 1))
        instructions = 2 * weights / (2 * register_lanes())  # a weight is a byte, and a lane is two
        limit = 1 / (instructions / (issue * ghz * 1e9) + 1 / kernel_rate(name, "random", 8 * deals))
        rate = kernel_rate(name, "strong", deals)
        print(
            f"{name}: {choices:.1f} real choices, {weights:,.0f} weights and {instructions:,.0f} "
            f"instructions a deal; at most {limit:,.0f} deals a second, "
            f"beside {rate:,.0f}, or {rate / limit:.0%}",
            flush=True,
        )


if __name__ == "__main__":
    main()
