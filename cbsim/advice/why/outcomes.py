"""Counting what happened in finished deals, in a player's terms: tricks, ruffs, points and bids made.

An explanation compares these outcomes between two actions. To explain by something new:

1. Add a `Kind`, and count it in `outcomes_of`, or in `_trick_outcomes` if it depends on the cards played.
2. Give it words in `show/reasons.py`: in `_clause` if it happens or does not, or in `_count` for a count.
   It is told for a bid of tricks only if it is also in `REASONS_FOR_A_BID` there.
3. Mention it in docs/why.md.

An explanation does not mention every outcome. It picks the few that account for most of the difference in
value between the two actions.
"""

from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.batch import DealBatch
from cbsim.positions.question import Question
from cbsim.rules.cards import SUIT_SHIFT, SUITS, WHOLE_SUIT
from cbsim.rules.ranking import TRUMP
from cbsim.rules.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE
from cbsim.rules.trick_rules import NO_TRUMPS

ByDeal = NDArray[Any]  # one value for each deal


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


def outcomes_of(question: Question, batch: DealBatch) -> dict[Outcome, ByDeal]:
    """Return every outcome that the game has, for deals that were played out from the question."""
    rules = question.game.rules
    seats, ours = rules.seating.size, list(rules.seating.side_of(0))
    in_turn = (batch.asking_seats[:, None] + np.arange(seats)) % seats
    events, points = (np.take_along_axis(each, in_turn, axis=1) for each in (batch.events, batch.points))
    outcomes = _trick_outcomes(question, batch)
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


def _trick_outcomes(question: Question, batch: DealBatch) -> dict[Outcome, ByDeal]:
    """Work out who won each trick and how, in all the deals at once."""
    rules, play, seating = question.game.rules.trick_rules, question.state.play, question.game.rules.seating
    seats, ours = seating.size, seating.side_of(0)
    first = play.trick_number - 1 if play else 0
    codes = batch.played[:, seats * first : seats * rules.hand_size].reshape(batch.size, -1, seats)
    # A card's code is its suit's slot, where TRUMP is the trump suit, and then a bit for its rank.
    slots, ranks = codes >> SUIT_SHIFT, codes & WHOLE_SUIT  # [deal, trick, place], as are the next two
    following = np.where(slots == slots[..., :1], ranks, 0)
    ruffing = np.where((slots == TRUMP) & (slots[..., :1] != TRUMP) & (rules.ruff != NO_TRUMPS), ranks, 0)

    # These are [deal, trick]. Of two equal cards the first wins, as it does in `argmax`.
    is_ruffed, best_of_suit = ruffing.any(axis=2), following.argmax(axis=2)
    winning_place = np.where(is_ruffed, ruffing.argmax(axis=2), best_of_suit)
    if play:
        leaders = np.full(batch.size, play.seats[-len(play.trick)] if play.trick else play.to_play)
    else:
        leaders = batch.opening_leaders
    # A place is a turn within a trick, from 0 for the leader. Each winner leads next, so a running sum of the
    # winning places gives each trick's winner. Seats are counted in turns after the asking seat.
    winner = ((leaders - batch.asking_seats)[:, None] + winning_place.cumsum(axis=1)) % seats
    we_had_best = np.isin((winner - winning_place + best_of_suit) % seats, ours)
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
    # The kernel plays the cards even of a deal that is thrown in, but gives nobody its tricks.
    was_played = batch.tricks.any(axis=1)
    return {outcome: happened.sum(axis=1) * was_played for outcome, happened in by_trick.items()}
