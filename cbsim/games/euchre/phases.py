"""Euchre's turns before the play.

By the rules, defenders say whether they go alone before the dealer discards. The kernel's steps have the
discard first, so the phases put them back in order.
"""

from collections.abc import Sequence

import numpy as np

from cbsim.games.euchre.encoding import DEFEND_STEP, DISCARD_STEP
from cbsim.games.euchre.kernel import EuchreKernel
from cbsim.games.euchre.rules import DEFENDERS_CALLS, FIRST_ROUND_CALLS, MOST_CALLS, second_round_calls
from cbsim.games.phases import ActionSpace, CallPhase, GivePhase, Mask, Phase, Phases, Tables, Values
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.layout import ACROSS, MOVE, SEATS
from cbsim.rules.actions import DEFEND_ALONE, Action, Decision, name_trump
from cbsim.rules.cards import SUITS


class _DiscardPhase(GivePhase):
    """The dealer's discard, which is skipped if its partner defends alone."""

    def movers(self, tables: Tables) -> tuple[Values, Mask]:
        dealer, was_ordered = super().movers(tables)
        made = tables.deals[:, MOVE : MOVE + DEFEND_STEP + 2] != 0
        # The dealer's partner is on the first seat's left, and on the third seat's right.
        partner_defends_alone = (made[:, 0] & made[:, DEFEND_STEP]) | (
            made[:, ACROSS] & made[:, DEFEND_STEP + 1]
        )
        return dealer, was_ordered & ~partner_defends_alone


class EuchrePhases(Phases[EuchreKernel]):
    def calls(self) -> Sequence[Action]:
        named = [name_trump(suit, alone) for suit in SUITS for alone in (False, True)]
        calls = [*FIRST_ROUND_CALLS, *named]
        return [*calls, DEFEND_ALONE] if self.kernel.rules.may_defend_alone else calls

    def in_order(self, space: ActionSpace) -> Sequence[Phase]:
        by_suit = list(map(second_round_calls, SUITS))
        defences = range(DEFEND_STEP, len(self.kernel.steps))
        return [
            *(CallPhase(Decision.CALL, step, space, FIRST_ROUND_CALLS) for step in range(SEATS)),
            *(CallPhase(Decision.CALL, step, space, *by_suit) for step in range(SEATS, MOST_CALLS)),
            *(CallPhase(Decision.CALL, step, space, DEFENDERS_CALLS) for step in defences),
            _DiscardPhase(Decision.DISCARD, DISCARD_STEP),
        ]

    def are_played(self, deals: Buffer) -> Mask:
        return np.asarray(deals[:, MOVE : MOVE + MOST_CALLS].any(axis=1))
