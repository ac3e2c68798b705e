"""The compiled code for one round of bids, which Call Break, Spades and Oh Hell share.

Each seat has one step, whose move is a number of tricks or `NIL_BID`.
"""

from collections.abc import Sequence
from enum import IntEnum, auto

from cbsim.games.bidding.rules import BiddingRulesT
from cbsim.games.kernel import Kernel
from cbsim.kernel.batch import RowValues
from cbsim.kernel.layout import BID, FORCED_MOVE, GOAL, MOVE, NIL_BID, SEATS
from cbsim.kernel.simd.jit import inline
from cbsim.kernel.simd.lanes import Lanes, Rows, load, maximum, splat, store, where
from cbsim.kernel.simd.tracing import traced
from cbsim.policy.features import YES, put
from cbsim.policy.lookup import hand_values
from cbsim.policy.lookup.hand_values import in_units
from cbsim.policy.network import ONE_BITS
from cbsim.policy.observation import SEAT_CONTEXT, VALUE
from cbsim.rules.actions import NIL, NILS, Action, bid_of
from cbsim.rules.rules import State


class BidInput(IntEnum):
    """The inputs about the seat that every bidding network has. A game numbers its own on from these."""

    BIDS_FIRST = 0
    COUNTED_TRICKS = auto()  # the hand's tricks, as the `basic` policy counts them
    # Each other seat has two: its bid, and then 0 if it has yet to bid, YES if it has, or 2 * YES for nil.
    RIGHT_BID = auto()
    RIGHT_HAS_BID = auto()
    ACROSS_BID = auto()
    ACROSS_HAS_BID = auto()
    LEFT_BID = auto()
    LEFT_HAS_BID = auto()


# The same inputs for a lookup network. Each other seat has one: 0 until it has bid, and then its bid plus 1.
# That makes nil look like a bid of 1, so a game that has nil says so in another input.
BID_LOOKUPS = (
    in_units({BidInput.COUNTED_TRICKS: 2}),
    in_units({BidInput.RIGHT_BID: 3, BidInput.RIGHT_HAS_BID: YES}),
    in_units({BidInput.ACROSS_BID: 3, BidInput.ACROSS_HAS_BID: YES}),
    in_units({BidInput.LEFT_BID: 3, BidInput.LEFT_HAS_BID: YES}),
)
BID_HOLDING = (
    hand_values.top_four,
    hand_values.next_four,
    hand_values.small_cards,
    hand_values.length,
    hand_values.top_two_and_guards,
)


class BiddingKernel(Kernel[BiddingRulesT]):
    def __init__(self, rules: BiddingRulesT) -> None:
        super().__init__(rules)
        self.steps = self.step_kinds * SEATS
        self._legal_moves = sum(1 << _move_of(bid) for bid in rules.bids)

    def steps_of(self, state: State) -> tuple[int, ...]:
        return (state.mover,)

    def encode(self, state: State, action: Action) -> RowValues:
        # When a user gives no seat and no earlier bids, the asking seat differs between deals. FORCED_MOVE
        # makes it bid this wherever it sits. That row holds the move plus 1, so that 0 can mean no move.
        return {MOVE + state.mover: _move_of(action), FORCED_MOVE: _move_of(action) + 1}

    def decode(self, state: State, moves: Sequence[int]) -> Action:
        move = moves[state.mover]
        return NIL if move == NIL_BID else bid_of(move)


def _move_of(bid: Action) -> int:
    return NIL_BID if bid in NILS else bid.amount


@inline
def observe_bid(observation: Rows, deal: Rows, seat: int, tricks: Lanes) -> None:
    """Write the inputs of `BidInput`, and `basic`'s count of the hand's `tricks`, in units of `ONE`."""
    store(observation, VALUE, tricks)
    put(observation, SEAT_CONTEXT, BidInput.BIDS_FIRST, YES * (seat == 0))
    put(observation, SEAT_CONTEXT, BidInput.COUNTED_TRICKS, maximum(tricks >> (ONE_BITS - 2), 0))
    for back in range(SEATS - 1):  # right, across and left
        has_bid = seat > back
        bid = load(deal, MOVE + seat - back - 1) if has_bid else splat(0)
        put(observation, SEAT_CONTEXT, BidInput.RIGHT_BID + 2 * back, (3 * bid) & (bid != NIL_BID))
        kind_of_bid = where(bid == NIL_BID, 2 * YES, YES * has_bid)
        put(observation, SEAT_CONTEXT, BidInput.RIGHT_HAS_BID + 2 * back, kind_of_bid)


@traced
def bids_become_goals(deal: Rows) -> None:
    """Set each seat's bid, and the tricks that it needs, from its move."""
    for seat in range(SEATS):
        store(deal, BID + seat, load(deal, MOVE + seat))
        store(deal, GOAL + seat, load(deal, MOVE + seat))
