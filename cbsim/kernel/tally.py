"""Adding up how finished deals went for the asking seat, which is the one that advice is for.

`Tally` collects the outcomes of each action's playouts, and `Chances` turns its counts into probabilities.
"""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.batch import DealBatch
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import pick
from cbsim.kernel.layout import (
    BAGS,
    DISTRIBUTION_VALUE,
    EVENTS,
    ME,
    NEXT_BAGS,
    SCORE,
    SEATS,
    TRICKS,
    TRUMP_SUIT,
    WEIGHT,
    WIN_CHANCE,
    WINNERS,
)
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import Lanes, Rows, any_lane, load, splat, store, sum_lanes
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.win_chance import MatchOutlook, write_win_chances
from cbsim.rules.cards import SUIT_SHIFT, SUITS, WHOLE_SUIT, Card
from cbsim.rules.rules import Rules
from cbsim.rules.scoring import ATTEMPTED, MADE


class Measure(IntEnum):
    """What is kept of every deal, so that actions can be compared deal by deal."""

    SCORE = 0
    MARGIN = 1  # the score less the opponents' mean, times `Margins.scale` to make it whole
    WIN = 2  # the chance of winning the match, out of `CERTAIN`


_RANK_BITS = WHOLE_SUIT.bit_length()

# Everything else is only counted, by weight, in one array. These are where each kind of count starts.
_TRICK_COUNTS = 0  # + the tricks taken
_EVENT_COUNTS = 14  # + the event's bit number
_EVENT_BITS = 8
# How often each seat had a call or contract, and how often it made it, in turn order from the asking seat.
_ATTEMPT_COUNTS = _EVENT_COUNTS + _EVENT_BITS
_MADE_COUNTS = _ATTEMPT_COUNTS + SEATS
# + 13 * (4 * trump suit + slot) + the bit number of a card that won a trick. A slot is suit XOR trump suit.
_CARD_COUNTS = _MADE_COUNTS + SEATS
_DISTRIBUTION_COUNTS = _CARD_COUNTS + 16 * _RANK_BITS  # + the count; these go on to the end


class Tally:
    """The outcomes of several actions, each played out in a copy of one batch."""

    def __init__(
        self, rules: Rules, outlook: MatchOutlook, actions: int, batch: DealBatch, measures_win: bool
    ) -> None:
        self._rules = rules
        self._outlook = outlook
        self._measures_win = measures_win
        self._measures = np.empty((actions, len(Measure), len(batch.rows), LANES), np.int16)
        distribution = rules.scoring.distribution
        values = distribution.largest + 1 if distribution else 0
        self.counts = np.zeros((actions, _DISTRIBUTION_COUNTS + values), np.int64)  # [action, count]

    @property
    def measures(self) -> NDArray[np.int16]:
        """Every deal's score, margin and chance of winning, as [action, measure, lane]."""
        return self._measures.reshape(len(self._measures), len(Measure), -1)

    def record(self, action: int, batch: DealBatch) -> None:
        """Add a batch that has just been played and scored, as the outcomes of the action with this index."""
        deals, rules = batch.rows, self._rules.trick_rules
        if self._measures_win:
            write_win_chances(deals, self._outlook)
        scoring = self._rules.scoring
        bag_cost = round(16 * scoring.bag_penalty / scoring.bag_limit) if scoring.has_bags else 0
        _tally(
            deals,
            rules.hand_size,
            self._rules.margins.factors,
            bag_cost,
            self._measures[action],
            self.counts[action],
        )


class Chances:
    """The probabilities of one action's outcomes: its counts, divided by the total weight of its deals."""

    def __init__(self, rules: Rules, shares: NDArray[np.float64]) -> None:
        self._rules = rules
        self._shares: list[float] = shares.tolist()

    @property
    def tricks(self) -> list[float]:
        """The chance of taking each number of tricks, from 0."""
        return self._shares[_TRICK_COUNTS : _TRICK_COUNTS + self._rules.trick_rules.hand_size + 1]

    @property
    def distribution(self) -> list[float]:
        """The chance of each value, from 0, of the count that the game's `Distribution` describes."""
        return self._shares[_DISTRIBUTION_COUNTS:]

    def of_event(self, event: int) -> float:
        return self._shares[_EVENT_COUNTS + event.bit_length() - 1]

    def of_making(self, turn: int) -> float | None:
        """Return the chance that the seat `turn` places after ours makes its call, or None with no call."""
        attempts = self._shares[_ATTEMPT_COUNTS + turn]
        return self._shares[_MADE_COUNTS + turn] / attempts if attempts else None

    @property
    def suit_tricks(self) -> dict[str, float]:
        """The tricks won with each suit's cards, on average. Euchre's left bower counts among the trumps."""
        by_slot = np.reshape(self._shares[_CARD_COUNTS:_DISTRIBUTION_COUNTS], (4, 4, _RANK_BITS)).sum(axis=2)
        trumps = np.arange(4)
        return {suit: float(by_slot[trumps, trumps ^ number].sum()) for number, suit in enumerate(SUITS)}

    def of_winning_with(self, card: Card) -> float:
        """Return a card's chance of winning a trick. Where it was counted depends on each deal's trump."""
        chance = 0.0
        for trump, suit in enumerate(SUITS):
            code = self._rules.ranking(suit).code[card]
            slot, bit = code >> SUIT_SHIFT, (code & WHOLE_SUIT).bit_length() - 1
            chance += self._shares[_CARD_COUNTS + _RANK_BITS * (4 * trump + slot) + bit]
        return chance


@inline
def _score_net_of_bags(deal: Rows, seat: Lanes, bag_cost: int) -> Lanes:
    """Return a seat's score, less the later cost of the bags that it adds. `bag_cost` is in sixteenths."""
    bags_added = pick(deal, NEXT_BAGS, seat) - pick(deal, BAGS, seat)
    return pick(deal, SCORE, seat) - ((bag_cost * bags_added + 8) >> 4)


@inline
def _count_winning_cards(deal: Rows, weight: Lanes, counts: NDArray[np.int64]) -> None:
    """Add each deal's weight to the count of every card with which the asking seat won a trick."""
    for index in range(16):
        trump, slot = index // 4, index % 4
        winners = load(deal, WINNERS + slot) & (load(deal, TRUMP_SUIT) == trump)
        if not any_lane(winners != 0):
            continue
        for bit in range(_RANK_BITS):
            won = (winners & (1 << bit)) != 0
            if any_lane(won):
                counts[_CARD_COUNTS + _RANK_BITS * index + bit] += sum_lanes(weight & won)


@stage
def _tally(
    deals: Buffer,
    hand_size: int,
    factors: tuple[int, ...],
    bag_cost: int,
    measures: Buffer,
    counts: NDArray[np.int64],
) -> None:
    """Write `measures[measure, group]`, and add each deal's weight to the counts."""
    for group in range(len(deals)):
        deal = deals[group]
        me, weight = load(deal, ME), load(deal, WEIGHT)
        margin = splat(0)
        for turn in range(SEATS):
            seat = (me + turn) & 3
            margin += factors[turn] * _score_net_of_bags(deal, seat, bag_cost)
            attempts = weight & ((pick(deal, EVENTS, seat) & ATTEMPTED) != 0)
            counts[_ATTEMPT_COUNTS + turn] += sum_lanes(attempts)
            counts[_MADE_COUNTS + turn] += sum_lanes(attempts & ((pick(deal, EVENTS, seat) & MADE) != 0))
        store(measures[Measure.SCORE.value], group, pick(deal, SCORE, me))
        store(measures[Measure.MARGIN.value], group, margin)
        store(measures[Measure.WIN.value], group, load(deal, WIN_CHANCE))
        tricks, events = pick(deal, TRICKS, me), pick(deal, EVENTS, me)
        for taken in range(hand_size + 1):
            counts[_TRICK_COUNTS + taken] += sum_lanes(weight & (tricks == taken))
        for bit in range(_EVENT_BITS):
            counts[_EVENT_COUNTS + bit] += sum_lanes(weight & ((events & (1 << bit)) != 0))
        _count_winning_cards(deal, weight, counts)
        if len(counts) > _DISTRIBUTION_COUNTS:
            for lane in range(LANES):
                value = deal[DISTRIBUTION_VALUE + deal[ME, lane], lane]
                counts[min(_DISTRIBUTION_COUNTS + value, len(counts) - 1)] += deal[WEIGHT, lane]
