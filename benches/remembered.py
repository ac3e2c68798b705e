import random
from collections.abc import Iterator
from dataclasses import replace

import click
import pandas as pd
from shared import flags
from shared.deals import played_deals

from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.games.game import Game
from cbsim.games.registry import load_game
from cbsim.positions.question import Question, question_of
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SUITS
from cbsim.rules.position import Position
from cbsim.rules.rules import State
from cbsim.rules.view import position_of, view_of

LAST_TRICKS = 5


def endings(game: Game, number: int) -> Iterator[State]:
    """Yield a real choice of card from the last tricks of each of so many deals."""
    generator = random.Random(3)
    for log in played_deals(game, "mixed", number, seed=3):
        states = [
            state
            for state, _ in log.turns
            if state.play and len(state.held(state.to_move)) <= LAST_TRICKS and len(state.legal_actions()) > 1
        ]
        if states:
            yield generator.choice(states)


def with_small_cards(position: Position, play: CardPlay) -> Position:
    size, written = play.trick_size, []
    for turn, (card, seat) in enumerate(zip(play.cards, play.seats, strict=True)):
        trick = play.cards[turn - turn % size :][:size]
        lost = len(trick) == size and card != play.winning_card(trick)
        is_missed = lost and seat != position.me and card[0] in play.ranking.pack.small_ranks
        written.append(f"x{card[1]}" if is_missed else card)
    return replace(position, played=tuple(written))


def as_ending(question: Question) -> Position:
    play, denied = question.state.play, question.unseen.denied
    voids = [
        "".join(suit for suit in SUITS if play.ranking.of_suit[suit] <= denied[seat])
        for seat in play.seating.seats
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


@click.command()
@flags.games
@flags.size("positions", 128, "Positions in each game.")
@flags.size("deals", 8000, "Deals for each card.")
def main(games: tuple[str, ...], positions: int, deals: int) -> None:
    """What does advice lose when a position is given as people remember it?

    Each position is from the last five tricks of a deal among strangers. A card is chosen with an x for every
    small losing card of the other seats, and again from an ending with just the voids. Both choices are then
    valued by advice that has the whole history.
    """
    settings = Settings(deals=deals, in_full=False)
    for name in games:
        game, rows = load_game(name), []
        for state in endings(game, positions):
            position = position_of(game.rules, view_of(state))
            question = question_of(game, position)
            truth = evaluate(question, replace(settings, seed=2)).statistics
            posed = {
                "whole": position,
                "x": with_small_cards(position, state.play),
                "ending": as_ending(question),
            }
            rows.append(
                {
                    way: truth[evaluate(question_of(game, each), settings).best].loss
                    for way, each in posed.items()
                }
            )
        losses = pd.DataFrame(rows)
        extra = losses.drop(columns="whole").sub(losses["whole"], axis=0)
        figures = (f"{way} {extra[way].mean():.3f} ± {extra[way].sem():.3f}" for way in extra)
        print(f"{name:10} {len(rows)} positions", *figures, sep="   ", flush=True)


if __name__ == "__main__":
    main()
