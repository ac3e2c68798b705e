"""`DealBatch`: many deals in the kernel's format, with named NumPy arrays for reading and writing them.

Code above the kernel goes through this, and so needs none of the row numbers in `layout.py`.
"""

import math
import zlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel import layout
from cbsim.kernel.buffers import (
    Buffer,
    copy_lanes,
    groups_for,
    new_buffer,
    read_row,
    read_rows,
    write_row,
)
from cbsim.kernel.layout import SEATS
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import Rng, random_words
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import Card, Hands, Pack, suit_words
from cbsim.rules.match import Standing

Integers = NDArray[np.int16]

# Values to write in every deal, by row number. Games' kernels make these from known facts, such as the calls
# so far, and the layers above only hand them on.
RowValues = Mapping[int, int]


class KernelDeal(NamedTuple):
    """One deal of a batch, as plain numbers."""

    hands: tuple[int, ...]  # by seat: a bit for each card dealt
    spare: int  # the code of the card that was drawn to be turned up
    moves: list[int]  # each choice before the card play, as the game's kernel encodes it
    played: list[int]  # the codes of the cards played, in order, and then garbage
    scores: tuple[int, ...]
    random_key: int  # fifteen random bits that belong to this deal


class _Rows:
    """An attribute of `DealBatch` that reads some consecutive rows as an array by deal, less the padding.

    `shape` is that of one deal's values, so `_Rows(TRICKS, SEATS)` is [deal, seat].
    """

    def __init__(self, first: int, *shape: int) -> None:
        self._first, self._shape = first, shape

    def __get__(self, batch: "DealBatch", owner: type) -> Integers:
        values = read_rows(batch.rows, self._first, math.prod(self._shape))
        return values[: batch.size].reshape(-1, *self._shape)


class DealBatch:
    """Some deals, stored in groups of 32.

    The last group may be filled up with *padding*: extra deals that are played like the rest, but have a
    weight of 0 and so are never counted.
    """

    def __init__(self, rows: Buffer, size: int) -> None:
        self.rows = rows  # for the compiled stages
        self.size = size  # without the padding

    @classmethod
    def empty(cls, size: int) -> "DealBatch":
        rows = new_buffer(groups_for(size), layout.DEAL_ROWS)
        rows[:, : layout.PLAYED] = 0
        return cls(rows, size)

    @classmethod
    def for_storage(cls, size: int) -> "DealBatch":
        """Return room for deals as they stand before the play, which serves `copy_from` and `reordered`."""
        return cls(new_buffer(groups_for(size), layout.HAND), size)

    def first(self, size: int) -> "DealBatch":
        """Return the first `size` deals, sharing this memory. The rest of their group becomes padding."""
        rows = self.rows[: groups_for(size)]
        in_last_group = size - (len(rows) - 1) * LANES
        rows[-1, layout.WEIGHT, in_last_group:] = 0
        return DealBatch(rows, size)

    def split(self, size: int) -> tuple["DealBatch", "DealBatch"]:
        """Return the first `size` deals, a multiple of 32, and the others. Both share this batch's memory."""
        groups = size // LANES
        return DealBatch(self.rows[:groups], size), DealBatch(self.rows[groups:], self.size - size)

    def pieces(self, size: int) -> list["DealBatch"]:
        """Split the batch into some of `size` deals, a multiple of 32, and the rest. They share memory."""
        return [
            DealBatch(self.rows[first // LANES : (first + size) // LANES], min(size, self.size - first))
            for first in range(0, self.size, size)
        ]

    def copy(self) -> "DealBatch":
        return DealBatch(self.rows.copy(), self.size)

    def repeated(self, times: int) -> "DealBatch":
        """Return the deals and their padding repeated, end to end. If `times` is 1, nothing is copied."""
        if times == 1:
            return DealBatch(self.rows, len(self.rows) * LANES)
        rows = new_buffer(times * len(self.rows), layout.DEAL_ROWS)
        rows.reshape(times, *self.rows.shape)[:] = self.rows
        return DealBatch(rows, len(rows) * LANES)

    def parts(self, number: int) -> list["DealBatch"]:
        """Split the batch into equal smaller ones that share its memory. Each must be whole groups of 32."""
        return [
            DealBatch(rows, self.size // number)
            for rows in self.rows.reshape(number, -1, *self.rows.shape[1:])
        ]

    def reordered(self, order: NDArray[np.intp]) -> "DealBatch":
        """Return a new batch of the deals at these indices, as they stood before the card play."""
        batch = DealBatch.empty(len(order))
        copy_lanes(self.rows, order, layout.HAND, batch.rows, 0)
        return batch

    def copy_from(self, other: "DealBatch", lanes: NDArray[np.bool_] | None = None) -> None:
        """Overwrite the deals in these lanes, or all, with another batch's as they stood before the play."""
        wanted = True if lanes is None else lanes.reshape(-1, 1, LANES)
        np.copyto(self.rows[:, : layout.HAND], other.rows[:, : layout.HAND], where=wanted)

    def draw_luck(self, rng: Rng) -> None:
        """Draw each deal's random key again, and the random bits that decide its players' errors."""
        write_row(self.rows, layout.RANDOM_KEY, random_words(rng, len(self.rows) * LANES) & 0x7FFF)
        write_row(self.rows, layout.NOISE, random_words(rng, len(self.rows) * LANES))

    # These arrays have a value for every lane, padding included.

    @property
    def weights(self) -> Integers:
        return read_row(self.rows, layout.WEIGHT)

    @weights.setter
    def weights(self, weights: Integers) -> None:
        write_row(self.rows, layout.WEIGHT, weights)

    @property
    def random_keys(self) -> NDArray[np.float64]:
        """A random number between 0 and 1 that belongs to each deal."""
        return (read_row(self.rows, layout.RANDOM_KEY) + 0.5) / 0x8000

    # These leave out the padding. `layout.py` says more of each, and explains slots.

    asking_seats = _Rows(layout.ME)
    policies = _Rows(layout.POLICY, SEATS)
    dealt = _Rows(layout.DEALT, SEATS, 4)  # [deal, seat, suit]: each suit's cards as they were dealt
    hands = _Rows(layout.HAND, SEATS, 4)  # [deal, seat, slot]: the cards held when the play began
    trump_suits = _Rows(layout.TRUMP_SUIT)  # an index of `SUITS`; with no trumps, of the suit in slot 0
    opening_leaders = _Rows(layout.LEADER)
    played = _Rows(layout.PLAYED, layout.DEAL_ROWS - layout.PLAYED)  # codes; garbage past the last turn
    tricks = _Rows(layout.TRICKS, SEATS)
    points = _Rows(layout.POINTS, SEATS)
    distribution_values = _Rows(layout.DISTRIBUTION_VALUE, SEATS)
    winners = _Rows(layout.WINNERS, 4)  # [deal, slot]: the cards with which the asking seat won a trick
    scores = _Rows(layout.SCORE, SEATS)
    events = _Rows(layout.EVENTS, SEATS)
    next_bags = _Rows(layout.NEXT_BAGS, SEATS)

    @property
    def bids(self) -> Integers:
        """[deal, seat]: the tricks that each seat undertook. Nil is 0."""
        bids = read_rows(self.rows, layout.BID, SEATS)[: self.size]
        return np.where(bids == layout.NIL_BID, 0, bids)

    def of_asking_seat(self, by_seat: NDArray[Any]) -> NDArray[Any]:
        """Return the asking seat's entry in each deal, from an array that starts [deal, seat]."""
        return np.asarray(by_seat[np.arange(self.size), self.asking_seats])

    def deal(self, index: int) -> KernelDeal:
        group, lane = divmod(index, LANES)
        values = self.rows[group, :, lane].tolist()
        hands = [values[first : first + 4] for first in range(layout.DEALT, layout.DEALT + 4 * SEATS, 4)]
        return KernelDeal(
            hands=tuple(
                spades | (hearts << 16) | (diamonds << 32) | (clubs << 48)
                for spades, hearts, diamonds, clubs in hands
            ),
            spare=values[layout.SPARE],
            moves=values[layout.MOVE : layout.GAME_ROWS],
            played=values[layout.PLAYED :],
            scores=tuple(values[layout.SCORE : layout.SCORE + SEATS]),
            random_key=values[layout.RANDOM_KEY],
        )

    def scores_checksum(self, so_far: int) -> int:
        """Continue a CRC-32 checksum over every lane's scores."""
        scores = self.rows[:, layout.SCORE : layout.SCORE + SEATS]
        return zlib.crc32(scores.astype("<i2").tobytes(), so_far)

    def write(self, values: RowValues) -> None:
        for row, value in values.items():
            self.rows[:, row] = value

    def set_dealt(self, hands: Hands, pack: Pack) -> None:
        """Give every deal these hands."""
        words = [word for hand in hands for word in suit_words(pack.mask_of(hand))]
        self.write(dict(enumerate(words, layout.DEALT)))

    def set_dealt_by_deal(self, hands: Integers) -> None:
        """Give each deal its own hands, from [deal, seat, suit]."""
        for suit in range(4):
            self.rows[:, layout.DEALT + suit : layout.DEALT + 4 * SEATS : 4] = self._by_lane(
                hands[:, :, suit]
            )

    def set_played(self, codes: Sequence[int]) -> None:
        """Have every deal's play begin with these cards."""
        self.rows[:, layout.PLAYED : layout.PLAYED + len(codes)] = np.array(codes, np.int16)[:, None]

    def set_policies(self, by_seat: Sequence[int]) -> None:
        """Seat the same policies in every deal. They are given by their indices in `Simulator.indices`."""
        self.rows[:, layout.POLICY : layout.POLICY + SEATS] = np.array(by_seat)[:, None]

    def set_policies_by_deal(self, policies: NDArray[Any]) -> None:
        """Seat policies from [deal, seat]."""
        self._set_by_seat(layout.POLICY, policies)

    def set_policies_from_me(self, in_turn: Sequence[int]) -> None:
        """Seat policies, given by index, in turn order from each deal's asking seat."""
        turns = (np.arange(SEATS, dtype=np.int16)[:, None] - self.rows[:, layout.ME, None]) & 3
        self.rows[:, layout.POLICY : layout.POLICY + SEATS] = np.array(in_turn, np.int16)[turns]

    def set_style_numbers(self, seat: int, styles: int) -> None:
        """Give a seat its policy's first style in the first deal, its second in the second, and so on.

        `styles` is how many the policy has. The numbers wrap round.
        """
        numbers = np.arange(len(self.rows) * LANES) % styles
        # The styles share the 16-bit numbers equally, so take the middle of each one's share.
        bits = (2 * numbers + 1) * 0x8000 // styles
        write_row(self.rows, layout.STYLE + seat, bits.astype(np.uint16).view(np.int16))

    def set_shooters(self, seats: Sequence[int]) -> None:
        """Have just these seats go for the moon in every deal. The game must have one."""
        self.write({layout.SHOOTERS: sum(1 << seat for seat in seats) | layout.SHOOTERS_DECIDED})

    def set_shooters_by_deal(self, shoots: NDArray[np.bool_]) -> None:
        """Decide which seats go for the moon, from [seat, lane]."""
        bits = np.packbits(shoots, axis=0, bitorder="little")[0].astype(np.int16)
        write_row(self.rows, layout.SHOOTERS, bits | layout.SHOOTERS_DECIDED)

    def set_totals(self, totals: NDArray[np.int64]) -> None:
        """Set the match totals before each deal, from [deal, seat]."""
        self._set_by_seat(
            layout.TOTAL, np.maximum(np.minimum(totals, layout.LARGEST_ROW_TOTAL), -layout.LARGEST_ROW_TOTAL)
        )

    def set_bags(self, bags: NDArray[np.int64]) -> None:
        """Set the bags carried into each deal, from [deal, seat]."""
        self._set_by_seat(layout.BAGS, bags)

    def set_redeal_scores(self, scores: NDArray[Any]) -> None:
        """Set what each deal scores if its cards are dealt again, from [deal, seat]."""
        self._set_by_seat(layout.REDEAL_SCORE, scores)

    def _set_by_seat(self, first: int, values: NDArray[np.int64]) -> None:
        self.rows[:, first : first + SEATS] = self._by_lane(values)

    def _by_lane(self, values: NDArray[Any]) -> NDArray[Any]:
        """Lay out [deal, seat] as [group, seat, lane]. The padding repeats the first deals' values."""
        padded = values.take(np.arange(len(self.rows) * LANES) % len(values), axis=0)
        return padded.reshape(-1, LANES, SEATS).transpose(0, 2, 1)


def joined_batches(batches: Sequence[DealBatch]) -> DealBatch:
    """Return one batch with the deals of several, in which their padding has become deals of no weight."""
    rows = np.concatenate([batch.rows for batch in batches])
    return DealBatch(rows, len(rows) * LANES)


def whole_groups(deals: float) -> int:
    """Round a number of deals up to one that leaves no padding."""
    return LANES * math.ceil(deals / LANES)


def turned_card_rows(card: Card, pack: Pack) -> RowValues:
    """Return the rows that say which card was turned up."""
    return {layout.TURNED: pack.code_of(card)}


def next_card_rows(play: CardPlay, card: Card) -> RowValues:
    """Return the rows that make this card the next one played."""
    return {layout.PLAYED + len(play.codes): play.ranking.code[card]}


def standing_rows(standing: Standing, me: int) -> RowValues:
    """Return the rows that hold a match's totals and bags, leaving out those that would be zero."""
    limit = layout.LARGEST_ROW_TOTAL
    totals = [max(-limit, min(total, limit)) for total in standing.totals_from(me)]
    rows = {}
    for turn, (total, bags) in enumerate(zip(totals, standing.bags_from(me), strict=True)):
        seat = (me + turn) % SEATS
        rows[layout.TOTAL + seat] = total
        rows[layout.BAGS + seat] = bags
    return {row: value for row, value in rows.items() if value}
