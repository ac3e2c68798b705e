"""Euchre's compiled code: the order of the calls, starting the play, and scoring.

`encoding.py` says how calls and cards are encoded, and `observation.py` what a player sees when it calls or
discards. `rules.py` is the plain twin of all three.
"""

from collections.abc import Sequence

from cbsim.games.euchre.encoding import (
    DEFEND_STEP,
    DISCARD_STEP,
    SPARE_AS_DISCARD,
    WHOLE_EUCHRE_SUIT,
    code_in_play,
    dealer_holds_turned,
    goes_alone,
    raise_bowers,
    resolve_discard,
    step_that_made_trump,
    trump_made,
    was_dealt_suit,
)
from cbsim.games.euchre.observation import (
    DEFEND_KIND,
    DISCARD_KIND,
    NAME_KIND,
    ORDER_KIND,
    bar_suits_not_held,
    observe_call,
    observe_defence,
    observe_discard,
)
from cbsim.games.euchre.rules import (
    DEALERS_PARTNER,
    EUCHRE_SCORE,
    EUCHRED_THEM,
    HAND_SIZE,
    LONE_EUCHRE_SCORE,
    LONE_MARCH_SCORE,
    MADE_SCORE,
    MARCH,
    MARCH_SCORE,
    MOST_CALLS,
    TRICKS_TO_MAKE,
    WAS_EUCHRED,
    EuchreRules,
    calls_of_round,
    maker_of,
)
from cbsim.games.kernel import Kernel, TrainedOn
from cbsim.kernel.batch import RowValues
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.hands import in_slot, set_trump, side_total, turned_card
from cbsim.kernel.layout import (
    ABSENT,
    ACROSS,
    BID,
    DEALER,
    DEALER_TRUMP,
    DISTRIBUTION_VALUE,
    EVENTS,
    GOAL,
    HAND,
    IN_PLAY,
    LEADER,
    MOVE,
    SCORE,
    SEATS,
    SPARE,
    TRICKS,
    TURNED,
    WEIGHT,
    WINNERS,
)
from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.lanes import bit_number, load, lowest, popcount, store, where
from cbsim.policy.dense.chooser import PARTNERS_1
from cbsim.policy.lookup.feature_sets import MAKERS_2
from cbsim.policy.lookup.lean_sets import MAKERS_LEAN
from cbsim.rules.actions import HIDDEN_EXCHANGE, Action, Decision
from cbsim.rules.rules import State
from cbsim.rules.scoring import ATTEMPTED, MADE


class EuchreKernel(Kernel[EuchreRules]):
    card_features = (PARTNERS_1, MAKERS_LEAN, MAKERS_2)

    def __init__(self, rules: EuchreRules) -> None:
        super().__init__(rules)
        self.step_kinds = ORDER_KIND, NAME_KIND, DISCARD_KIND
        self.steps = (ORDER_KIND,) * SEATS + (NAME_KIND,) * SEATS + (DISCARD_KIND,)
        if rules.may_defend_alone:
            self.step_kinds += (DEFEND_KIND,)
            self.steps += DEFEND_KIND, DEFEND_KIND
            self.trained_on = TrainedOn("defend-alone")

    def steps_of(self, state: State) -> tuple[int, ...]:
        if state.phase is Decision.DISCARD:
            return (DISCARD_STEP,)
        if state.trump:
            return (DEFEND_STEP + (state.mover != (maker_of(state) + 1) % SEATS),)
        return (len(state.calls),)

    def encode(self, state: State, action: Action) -> RowValues:
        if action == HIDDEN_EXCHANGE:
            return {MOVE + DISCARD_STEP: SPARE_AS_DISCARD}
        if state.phase is Decision.DISCARD:
            return super().encode(state, action)
        return {MOVE + self.steps_of(state)[0]: calls_of_round(state).index(action)}

    def decode(self, state: State, moves: Sequence[int]) -> Action:
        if state.phase is Decision.DISCARD:
            return super().decode(state, moves)
        return calls_of_round(state)[moves[self.steps_of(state)[0]]]

    def reject(self, deals: Buffer) -> None:
        rules = self.rules
        is_from_position = bool(deals[0, TURNED, 0])  # a fresh deal has no calls to fit
        if is_from_position and (rules.needs_trump or rules.may_discard_turned):
            _reject(deals, rules.needs_trump)

    def observe(
        self, deals: Buffer, observations: Buffer, step: int, trump_tried: int, needs_inputs: bool
    ) -> None:
        rules = self.rules
        if step == DISCARD_STEP:
            observe_discard(deals, observations, rules.may_discard_turned, needs_inputs)
        elif step >= DEFEND_STEP:
            observe_defence(deals, observations, step)
        else:
            observe_call(deals, observations, step, trump_tried, self._legal_calls(step), needs_inputs)
            if rules.needs_trump:
                bar_suits_not_held(deals, observations, step)

    def _legal_calls(self, step: int) -> int:
        """Return a bit for each move that the house rules leave, whatever the hand.

        The lowest bit is the pass. Each suit then has two: making it trump with partner, and alone.
        """
        if self.rules.canadian_loner and step == DEALERS_PARTNER:
            return 0b101
        if self.rules.sticks_the_dealer and step == MOST_CALLS - 1:
            return 0b1111110
        return 0b111 if step < SEATS else 0b1111111

    def start_play(self, deals: Buffer) -> None:
        _start_play(deals)

    def score(self, deals: Buffer) -> None:
        _score(deals)


@stage
def _reject(deals: Buffer, needs_trump: bool) -> None:
    """Reject the sampled deals that contradict the calls.

    After an unseen discard, the turned card must be in the dealer's hand or be the discard. With
    `needs_trump`, the maker must have been dealt a trump.
    """
    for group in range(len(deals)):
        deal = deals[group]
        is_hidden = load(deal, MOVE + DISCARD_STEP) == SPARE_AS_DISCARD
        fits = ~is_hidden | dealer_holds_turned(deal) | (load(deal, SPARE) == turned_card(deal))
        making_step, move = step_that_made_trump(deal, MOST_CALLS)
        for seat in range(SEATS if needs_trump else 0):
            is_maker = (making_step >= 0) & ((making_step & 3) == seat)
            fits &= ~is_maker | was_dealt_suit(deal, seat, trump_made(deal, making_step, move))
        store(deal, WEIGHT, load(deal, WEIGHT) & fits)


@stage
def _start_play(deals: Buffer) -> None:
    """Begin the play. A deal that is thrown in is played too, and `_score` ignores its tricks."""
    for group in range(len(deals)):
        deal = deals[group]
        making_step, move = step_that_made_trump(deal, MOST_CALLS)
        has_maker, maker = making_step >= 0, making_step & 3
        alone, trump = goes_alone(making_step, move), trump_made(deal, making_step, move)
        set_trump(deal, trump, WHOLE_EUCHRE_SUIT)
        raise_bowers(deal, IN_PLAY)
        for seat in range(SEATS):
            raise_bowers(deal, HAND + 4 * seat)
            store(deal, GOAL + seat, TRICKS_TO_MAKE)
            store(deal, BID + seat, where(alone, HAND_SIZE, TRICKS_TO_MAKE) & (maker == seat) & has_maker)

        absent = (1 << (maker ^ ACROSS)) & alone
        absent |= (1 << ((maker + 3) & 3)) & (load(deal, MOVE + DEFEND_STEP) != 0)
        absent |= (1 << ((maker + 1) & 3)) & (load(deal, MOVE + DEFEND_STEP + 1) != 0)
        picks_up = has_maker & (making_step < SEATS) & (absent < (1 << DEALER))
        turned = code_in_play(turned_card(deal), trump)
        # Where the discard is hidden, the dealer's hand is already as it was afterwards.
        taken = turned & picks_up & (load(deal, MOVE + DISCARD_STEP) != SPARE_AS_DISCARD)
        discard = resolve_discard(deal) & picks_up
        for slot in range(4):
            row = HAND + 4 * DEALER + slot
            store(deal, row, (load(deal, row) | in_slot(taken, slot)) & ~in_slot(discard, slot))
            store(deal, IN_PLAY + slot, load(deal, IN_PLAY + slot) & ~in_slot(turned & ~picks_up, slot))
        store(deal, DEALER_TRUMP, turned & picks_up)
        store(deal, ABSENT, absent)
        store(deal, LEADER, bit_number(lowest(~absent)))


@stage
def _score(deals: Buffer) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        has_maker = (side_total(deal, BID, 0) | side_total(deal, BID, 1)) != 0
        for index in range(4):
            store(deal, TRICKS + index, load(deal, TRICKS + index) & has_maker)
            store(deal, WINNERS + index, load(deal, WINNERS + index) & has_maker)
        for seat in range(SEATS):
            bid, tricks = side_total(deal, BID, seat), side_total(deal, TRICKS, seat)
            are_makers, alone = bid != 0, bid == HAND_SIZE
            won, march = tricks >= TRICKS_TO_MAKE, tricks == HAND_SIZE
            makers_score = where(march, where(alone, LONE_MARCH_SCORE, MARCH_SCORE), MADE_SCORE)
            events = where(are_makers, ATTEMPTED | where(won, MADE, WAS_EUCHRED), won & EUCHRED_THEM)
            defenders_score = where(popcount(load(deal, ABSENT)) > 1, LONE_EUCHRE_SCORE, EUCHRE_SCORE)
            store(deal, SCORE + seat, where(are_makers, makers_score, defenders_score) & won)
            store(deal, EVENTS + seat, events | (march & MARCH))
            store(deal, DISTRIBUTION_VALUE + seat, tricks)
