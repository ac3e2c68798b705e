"""Positions worth practising on."""

from collections.abc import Iterator
from itertools import count, islice

from cbsim.advice.advise import pose, weigh_quietly
from cbsim.engine import deals as rows
from cbsim.engine.policy import line_up
from cbsim.engine.rng import stream
from cbsim.games.base import Game
from cbsim.games.playout import as_dealt, as_played, draw, fresh_dealing, play_out
from cbsim.games.policies import read_policy
from cbsim.games.view import View, position_of, view_of
from cbsim.players.policy import PolicyPlayer

CANDIDATES, QUICK_PLAYOUTS = 6, 4096
# In stakes. Beyond this, a wrong choice is too plainly wrong to teach anything more.
TELLING_LOSS = 0.8
PATIENCE = 500  # deals in a row that offer no choice


def quiz_views(game: Game, decision: str, seed: int) -> Iterator[View]:
    """Of every few positions from `strong`'s own games, the one where the choice matters most."""
    views, casual = _views(game, decision, seed), PolicyPlayer("basic", seed)
    while few := list(islice(views, CANDIDATES)):
        yield max(few, key=lambda view: _stakes(game, view, casual.act(view), seed))


def _views(base: Game, decision: str, seed: int) -> Iterator[View]:
    lineup, in_vain = line_up([read_policy(base, "strong")])[0], 0
    for number in count():
        game, rng = base.in_round(seed + number + 1), stream(seed, "quiz", number)
        deals = draw(game, fresh_dealing(game), 0, 1, rng)
        play_out(game, deals, lineup, rng)
        written = rows.one_deal(deals, 0)
        deal, views = as_dealt(game, written), []
        cards = iter(as_played(game, written, deal)[1])
        while deal.decision:
            if deal.decision == decision and len(game.options(deal)) > 1:
                views.append(view_of(game, deal))
            deal = game.apply(deal, next(cards) if deal.play else game.option_in(deal, written))
        in_vain = 0 if views else in_vain + 1
        if in_vain > PATIENCE:
            return
        if views:
            yield views[written[rows.LOT] % len(views)]


def _stakes(game: Game, view: View, casual: str, seed: int) -> float:
    """What the next best option loses, and what a casual player's would."""
    question = pose(game, position_of(game, view), also=[casual])
    options = weigh_quietly(question, None, None, max(QUICK_PLAYOUTS // len(question.runs), 32), seed).options
    losses = options[1].loss, next(outlook.loss for outlook in options if outlook.option == casual)
    return sum(min(loss, TELLING_LOSS * game.stake) for loss in losses)
