"""OpenSpiel's nearest game to each of ours, and its speed."""

import time

import numpy as np
import pyspiel

PEERS = {
    "callbreak": ("spades", {}),
    "spades": ("spades", {}),
    "hearts": ("hearts", {"qs_breaks_hearts": False}),
    "whist": ("bridge", {"use_double_dummy_result": False, "dealer": 3}),
    "ohhell": ("oh_hell", {"players": 4, "num_tricks_fixed": 12}),
    "euchre": ("euchre", {"stick_the_dealer": False}),
}
ONE_CLUB = 55, 52, 52, 52  # a bridge auction, as OpenSpiel numbers its calls: one club, and three passes
SEARCHES = 10


def openspiel_rate(name: str, playouts: int) -> float:
    """Return how many random playouts a second OpenSpiel makes in C++, with the cards already dealt."""
    game, rng = pyspiel.load_game(*PEERS[name]), np.random.default_rng(0)
    state = game.new_initial_state()
    while state.is_chance_node():
        outcomes = state.chance_outcomes()
        passing_left = name == "hearts" and not state.history()
        state.apply_action(outcomes[1 if passing_left else rng.integers(len(outcomes))][0])
    for call in ONE_CLUB if name == "whist" else ():
        state.apply_action(call)
    # Its tree search is the way to run many playouts with no Python between them.
    evaluator = pyspiel.RandomRolloutEvaluator(playouts // SEARCHES, 0)
    bot = pyspiel.MCTSBot(game, evaluator, 2.0, SEARCHES, 100, False, 0, False)
    started = time.perf_counter()
    bot.step(state)
    return playouts / (time.perf_counter() - started)
