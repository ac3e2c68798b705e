"""Matches: where one stands, how its deals differ, when it ends, and what a lead is worth."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.errors import InputError
from cbsim.rules.cards import ZEROS
from cbsim.rules.scoring import MADE, score_sign
from cbsim.rules.seating import Seating
from cbsim.rules.trick_rules import TrickRules

# A match to a target is stopped, and goes to the leader, after this many times its usual length.
# Some players never get there.
LONGEST_MATCH = 5
WHOLE_WIN = 12  # a win, in parts that one to four seats can share exactly
MOST_ROUNDS = 1000
# Where two rounds have the same size of hand, the totals must make one this many times as likely, or the user
# is asked. The sum of the four scores in a deal is taken to vary by about one exact bid.
CLEARLY_LIKELIER, SPREAD_OF_A_DEAL = 20, 12

# What sets one deal of a match apart from the others: its `hand_size`, or a public part of the position such
# as the `direction` of a pass. It is empty in a game whose deals are all alike.
Setup = Mapping[str, Any]


@dataclass(frozen=True)
class Standing:
    """Where a match stands before a deal. By default the deal is the whole match."""

    totals: tuple[int, ...] = ZEROS  # by seat, in the game's units; partners both have their side's
    round: int = 1
    rounds: int | None = 1  # None in a match to a target
    bags: tuple[int, ...] = ()  # by seat; if they are left out, every seat has none
    # A user who writes "us=7,them=9" need not know their seat. Such figures start with the asking seat's.
    totals_start_with_me: bool = False
    bags_start_with_me: bool = False
    round_is_assumed: bool = False  # the user gave scores and no round

    def __post_init__(self) -> None:
        if not self.bags:
            object.__setattr__(self, "bags", (0,) * len(self.totals))

    @classmethod
    def start(cls, seating: Seating, round: int = 1, rounds: int | None = 1) -> "Standing":
        """Return a standing in which nobody has any points."""
        return cls(seating.each(0), round, rounds)

    @property
    def in_match(self) -> bool:
        return self.rounds != 1 or any(self.totals)

    def totals_from(self, me: int) -> tuple[int, ...]:
        """Return the totals in turn order, with the asking seat's first."""
        return self.totals if self.totals_start_with_me else self.totals[me:] + self.totals[:me]

    def bags_from(self, me: int) -> tuple[int, ...]:
        """Return the bags in turn order, with the asking seat's first."""
        return self.bags if self.bags_start_with_me else self.bags[me:] + self.bags[:me]

    def by_seat(self, me: int) -> "Standing":
        """Return the standing with every figure by seat, now that the asking seat is known."""
        totals, bags, first = self.totals_from(me), self.bags_from(me), -me
        return Standing(totals[first:] + totals[:first], self.round, self.rounds, bags[first:] + bags[:first])


class MatchOdds(NamedTuple):
    """What a lead is worth, in points, as benches/match_odds.py fits it to self-play under the usual rules.

    A seat's odds of winning fall by a factor of e for each spread that it is behind. The spread's square is
    `floor`, plus `growth` for each round to come or for each point that the leader still needs.
    """

    floor: float
    growth: float
    bag: float = 0  # what carrying one costs
    deal: float = 0  # what dealing next is worth


@dataclass(frozen=True)
class Match:
    length: int  # in rounds; for a match to a target, the usual number
    odds: MatchOdds
    target: int = 0  # or 0, for a match of fixed length
    declarer_wins_ties: bool = False  # if both sides reach the target at once, the one that made its bid wins
    setups: tuple[Setup, ...] = ()  # of each round in turn, repeating
    has_blind_bids: bool = False  # which a side that is far behind may make before it looks at its cards
    winning_event: int = 0  # any that wins a seat the match, whatever the totals
    # Where the size of the hand changes: about what the four totals add up to before each round.
    usual_totals: tuple[int, ...] = ()
    # Where totals show how many deals have been played: yields each number that fits them, likeliest first.
    count_deals: Callable[[Sequence[int]], Iterable[int]] | None = None

    @property
    def rounds(self) -> int | None:
        return None if self.target else self.length

    @property
    def longest(self) -> int:
        return LONGEST_MATCH * self.length if self.target else self.length

    def setup_of(self, round: int) -> Setup:
        """Return the setup of a round, counted from 1."""
        return self.setups[(round - 1) % len(self.setups)] if self.setups else {}

    def rounds_with(self, hand_size: int) -> list[int]:
        """Return the rounds that deal so many cards, in a match whose hands change in size."""
        return [round for round, setup in enumerate(self.setups, 1) if setup.get("hand_size") == hand_size]

    def standing_with(self, hand_size: int, standing: Standing) -> Standing:
        """Return a standing with the round that a hand of this size shows, or refuse one that it belies."""
        if not self.usual_totals:
            return standing
        if standing.round_is_assumed:
            return replace(standing, round=self._round_by_totals(hand_size, sum(standing.totals)))
        if standing.rounds == self.length > 1 and standing.round not in self.rounds_with(hand_size):
            dealt = self.setup_of(standing.round)["hand_size"]
            raise InputError(f"round {standing.round} deals {dealt} cards, but the hand has {hand_size}.")
        return standing

    def _round_by_totals(self, hand_size: int, total: int) -> int:
        points_off = {
            round: abs(total - self.usual_totals[round - 1]) for round in self.rounds_with(hand_size)
        }
        nearest, *others = sorted(points_off, key=points_off.__getitem__)
        if not others:
            return nearest
        first, second = sorted([nearest, others[0]])
        variance = SPREAD_OF_A_DEAL**2 * (second - 1)
        log_odds = (points_off[others[0]] ** 2 - points_off[nearest] ** 2) / (2 * variance)
        if log_odds < math.log(CLEARLY_LIKELIER) and (total or first > 1):
            raise InputError(
                f"by the hand and the scores, this could be round {first} or round {second}. "
                f"Say which, as in --round {first}."
            )
        return nearest

    def win_shares(
        self,
        rules: TrickRules,
        totals: NDArray[np.int64],
        events: NDArray[Any],
        round: int | NDArray[np.int64],
    ) -> NDArray[np.int64]:
        """Return each player's share of `WHOLE_WIN` after a round, which is 0 while its match goes on.

        The arrays are [match, player]. Partners who win both get a whole win.
        """
        over = np.full(len(totals), round >= self.longest)
        may_end = (
            np.count_nonzero(over) or self.winning_event or (self.target and totals.max() >= self.target)
        )
        if not may_end:
            return np.zeros(totals.shape, np.int64)
        leads = score_sign(rules) * totals
        first = leads == leads.max(axis=1, keepdims=True)
        if self.target:
            reached = totals >= self.target
            if self.declarer_wins_ties:
                first = np.where(reached.all(axis=1, keepdims=True), (events & MADE) != 0, first)
            sides_are_level = first.all(axis=1) & rules.partners
            over |= reached.any(axis=1) & ~sides_are_level
        outright = (events & self.winning_event) != 0
        first = np.where(outright.any(axis=1, keepdims=True), outright, first)
        over |= outright.any(axis=1)
        to_share = 2 * WHOLE_WIN if rules.partners else WHOLE_WIN
        shares = to_share // first.sum(axis=1, keepdims=True).clip(min=1)
        return np.where(first & over[:, None], shares, 0)
