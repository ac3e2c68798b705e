"""Turning a deal's scores into the asking seat's chance of winning the match.

A deal that ends the match is judged exactly. Otherwise a seat's odds fall by a factor of e for each *spread*
by which it trails the leader. The spread grows with how much of the match is left: see `MatchOdds`.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.buffers import Buffer
from cbsim.kernel.layout import EVENTS, ME, NEXT_BAGS, SCORE, SEATS, WIN_CHANCE
from cbsim.kernel.simd.jit import inline, stage
from cbsim.kernel.simd.lanes import Rows
from cbsim.kernel.simd.llvm import LANES
from cbsim.rules.match import MatchOdds, Standing
from cbsim.rules.rules import Rules
from cbsim.rules.scoring import MADE, score_sign

CERTAIN = 12000  # a sure win; divisible by 1 to 4, so that shared first places are exact

ODDS_STEPS = 64  # entries of the table for each spread
# Relative odds, by distance behind the leader. They are rounded because `exp` differs a little between
# machines. The last is zero.
ODDS_TABLE = np.array(np.rint(2**20 * np.exp(-np.arange(16 * ODDS_STEPS) / ODDS_STEPS)), np.int64)


class MatchOutlook(NamedTuple):
    """How a match ends, and what a lead is worth until then. Amounts are in the game's units."""

    totals: NDArray[np.int64]  # before this deal, in turn order from the asking seat
    target: int  # or 0, for a match of fixed length
    # The spread, indexed by the points that the leader still needs. It is 0 if this deal ends the match. A
    # match of fixed length has just one entry.
    spreads: NDArray[np.float64]
    sign: int  # -1 where the lowest total wins, and otherwise 1
    partners: bool
    declarer_wins_ties: bool
    winning_event: int  # the bit of any event that wins the match outright
    bag_cost: float  # what each bag that a side carries on is expected to cost it
    deal_value: float  # what dealing next is worth to a side


def match_outlook(rules: Rules, odds: MatchOdds, standing: Standing, me: int) -> MatchOutlook:
    """Return the outlook of the seat `me`, in a match that stands like this before the deal."""
    match, unit = rules.match, rules.scoring.unit
    if standing.rounds is None and match.target:
        target = match.target
        to_go = np.arange(3 * target)  # points; scores can be negative, so this goes well past the target
    else:
        target = 0
        to_go = np.array([(standing.rounds or standing.round) - standing.round])  # rounds; 0 if not known
    return MatchOutlook(
        totals=np.array(standing.totals_from(me), np.int64),
        target=target,
        spreads=unit * np.sqrt(odds.floor + odds.growth * to_go) * (to_go > 0),
        sign=score_sign(rules.trick_rules),
        partners=rules.trick_rules.partners,
        declarer_wins_ties=match.declarer_wins_ties,
        winning_event=match.winning_event,
        bag_cost=float(unit * odds.bag),
        deal_value=float(unit * odds.deal),
    )


@inline
def _strength(deal: Rows, outlook: MatchOutlook, lane: int, turn: int, spread: float) -> float:
    """Return the new total of the seat `turn` places after the asking one, signed so that more is better.

    If the match goes on, this includes the cost of its bags and the value of dealing next.
    """
    seat = (deal[ME, lane] + turn) % SEATS
    total = float(outlook.sign * (outlook.totals[turn] + deal[SCORE + seat, lane]))
    side_deals_next = seat % 2 == 0  # seat 0 deals next, and only partnership games give that a value
    prospects = outlook.deal_value * side_deals_next - outlook.bag_cost * deal[NEXT_BAGS + seat, lane]
    return total + prospects if spread else total


@inline
def _odds(steps_behind: float) -> int:
    """Return a seat's odds relative to the leader's. There are `ODDS_STEPS` steps to a spread."""
    return int(ODDS_TABLE[int(min(steps_behind + 0.5, len(ODDS_TABLE) - 1))])


@stage
def write_win_chances(deals: Buffer, outlook: MatchOutlook) -> None:
    """Fill each scored deal's WIN_CHANCE row."""
    for group in range(len(deals)):
        deal = deals[group]
        for lane in range(LANES):
            me = deal[ME, lane]
            top, bottom, events = -(1 << 40), 1 << 40, 0
            for turn in range(SEATS):
                total = outlook.totals[turn] + deal[SCORE + (me + turn) % SEATS, lane]
                top, bottom = max(top, total), min(bottom, total)
                events |= deal[EVENTS + turn, lane]
            if events & outlook.winning_event:
                deal[WIN_CHANCE, lane] = CERTAIN * ((deal[EVENTS + me, lane] & outlook.winning_event) != 0)
                continue
            if outlook.declarer_wins_ties and bottom >= outlook.target > 0:
                deal[WIN_CHANCE, lane] = CERTAIN * (deal[EVENTS + me, lane] & MADE)
                continue
            to_go = min(max(outlook.target - top, 0), len(outlook.spreads) - 1)
            spread = outlook.spreads[to_go]
            mine = _strength(deal, outlook, lane, 0, spread)
            left = _strength(deal, outlook, lane, 1, spread)
            across = _strength(deal, outlook, lane, 2, spread)
            right = _strength(deal, outlook, lane, 3, spread)
            best = max(mine, left, across, right)
            # Once the match is over, any deficit at all runs off the end of the table.
            rate = ODDS_STEPS / spread if spread else float(len(ODDS_TABLE))
            my_odds = _odds(rate * (best - mine))
            all_odds = my_odds + _odds(rate * (best - left))
            if not outlook.partners:
                all_odds += _odds(rate * (best - across)) + _odds(rate * (best - right))
            deal[WIN_CHANCE, lane] = int(CERTAIN * my_odds / all_odds + 0.5)
