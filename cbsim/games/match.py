"""Matches: where one stands, when it ends, and what a lead is worth."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS
from cbsim.engine.rules import TrickRules
from cbsim.engine.standings import Finish

# A match to a target is stopped, and goes to the leader, after this many times its usual length.
# Some players never get there.
PATIENCE = 5
ROW_LIMIT = 30_000  # totals are clipped to this so that they fit the kernel's rows
TWELFTHS = 12  # a win, in parts that any tie can share exactly


@dataclass(frozen=True)
class Standing:
    """Where a match stands before a deal. By default the deal is the whole match."""

    totals: tuple[int, ...] = (0,) * SEATS  # in the game's units; partners both have their side's
    round: int = 1
    rounds: int | None = 1  # None in a match to a target
    bags: tuple[int, ...] = (0,) * SEATS
    from_me: tuple[str, ...] = ()  # which of totals and bags start with the asking seat, rather than seat 1

    @property
    def in_match(self) -> bool:
        return self.rounds != 1 or any(self.totals)

    def seen_from(self, seat: int, name: str = "totals") -> tuple[int, ...]:
        """The totals, or the bags, in turn order with this seat's first."""
        values = self.totals if name == "totals" else self.bags
        return values if name in self.from_me else values[seat:] + values[:seat]


class Odds(NamedTuple):
    """The most likely fit to self-play matches, from benches/match_odds.py, in points.

    A seat's odds fall by a factor of e for each spread that it is behind. The spread's square is `floor`,
    and `growth` for each round to come or each point that the leader still needs.
    """

    floor: float
    growth: float
    bag: float = 0  # what carrying one costs
    deal: float = 0  # what dealing next is worth


@dataclass(frozen=True)
class Match:
    length: int  # in rounds; for a match to a target, the usual number
    odds: Odds
    target: int = 0
    declarer_first: bool = False

    @property
    def rounds(self) -> int | None:
        return None if self.target else self.length

    @property
    def longest(self) -> int:
        return PATIENCE * self.length if self.target else self.length

    def finish(self, rules: TrickRules, unit: int, standing: Standing, seat: int) -> Finish:
        target = self.target if standing.rounds is None else 0
        to_go = (
            np.arange(3 * target) if standing.rounds is None else np.array([standing.rounds - standing.round])
        )
        return Finish(
            np.array(standing.seen_from(seat), np.int64),
            target,
            unit * np.sqrt(self.odds.floor + self.odds.growth * to_go) * (to_go > 0),
            -1 if rules.low_wins else 1,
            bool(rules.partners),
            self.declarer_first,
            float(unit * self.odds.bag),
            float(unit * self.odds.deal),
        )

    def winners(
        self, rules: TrickRules, totals: NDArray[np.int64], made: NDArray[np.bool_], round: int
    ) -> NDArray[np.int64]:
        """Each player's share of the win after this round, as [match, player]; none while it goes on."""
        leads = -totals if rules.low_wins else totals
        first = leads == leads.max(axis=1, keepdims=True)
        over = np.full(len(totals), round >= self.longest)
        if self.target:
            reached = totals >= self.target
            if self.declarer_first:
                first = np.where(reached.all(axis=1, keepdims=True), made, first)
            over |= reached.any(axis=1) & ~(first.all(axis=1) & bool(rules.partners))
        whole = TWELFTHS * (1 + rules.partners)
        return np.array(first * over[:, None] * whole // first.sum(axis=1, keepdims=True).clip(1), np.int64)
