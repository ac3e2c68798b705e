"""Counting what happened in finished deals, in a player's terms: tricks, ruffs, points and bids made.

An explanation compares these outcomes between two actions. To explain by something new:

1. Add a `Kind`, and count it in `outcomes_of`, or in `_trick_outcomes` if it depends on the cards played.
2. Give it words in `show/differences.py`: in `_clause` if it happens or does not, or in `_count` for a count.
   It is told for a bid of tricks only if it is also in `REASONS_FOR_A_BID` there.
3. Mention it in docs/why.md.

An explanation does not mention every outcome. It picks the few that account for most of the difference in
value between the two actions.
"""

from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from cbsim.advice.why.tricks import ByDeal, Tricks, is_among
from cbsim.kernel.batch import DealBatch
from cbsim.positions.question import Question
from cbsim.rules.cards import SUITS
from cbsim.rules.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE


class Kind(Enum):
    """A kind of thing that can happen in a deal.

    Unless its comment says otherwise, each is about the asking seat. Tricks, ruffs and BIG_COUNTER count
    from the current trick on, and the rest are for the whole deal.
    """

    # Each of these happens or does not.
    MADE = auto()  # the bid of the seat `which` turns after ours is made
    ATTEMPTED = auto()  # we take on a contract
    EVENT = auto()  # the game's own event number `which`, such as shooting the moon
    THIS_TRICK = auto()  # our side takes it
    BIG_COUNTER = auto()  # our side takes the card that counts most, which is Hearts' queen of spades
    # These are counts.
    TRICKS = auto()  # by the seat `which` turns after ours
    SUIT_TRICKS = auto()  # won with cards of suit number `which`
    RUFFS = auto()  # tricks won by ruffing, by the seat `which` turns after ours
    RUFFS_SUFFERED = auto()  # tricks in which our side had the best card of the suit led, and lost to a ruff
    POINTS = auto()  # our side's, in the whole deal
    BAGS = auto()
    SCORE = auto()  # in the whole units that the game keeps scores in, such as Call Break's tenths
    DISTRIBUTION = auto()  # the game's own count, where that is not simply tricks or points


class Outcome(NamedTuple):
    kind: Kind
    which: int = 0  # the seat, suit or event, for the kinds that have several


def outcomes_of(question: Question, batch: DealBatch, tricks: Tricks) -> dict[Outcome, ByDeal]:
    """Return every outcome that the game has, for deals that were played out from the question."""
    rules = question.game.rules
    seats, ours = rules.seating.size, list(rules.seating.side_of(0))
    in_turn = (batch.asking_seats[:, None] + np.arange(seats)) % seats
    events, points = (np.take_along_axis(each, in_turn, axis=1) for each in (batch.events, batch.points))
    outcomes = _trick_outcomes(question, tricks)
    outcomes[Outcome(Kind.SCORE)] = batch.of_asking_seat(batch.scores)
    outcomes[Outcome(Kind.ATTEMPTED)] = (events[:, 0] & ATTEMPTED) != 0
    for turn in range(seats if rules.spec.bids_tricks else 1):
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


def _trick_outcomes(question: Question, tricks: Tricks) -> dict[Outcome, ByDeal]:
    """Count the outcomes that depend on the cards played."""
    ours, big_counter = question.game.rules.seating.side_of(0), question.game.rules.trick_rules.big_counter
    we_won = tricks.won_by(ours)
    by_trick = {Outcome(Kind.RUFFS_SUFFERED): is_among(tricks.best_of_suit, ours) & ~we_won}
    for turn in ours:
        by_trick[Outcome(Kind.TRICKS, turn)] = tricks.winners == turn
        by_trick[Outcome(Kind.RUFFS, turn)] = tricks.is_ruffed & (tricks.winners == turn)
    for suit in range(len(SUITS)):
        by_trick[Outcome(Kind.SUIT_TRICKS, suit)] = (tricks.winners == 0) & (tricks.winning_suits == suit)
    if question.state.play:
        by_trick[Outcome(Kind.THIS_TRICK)] = we_won[:, :1]
    if big_counter:
        by_trick[Outcome(Kind.BIG_COUNTER)] = we_won & (tricks.cards == big_counter).any(axis=2)
    return {outcome: happened.sum(axis=1) for outcome, happened in by_trick.items()}
