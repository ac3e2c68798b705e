"""Call Break's compiled code: redeals, what a caller sees, and scoring. `rules.py` is its plain twin."""

from cbsim.games.bidding.kernel import (
    BID_HOLDING,
    BID_LOOKUPS,
    BiddingKernel,
    BidInput,
    bids_become_goals,
    observe_bid,
)
from cbsim.games.callbreak.rules import BIG_CALL, HAND_SIZE, NO_BONUS, REDEALT, TENTHS, CallBreakRules
from cbsim.games.kernel import TrainedOn
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import copy_dealt_hand, set_trump
from cbsim.kernel.layout import BID, DEALT, EVENTS, REDEAL_SCORE, SCORE, SEATS, TRICKS, WEIGHT
from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.lanes import load, maximum, splat, store, store_where, where
from cbsim.policy.basic import counted_tricks
from cbsim.policy.dense.chooser import SOLO_1
from cbsim.policy.dense.hand_inputs import step_features
from cbsim.policy.lookup.feature_sets import LIMIT_2, SOLO_2
from cbsim.policy.lookup.hand_values import hand_value_features
from cbsim.policy.observation import OWN_HAND, StepKind, begin_observation, nearest_number
from cbsim.rules.cards import JACK, SUITS, WHOLE_SUIT
from cbsim.rules.scoring import ATTEMPTED, MADE

SPADES = SUITS.index("S")

CALL_KIND = StepKind(
    "call",
    (
        step_features("callbreak-call-1", BidInput),
        hand_value_features("callbreak-call-2", BID_LOOKUPS, BID_HOLDING, width=32),
    ),
    nearest_number(range(HAND_SIZE + 1)),
)

# The duty to beat changes good play more than any other rule, so it picks the preset whose weights are used.
_TRAINED_ON = {"always": "standard", "unless-trumped": "bhoos", "never": "call-bridge"}
# The tricks that `strong` adds to a hand's value under rules that its weights were not trained for. They are
# tuned so that a seat gains next to nothing in self-play by calling a quarter of a trick higher or lower,
# which benches/house_rules.py checks.
_BOLD_FOR_SHORTFALL = 0.25
_BOLD_FOR_LIMIT = {2: 0.75, 3: 0.5, 4: 0.25}
# The `limit` weights have one calling network for limits of 1 and 2, so it too needs adjusting.
_BOLD_WITH_LIMIT_WEIGHTS = {1: 0.0, 2: -0.25}


class CallBreakKernel(BiddingKernel[CallBreakRules]):
    card_features = (SOLO_1, LIMIT_2, SOLO_2)
    step_kinds = (CALL_KIND,)

    def __init__(self, rules: CallBreakRules) -> None:
        super().__init__(rules)
        limit = rules.trick_rules.overtrick_limit
        # A tight limit has weights of its own. They do worse than the usual ones at 2 with miss=shortfall.
        if limit == 1 or (limit == 2 and not rules.loses_shortfall):
            self.trained_on = TrainedOn("limit", _BOLD_WITH_LIMIT_WEIGHTS[limit])
        else:
            for_shortfall = _BOLD_FOR_SHORTFALL if rules.loses_shortfall else 0.0
            self.trained_on = TrainedOn(
                _TRAINED_ON[rules.house["beat"]], for_shortfall + _BOLD_FOR_LIMIT.get(limit, 0)
            )
        if limit:
            self.card_features = SOLO_1, SOLO_2, LIMIT_2

    def reject(self, deals: Buffer) -> None:
        if self.rules.needs_spade:
            _reject_redeals(deals, self.rules.needs_honour)

    def observe(
        self, deals: Buffer, observations: Buffer, step: int, trump_tried: int, needs_inputs: bool
    ) -> None:
        _observe(deals, observations, step, self._legal_moves, needs_inputs)

    def start_play(self, deals: Buffer) -> None:
        _start_play(deals)

    def score(self, deals: Buffer) -> None:
        rules = self.rules
        _score(
            deals,
            rules.overtrick_score,
            rules.trick_rules.overtrick_limit or HAND_SIZE,
            rules.loses_shortfall,
            rules.big_call_score,
            rules.match.winning_event,
        )
        if rules.least_total:
            _throw_in_low_calls(deals, rules.least_total)


@stage
def _reject_redeals(deals: Buffer, needs_honour: bool) -> None:
    """Reject the deals in which a hand has no spade or, with `needs_honour`, nothing above a ten."""
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            hand = DEALT + 4 * seat
            ranks = splat(0)
            for suit in range(4):
                ranks |= load(deal, hand + suit)
            stands = (load(deal, hand + SPADES) != 0) & (ranks >= (JACK if needs_honour else 0))
            store(deal, WEIGHT, load(deal, WEIGHT) & stands)


@stage
def _observe(deals: Buffer, observations: Buffer, seat: int, legal_moves: int, needs_inputs: bool) -> None:
    for group in range(len(deals)):
        deal, observation = deals[group], observations[group]
        begin_observation(observation, seat, legal_moves)
        if needs_inputs:
            copy_dealt_hand(deal, seat, splat(SPADES), observation, OWN_HAND)
            observe_bid(observation, deal, seat, counted_tricks(observation, OWN_HAND))


@stage
def _start_play(deals: Buffer) -> None:
    for group in range(len(deals)):
        set_trump(deals[group], splat(SPADES), WHOLE_SUIT)
        bids_become_goals(deals[group])


@stage
def _score(
    deals: Buffer,
    overtrick_score: int,
    overtrick_limit: int,
    loses_shortfall: bool,
    big_call_score: int,
    winning_event: int,
) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            call, tricks = load(deal, BID + seat), load(deal, TRICKS + seat)
            made = (tricks >= call) & (tricks < call + overtrick_limit)
            earned = TENTHS * call + overtrick_score * (tricks - call)
            if big_call_score != NO_BONUS:
                earned = where(call >= BIG_CALL, big_call_score, earned)
            lost = maximum(call - tricks, 0) if loses_shortfall else call
            store(deal, SCORE + seat, where(made, earned, -TENTHS * lost))
            store(deal, EVENTS + seat, ATTEMPTED | (made & (MADE | ((call >= BIG_CALL) & winning_event))))


@stage
def _throw_in_low_calls(deals: Buffer, least_total: int) -> None:
    """Where the calls add up to too little, replace the scores with those of the redeal, from REDEAL_SCORE.

    Such deals keep their tricks, and whether each call was made, so that advice can still say what a hand
    takes.
    """
    for group in range(len(deals)):
        deal, total = deals[group], splat(0)
        for seat in range(SEATS):
            total += load(deal, BID + seat)
        too_low = total < least_total
        for seat in range(SEATS):
            store_where(too_low, deal, SCORE + seat, load(deal, REDEAL_SCORE + seat))
            events = load(deal, EVENTS + seat) & (ATTEMPTED | MADE)
            store_where(too_low, deal, EVENTS + seat, events | REDEALT)
