"""Taking the luck of the hidden cards out of a deal that was really played.

A choice that is better than `strong`'s on average still loses in many deals, so a small gain takes thousands
of deals to show. The *luck* of a choice is what it brought in the real deal, less what it brings in other
worlds that would have looked the same to the seat. Luck averages exactly zero, so it is a control variate:
taking it from the real result leaves the mean as it was, and removes much of the noise.

Those worlds do not come from advice's sampler, whose errors would bias the answer. They are reached from the
real deal by swapping hidden cards at random, and a swap stands only if the other seats would then have made
every call and played every card that the seat saw. The real deal is a fair draw from the worlds that fit, and
such swaps keep it one, however few of them stand. Too few swaps only leave more of the noise in.

The other seats must be policies other than `random`, so that the world decides all that they do.
"""

import math
from collections.abc import Callable, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cbsim.formats.deals.records import Record
from cbsim.games.game import Game
from cbsim.games.named_policies import read_table
from cbsim.games.simulator import Simulator
from cbsim.kernel import layout
from cbsim.kernel.batch import DealBatch, standing_rows
from cbsim.kernel.buffers import read_row, read_rows, write_row
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import rng_stream
from cbsim.rules.actions import EXCHANGE_DECISIONS
from cbsim.rules.cards import Card, without
from cbsim.rules.deal_log import DealLog
from cbsim.rules.rules import Rules, State
from tests.oracles.expectimax import net_margins

Array = NDArray[Any]
Measure = Callable[[DealBatch, int], Array]  # gives a seat's result in each of some finished deals

# With these, luck takes about 50 ms a deal to work out, which is a small part of what `search` spends on it.
WORLDS, SWAPS = 128, 100
REDRAWN = 0.1  # how often a swap also draws a style or the errors again. Most such swaps fail
_NO_RNG = rng_stream()  # no policy here draws from it


class RealDeal:
    """A deal as it was dealt, among policies, with one seat whose choices are made elsewhere.

    Its methods take the deal's log so far. Wherever that stops, `strong` takes over our seat.
    """

    def __init__(self, game: Game, start: State, me: int, opponents: str = "strong", seed: int = 0) -> None:
        self._game, self._me, self._seed = game, me, seed
        self._simulator = Simulator(game, read_table(game, "strong", opponents))
        self._real = DealBatch.empty(LANES)
        self._real.set_dealt(start.dealt, game.rules.pack)
        self._real.write({layout.ME: me, layout.WEIGHT: 1, **standing_rows(start.standing, me)})
        if start.turned:
            self._real.write({layout.SPARE: game.rules.pack.code_of(start.turned)})
        self._real.set_policies_from_me(self._simulator.indices)
        # These rows decide the styles of the other seats, and when they err.
        others = [layout.STYLE + seat for seat in game.rules.seating.seats if seat != me]
        self._chance_rows = [*others, layout.NOISE] if self._simulator.lineup.has_styles else []
        generator = np.random.default_rng(seed)
        self._real.write({row: generator.integers(-(2**15), 2**15) for row in self._chance_rows})
        self._real.write({layout.RANDOM_KEY: generator.integers(2**15)})

    def played_on(self, log: DealLog, worlds: DealBatch | None = None) -> DealBatch:
        """Return these worlds, or the real one, played out from the end of the log."""
        batch = (worlds or self._real).copy()
        self._start_play(batch, log)
        codes = log.state.play.codes if log.state.play else []
        batch.set_played(codes)
        self._simulator.play_cards(batch, _NO_RNG, len(codes))
        return batch

    def _start_play(self, batch: DealBatch, log: DealLog) -> Array:
        """Make the choices before the play. Return in which worlds the others would call as they did."""
        kernel, inference, last = self._game.kernel, self._game.inference, log.before_play.state
        ours, theirs = {}, {}
        for state, action in log.before_play.turns:
            if state.to_move == self._me or state.decision not in EXCHANGE_DECISIONS:
                rows = dict(kernel.encode(state, action))
                rows.pop(layout.FORCED_MOVE, None)  # which would force our own bid to be this one
                (ours if state.to_move == self._me else theirs).update(rows)
                batch.write(rows)
        fits = np.ones(batch.size, bool)
        for step in range(len(kernel.steps)):
            if (row := layout.MOVE + step) not in ours:
                self._simulator.take_steps(batch, _NO_RNG, [step])
                if row in theirs:
                    fits &= read_row(batch.rows, row) == theirs[row]
                    batch.write({row: theirs[row]})
        others = set(self._game.rules.seating.seats) - {self._me}
        if inference.latent_steps(last, others):  # an auction that follows from each seat's limit
            for _, gaps in inference.action_gaps(last, others, batch):
                fits &= gaps < 0
        kernel.start_play(batch.rows)
        return fits

    def _shown_by(self, batch: DealBatch, log: DealLog) -> Array:
        """Return, as [deal, row], what our seat sees as the play begins: its hand, the leader, any meld."""
        if not log.state.play:
            return np.zeros((batch.size, 0))
        shown = [batch.hands[:, self._me], batch.opening_leaders]
        if self._game.rules.meld(log.state):
            meld = self._game.phases.meld(batch.rows)
            shown.append(read_rows(meld, 0, meld.shape[1]))
        return np.column_stack(shown)

    def _fit(self, worlds: DealBatch, log: DealLog, shown: Array) -> Array:
        """Return which worlds would have shown our seat all that it saw, given its own choices."""
        batch, play = worlds.copy(), log.state.play
        self._game.kernel.reject(batch.rows)
        fits = (batch.weights != 0) & self._start_play(batch, log)
        fits &= (self._shown_by(batch, log) == shown).all(axis=1)
        if play:
            codes = np.array(play.codes, np.int16)
            turns = np.flatnonzero(codes)[np.array(play.seats, int) == self._me].tolist()
            for ours, until in pairwise([-1, *turns, len(codes)]):
                if until > ours + 1:
                    batch.set_played(codes)
                    self._simulator.play_between(batch, _NO_RNG, ours + 1, until)
                    theirs = batch.rows[:, layout.PLAYED + ours + 1 : layout.PLAYED + until]
                    fits &= (theirs == codes[ours + 1 : until, None]).all(axis=1).reshape(-1)
        return fits

    def worlds_like(self, log: DealLog) -> DealBatch:
        """Return a fair sample of the worlds that our seat cannot tell from the real one."""
        state, rules, worlds = log.state, self._game.rules, self._real.repeated(WORLDS // LANES)
        piles = [*state.dealt, without(rules.pack.cards, chain(*state.dealt))]  # the last is the stock
        pairs = self._places_to_swap(state, piles)
        # Only in the play is it checked that a world would have given us the same cards.
        if not len(pairs) or (state.got[self._me] and not state.play):
            return worlds
        shown = self._shown_by(self.played_on(log), log)[0]
        assert self._fit(self._real, log, shown).all(), "the other seats are not the policies that were named"

        generator, lanes = np.random.default_rng([self._seed, len(log.actions)]), np.arange(WORLDS)
        bits = np.array([[rules.pack.mask_of([card]) for card in chain(*piles)]] * WORLDS, np.uint64)
        for _ in range(SWAPS):
            tried, new_bits = worlds.copy(), bits.copy()
            one, other = pairs[generator.integers(len(pairs), size=WORLDS)].T
            new_bits[lanes, one], new_bits[lanes, other] = bits[lanes, other], bits[lanes, one]
            _write_hands(tried, new_bits, rules)
            for row in self._chance_rows:
                drawn, redraws = (
                    generator.integers(-(2**15), 2**15, WORLDS),
                    generator.random(WORLDS) < REDRAWN,
                )
                write_row(tried.rows, row, np.where(redraws, drawn, read_row(tried.rows, row)))
            fits = self._fit(tried, log, shown)
            worlds.copy_from(tried, fits)
            bits[fits] = new_bits[fits]
        return worlds

    def _places_to_swap(self, state: State, piles: Sequence[Sequence[Card]]) -> Array:
        """Return each pair of hidden cards in different piles, as places in the piles laid end to end."""
        me, play = self._me, state.play
        by_others = without(play.cards, play.played_by(me)) if play else ()
        hidden = without(state.rules.pack.cards, [*state.dealt[me], *state.got[me], state.turned, *by_others])
        cards = [(holder, card) for holder, pile in enumerate(piles) for card in pile]
        holders = {
            place: holder for place, (holder, card) in enumerate(cards) if holder != me and card in hidden
        }
        return np.array(
            [(one, other) for one in holders for other in holders if holders[one] < holders[other]]
        )

    def luck_of_choice(self, before: DealLog, after: DealLog, measure: Measure) -> float:
        """Return the luck of the one choice of ours by which two logs differ. `strong`'s own has none."""
        state, action, usual = before.state, after.actions[-1], self.played_on(before).deal(0)
        if state.play and usual.played[len(state.play.codes)] == state.play.ranking.code[action.card]:
            return 0.0
        if not state.play and self._game.kernel.decode(state, usual.moves) == action:
            return 0.0

        def mean_gain(worlds: DealBatch) -> float:
            with_it, without_it = (measure(self.played_on(log, worlds), self._me) for log in (after, before))
            return float(np.mean(with_it - without_it))

        return mean_gain(self._real) - mean_gain(self.worlds_like(before))


def _write_hands(batch: DealBatch, bits: Array, rules: Rules) -> None:
    """Write the hands as dealt, from [deal, place]: the bits of each seat's cards, and then the stock's."""
    seats, size = rules.seating.size, rules.trick_rules.hand_size
    by_seat = bits[:, : seats * size].reshape(-1, seats, size)
    masks = np.bitwise_or.reduce(by_seat, axis=2)
    masks |= (by_seat.sum(axis=2) - masks) >> np.uint64(1)  # a card's second copy has the bit below
    words = masks.astype("<u8").view("<i2").reshape(-1, LANES, 4 * seats)
    batch.rows[:, layout.DEALT : layout.DEALT + 4 * seats] = words.transpose(0, 2, 1)


def gain_over_strong(record: Record, me: int, seed: int = 0) -> tuple[float, float]:
    """Return how far a seat's margin beat what `strong`'s would have been, and that gain less its luck.

    The other seats must have been `strong`.
    """
    log, rules = record.log, record.game.rules
    deal, bags = RealDeal(record.game, log.start, me, seed=seed), log.start.standing.bags

    def margins(batch: DealBatch, seat: int) -> Array:
        return net_margins(rules, batch.scores, batch.next_bags - bags)[:, seat]

    real = net_margins(rules, np.array(record.scores), np.subtract(log.result().bags, bags))[me]
    gain = real - margins(deal.played_on(log.up_to(0)), me)[0]
    ours = [count for count, (state, _) in enumerate(log.turns) if state.to_move == me]
    luck = [deal.luck_of_choice(log.up_to(count), log.up_to(count + 1), margins) for count in ours]
    return gain, gain - math.fsum(luck)
