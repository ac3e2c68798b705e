"""A kernel policy, asked one decision at a time."""

from dataclasses import replace
from functools import reduce

from cbsim.cards import SEATS, without, words_of
from cbsim.engine import deals as rows
from cbsim.engine.play import play
from cbsim.engine.policy import Lineup, line_up
from cbsim.engine.rng import stream
from cbsim.games.base import Game
from cbsim.games.deal import for_seat
from cbsim.games.playout import take_steps
from cbsim.games.policies import read_policy
from cbsim.games.questions import plan_for, retrace
from cbsim.games.tricks import Play
from cbsim.games.view import View, position_of
from cbsim.players.base import game_of


class PolicyPlayer:
    def __init__(self, name: str, seed: int) -> None:
        self.name, self._seed = name, seed
        self._lineups: dict[Game, Lineup] = {}

    def act(self, view: View) -> str:
        if len(view.options) == 1:
            return view.options[0]
        game = game_of(view)
        if game not in self._lineups:
            self._lineups[game] = line_up([read_policy(game, self.name)])[0]
        lineup, position, me = self._lineups[game], position_of(game, view), view.seat - 1
        game, deal, *_ = trail = retrace(game, position)
        if deal.play:
            # The other seats are dealt only the cards that they have shown.
            so_far = reduce(Play.after, view.played, deal.play)
            hands = tuple(so_far.played_by(seat) + view.hand * (seat == me) for seat in range(SEATS))
        else:
            hands = for_seat(me, game.pack.in_order(without(view.hand, deal.got[me])))
        deals = rows.new_deals(1)
        words = [word for hand in hands for word in words_of(game.pack.mask_of(hand))]
        rows.write(deals, {**dict(enumerate(words, rows.DEALT)), **plan_for(trail, position).given})
        rng = stream(self._seed, "act", view.seat, *view.hand, *view.calls, *view.played)
        if not deal.play:
            take_steps(game, deals, lineup, rng, game.steps_in(deal))
            return game.option_in(replace(deal, dealt=hands), rows.one_deal(deals, 0))
        game.arrange(deals)
        rows.script(deals, played := so_far.codes)
        play(deals, game.trick_rules, lineup, rng, len(played), len(played) + 1)
        return so_far.ranking.card[int(deals[0, rows.PLAYED + len(played), 0])]
