"""Lessons from self-play: positions, with every option played out in the same world."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS
from cbsim.engine import deals as rows
from cbsim.engine import slate
from cbsim.engine.candidates import CANDIDATE
from cbsim.engine.choosing import CARD_OPTIONS
from cbsim.engine.deals import Deals, gather, new_deals, row_of, rows_of, set_row
from cbsim.engine.inputs import THINKING_ROWS
from cbsim.engine.llvm import LANES
from cbsim.engine.network import MOST_PAIRS, OUTPUTS, SEAT_INPUT, SUIT_INPUT
from cbsim.engine.observe import observe, observe_slate
from cbsim.engine.policy import BASIC, LEARNED, Habits, Policy, line_up
from cbsim.engine.rng import stream
from cbsim.engine.weights import Weights
from cbsim.games.base import Game
from cbsim.games.playout import draw, fresh_dealing, new_slates, play_cards, play_out, take_steps
from cbsim.studies.results import margins_of

DEALS = 1024
# In card lessons at least some seats are casual players, and some calls are off by one, so that the
# network meets the positions that people make as well as its own.
CASUAL_SHARE, ODD_CALL_SHARE = 0.1, 0.1
LEARNER = 0  # in the lineup, before the casual player and two that call oddly


@dataclass
class Lessons:
    inputs: NDArray[np.uint8]  # [position, view, part, input]; part 0 is the seat, and then come the suits
    offered: NDArray[np.bool_]  # [position, option]
    values: NDArray[np.float32]  # [position, option], in stakes


class SelfPlay:
    """One batch of deals, named so that it is the same whenever it is played."""

    def __init__(self, game: Game, weights: Weights, casual: float, *name: int) -> None:
        self.rng, self.dice, self.casual = stream("train", *name), np.random.default_rng(name), casual
        self._any_round = game
        odd = [Policy("odd", LEARNED, weights, Habits(offset)) for offset in (-1, 1)]
        self.lineup, _ = line_up([Policy("learner", LEARNED, weights), Policy("casual", BASIC), *odd])

    def _deal(self, casual: float, odd: float) -> tuple[Game, Deals]:
        """From some round of a match, with any bags. No policy sees those, so it learns their mean cost."""
        game = self._any_round.in_round(1 + int(self.dice.integers(4 * self._any_round.match.length)))
        deals = draw(game, fresh_dealing(game), 0, DEALS, self.rng)
        by_seat, odd = (len(deals), SEATS, LANES), (1 - casual) * odd * bool(game.trick_calls)
        shares = [1 - casual - odd, casual, odd / 2, odd / 2]
        deals[:, rows.POLICY : rows.POLICY + SEATS] = self.dice.choice(4, by_seat, p=shares)
        if game.carries_bags:
            deals[:, rows.BAGS : rows.BAGS + SEATS] = np.tile(
                self.dice.integers(0, 10, (len(deals), 2, LANES)), (2, 1)
            )
        return game, deals

    def card_lessons(self, first: int, step: int) -> list[Lessons]:
        """For each place in the trick, from these tricks, valued by margin."""
        game, deals = self._deal(max(self.casual, CASUAL_SHARE), ODD_CALL_SHARE)
        play_out(game, deals, self.lineup, self.rng)
        tricks = range(first, max(game.trick_rules.tricks - 1, first + 1), step)
        turns = [
            [SEATS * min(trick, game.trick_rules.tricks - 1) + place for trick in tricks]
            for place in range(SEATS)
        ]
        return [_joined([self._cards_at(game, deals, turn) for turn in by_place]) for by_place in turns]

    def _cards_at(self, game: Game, deals: Deals, turn: int) -> Lessons:
        work = np.empty((len(deals), THINKING_ROWS, LANES), np.int16)
        observe(deals, game.trick_rules, turn, work)
        cards = rows_of(work, CANDIDATE, CARD_OPTIONS).T
        choosing = np.flatnonzero(np.count_nonzero(cards, axis=1) > 1)
        offered, slots = cards[choosing] != 0, np.arange(CARD_OPTIONS) // OUTPUTS << rows.SUIT_SHIFT
        trials = _tried(deals, choosing, offered, rows.PLAYED + turn, cards[choosing] | slots)
        play_cards(game, trials, self.lineup, self.rng, turn + 1)
        return Lessons(inputs_in(work, choosing)[:, None], offered, _values(game, trials, offered, "margin"))

    def model_lessons(self, index: int) -> Lessons:
        """From each step that one of the game's models takes, with the later steps reacting."""
        steps: list[int] = []
        while not steps:  # not every round has every decision
            game, deals = self._deal(self.casual, 0)
            steps = [step for step, model in enumerate(game.steps) if model == index]
        take_steps(game, deals, self.lineup, self.rng, range(steps[-1]))
        return _joined([self._choices_at(game, deals, step, DEALS // len(steps)) for step in steps])

    def _choices_at(self, game: Game, deals: Deals, step: int, most: int) -> Lessons:
        model, slates = game.models[game.steps[step]], new_slates(deals)
        work = np.empty((model.views, len(deals), THINKING_ROWS, LANES), np.int16)
        for view in range(model.views):
            game.present(deals, slates, step, view, True)
            observe_slate(slates, model.pairs[0], work[view])
        deals[:, rows.ME] = slates[:, slate.MOVER]
        options = np.arange(len(model.menu) or CARD_OPTIONS)
        offered = row_of(slates, slate.OFFERED)[:, None] >> options & 1 != 0
        choosing = self.dice.permutation(np.flatnonzero(offered.sum(axis=1) > 1))[:most]
        offered = offered[choosing]
        moves = (
            np.broadcast_to(options, offered.shape)
            if model.menu
            else rows_of(slates, slate.CANDIDATE, CARD_OPTIONS).T[choosing]
        )
        trials = _tried(deals, choosing, offered, rows.MOVE + step, moves)
        play_out(game, trials, self.lineup, self.rng, range(step + 1, len(game.steps)))
        inputs = np.stack([inputs_in(view, choosing) for view in work], axis=1)
        return Lessons(inputs, offered, _values(game, trials, offered, game.objective))


def _tried(
    deals: Deals, choosing: NDArray[np.intp], offered: NDArray[np.bool_], row: int, moves: NDArray[Any]
) -> Deals:
    """A copy of each chosen deal for each option that it offers, with that move written in the row."""
    position, option = np.nonzero(offered)
    trials = new_deals(len(position))
    if len(position):
        # np.resize repeats the first playouts to fill the last group.
        position, option = (np.resize(part, len(trials) * LANES) for part in (position, option))
        gather(deals, choosing[position], max(row, rows.HAND), trials, 0)
        set_row(trials, row, moves[position, option])
        for seat in range(SEATS):
            trials[:, rows.POLICY + seat][trials[:, rows.ME] == seat] = LEARNER
    return trials


def _values(game: Game, trials: Deals, offered: NDArray[np.bool_], objective: str) -> NDArray[np.float32]:
    values, number = np.zeros(offered.shape, np.float32), np.count_nonzero(offered)
    if number:
        scores = rows_of(trials, rows.SCORE).T[:number]
        by_seat = margins_of(game, scores) if objective == "margin" else scores / game.unit
        values[offered] = by_seat[np.arange(number), row_of(trials, rows.ME)[:number]] / game.stake
    return values


def inputs_in(work: Deals, chosen: NDArray[np.intp]) -> NDArray[np.uint8]:
    """As [position, part, input]."""
    pairs = work[chosen // LANES, SEAT_INPUT : SUIT_INPUT + 4 * MOST_PAIRS, chosen % LANES].astype(
        "<i2", order="C"
    )
    return pairs.view(np.uint8).reshape(len(chosen), 5, 2 * MOST_PAIRS)


def _joined(parts: list[Lessons]) -> Lessons:
    return Lessons(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))
