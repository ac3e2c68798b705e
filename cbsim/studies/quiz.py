"""Hands worth practising on."""

from collections.abc import Iterator
from itertools import count

from cbsim.advice.advise import weigh_quietly
from cbsim.cards import SEATS, Hand
from cbsim.engine.dealing import dealing
from cbsim.engine.deals import CALL, hands_of, rows_of
from cbsim.engine.policy import line_up
from cbsim.engine.rng import stream
from cbsim.games.base import Game
from cbsim.games.playout import draw
from cbsim.games.policies import read_policy
from cbsim.games.position import Position

CANDIDATES, QUICK_DEALS = 6, 512
# Beyond this, a wrong call is too plainly wrong to teach anything more.
TELLING_LOSS = 0.8


def quiz_hands(game: Game, seed: int) -> Iterator[Position]:
    """Of every few random hands, the one where the call matters most."""
    for number in count():
        rng, seat = stream(seed, "quiz", number), (seed + number) % SEATS
        deals = draw(game, dealing(game.trick_rules.tricks), 0, CANDIDATES, rng)
        game.prepare(deals, line_up([read_policy(game, "strong")])[0], rng, 0)
        earlier = rows_of(deals, CALL)[:seat].T.tolist()
        game.prepare(deals, line_up([read_policy(game, "basic")])[0], rng, seat)
        casual = rows_of(deals, CALL)[seat].tolist()
        positions = [
            Position(Hand(hands_of(deals, n)[seat]), seat, tuple(map(str, earlier[n])))
            for n in range(CANDIDATES)
        ]
        stakes = [
            _stakes(game, position, str(call), seed)
            for position, call in zip(positions, casual, strict=False)
        ]
        yield positions[stakes.index(max(stakes))]


def _stakes(game: Game, position: Position, casual: str, seed: int) -> float:
    """What the next best call loses, and what a casual count of the hand would."""
    options = weigh_quietly(game, game.ask(position), None, None, QUICK_DEALS, seed).options
    runner_up = options[1].loss if options[1:] else 0
    return min(runner_up, TELLING_LOSS) + min(
        next(o.loss for o in options if o.option == casual), TELLING_LOSS
    )
