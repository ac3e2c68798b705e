"""What advice loses when a position is posed as people remember it. `python benches/remembered.py [GAME...]`

Each position is from the last five tricks of a deal among strangers. Its card is chosen with an x for every
small loser of the other seats, and again as an ending with its voids, and is valued by advice that has the
whole history.
"""

import random
import sys
from dataclasses import replace

import pandas as pd

from cbsim.advice.search.evaluate import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.kernel_states import kernel_turns
from cbsim.games.named_policies import read_table
from cbsim.games.registry import GAMES, load_game
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream
from cbsim.positions.question import question_of
from cbsim.rules.cards import SEATS, SUITS
from cbsim.rules.view import position_of, view_of

POSITIONS, LAST_TRICKS = 128, 5
SETTINGS = Settings(deals=8000, in_full=False)


def states_of(game):
    batch, generator = draw_fresh_deals(game, POSITIONS, rng_stream(3)), random.Random(3)
    simulator = Simulator(game, read_table(game, "mixed", "mixed"))
    batch.set_policies(simulator.indices)
    simulator.play_out(batch, rng_stream(4))
    for index in range(POSITIONS):
        states = [
            state
            for state, _ in kernel_turns(game, batch.deal(index))
            if state.play and len(state.held(state.to_move)) <= LAST_TRICKS and len(state.legal_actions()) > 1
        ]
        if states:
            yield generator.choice(states)


def with_small_cards(position, play):
    size, written = play.trick_size, []
    for turn, (card, seat) in enumerate(zip(play.cards, play.seats, strict=True)):
        trick = play.cards[turn - turn % size :][:size]
        lost = len(trick) == size and card != play.winning_card(trick)
        is_missed = lost and seat != position.me and card[0] in play.ranking.pack.small_ranks
        written.append(f"x{card[1]}" if is_missed else card)
    return replace(position, played=tuple(written))


def as_ending(question):
    play, denied = question.state.play, question.unseen.denied
    voids = [
        "".join(suit for suit in SUITS if play.ranking.of_suit[suit] <= denied[seat]) for seat in range(SEATS)
    ]
    return replace(
        question.position,
        played=(),
        won=play.won,
        unseen=question.hidden_cards,
        trick=play.trick,
        void=tuple(voids),
        points=play.points if play.rules.has_points else (),
    )


def main(*names):
    for name in names or GAMES:
        game, rows = load_game(name), []
        for state in states_of(game):
            position = position_of(game.rules, view_of(state))
            question = question_of(game, position)
            truth = evaluate(question, replace(SETTINGS, seed=2)).statistics
            posed = {
                "whole": position,
                "x": with_small_cards(position, state.play),
                "ending": as_ending(question),
            }
            rows.append(
                {
                    way: truth[evaluate(question_of(game, each), SETTINGS).best].loss
                    for way, each in posed.items()
                }
            )
        losses = pd.DataFrame(rows)
        extra = losses.drop(columns="whole").sub(losses["whole"], axis=0)
        figures = (f"{way} {extra[way].mean():.3f} ± {extra[way].sem():.3f}" for way in extra)
        print(f"{name:10} {len(rows)} positions", *figures, sep="   ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
