"""A kernel policy, asked one decision at a time."""

import numpy as np

from cbsim.cards import SEATS, mask_of, words_of
from cbsim.engine import deals as rows
from cbsim.engine.play import play
from cbsim.engine.policy import Lineup, line_up
from cbsim.engine.rng import stream
from cbsim.games.base import Game
from cbsim.games.policies import read_policy
from cbsim.games.view import View
from cbsim.players.base import game_of


class PolicyPlayer:
    def __init__(self, name: str, seed: int) -> None:
        self.name, self._seed = name, seed
        self._lineups: dict[Game, Lineup] = {}

    def act(self, view: View) -> str:
        game = game_of(view)
        if game not in self._lineups:
            self._lineups[game] = line_up([read_policy(game, self.name)])[0]
        # The other seats are dealt only the cards that they have shown.
        deals, me, turn = rows.new_deals(1), view.seat - 1, len(view.played)
        for seat in range(SEATS):
            shown = [card for card, by in zip(view.played, view.played_by, strict=True) if by == seat + 1]
            hand = words_of(mask_of([*shown, *view.hand] if seat == me else shown))
            deals[0, rows.HAND + 4 * seat : rows.HAND + 4 * seat + 4] = np.array(hand)[:, None]
        deals[0, rows.CALL : rows.CALL + len(view.calls)] = np.array(view.calls, np.int16)[:, None]
        deals[0, rows.OPTION] = rows.NO_OPTION
        rng = stream(self._seed, "act", view.seat, *view.hand, *view.calls, *view.played)
        if view.decision == "call":
            game.prepare(deals, self._lineups[game], rng, me)
            return str(deals[0, rows.CALL + me, 0])
        rows.script(deals, view.played)
        play(deals, game.trick_rules, self._lineups[game], rng, turn, turn + 1)
        return rows.CARD[int(deals[0, rows.PLAYED + turn, 0])]
