"""How a game's matches run, and where one of them stands before a deal.

`Match` holds the facts that a game's rules fix: the length or the target, and how its deals differ.
Each game builds its own, in its `rules.py`. `Standing` is the score that one deal is played under.
`scoreboard.py` moves from one standing to the next, and lists the code that decides when a match ends.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from cbsim.rules.seating import Seating

# Weak players may never reach a target. So a match that cbsim deals is stopped after this many times its
# usual length, and goes to the leader.
LONGEST_MATCH = 5
WHOLE_WIN = 12  # a win is counted in twelfths, so that up to four tied players can share it in whole numbers
MOST_ROUNDS = 1000  # the longest match that a user or a file may describe

# What sets one deal of a match apart from the others: its `hand_size`, or a public part of the position such
# as the `direction` of a pass. It is empty in a game whose deals are all alike.
Setup = Mapping[str, Any]


@dataclass(frozen=True)
class Standing:
    """Where a match stands before a deal. By default the deal is the whole match."""

    totals: tuple[int, ...]  # by seat, in the game's units; partners both have their side's
    round: int = 1
    rounds: int | None = 1  # None if the match has no last round, as when it is played to a target
    bags: tuple[int, ...] = ()  # by seat; if they are left out, every seat has none
    # A user who writes "us=7,them=9" need not know their seat. Such figures are kept in turn order from the
    # user's own, until `by_seat` is told which seat that is.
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
        """Whether this deal is part of a longer match, and not a deal by itself."""
        return self.rounds != 1 or any(self.totals)

    def totals_from(self, me: int) -> tuple[int, ...]:
        """Return the totals in turn order, starting with that of the user in seat `me`."""
        return self.totals if self.totals_start_with_me else self.totals[me:] + self.totals[:me]

    def bags_from(self, me: int) -> tuple[int, ...]:
        """Return the bags in turn order, starting with those of the user in seat `me`."""
        return self.bags if self.bags_start_with_me else self.bags[me:] + self.bags[:me]

    def by_seat(self, me: int) -> "Standing":
        """Return the standing with every figure by seat, given that the user is in seat `me`."""
        totals, bags = self.totals_from(me), self.bags_from(me)
        return Standing(totals[-me:] + totals[:-me], self.round, self.rounds, bags[-me:] + bags[:-me])


class MatchOdds(NamedTuple):
    """A model of the chance of winning a match, as benches/match_odds.py fits it to self-play.

    A seat's odds of winning fall by a factor of e for each *spread*, in points, that it is behind, where

        spread ** 2 = floor + growth * (the rounds to come, or the points that the leader still needs)
    """

    floor: float
    growth: float
    bag: float = 0  # the points that carrying one bag costs
    deal: float = 0  # the points that being the next dealer is worth


@dataclass(frozen=True)
class Match:
    """How the matches of one game run, under one set of house rules. `Scoreboard` applies these facts."""

    length: int  # in rounds; for a match to a target, the usual number
    odds: MatchOdds
    target: int = 0  # the total that ends the match, or 0 if it has a fixed length
    # If both sides reach the target in one deal, the side with the event `MADE` wins, whatever the totals.
    # That is the side which made its bid in Pinochle, or took the odd trick in Whist.
    declarer_wins_ties: bool = False
    setups: tuple[Setup, ...] = ()  # each round's in turn, starting again after the last
    has_blind_bids: bool = False  # a side that is far behind may bid before it looks at its cards
    winning_event: int = 0  # the bit of any event that wins a seat the match, whatever the totals
    # The last two let `totals.py` work out the round when a user gives only the totals.
    # For a game whose hands change in size, as in Oh Hell: the typical sum of the totals before each round.
    usual_totals: tuple[int, ...] = ()
    # For a game in which each deal adds a known number of points, as in Hearts: a function that takes the
    # totals, and yields each number of deals that could have led to them, the likeliest first.
    count_deals: Callable[[Sequence[int]], Iterable[int]] | None = None

    @property
    def rounds(self) -> int | None:
        """The number of rounds, or None in a match to a target."""
        return None if self.target else self.length

    @property
    def longest(self) -> int:
        """The most rounds that a match lasts when cbsim deals it."""
        return LONGEST_MATCH * self.length if self.target else self.length

    def setup_of(self, round: int) -> Setup:
        """Return the setup of a round, counted from 1."""
        return self.setups[(round - 1) % len(self.setups)] if self.setups else {}

    def rounds_with(self, hand_size: int) -> list[int]:
        """Return the rounds that deal this many cards, in a match whose hands change in size."""
        return [round for round, setup in enumerate(self.setups, 1) if setup.get("hand_size") == hand_size]
