import time
from typing import Any

import click
import numpy as np
import pyspiel
from shared import flags
from shared.openspiel import PEERS

import cbsim
from cbsim.games.game import Game
from cbsim.games.kernel_states import random_states
from cbsim.games.registry import load_game
from cbsim.kernel.simd.rng import rng_stream
from cbsim.rules.actions import action_named, names_of
from cbsim.rules.cards import RANKS
from cbsim.rules.rules import State
from cbsim.rules.view import view_of

CARDS = [rank + suit for rank in RANKS for suit in "CDHS"]
DIRECTIONS = ["none", "left", "across", "right"]
STRONG = cbsim.player("strong")
EXPLORATION = 13  # half the range of a deal's returns


def play(
    game: Game, deal: State, seat: int, search: Any, bot: pyspiel.Bot, clocks: dict[str, float]
) -> float:
    """Play one deal, and return the margin of `search`. Each side's thinking time is added to its clock."""
    state = pyspiel.load_game(*PEERS["hearts"]).new_initial_state()
    state.apply_action(DIRECTIONS.index(game.rules.direction))
    for turn in range(52):
        state.apply_action(CARDS.index(deal.dealt[turn % 4][turn // 4]))
    while deal.decision:
        ours, options, started = deal.to_move == seat, names_of(deal.legal_actions()), time.perf_counter()
        if ours or deal.decision == "pass":
            move = (search if ours else STRONG).act(view_of(deal))
        else:
            move = options[0] if len(options) == 1 else CARDS[bot.step(state)]
        for card in move.split():
            state.apply_action(CARDS.index(card))
        clocks["search" if ours else "ISMCTS"] += (time.perf_counter() - started) / (1 if ours else 3)
        deal = deal.apply(action_named(move, deal.legal_actions()))
    scores = deal.result().scores
    return (sum(scores) - 4 * scores[seat]) / 3


def ismcts(simulations: int) -> pyspiel.Bot:
    evaluator, policy = pyspiel.RandomRolloutEvaluator(1, 1), pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    return pyspiel.ISMCTSBot(1, evaluator, EXPLORATION, simulations, -1, policy, False, True)


@click.command()
@flags.size("deals", 40, "Deals, each of which is played with `search` in every seat.")
@click.option("--player", default="search", show_default=True)
def main(deals: int, player: str) -> None:
    """Play `search` at Hearts among three of OpenSpiel's ISMCTS bots.

    Their number of simulations is set so that they think for longer than it does. OpenSpiel 2.0.2 crashes
    when its bot is asked to pass, so `strong` passes for them.
    """
    rules, search = load_game("hearts", "moon=add"), cbsim.player(player)
    games = [rules.for_round(round) for round in range(1, deals + 1)]
    starts = [random_states(game, 1, rng_stream("ismcts", n))[0] for n, game in enumerate(games)]
    play(games[0], starts[0], 0, search, ismcts(2), {"search": 0, "ISMCTS": 0})  # compiles
    clocks = {"search": 0, "ISMCTS": 0}
    for seat in range(4):
        play(games[0], starts[0], seat, search, ismcts(100), clocks)
    simulations = max(round(100 * 1.3 * clocks["search"] / clocks["ISMCTS"]), 2)
    bot, clocks = ismcts(simulations), {"search": 0, "ISMCTS": 0}
    margins = [
        np.mean([play(game, deal, seat, search, bot, clocks) for seat in range(4)])
        for game, deal in zip(games, starts, strict=True)
    ]
    print(
        f"margin {np.mean(margins):+.2f} ± {np.std(margins, ddof=1) / deals**0.5:.2f}; "
        f"{simulations} simulations"
    )
    print("seconds a deal:", ", ".join(f"{name} {clock / deals / 4:.2f}" for name, clock in clocks.items()))


if __name__ == "__main__":
    main()
