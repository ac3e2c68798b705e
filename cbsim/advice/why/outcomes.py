"""What happened in each of some finished deals, in the terms that a player would use."""

from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.batch import DealBatch
from cbsim.positions.question import Question
from cbsim.rules.cards import ACROSS, SEATS, SUIT_SHIFT, SUITS, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE
from cbsim.rules.trick_rules import NO_TRUMPS

ByDeal = NDArray[Any]


class Kind(Enum):
    """A kind of thing that can happen in a deal.

    These are for the asking seat, and count from the trick in progress, unless they say otherwise.
    """

    # Each of these happens or does not.
    MADE = auto()  # by the seat so many turns after ours
    ATTEMPTED = auto()
    EVENT = auto()  # the game's own, by its number
    THIS_TRICK = auto()  # our side takes it
    BIG_COUNTER = auto()  # it falls to our side
    # These are counts.
    TRICKS = auto()  # by the seat so many turns after ours
    SUIT_TRICKS = auto()  # won with cards of the suit of that number
    RUFFS = auto()  # tricks won by ruffing, by the seat so many turns after ours
    RUFFS_SUFFERED = auto()  # tricks in which our side had the best card of the suit led, and lost to a ruff
    POINTS = auto()  # our side's, in the whole deal
    BAGS = auto()
    SCORE = auto()  # in the game's units
    DISTRIBUTION = auto()  # the game's own count, where that is not simply tricks or points


class Outcome(NamedTuple):
    kind: Kind
    which: int = 0


def turns_of_our_side(question: Question) -> list[int]:
    return [0, ACROSS] if question.game.rules.trick_rules.partners else [0]


def outcomes_of(question: Question, batch: DealBatch) -> dict[Outcome, ByDeal]:
    """Return every outcome that the game has, for deals that were played out from the question."""
    rules, ours = question.game.rules, turns_of_our_side(question)
    in_turn = (batch.asking_seats[:, None] + np.arange(SEATS)) % SEATS
    events, points = (np.take_along_axis(each, in_turn, axis=1) for each in (batch.events, batch.points))
    outcomes = _trick_outcomes(question, batch)
    outcomes[Outcome(Kind.SCORE)] = batch.of_asking_seat(batch.scores)
    outcomes[Outcome(Kind.ATTEMPTED)] = (events[:, 0] & ATTEMPTED) != 0
    for turn in range(SEATS if rules.spec.bids_tricks else 1):
        outcomes[Outcome(Kind.MADE, turn)] = (events[:, turn] & MADE) != 0
    for number in range(len(rules.scoring.events)):
        outcomes[Outcome(Kind.EVENT, number)] = (events[:, 0] & (FIRST_GAME_EVENT << number)) != 0
    if rules.trick_rules.has_points:
        outcomes[Outcome(Kind.POINTS)] = rules.scoring.point_value * points[:, ours].sum(axis=1)
    if rules.scoring.has_bags:
        carried = question.position.standing.bags_from(question.position.me)[0]
        outcomes[Outcome(Kind.BAGS)] = (
            batch.of_asking_seat(batch.next_bags) - carried
        ) % rules.scoring.bag_limit
    if rules.scoring.distribution and rules.scoring.distribution.key not in ("side_tricks", "points"):
        outcomes[Outcome(Kind.DISTRIBUTION)] = batch.of_asking_seat(batch.distribution_values)
    return {outcome: values.astype(np.int16) for outcome, values in outcomes.items()}


def _trick_outcomes(question: Question, batch: DealBatch) -> dict[Outcome, ByDeal]:
    rules, play, ours = question.game.rules.trick_rules, question.state.play, turns_of_our_side(question)
    first = play.trick_number - 1 if play else 0
    codes = batch.played[:, SEATS * first : SEATS * rules.hand_size].reshape(batch.size, -1, SEATS)
    slots, heights = codes >> SUIT_SHIFT, codes & WHOLE_SUIT  # [deal, trick, place], as are the next two
    following = np.where(slots == slots[..., :1], heights, 0)
    ruffing = np.where((slots == TRUMP) & (slots[..., :1] != TRUMP) & (rules.ruff != NO_TRUMPS), heights, 0)

    # These are [deal, trick]. Of two equal cards the first wins, as it does in `argmax`.
    is_ruffed, best_of_suit = ruffing.any(axis=2), following.argmax(axis=2)
    winning_place = np.where(is_ruffed, ruffing.argmax(axis=2), best_of_suit)
    if play:
        leaders = np.full(batch.size, play.seats[-len(play.trick)] if play.trick else play.to_play)
    else:
        leaders = batch.opening_leaders
    winner = ((leaders - batch.asking_seats)[:, None] + winning_place.cumsum(axis=1)) % SEATS  # in turns
    we_had_best = np.isin((winner - winning_place + best_of_suit) % SEATS, ours)
    winning_suit = np.where(is_ruffed, TRUMP, slots[..., 0]) ^ batch.trump_suits[:, None]
    we_won = np.isin(winner, ours)

    by_trick = {Outcome(Kind.RUFFS_SUFFERED): is_ruffed & we_had_best & ~we_won}
    for turn in ours:
        by_trick[Outcome(Kind.TRICKS, turn)] = winner == turn
        by_trick[Outcome(Kind.RUFFS, turn)] = is_ruffed & (winner == turn)
    for suit in range(len(SUITS)):
        by_trick[Outcome(Kind.SUIT_TRICKS, suit)] = (winner == 0) & (winning_suit == suit)
    if play:
        by_trick[Outcome(Kind.THIS_TRICK)] = we_won[:, :1]
    if rules.big_counter:
        by_trick[Outcome(Kind.BIG_COUNTER)] = we_won & (codes == rules.big_counter).any(axis=2)
    was_played = batch.tricks.any(axis=1)  # the kernel also plays a deal that is thrown in
    return {outcome: happened.sum(axis=1) * was_played for outcome, happened in by_trick.items()}
