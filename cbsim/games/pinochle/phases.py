"""Pinochle's turns before the play.

The kernel has no turn-by-turn auction: each policy picks a limit and a favourite suit, and the result follows
at once. So the auction is run here, bid by bid, with each policy bidding up to its limit.
"""

from collections.abc import Sequence

import numpy as np

from cbsim.games.phases import ActionSpace, GivePhase, Mask, Phase, Phases, Tables, Values
from cbsim.games.pinochle.auction_kernel import (
    BID_LIMIT,
    HIGH_BID,
    HIGH_BIDDER,
    NEXT_BIDDER,
    PARTNER_MARGIN,
    SEATS_OUT,
    TRUMP_IS_NAMED,
    finish_auction,
)
from cbsim.games.pinochle.kernel import FIRST_PASS_STEP, PinochleKernel
from cbsim.games.pinochle.meld_kernel import ONE_KING, ONE_QUEEN, write_meld_cards
from cbsim.kernel.buffers import Buffer, new_buffer
from cbsim.kernel.layout import ACROSS, DEALER, DEALT, MOVE, SEATS
from cbsim.policy.observation import OWN_HAND
from cbsim.rules.actions import CONCEDE, PASS, Action, Decision, name_trump
from cbsim.rules.cards import SUITS

_NAMED_SUITS = tuple(map(name_trump, SUITS))
# [a bit for each seat that has passed, the seat that has just called]: the next seat to call.
_NEXT_BIDDER = np.array(
    [
        [
            min(range(SEATS), key=lambda each: ((out >> each) & 1, (each - seat - 1) % SEATS))
            for seat in range(SEATS)
        ]
        for out in range(1 << SEATS)
    ],
    np.int16,
)


def _of_seats(deals: Buffer, first: int, seats: Values) -> Values:
    """Return the row `first + seat` in each lane, where the seat differs from lane to lane."""
    _, rows, lanes = deals.shape
    starts = np.arange(0, deals.size, rows * lanes)[:, None] + np.arange(first * lanes, (first + 1) * lanes)
    return np.asarray(deals.take(starts + lanes * seats))


class _BidPhase(Phase):
    """One call of the auction. Its ids are consecutive: first the pass, and then each bid from the lowest."""

    decision, repeats = Decision.BID, True

    def __init__(self, space: ActionSpace, minimum_bid: int, bids: int) -> None:
        self._pass, self._minimum_bid = space.id_of[PASS], minimum_bid
        numbers = np.arange(len(space.calls))
        # By call: what it bids. Calls that are not part of the auction get 0, and so are never high enough.
        self._bid_of_call = np.where(numbers <= bids, minimum_bid + numbers - 1, 0).astype(np.int16)
        self._bid_of_call[0] = minimum_bid + bids  # so that a pass is always high enough

    def _next_bids(self, deals: Buffer) -> Values:
        return np.maximum(deals[:, HIGH_BID] + 1, self._minimum_bid)

    def movers(self, tables: Tables) -> tuple[Values, Mask]:
        return tables.deals[:, NEXT_BIDDER].copy(), np.bitwise_count(tables.deals[:, SEATS_OUT]) < SEATS - 1

    def policy_actions(self, tables: Tables, lanes: Mask) -> Values:
        deals = tables.deals
        seats, bids = deals[:, NEXT_BIDDER], self._next_bids(deals)
        partner_holds_it = (deals[:, HIGH_BID] != 0) & (deals[:, HIGH_BIDDER] == (seats ^ ACROSS))
        is_within_limit = _of_seats(deals, BID_LIMIT, seats) >= bids + PARTNER_MARGIN * partner_holds_it
        return np.where(is_within_limit, self._pass + 1 + bids - self._minimum_bid, self._pass)

    def allow(self, tables: Tables, lanes: Mask) -> None:
        tables.allow_calls(lanes, self._bid_of_call >= self._next_bids(tables.deals)[lanes][:, None])

    def take(self, tables: Tables, lanes: Mask, actions: Values) -> None:
        deals = tables.deals
        seats, passes = deals[:, NEXT_BIDDER], actions == self._pass
        deals[:, SEATS_OUT] |= (lanes & passes) << seats
        tables.write(HIGH_BID, lanes & ~passes, actions + (self._minimum_bid - self._pass - 1))
        tables.write(HIGH_BIDDER, lanes & ~passes, seats)
        tables.write(NEXT_BIDDER, lanes, _NEXT_BIDDER.take(SEATS * deals[:, SEATS_OUT] + seats, mode="clip"))


class _TrumpPhase(Phase):
    """The declarer names trump, or concedes if the rules ask for a marriage and it has none."""

    decision = Decision.TRUMP

    def __init__(self, space: ActionSpace, needs_marriage: bool) -> None:
        self._needs_marriage = needs_marriage
        self._first_suit, self._concede = space.ids([_NAMED_SUITS[0], CONCEDE])

    def _declarers(self, deals: Buffer) -> Values:
        return np.where(deals[:, HIGH_BID] == 0, DEALER, deals[:, HIGH_BIDDER])

    def _may_name(self, deals: Buffer) -> Mask:
        """Return whether the declarer may name each suit as trump, as [group, lane, suit]."""
        needed = (ONE_KING | ONE_QUEEN) if self._needs_marriage else 0
        first_rows = 4 * self._declarers(deals)
        suits = [_of_seats(deals, DEALT + suit, first_rows) for suit in range(4)]
        return np.asarray((np.stack(suits, axis=-1) & needed) == needed)

    def movers(self, tables: Tables) -> tuple[Values, Mask]:
        declarers = self._declarers(tables.deals)
        return declarers, np.ones(declarers.shape, bool)

    def policy_actions(self, tables: Tables, lanes: Mask) -> Values:
        favourites = _of_seats(tables.deals, MOVE, self._declarers(tables.deals))
        may_name = self._may_name(tables.deals).any(axis=-1)
        return np.asarray(np.where(may_name, self._first_suit + favourites, self._concede))

    def allow(self, tables: Tables, lanes: Mask) -> None:
        calls, may_name = tables.space.calls, self._may_name(tables.deals)[lanes]
        legal, first = np.zeros((len(may_name), len(calls)), bool), calls.index(_NAMED_SUITS[0])
        legal[..., first : first + 4] = may_name
        if self._needs_marriage:
            legal[..., calls.index(CONCEDE)] = ~may_name.any(axis=-1)
        tables.allow_calls(lanes, legal)

    def take(self, tables: Tables, lanes: Mask, actions: Values) -> None:
        deals, names = tables.deals, lanes & (actions != self._concede)
        declarers = self._declarers(deals)
        for seat in range(SEATS):
            tables.write(MOVE + seat, names & (declarers == seat), actions - self._first_suit)
        np.copyto(deals[:, SEATS_OUT], TRUMP_IS_NAMED, where=names)


class _ExchangePhase(GivePhase):
    """One card of the pass or the return. There is no exchange after a concession."""

    def movers(self, tables: Tables) -> tuple[Values, Mask]:
        return super().movers(tables)[0], tables.deals[:, SEATS_OUT] == TRUMP_IS_NAMED


class PinochlePhases(Phases[PinochleKernel]):
    def calls(self) -> Sequence[Action]:
        rules = self.kernel.rules
        calls = [*rules.auction(()).legal_calls, *_NAMED_SUITS]
        return [*calls, CONCEDE] if rules.needs_marriage else calls

    def in_order(self, space: ActionSpace) -> Sequence[Phase]:
        rules, steps = self.kernel.rules, self.kernel.steps
        bids = len(rules.auction(()).legal_calls) - 1
        return [
            _BidPhase(space, self.kernel.auction_rules.minimum_bid, bids),
            _TrumpPhase(space, rules.needs_marriage),
            # A policy keeps its meld, but the rules let any card be given.
            *(
                _ExchangePhase(Decision(steps[step].name), step, OWN_HAND)
                for step in range(FIRST_PASS_STEP, len(steps))
            ),
        ]

    def prepare(self, tables: Tables, lanes: Mask) -> None:
        for step, moves in enumerate(tables.policy_moves(lanes, range(FIRST_PASS_STEP))):
            tables.write(MOVE + step, lanes, moves)
        finish_auction(tables.deals, self.kernel.auction_rules)  # for the limits that it writes

    def are_played(self, deals: Buffer) -> Mask:
        return np.asarray(deals[:, SEATS_OUT] == TRUMP_IS_NAMED)

    def meld(self, deals: Buffer) -> Buffer:
        cards = new_buffer(len(deals), 4 * SEATS)
        write_meld_cards(deals, cards)
        return cards
