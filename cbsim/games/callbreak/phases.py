"""Call Break's turns before the play."""

import numpy as np

from cbsim.core.cards import SEATS
from cbsim.engine.buffers import Buffer
from cbsim.engine.layout import MOVE
from cbsim.games.bidding.phases import BiddingPhases
from cbsim.games.callbreak.kernel import CallBreakKernel
from cbsim.games.tables.phases import Mask


class CallBreakPhases(BiddingPhases[CallBreakKernel]):
    def are_played(self, deals: Buffer) -> Mask:
        return np.asarray(deals[:, MOVE : MOVE + SEATS].sum(axis=1) >= self.kernel.rules.least_total)
