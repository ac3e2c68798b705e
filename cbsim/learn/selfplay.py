"""Lessons from self-play: positions, with every option played out in the same world."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS
from cbsim.engine import deals as rows
from cbsim.engine.dealing import dealing
from cbsim.engine.deals import Deals, gather, new_deals, row_of, rows_of, set_row
from cbsim.engine.llvm import LANES
from cbsim.engine.network import MOST_PAIRS, OUTPUTS, SEAT_INPUT, SUIT_INPUT
from cbsim.engine.observe import observe
from cbsim.engine.policy import BASIC, LEARNED, Policy, line_up
from cbsim.engine.rng import stream
from cbsim.engine.strong import CANDIDATE, THINKING_ROWS
from cbsim.engine.weights import Weights
from cbsim.games.base import Game
from cbsim.games.playout import draw, play_out

DEALS = 1024
# In card lessons at least some seats are casual players, and some calls are off by one, so that the
# network meets the positions that people make as well as its own.
CASUAL_SHARE, ODD_CALL_SHARE = 0.1, 0.1
LEARNER, CASUAL = range(2)


@dataclass
class Lessons:
    inputs: NDArray[np.uint8]  # [position, part, input]; part 0 is the seat, and then come the suits
    offered: NDArray[np.bool_]  # [position, option]
    values: NDArray[np.float32]  # [position, option], in points


class SelfPlay:
    """One batch of deals, named so that it is the same whenever it is played."""

    def __init__(self, game: Game, weights: Weights, casual: float, *name: int) -> None:
        self.game, self.rng, self.dice = game, stream("train", *name), np.random.default_rng(name)
        self.casual = casual
        self.lineup, _ = line_up([Policy("learner", LEARNED, weights), Policy("casual", BASIC)])

    def _deal(self, number: int) -> Deals:
        return draw(self.game, dealing(self.game.trick_rules.tricks), 0, number, self.rng)

    def _seat_casual_players(self, deals: Deals, share: float) -> None:
        casual = self.dice.random((len(deals), SEATS, LANES)) < share
        deals[:, rows.POLICY : rows.POLICY + SEATS] = np.where(casual, CASUAL, LEARNER)

    def card_lessons(self, tricks: range) -> list[Lessons]:
        """For each place in these tricks, valued by margin."""
        game, deals = self.game, self._deal(DEALS)
        by_seat = len(deals), SEATS, LANES
        self._seat_casual_players(deals, max(self.casual, CASUAL_SHARE))
        game.prepare(deals, self.lineup, self.rng, 0)
        calls = deals[:, rows.CALL : rows.CALL + SEATS]
        calls += (self.dice.random(by_seat) < ODD_CALL_SHARE) * self.dice.choice(
            np.array([-1, 1], np.int16), by_seat
        )
        calls.clip(int(game.calls[0]), int(game.calls[-1]), out=calls)
        play_out(game, deals, self.lineup, self.rng, SEATS)
        return [
            _joined([self._cards_at(deals, SEATS * trick + place) for trick in tricks])
            for place in range(SEATS)
        ]

    def _cards_at(self, deals: Deals, turn: int) -> Lessons:
        work = np.zeros((len(deals), THINKING_ROWS, LANES), np.int16)
        observe(deals, self.game.trick_rules, turn, work)
        cards = rows_of(work, CANDIDATE, 4 * OUTPUTS).T
        choosing = np.flatnonzero(np.count_nonzero(cards, axis=1) > 1)
        offered = cards[choosing] != 0
        position, option = np.nonzero(offered)
        values = np.zeros(offered.shape, np.float32)
        if len(position):
            # np.resize repeats the first playouts to fill the last group.
            room = -(-len(position) // LANES) * LANES
            source, tried = np.resize(choosing[position], room), np.resize(option, room)
            trials = new_deals(room)
            gather(deals, source, rows.PLAYED + turn, trials, 0)
            set_row(trials, rows.PLAYED + turn, cards[source, tried] | tried // OUTPUTS << rows.SUIT_SHIFT)
            for seat in range(SEATS):
                trials[:, rows.POLICY + seat][trials[:, rows.ME] == seat] = LEARNER
            play_out(self.game, trials, self.lineup, self.rng, SEATS, turn + 1)
            scores = rows_of(trials, rows.SCORE)
            own = scores[row_of(trials, rows.ME), np.arange(room)]
            margins = (SEATS * own - scores.sum(axis=0)) / (SEATS - 1) / self.game.unit
            values[position, option] = margins[: len(position)]
        return Lessons(_inputs(work)[choosing], offered, values)

    def call_lessons(self) -> Lessons:
        """For each seat, with the later seats reacting, valued by score."""
        game, lessons = self.game, []
        for seat in range(SEATS):
            deals = self._deal(DEALS // SEATS)
            self._seat_casual_players(deals, self.casual)
            deals[:, rows.ME], deals[:, rows.POLICY + seat] = seat, LEARNER
            game.prepare(deals, self.lineup, self.rng, 0)
            work = np.zeros((len(deals), THINKING_ROWS, LANES), np.int16)
            game.observe_call(deals, seat, work)
            values = np.zeros((len(deals) * LANES, len(game.calls)), np.float32)
            for option, call in enumerate(game.calls):
                deals[:, rows.OPTION] = int(call)
                play_out(game, deals, self.lineup, self.rng, seat)
                values[:, option] = row_of(deals, rows.SCORE + seat) / game.unit
            lessons.append(Lessons(_inputs(work), np.ones(values.shape, bool), values))
        return _joined(lessons)


def _inputs(work: Deals) -> NDArray[np.uint8]:
    pairs = work[:, SEAT_INPUT : SUIT_INPUT + 4 * MOST_PAIRS].transpose(0, 2, 1).astype("<i2", order="C")
    return pairs.view(np.uint8).reshape(-1, 5, 2 * MOST_PAIRS)


def _joined(parts: list[Lessons]) -> Lessons:
    return Lessons(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))
