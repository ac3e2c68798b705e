"""`Tricks`: who led, played what and won in each trick of many finished deals, as arrays."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.batch import DealBatch
from cbsim.positions.question import Question
from cbsim.rules.cards import SUIT_SHIFT, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.trick_rules import NO_TRUMPS

ByDeal = NDArray[Any]  # one value for each deal
ByTrick = NDArray[Any]  # [deal, trick]

NOBODY = -1  # wins the tricks of a deal that was thrown in


class Tricks(NamedTuple):
    """The tricks from the one in progress to the last, so trick 0 is the one that the question is about.

    A seat is given as its number of turns after the asking seat, which is 0. A card is its `Ranking.code`,
    and a suit is its index in `SUITS`.
    """

    cards: NDArray[np.int16]  # [deal, trick, seat]
    leaders: ByTrick
    suits_led: ByTrick
    winners: ByTrick
    winning_cards: ByTrick
    winning_suits: ByTrick
    best_of_suit: ByTrick  # the seat that played the highest card of the suit led

    @property
    def is_ruffed(self) -> ByTrick:
        return np.asarray(self.winning_suits != self.suits_led)

    def won_by(self, seats: Sequence[int]) -> ByTrick:
        return is_among(self.winners, seats)


def is_among(values: NDArray[Any], wanted: Sequence[int]) -> NDArray[np.bool_]:
    """Do as `np.isin` does, but many times faster, since only a few values are ever wanted."""
    found = np.zeros(values.shape, bool)
    for value in wanted:
        found |= values == value
    return found


def tricks_of(question: Question, batch: DealBatch) -> Tricks:
    """Work out who won each trick and how, in deals that were played out from the question."""
    rules, play = question.game.rules.trick_rules, question.state.play
    seats, first = question.game.rules.seating.size, play.trick_number - 1 if play else 0
    # A place is a turn within a trick, from 0 for the leader.
    by_place = batch.played[:, seats * first : seats * rules.hand_size].reshape(batch.size, -1, seats)
    # A card's code is its suit's slot, where TRUMP is the trump suit, and then a bit for its rank.
    slots, ranks = by_place >> SUIT_SHIFT, by_place & WHOLE_SUIT
    following = np.where(slots == slots[..., :1], ranks, 0)
    ruffing = np.where((slots == TRUMP) & (slots[..., :1] != TRUMP) & (rules.ruff != NO_TRUMPS), ranks, 0)

    # Of two equal cards the first wins, as it does in `argmax`.
    best_place, is_ruffed = following.argmax(axis=2), ruffing.any(axis=2)
    winning_place = np.where(is_ruffed, ruffing.argmax(axis=2), best_place)
    if play:
        first_leaders = np.full(batch.size, play.seats[-len(play.trick)] if play.trick else play.to_play)
    else:
        first_leaders = batch.opening_leaders
    # Each winner leads next, so a running sum of the winning places gives each trick's winner.
    winners = ((first_leaders - batch.asking_seats)[:, None] + winning_place.cumsum(axis=1)).astype(np.int8)
    leaders = (winners - winning_place.astype(np.int8)) % seats
    # The kernel plays the cards even of a deal that is thrown in, but gives nobody its tricks.
    was_played, trumps = batch.tricks.any(axis=1, keepdims=True), batch.trump_suits[:, None]
    places = (np.arange(seats, dtype=np.int8) - leaders[..., None]) % seats
    return Tricks(
        cards=np.take_along_axis(by_place, places, axis=2),
        leaders=leaders,
        suits_led=(slots[..., 0] ^ trumps).astype(np.int8),
        winners=np.where(was_played, winners % seats, NOBODY),
        winning_cards=np.take_along_axis(by_place, winning_place[..., None], axis=2)[..., 0],
        winning_suits=(np.where(is_ruffed, TRUMP, slots[..., 0]) ^ trumps).astype(np.int8),
        best_of_suit=np.where(was_played, (leaders + best_place.astype(np.int8)) % seats, NOBODY),
    )
